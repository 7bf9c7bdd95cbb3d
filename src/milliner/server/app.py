"""The application, and running it."""

import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI

from milliner.errors import InvalidInput
from milliner.server import api, pages
from milliner.server.auth.authentication import Authenticator, LocalUser
from milliner.server.auth.tokens import open_tokens
from milliner.server.mcp import remote
from milliner.server.middleware import secured
from milliner.server.services.sessions import close_sessions
from milliner.server.tracing import export_spans
from milliner.server.workers.queue import Dispatcher
from milliner.server.workers.supervision import authorise, oversee

LARGEST_BODY = 64_000
GRACE_SECONDS = 5


def create_app(authenticator: Authenticator) -> FastAPI:
    app = FastAPI(
        title="Milliner",
        version=version("milliner"),
        docs_url=None,  # both of these pages load from a CDN
        redoc_url=None,
        max_body_size=LARGEST_BODY,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # its own would record URLs and messages
    )
    app.state.authenticator = authenticator
    app.get("/healthz")(health)
    app.include_router(api.router)
    app.include_router(remote.router)
    app.include_router(pages.router)
    return app


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    yield
    close_sessions()


def health() -> dict[str, str]:
    """Whether the server can open its store. Needs no token."""
    with open_tokens():
        return {"status": "ok"}


def serve(
    host: str, port: int, model: str | None, announce: Callable[[str], None], local: LocalUser | None = None
) -> None:
    health()
    export_spans()
    with _listen(host, port) as listener, Dispatcher(authorise, oversee) as dispatcher:
        app = secured(create_app(Authenticator(dispatcher, model, local)))
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=GRACE_SECONDS)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidInput(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another.") from error
