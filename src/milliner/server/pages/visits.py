"""Who is at a page, and whether a form really came from one."""

import hmac
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Form, Request, Response
from fastapi.security import HTTPAuthorizationCredentials

from milliner.semantic.session import shown_source
from milliner.server.auth.authentication import BEARER, LocalUser, authenticator_of
from milliner.server.auth.tokens import open_tokens
from milliner.server.auth.users import Caller
from milliner.server.errors import Forbidden
from milliner.server.pages.rendering import render
from milliner.server.services.runs import RunService

TYPED_FIELDS = ("question", "answer", "text", "why", "commentary")
Text = Annotated[str, Form()]


@dataclass(frozen=True)
class Visit:
    service: RunService
    caller: Caller
    """For what a page offers. The service decides what is allowed."""
    form_key: str
    has_session: bool
    local: LocalUser | None
    wants_a_part: bool
    """A script is asking, and will put the response into the page that it has."""

    @property
    def place(self) -> str:
        """Whose data this is."""
        if self.local is None:
            return f"{self.caller.user.name} · {self.caller.tenant}"
        return "" if self.local.demo else ", ".join(map(_short_name, self.local.sources))

    def page(self, template: str, status: int = 200, /, **context: object) -> Response:
        return render(template, status, visit=self, **context)

    def part(self, template: str, /, **context: object) -> Response:
        """For a browser that followed the link itself, it is a page of its own."""
        return self.page(template if self.wants_a_part else "lone_part", part=f"{template}.html", **context)


def _short_name(source: str) -> str:
    return shown_source(source) if "://" in source else "/".join(Path(source).resolve().parts[1:][-2:])


def _visit(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]) -> Visit:
    """By a session's cookie, or by the bearer token that a sign-in proxy adds."""
    authenticator = authenticator_of(request)
    cookie = request.cookies.get(authenticator.cookie, "")
    identity = authenticator.identify(bearer.credentials) if bearer else authenticator.signed_in(cookie)
    with open_tokens() as tokens:
        form_key = tokens.form_key(f"{identity.tenant}/{identity.user}" if bearer else cookie)
    service, local = authenticator.admit(identity), authenticator.local
    with service.open() as (_, caller):
        visit = Visit(service, caller, form_key, not (bearer or local), local, "page-part" in request.headers)
    request.state.visit = visit
    return visit


SignedIn = Annotated[Visit, Depends(_visit)]


def check_form_key(visit: Visit, given: str) -> Visit:
    if not hmac.compare_digest(given.encode(errors="replace"), visit.form_key.encode()):
        raise Forbidden("This page is from an earlier sign-in. Reload it, and try again.")
    return visit


async def _keep_typed(request: Request) -> None:
    fields = (await request.form()).multi_items()
    request.state.typed = [text for name, text in fields if name in TYPED_FIELDS and isinstance(text, str) and text]


def _submission(_: Annotated[None, Depends(_keep_typed)], visit: SignedIn, form_key: Text = "") -> Visit:
    return check_form_key(visit, form_key)


Posted = Annotated[Visit, Depends(_submission)]
