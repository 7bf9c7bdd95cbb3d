"""Signing in and out, and knowing who is at a page."""

import hmac
import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.security import HTTPAuthorizationCredentials

from milliner.errors import InvalidInput
from milliner.server.auth.authentication import BEARER, authenticator_of
from milliner.server.auth.tokens import SESSION_LIFE, open_tokens
from milliner.server.auth.users import Caller
from milliner.server.errors import Forbidden, status_of
from milliner.server.pages.rendering import redirect, render
from milliner.server.services.runs import RunService

router = APIRouter()
COOKIE = "milliner_session"
OWN_PAGE = re.compile(r"(/[\w-]+)+")


@dataclass(frozen=True)
class Visit:
    service: RunService
    caller: Caller
    """For what a page offers. The service decides what is allowed."""
    form_key: str
    has_session: bool

    def page(self, template: str, status: int = 200, /, **context: object) -> Response:
        return render(template, status, visit=self, **context)


def _visit(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]) -> Visit:
    """By a session's cookie, or by the bearer token that a sign-in proxy adds."""
    authenticator, cookie = authenticator_of(request), request.cookies.get(COOKIE, "")
    with open_tokens() as tokens:
        identity = authenticator.identify(bearer.credentials) if bearer else tokens.signed_in(cookie)
        form_key = tokens.form_key(f"{identity.tenant}/{identity.user}" if bearer else cookie)
    service = authenticator.admit(identity)
    with service.open() as (_, caller):
        request.state.visit = visit = Visit(service, caller, form_key, has_session=bearer is None)
    return visit


SignedIn = Annotated[Visit, Depends(_visit)]


def check_form_key(visit: Visit, given: str) -> Visit:
    if not hmac.compare_digest(given.encode(errors="replace"), visit.form_key.encode()):
        raise Forbidden("This form is out of date. Go back, reload the page and try again.")
    return visit


def _submission(visit: SignedIn, form_key: Annotated[str, Form()] = "") -> Visit:
    return check_form_key(visit, form_key)


Posted = Annotated[Visit, Depends(_submission)]


@router.get("/sign-in")
def sign_in_page(then: str = "/") -> Response:
    return render("sign_in", then=then, problem=None)


@router.post("/sign-in")
def sign_in(request: Request, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/") -> Response:
    try:
        with open_tokens() as tokens:
            authenticator_of(request).admit(tokens.holder(token.strip()))
            cookie = tokens.sign_in(token.strip())
    except InvalidInput as error:
        return render("sign_in", status_of(error), then=then, problem=str(error))
    response = redirect(then if OWN_PAGE.fullmatch(then) else "/")
    is_secure, life = request.scope["scheme"] == "https", int(SESSION_LIFE.total_seconds())
    response.set_cookie(COOKIE, cookie, life, secure=is_secure, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out(request: Request, _: Posted) -> Response:
    with open_tokens() as tokens:
        tokens.sign_out(request.cookies.get(COOKIE, ""))
    response = redirect("/sign-in")
    response.delete_cookie(COOKIE)
    return response
