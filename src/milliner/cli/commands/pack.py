"""pack."""

from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.cli.output.results import open_desk, report
from milliner.runs.requests import DEFAULT_USER, prepare_pack
from milliner.store.home import DEFAULT_TENANT

app = typer.Typer()


@app.command()
def pack(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .html, .pdf, .xlsx or .pptx.")],
    data: o.Data = None,
    period: Annotated[str | None, typer.Option(help="Such as 2025-06. By default, the latest complete month.")] = None,
    audience: Annotated[str | None, typer.Option(metavar="NAME", help="board, leadership or department.")] = None,
    model: o.Model = None,
    today: o.Today = None,
    catalog: o.Catalog = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    tool_calls: o.ToolCalls = True,
    user: o.User = DEFAULT_USER,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> int:
    """Build the management pack for a period."""
    settings: dict[str, object] = {
        "model": model,
        "tool_calls": tool_calls,
        "options": {"dates": dates, "decimal": decimal},
    }
    settings |= {"period": period, "audience": audience, "today": today, "catalog": catalog, "user": user}
    with open_desk(tenant) as runner:
        run = runner.start(prepare_pack(runner.tenant, data or (), out, **settings))
    return report(run, as_json)
