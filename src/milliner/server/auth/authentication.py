"""From a request's credential to the service that acts for its user."""

import hmac
import secrets
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from milliner.server.auth.oidc import Verifier
from milliner.server.auth.tokens import PREFIX, Identity, open_tokens
from milliner.server.errors import Unidentified
from milliner.server.limits import RateLimiter
from milliner.server.services.runs import RunService
from milliner.server.workers.queue import Dispatcher

BEARER = HTTPBearer(auto_error=False, description="From `milliner admin token`, or from the tenant's OIDC issuer.")
COOKIE = "milliner_session"


@dataclass
class LocalUser:
    """The one person whom `milliner open` serves. The key is never stored, so it ends with the process."""

    identity: Identity
    sources: tuple[str, ...]
    today: date | None = None
    demo: str | None = None
    """The demo company's folder, while it is shown in place of the sources."""
    key: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    cookie: str = field(default_factory=lambda: f"{COOKIE}_{secrets.token_hex(4)}")
    """A browser shares cookies between ports, and two companies may be open at once."""

    def holder(self, key: str) -> Identity:
        if not hmac.compare_digest(key.encode(errors="replace"), self.key.encode()):
            raise Unidentified("This link is from an earlier start. Use the one that Milliner printed this time.")
        return self.identity


@dataclass(frozen=True)
class Authenticator:
    dispatcher: Dispatcher
    model: str | None = None
    local: LocalUser | None = None
    rate_limiter: RateLimiter = field(default_factory=RateLimiter)
    verifier: Verifier = field(default_factory=Verifier)

    @property
    def cookie(self) -> str:
        return self.local.cookie if self.local else COOKIE

    def identify(self, bearer: str) -> Identity:
        if self.local:
            return self.local.holder(bearer)
        if not bearer.startswith(PREFIX):
            return self.verifier.identify(bearer)
        with open_tokens() as tokens:
            return tokens.holder(bearer)

    def signed_in(self, cookie: str) -> Identity:
        if self.local:
            return self.local.holder(cookie)
        with open_tokens() as tokens:
            return tokens.signed_in(cookie)

    def admit(self, identity: Identity) -> RunService:
        """Counts one request against the tenant's rate."""
        service = RunService(identity, self.dispatcher, self.model)
        if local := self.local:
            opened = (local.demo,) if local.demo else local.sources
            service = replace(service, opened=opened, today=local.today, is_local=True)
        with service.open() as (tenant, caller):
            self.rate_limiter.count(tenant.name, caller.limits)
        return service


def authenticator_of(request: Request) -> Authenticator:
    authenticator: Authenticator = request.app.state.authenticator
    return authenticator


def _bearer(request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]) -> RunService:
    if given is None:
        raise Unidentified
    authenticator = authenticator_of(request)
    return authenticator.admit(authenticator.identify(given.credentials))


Bearer = Annotated[RunService, Depends(_bearer)]
"""The API takes no cookie, so no other site can call it in a user's name."""
