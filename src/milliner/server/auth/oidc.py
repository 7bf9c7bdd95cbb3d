"""A tenant's OpenID Connect issuer: the tokens that it signs, and signing in through it in a browser."""

import base64
import hashlib
import json
import secrets
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote_plus, urlencode, urlsplit

import jwt
from pydantic import Field

from milliner.errors import InvalidInput, MillinerError
from milliner.frozen import Frozen
from milliner.server.auth.tokens import DIRECTORY, Identity, Tokens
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
SCOPE = "openid profile email"


class Issuer(Frozen):
    url: str
    audience: str
    user_claim: str = "sub"
    groups_claim: str = "groups"
    client_id: str | None = None
    """With one, people can sign in to the pages through the issuer."""
    client_secret: str | None = Field(None, repr=False)
    scope: str = SCOPE

    @property
    def audiences(self) -> set[tuple[str, str]]:
        return {(self.url, name) for name in (self.audience, self.client_id) if name}


class SignInAttempt(Frozen):
    """What one browser holds, sealed, between leaving for the issuer and coming back."""

    tenant: str
    callback: str
    then: str
    state: str = Field(default_factory=secrets.token_urlsafe)
    nonce: str = Field(default_factory=secrets.token_urlsafe)
    verifier: str = Field(default_factory=secrets.token_urlsafe)


def trust(tenant: str, issuer: Issuer | None) -> None:
    """A tenant has one issuer at most. An issuer and an audience together name one tenant."""
    if tenant == DIRECTORY:
        raise InvalidInput(f"The name {DIRECTORY} is reserved. Choose another for the tenant.")
    if issuer:
        provider = _discover(issuer.url)
        for name in ("authorization_endpoint", "token_endpoint") if issuer.client_id else ():
            provider.endpoint(name)
    with open_tenant(DIRECTORY) as directory, directory.database.transaction():
        records = Records(directory, "issuers")
        Tokens(directory).end_issuer_sessions(tenant)
        if issuer is None:
            records.remove(tenant)
            return
        for other, known in records.all().items():
            if other != tenant and Issuer.model_validate(known).audiences & issuer.audiences:
                raise InvalidInput(f"The tenant {other} has this issuer and audience. Give each its own audience.")
        records.put(tenant, issuer.model_dump())


def issuers() -> dict[str, Issuer]:
    with open_tenant(DIRECTORY) as directory:
        return {name: Issuer.model_validate(stored) for name, stored in Records(directory, "issuers").all().items()}


def browser_issuers() -> dict[str, Issuer]:
    return {name: issuer for name, issuer in issuers().items() if issuer.client_id}


@dataclass(frozen=True)
class _Provider:
    """What an issuer publishes about itself."""

    document: Mapping[str, Any]
    keys: jwt.PyJWKClient

    def endpoint(self, name: str) -> str:
        if not isinstance(url := self.document.get(name), str):
            raise MillinerError(f"{self.document['issuer']} publishes no {name}, so it cannot sign in a browser.")
        return _secure(url)


class Verifier:
    """Nothing in a token chooses an address: only an admin's `trust` does."""

    def __init__(self) -> None:
        self._provider = cache(_discover)

    def identify(self, token: str) -> Identity:
        tenant, issuer = _issuer_of(token)
        return _enrol(tenant, issuer, self._claims(token, issuer, issuer.audience))

    def sign_in_url(self, attempt: SignInAttempt) -> str:
        """The authorization code flow, with PKCE."""
        issuer = _browser_issuer(attempt.tenant)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(attempt.verifier.encode()).digest()).decode().rstrip("=")
        client = {"client_id": issuer.client_id, "redirect_uri": attempt.callback, "scope": issuer.scope}
        checks = {"state": attempt.state, "nonce": attempt.nonce, "code_challenge": challenge}
        query = urlencode({"response_type": "code", **client, **checks, "code_challenge_method": "S256"})
        url = self._provider(issuer.url).endpoint("authorization_endpoint")
        return f"{url}{'&' if '?' in url else '?'}{query}"

    def finish_sign_in(self, attempt: SignInAttempt, code: str) -> Identity:
        issuer = _browser_issuer(attempt.tenant)
        claims = self._claims(_redeem(self._provider(issuer.url), issuer, attempt, code), issuer, issuer.client_id)
        if claims.get("nonce") != attempt.nonce:
            raise Unidentified("Your organisation's reply belongs to another sign-in. Try again.")
        return _enrol(attempt.tenant, issuer, claims)

    def _claims(self, token: str, issuer: Issuer, audience: str | None) -> dict[str, Any]:
        checks: dict[str, Any] = {"issuer": issuer.url, "audience": audience, "leeway": LEEWAY_SECONDS}
        try:
            key = self._provider(issuer.url).keys.get_signing_key_from_jwt(token)
            return jwt.decode(token, key, ALGORITHMS, {"require": ["exp", "iss", "aud"]}, **checks)
        except jwt.PyJWKClientConnectionError as error:
            raise MillinerError(f"Cannot get the signing keys of {issuer.url}: {error}.") from error
        except jwt.PyJWTError as error:
            raise Unidentified from error


def _browser_issuer(tenant: str) -> Issuer:
    if issuer := browser_issuers().get(tenant):
        return issuer
    raise Unidentified("No organisation of that name signs in here. Check the name, or use a token.")


def _issuer_of(token: str) -> tuple[str, Issuer]:
    try:
        claims = jwt.decode(token, options={"verify_signature": False})
    except jwt.PyJWTError as error:
        raise Unidentified from error
    audiences = claims["aud"] if isinstance(claims.get("aud"), list) else [claims.get("aud")]
    found = [(name, i) for name, i in issuers().items() if i.url == claims.get("iss") and i.audience in audiences]
    if len(found) != 1:
        raise Unidentified
    return found[0]


def _redeem(provider: _Provider, issuer: Issuer, attempt: SignInAttempt, code: str) -> str:
    """The ID token that the code stands for."""
    form = {"grant_type": "authorization_code", "code": code, "redirect_uri": attempt.callback}
    form |= {"code_verifier": attempt.verifier, "client_id": issuer.client_id or ""}
    headers = {}
    if issuer.client_secret:
        if "client_secret_post" in provider.document.get("token_endpoint_auth_methods_supported", ()):
            form["client_secret"] = issuer.client_secret
        else:
            pair = f"{quote_plus(form['client_id'])}:{quote_plus(issuer.client_secret)}"
            headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
    request = urllib.request.Request(provider.endpoint("token_endpoint"), urlencode(form).encode(), headers)
    try:
        return str(_fetch(request)["id_token"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise MillinerError(f"{issuer.url} did not complete the sign-in ({error}). Try again.") from error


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


def _discover(url: str) -> _Provider:
    try:
        document = _fetch(_secure(f"{url.rstrip('/')}/.well-known/openid-configuration"))
        if document["issuer"] != url:
            raise MillinerError(f"{url} calls itself {document['issuer']}. Give that as the issuer.")
        keys_url = _secure(document["jwks_uri"])
        keys = jwt.PyJWKClient(keys_url, timeout=TIMEOUT_SECONDS, cooldown_duration=LEAST_SECONDS_BETWEEN_FETCHES)
        keys.get_signing_keys()
    except (OSError, ValueError, KeyError, TypeError, AttributeError, jwt.PyJWTError) as error:
        raise MillinerError(f"Cannot get the signing keys of {url}: {error}.") from error
    return _Provider(document, keys)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _secure(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise InvalidInput(f"{url}: an issuer must be reached over https.")
    return url


def _fetch(request: str | urllib.request.Request) -> Any:
    with urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
        return json.loads(response.read(LARGEST_DOCUMENT))
