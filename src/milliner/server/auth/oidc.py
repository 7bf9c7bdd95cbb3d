"""Bearer tokens that a tenant's OpenID Connect issuer has signed."""

import json
import urllib.request
from collections.abc import Mapping
from functools import cache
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
TIMEOUT_SECONDS = 5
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
        _key_client(issuer.url)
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


class Verifier:
    """Nothing in a token chooses an address: only an admin's `trust` does."""

    def __init__(self) -> None:
        self._keys_of = cache(_key_client)

    def identify(self, token: str) -> Identity:
        try:
            tenant, issuer = _issuer_of(jwt.decode(token, options={"verify_signature": False}))
            key = self._keys_of(issuer.url).get_signing_key_from_jwt(token)
            checks: dict[str, Any] = {"issuer": issuer.url, "audience": issuer.audience, "leeway": LEEWAY_SECONDS}
            claims = jwt.decode(token, key, ALGORITHMS, {"require": ["exp", "iss", "aud"]}, **checks)
        except jwt.PyJWKClientConnectionError as error:
            raise MillinerError(f"Cannot get the issuer's signing keys: {error}.") from error
        except jwt.PyJWTError as error:
            raise Unidentified from error
        return _enrol(tenant, issuer, claims)


def _issuer_of(claims: Mapping[str, Any]) -> tuple[str, Issuer]:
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


def _key_client(url: str) -> jwt.PyJWKClient:
    try:
        discovery = _fetch(f"{url.rstrip('/')}/.well-known/openid-configuration")
        if discovery["issuer"] != url:
            raise MillinerError(f"{url} calls itself {discovery['issuer']}. Give that as the issuer.")
        keys_url = _secure(discovery["jwks_uri"])
        client = jwt.PyJWKClient(keys_url, timeout=TIMEOUT_SECONDS, cooldown_duration=LEAST_SECONDS_BETWEEN_FETCHES)
        client.get_signing_keys()
    except (OSError, ValueError, KeyError, TypeError, AttributeError, jwt.PyJWTError) as error:
        raise MillinerError(f"Cannot get the signing keys of {url}: {error}.") from error
    return client


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _secure(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise InvalidInput(f"{url}: an issuer must be reached over https.")
    return url


def _fetch(url: str) -> Any:
    with urllib.request.build_opener(_NoRedirects).open(_secure(url), timeout=TIMEOUT_SECONDS) as response:
        return json.loads(response.read(LARGEST_DOCUMENT))
