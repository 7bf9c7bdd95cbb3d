"""The command line."""

import sys
from typing import NoReturn

import typer

from milliner.cli.commands import (
    admin,
    ask,
    data,
    decisions,
    demo,
    evaluate,
    keys,
    mcp,
    memory,
    model,
    pack,
    proposals,
    registry,
    replay,
    runs,
    serve,
    stats,
    users,
    worker,
)
from milliner.cli.output.encoding import set_up_streams
from milliner.cli.output.results import report_failure
from milliner.errors import InvalidInput, MillinerError

app = typer.Typer(
    help="An analyst for business data whose every figure comes from stored evidence.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(ask.app)
app.add_typer(pack.app)
app.add_typer(memory.app)
app.add_typer(demo.app)
app.add_typer(data.app)
app.add_typer(decisions.app, name="decisions")
app.add_typer(serve.app)
app.add_typer(mcp.app)
app.add_typer(evaluate.app)
app.add_typer(stats.app)
runs.app.add_typer(replay.app)
app.add_typer(worker.app)
runs.app.command()(worker.cancel)
app.add_typer(pack.packs_app, name="packs")
app.add_typer(runs.app, name="runs")
app.add_typer(model.app, name="model")
app.add_typer(registry.app, name="registry")
app.add_typer(proposals.app, name="proposals")
admin.app.command()(keys.rotate_key)
admin.app.add_typer(users.app)
app.add_typer(admin.app, name="admin")


def main(arguments: list[str] | None = None) -> NoReturn:
    """A fault that the user can mend is one line. With --json, it is the usual object."""
    arguments = sys.argv[1:] if arguments is None else arguments
    as_json = "--json" in arguments
    set_up_streams(as_json)
    try:
        code = app(arguments or ["--help"], prog_name="milliner", standalone_mode=False)
    except typer.TyperException as error:
        code = report_failure(InvalidInput(f"{error.format_message()} See --help."), as_json)
    except MillinerError as error:
        code = report_failure(error, as_json)
    except typer.Abort:
        code = report_failure(MillinerError("Stopped. Find the run with: milliner runs list"), as_json)
    except Exception as error:
        if as_json:
            report_failure(MillinerError(f"Milliner has a fault of its own ({type(error).__name__})."), as_json)
        raise
    sys.exit(code or 0)
