"""Signing in and out: by the link of `milliner open`, through the tenant's issuer, or with a token."""

import re
from collections.abc import Callable

from fastapi import APIRouter, Request, Response

from milliner.errors import MillinerError
from milliner.server.auth.authentication import authenticator_of
from milliner.server.auth.oidc import SignInAttempt, browser_issuers
from milliner.server.auth.tokens import SESSION_LIFE, Identity, open_tokens
from milliner.server.errors import Unidentified, status_of
from milliner.server.pages.rendering import redirect, render
from milliner.server.pages.visits import Posted, Text

router = APIRouter()
OWN_PAGE = re.compile(r"(/[\w-]+)+")
ATTEMPT_COOKIE = "milliner_sign_in"
ATTEMPT_SECONDS = 600


@router.get("/sign-in")
def sign_in_page(request: Request, then: str = "/", key: str | None = None, tenant: str = "") -> Response:
    local = authenticator_of(request).local
    if local is None or key is None:
        return _page(request, then, tenant=tenant.strip())

    def by_link() -> Response:
        local.holder(key)
        return _with_cookie(_onward(then), request, local.cookie, key, None)

    return _or_why_not(by_link, request, then)


@router.post("/sign-in")
def sign_in(request: Request, token: Text = "", then: Text = "/") -> Response:
    def by_token() -> Response:
        with open_tokens() as tokens:
            holder = tokens.holder(token.strip())
        return _new_session(request, holder, then, token.strip())

    return _or_why_not(by_token, request, then)


@router.get("/sign-in/issuer")
def leave_for_issuer(request: Request, tenant: str = "", then: str = "/") -> Response:
    def leave() -> Response:
        callback = str(request.url_for(return_from_issuer.__name__))
        attempt = SignInAttempt(tenant=tenant or _only_tenant(), callback=callback, then=then)
        response = redirect(authenticator_of(request).verifier.sign_in_url(attempt))
        with open_tokens() as tokens:
            sealed = tokens.seal(attempt.model_dump_json())
        return _with_cookie(response, request, ATTEMPT_COOKIE, sealed, ATTEMPT_SECONDS)

    return _or_why_not(leave, request, then)


@router.get("/sign-in/callback")
def return_from_issuer(request: Request, code: str = "", state: str = "") -> Response:
    def finish() -> Response:
        with open_tokens() as tokens:
            attempt = SignInAttempt.model_validate_json(tokens.unseal(request.cookies.get(ATTEMPT_COOKIE, "")))
        if state != attempt.state:
            raise Unidentified("Your organisation's reply belongs to another sign-in. Try again.")
        if not code:
            raise Unidentified("Your organisation did not sign you in. Try again, or ask an admin.")
        return _new_session(request, authenticator_of(request).verifier.finish_sign_in(attempt, code), attempt.then)

    response = _or_why_not(finish, request, "/")
    response.delete_cookie(ATTEMPT_COOKIE)
    return response


@router.post("/sign-out")
def sign_out(request: Request, _: Posted) -> Response:
    cookie = authenticator_of(request).cookie
    with open_tokens() as tokens:
        tokens.sign_out(request.cookies.get(cookie, ""))
    response = redirect("/sign-in")
    response.delete_cookie(cookie)
    return response


def _new_session(request: Request, identity: Identity, then: str, token: str | None = None) -> Response:
    authenticator = authenticator_of(request)
    if authenticator.local:
        raise Unidentified("Only the link that Milliner printed when it started signs in here.")
    authenticator.admit(identity)
    with open_tokens() as tokens:
        cookie = tokens.sign_in(identity, token)
    return _with_cookie(_onward(then), request, authenticator.cookie, cookie, int(SESSION_LIFE.total_seconds()))


def _or_why_not(step: Callable[[], Response], request: Request, then: str) -> Response:
    try:
        return step()
    except MillinerError as error:
        return _page(request, then, status_of(error), str(error))


def _page(request: Request, then: str, status: int = 200, problem: str | None = None, tenant: str = "") -> Response:
    """It names no tenant, since anyone can read it."""
    is_local = authenticator_of(request).local is not None
    count = 0 if is_local else len(browser_issuers())
    return render("sign_in", status, then=then, problem=problem, is_local=is_local, issuers=count, tenant=tenant)


def _only_tenant() -> str:
    names = list(browser_issuers())
    return names[0] if len(names) == 1 else ""


def _onward(then: str) -> Response:
    return redirect(then if OWN_PAGE.fullmatch(then) else "/")


def _with_cookie(response: Response, request: Request, name: str, value: str, seconds: int | None) -> Response:
    response.set_cookie(name, value, seconds, secure=request.scope["scheme"] == "https", httponly=True, samesite="lax")
    return response
