"""From a request's credential to the service that acts for its user."""

from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Authenticator:
    dispatcher: Dispatcher
    model: str | None = None
    rate_limiter: RateLimiter = field(default_factory=RateLimiter)
    verifier: Verifier = field(default_factory=Verifier)

    def identify(self, bearer: str) -> Identity:
        if not bearer.startswith(PREFIX):
            return self.verifier.identify(bearer)
        with open_tokens() as tokens:
            return tokens.holder(bearer)

    def admit(self, identity: Identity) -> RunService:
        """Counts one request against the tenant's rate."""
        service = RunService(identity, self.dispatcher, self.model)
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
