"""open and serve."""

import sys
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.errors import require
from milliner.store.home import DEFAULT_TENANT

app = typer.Typer()
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")]


@app.command("open")
def open_pages(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[SOURCE]...", help="Files, folders or database URLs.")
    ] = None,
    port: Port = 0,
    browser: Annotated[bool, typer.Option(help="Open the link in your browser.")] = True,
    today: o.Today = None,
    model: o.Model = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Work on your data in the browser. With no source, upload files there or try the demo company."""
    require("fastapi", "server")
    from milliner.server.local import local_user, serve_locally

    serve_locally(local_user(tenant, sources or (), today), port, model, browser, _announce_link)


@app.command()
def serve(
    port: Port = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Beyond loopback, put TLS in front.")] = "127.0.0.1",
    model: o.Model = None,
) -> None:
    """Serve the HTTP API and the web pages to a team, and work on their runs."""
    require("fastapi", "server")
    from milliner.server.app import serve

    serve(host, port, model, _announce)


def _announce_link(link: str) -> None:
    print(link, flush=True)
    print(
        "That link signs you in, so keep it to yourself. Leave this running, and stop it with Ctrl-C.", file=sys.stderr
    )


def _announce(url: str) -> None:
    print(f"Serving at {url}. For a token: milliner admin token --tenant NAME --user NAME", flush=True)
