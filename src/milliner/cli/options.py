"""Options that several commands take."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from milliner.runs.requests import CATALOG_FILE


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
Model = Annotated[str | None, typer.Option(metavar="ID", help="A language model, such as ollama:qwen3.")]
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
