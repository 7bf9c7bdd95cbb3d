"""What was understood from each source, on a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from milliner.cli.output.console import say, table, text
from milliner.runs.data_summary import TableRead, understanding_of
from milliner.semantic.catalog import Catalog
from milliner.sources.tables import Data


def show_understanding(data: Data, catalog: Catalog) -> None:
    understood = understanding_of(data, catalog)
    for read in understood.tables:
        say(*_table(read), "")
    _section("Joins", understood.joins)
    _section(
        "Metrics",
        [f"{m.name} = {m.formula}{f'  ({m.assumption})' if m.assumption else ''}" for m in understood.metrics],
    )
    _section("Documents", understood.documents)
    _section("Left out", understood.left_out)


def _table(read: TableRead) -> Iterator[RenderableType]:
    yield text(f"{read.name}: {read.rows:,} rows from {read.origin}", "bold")
    yield table(
        ["Column", "Name", "Type", "Role", "Holds"], ([c.column, c.name, c.type, c.role, c.holds] for c in read.columns)
    )
    yield from (f"Note: {note}" for note in read.notes)
    yield from (f"Gap: {gap}" for gap in read.gaps)
    yield from (f"To settle: {message}" for message in read.to_settle)


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say(text(title, "bold"), *(f"  {line}" for line in lines), "")
