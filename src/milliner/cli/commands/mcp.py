"""mcp."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput, require
from milliner.runs.requests import RunOptions, settle_sources
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()


@app.command()
@o.with_run_options
def mcp(
    data: o.Data = None,
    folder: Annotated[Path, typer.Option(help="Where packs are written.")] = Path(),
    tenant: o.TenantName = DEFAULT_TENANT,
    **options: Unpack[RunOptions],
) -> None:
    """Be an MCP server on standard input and output, over these sources and no others."""
    require("mcp", "server")
    from milliner.server.mcp.local import Local, serve

    if not (folder := folder.expanduser().absolute()).is_dir():
        raise InvalidInput(f"{folder}: there is no such folder. Pass one that exists with --folder.")
    with open_tenant(tenant) as opened:
        sources = settle_sources(data or (), opened)
    serve(Local(tenant, sources, folder, options))
