"""serve."""

from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.errors import require

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Beyond loopback, put TLS in front.")] = "127.0.0.1",
    model: o.Model = None,
) -> None:
    """Serve the HTTP API and the web pages, and work on their runs."""
    require("fastapi", "server")
    from milliner.server.app import serve

    serve(host, port, model, _announce)


def _announce(url: str) -> None:
    print(f"Serving at {url}. For a token: milliner admin token --tenant NAME --user NAME", flush=True)
