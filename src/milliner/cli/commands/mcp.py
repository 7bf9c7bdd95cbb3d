"""mcp."""

from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput, require
from milliner.runs.requests import DEFAULT_USER, settle_sources
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()


@app.command()
def mcp(
    data: o.Data = None,
    folder: Annotated[Path, typer.Option(help="Where packs are written.")] = Path(),
    model: o.Model = None,
    today: o.Today = None,
    catalog: o.Catalog = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    tool_calls: o.ToolCalls = True,
    user: o.User = DEFAULT_USER,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Be an MCP server on standard input and output, over these sources and no others."""
    require("mcp", "server")
    from milliner.server.mcp.local import Local, serve

    if not (folder := folder.expanduser().absolute()).is_dir():
        raise InvalidInput(f"{folder}: there is no such folder. Pass one that exists with --folder.")
    with open_tenant(tenant) as opened:
        sources = settle_sources(data or (), opened)
    settings = {"model": model, "today": today, "catalog": catalog, "tool_calls": tool_calls}
    serve(Local(tenant, user, sources, folder, {**settings, "options": {"dates": dates, "decimal": decimal}}))
