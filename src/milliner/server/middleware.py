"""What holds for every request and every response."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from milliner.errors import MillinerError
from milliner.runs.results import Outcome
from milliner.server.errors import OverLimit, status_of
from milliner.server.pages.rendering import refusal_page
from milliner.server.pages.wording import for_a_browser

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
READING = ("GET", "HEAD", "OPTIONS")


class SecurityMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        is_too_large = False

        async def send_worded(message: Message) -> None:
            """The framework refuses a large body in plain text, past any handler."""
            nonlocal is_too_large
            if message.get("status") == 413:
                is_too_large = True
                await refusal(Request(scope), 413, "The request is too large.")(scope, receive, send_secured)
            elif not is_too_large:
                await send_secured(message)

        is_foreign = scope["type"] == "http" and scope["method"] not in READING and _is_from_elsewhere(scope)
        app = refusal(Request(scope), 403, "Another site may not send this request.") if is_foreign else self._app
        await app(scope, receive, send_worded)


def secured(app: FastAPI) -> ASGIApp:
    for kind in (MillinerError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _on_error)
    return SecurityMiddleware(app)


def refusal(request: Request, status: int, text: str) -> Response:
    """For a browser, a page. For anything else, the object that `--json` prints."""
    if not request.scope["path"].startswith(("/v1/", "/mcp")):
        text = for_a_browser(text)
        if "text/html" in request.headers.get("accept", ""):
            return refusal_page(request, status, text)
    outcome = Outcome(status="failed" if status >= 429 else "invalid_input", text=text)
    return Response(outcome.model_dump_json(), status, media_type="application/json")


def _is_from_elsewhere(scope: Scope) -> bool:
    """Browsers say so. Other clients hold no cookie to misuse."""
    headers = Headers(scope=scope)
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


async def _on_error(request: Request, error: Exception) -> Response:
    status, text = _status_and_text(error)
    response = refusal(request, status, text.encode(errors="replace").decode())
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if isinstance(error, OverLimit):
        response.headers["Retry-After"] = str(error.retry_seconds)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _status_and_text(error: Exception) -> tuple[int, str]:
    match error:
        case MillinerError():
            return status_of(error), str(error)
        case HTTPException():
            return error.status_code, f"{error.detail}."
        case RequestValidationError():
            first = error.errors()[0]
            return 422, f"The request cannot be used: {'.'.join(map(str, first['loc']))}: {first['msg']}."
    return 500, f"Milliner has a fault of its own ({type(error).__name__})."
