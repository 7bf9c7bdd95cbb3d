"""The command line."""

import sys
from importlib import import_module
from typing import NoReturn

import typer

from milliner.cli.output.encoding import set_up_streams
from milliner.cli.output.results import report_failure
from milliner.errors import InvalidInput, MillinerError

ON_THEIR_OWN = {"ask": "ask", "reply": "ask", "chat": "ask", "pack": "pack"}
"""The module of each everyday command. Building all the others would take a twentieth of a short question."""


def app_for(command: str = "") -> typer.Typer:
    app = typer.Typer(
        help="An analyst for business data whose every figure comes from stored evidence.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    module = f"commands.{ON_THEIR_OWN[command]}" if command in ON_THEIR_OWN else "every_command"
    app.add_typer(import_module(f"milliner.cli.{module}").app)
    return app


def main(arguments: list[str] | None = None) -> NoReturn:
    """A fault that the user can mend is one line. With --json, it is the usual object."""
    arguments = sys.argv[1:] if arguments is None else arguments
    as_json = "--json" in arguments
    set_up_streams(as_json)
    try:
        code = app_for(*arguments[:1])(arguments or ["--help"], prog_name="milliner", standalone_mode=False)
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
