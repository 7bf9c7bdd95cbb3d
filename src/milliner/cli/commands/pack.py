"""pack."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from milliner.cli import options as o
from milliner.cli.output.results import open_runner, report
from milliner.runs.requests import RunOptions, prepare_pack
from milliner.store.home import DEFAULT_TENANT

app = typer.Typer()


@app.command()
@o.with_run_options
def pack(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .html, .pdf, .xlsx or .pptx.")],
    data: o.Data = None,
    period: Annotated[str | None, typer.Option(help="Such as 2025-06. By default, the latest complete month.")] = None,
    audience: Annotated[str | None, typer.Option(metavar="NAME", help="board, leadership or department.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
    **options: Unpack[RunOptions],
) -> int:
    """Build the management pack for a period."""
    with open_runner(tenant) as runner:
        run = runner.start(
            prepare_pack(runner.tenant, data or (), out=out, period=period, audience=audience, **options)
        )
    return report(run, as_json)
