"""From a request's credential to its user's counter."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from milliner.server.auth.oidc import Verifier
from milliner.server.auth.tokens import PREFIX, Identity, open_tokens
from milliner.server.errors import Unidentified
from milliner.server.limits import Pace
from milliner.server.services.runs import RunService
from milliner.server.workers.queue import Dispatcher

BEARER = HTTPBearer(auto_error=False, description="From `milliner admin token`, or from the tenant's OIDC issuer.")


@dataclass(frozen=True)
class Authenticator:
    dispatcher: Dispatcher
    model: str | None = None
    pace: Pace = field(default_factory=Pace)
    verifier: Verifier = field(default_factory=Verifier)

    def identify(self, bearer: str) -> Identity:
        if not bearer.startswith(PREFIX):
            return self.verifier.identify(bearer)
        with open_tokens() as tokens:
            return tokens.holder(bearer)

    def admit(self, identity: Identity) -> RunService:
        """Counts one request against the tenant's rate."""
        counter = RunService(identity, self.dispatcher, self.model)
        with counter.open() as (tenant, caller):
            self.pace.count(tenant.name, caller.limits)
        return counter


def reception_of(request: Request) -> Authenticator:
    reception: Authenticator = request.app.state.reception
    return reception


def _bearer(request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]) -> RunService:
    if given is None:
        raise Unidentified
    reception = reception_of(request)
    return reception.admit(reception.identify(given.credentials))


Bearer = Annotated[RunService, Depends(_bearer)]
"""The API takes no cookie, so no other site can call it in a user's name."""
