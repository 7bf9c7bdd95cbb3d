"""Bearer tokens that a tenant's OpenID Connect issuer has signed."""

import json
import threading
import time
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import jwt

from milliner.errors import InvalidInput, MillinerError
from milliner.frozen import Frozen
from milliner.server.auth.tokens import DIRECTORY, Identity
from milliner.server.auth.users import User, Users
from milliner.server.errors import Unidentified
from milliner.store.home import open_tenant
from milliner.store.records import Records

ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
"""Public keys only: with HS256, anyone who has read the public key could sign."""
LOOPBACK = ("127.0.0.1", "::1", "localhost")
LEEWAY_SECONDS = 30
PATIENCE_SECONDS = 5
KEYS_LAST_SECONDS = 600
LEAST_SECONDS_BETWEEN_FETCHES = 10
LARGEST_DOCUMENT = 1_000_000


class Issuer(Frozen):
    url: str
    audience: str
    user_claim: str = "sub"
    groups_claim: str = "groups"


def trust(tenant: str, issuer: Issuer | None) -> None:
    """A tenant has one issuer at most. An issuer and an audience together name one tenant."""
    if tenant == DIRECTORY:
        raise InvalidInput(f"The name {DIRECTORY} is reserved. Choose another for the tenant.")
    if issuer:
        _fetch_keys(issuer.url)
    with open_tenant(DIRECTORY) as directory, directory.database.transaction():
        records = Records(directory, "issuers")
        if issuer is None:
            records.remove(tenant)
            return
        for other, known in records.all().items():
            if other != tenant and (known["url"], known["audience"]) == (issuer.url, issuer.audience):
                raise InvalidInput(f"The tenant {other} has this issuer and audience. Give each its own audience.")
        records.put(tenant, issuer.model_dump())


def issuers() -> dict[str, Issuer]:
    with open_tenant(DIRECTORY) as directory:
        return {name: Issuer.model_validate(stored) for name, stored in Records(directory, "issuers").all().items()}


@dataclass(frozen=True)
class _Fetched:
    keys: Mapping[str | None, jwt.PyJWK]
    at: float
    failure: str | None = None


class Verifier:
    """Keeps each issuer's keys. Nothing in a token chooses an address: only an admin's `trust` does."""

    def __init__(self) -> None:
        self._fetched: dict[str, _Fetched] = {}
        self._locks: dict[str, threading.Lock] = {}

    def identify(self, token: str) -> Identity:
        try:
            tenant, issuer = _addressee(jwt.decode(token, options={"verify_signature": False}))
            key = self._key(issuer.url, jwt.get_unverified_header(token).get("kid"))
            checks: dict[str, Any] = {"issuer": issuer.url, "audience": issuer.audience, "leeway": LEEWAY_SECONDS}
            claims = jwt.decode(token, key, ALGORITHMS, {"require": ["exp", "iss", "aud"]}, **checks)
        except jwt.PyJWTError as error:
            raise Unidentified from error
        return _enrol(tenant, issuer, claims)

    def _key(self, url: str, key_id: str | None) -> jwt.PyJWK:
        with self._locks.setdefault(url, threading.Lock()):
            fetched = self._fetched.get(url)
            life = KEYS_LAST_SECONDS if fetched and key_id in fetched.keys else LEAST_SECONDS_BETWEEN_FETCHES
            if fetched is None or time.monotonic() - fetched.at > life:
                try:
                    fetched = _Fetched(_fetch_keys(url), time.monotonic())
                except MillinerError as error:
                    fetched = _Fetched({}, time.monotonic(), str(error))
                self._fetched[url] = fetched
        if key_id not in fetched.keys:
            raise MillinerError(fetched.failure) if fetched.failure else Unidentified
        return fetched.keys[key_id]


def _addressee(claims: Mapping[str, Any]) -> tuple[str, Issuer]:
    audiences = claims["aud"] if isinstance(claims.get("aud"), list) else [claims.get("aud")]
    found = [(name, i) for name, i in issuers().items() if i.url == claims.get("iss") and i.audience in audiences]
    if len(found) != 1:
        raise Unidentified
    return found[0]


def _enrol(tenant_name: str, issuer: Issuer, claims: Mapping[str, Any]) -> Identity:
    """The groups are kept, so that a run can be authorised again when no token is at hand."""
    name, groups = claims.get(issuer.user_claim), claims.get(issuer.groups_claim, [])
    groups = [groups] if isinstance(groups, str) else groups
    if not isinstance(name, str) or not isinstance(groups, list) or not all(isinstance(g, str) for g in groups):
        raise Unidentified(f"The token needs text in {issuer.user_claim}, and a list of text in {issuer.groups_claim}.")
    if issuer.user_claim == "email" and claims.get("email_verified") in (False, "false"):
        raise Unidentified("The issuer has not verified the token's email address.")
    with open_tenant(tenant_name) as tenant:
        users, held = Users(tenant), tuple(sorted(set(groups)))
        if (known := users.get(name)) is None or known.groups != held:
            with tenant.database.transaction():
                users.put((users.get(name) or User(name=name)).model_copy(update={"groups": held}))
    return Identity(tenant=tenant_name, user=name)


def _fetch_keys(url: str) -> dict[str | None, jwt.PyJWK]:
    try:
        discovery = _fetch(f"{url.rstrip('/')}/.well-known/openid-configuration")
        if discovery["issuer"] != url:
            raise MillinerError(f"{url} calls itself {discovery['issuer']}. Give that as the issuer.")
        keys = jwt.PyJWKSet.from_dict(_fetch(discovery["jwks_uri"])).keys
    except (OSError, ValueError, KeyError, TypeError, AttributeError, jwt.PyJWTError) as error:
        raise MillinerError(f"Cannot get the signing keys of {url}: {error}.") from error
    return {key.key_id: key for key in keys if key.public_key_use in (None, "sig")}


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _fetch(url: str) -> Any:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise InvalidInput(f"{url}: an issuer must be reached over https.")
    with urllib.request.build_opener(_NoRedirects).open(url, timeout=PATIENCE_SECONDS) as response:
        return json.loads(response.read(LARGEST_DOCUMENT))
