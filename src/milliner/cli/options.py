"""Options that several commands take."""

import functools
import inspect
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from milliner.runs.requests import CATALOG_FILE, DEFAULT_USER


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date. Write it as 2025-06-30.") from None


def _catalog(given: Path | None) -> Path | None:
    return given or (Path(CATALOG_FILE) if Path(CATALOG_FILE).is_file() else None)


Data = Annotated[
    list[str] | None, typer.Option("--data", metavar="SOURCE", help="A file, a folder or a database URL. Repeatable.")
]
Today = Annotated[
    date | None, typer.Option(parser=_day, metavar="DATE", help='The day that "last quarter" counts from.')
]
Model = Annotated[str | None, typer.Option(metavar="ID", help="A language model, such as ollama:qwen3, or none.")]
AgentName = Annotated[str | None, typer.Option("--agent", metavar="NAME", help="A synced agent. By default, analyst.")]
ToolCalls = Annotated[bool, typer.Option(help="Turn off for a model that cannot call tools.")]
Catalog = Annotated[
    Path | None,
    typer.Option(
        callback=_catalog, metavar="FILE", help=f"A team's catalog. By default, {CATALOG_FILE} here or in the data."
    ),
]
Suite = Annotated[
    Path | None, typer.Option("--cases", metavar="FILE", help="Cases to try it on. By default, accepted runs.")
]
Dates = Annotated[Literal["day-first", "month-first"] | None, typer.Option(help="How to read 03/04/2025.")]
DecimalMark = Annotated[Literal["point", "comma"] | None, typer.Option("--decimal", help="How to read 1.234.")]
User = Annotated[str, typer.Option(metavar="NAME", help="Who is asking.")]
Thread = Annotated[str | None, typer.Option(metavar="ID", help="The conversation that the question belongs to.")]
TenantName = Annotated[str, typer.Option("--tenant", metavar="NAME", envvar="MILLINER_TENANT", help="Whose store.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, whatever happens.")]
RunId = Annotated[str, typer.Argument(metavar="RUN")]

RUN_FLAGS: dict[str, tuple[object, object]] = {
    "agent": (AgentName, None),
    "model": (Model, None),
    "today": (Today, None),
    "catalog": (Catalog, None),
    "dates": (Dates, None),
    "decimal": (DecimalMark, None),
    "tool_calls": (ToolCalls, True),
    "user": (User, DEFAULT_USER),
}


def with_run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command that takes `**options` a flag for each of the `RunOptions`."""
    *own, _ = inspect.signature(command).parameters.values()
    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
        for name, (kind, default) in RUN_FLAGS.items()
    ]
    flagged: Any = functools.wraps(command)(lambda **given: command(**given))
    flagged.__signature__ = inspect.Signature([*own, *flags])
    flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *flags)}
    return flagged  # type: ignore[no-any-return]
