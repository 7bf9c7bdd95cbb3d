"""A grid as a table that sorts, and rows as a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from fastapi import Response

from milliner.evidence.artifacts import Grid, Line
from milliner.evidence.claims.tables import caption
from milliner.evidence.formats import format_amount, format_member
from milliner.evidence.sentences import Cell
from milliner.evidence.statement_rows import StatementRow
from milliner.evidence.text_tables import headings, text_rows
from milliner.semantic.compiler.execution.source_rows import PLACE
from milliner.semantic.results import SourceTable
from milliner.server.services.downloads import attachment
from milliner.sources.opening import OWN_MARK

FIRST_ROWS, ALWAYS_WHOLE = 12, 18
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class AnswerRow:
    key: str
    """Its place in the grid, or "total"."""
    labels: list[str]
    figures: list[str]
    kind: str = "item"
    level: int = 0


@dataclass(frozen=True)
class AnswerTable:
    grid: Grid
    title: str
    headings: list[str]
    rows: list[AnswerRow]
    total: AnswerRow | None
    sort: int | None
    descending: bool
    is_whole: bool

    @property
    def can_fold(self) -> bool:
        return self.can_sort and len(self.grid.lines) > ALWAYS_WHOLE

    @property
    def can_sort(self) -> bool:
        return _is_a_list(self.grid)


def answer_table(grid: Grid, sort: int | None = None, descending: bool = False, whole: bool = False) -> AnswerTable:
    totals = [grid.total] if grid.total and any(amount is not None for amount in grid.total.amounts) else []
    texts, split = text_rows(grid, [*grid.lines, *totals]), len(grid.dimensions)
    order = _order(grid.lines, sort if _is_a_list(grid) else None, descending)
    is_whole = whole or len(order) <= ALWAYS_WHOLE or not _is_a_list(grid)

    def row(place: int, key: str) -> AnswerRow:
        labels, figures = [label.strip() for label in texts[place][:split]], texts[place][split:]
        shape = grid.statement.rows[place] if grid.statement and key != "total" else StatementRow()
        return AnswerRow(key, labels, figures, shape.kind, shape.level)

    rows = [row(place, str(place)) for place in (order if is_whole else order[:FIRST_ROWS])]
    total = row(-1, "total") if totals and len(order) > 1 else None
    return AnswerTable(grid, _title(grid), headings(grid), rows, total, sort, descending, is_whole)


def _title(grid: Grid) -> str:
    is_of_an_issue = any(said.code == "changed-since-issue" for said in grid.observations)
    return "Changes since the last issue" if is_of_an_issue else caption(grid)


def terms_of(grid: Grid, cell: Cell) -> list[tuple[str, str, str, int]]:
    """For a statement's subtotal, each line that it adds up: its label, its cell's key, its amount and its sign."""
    measure = grid.measures[cell.column]
    if grid.statement is None or cell.row is None or measure.role not in ("value", "baseline"):
        return []
    terms = [(place, sign, grid.lines[place]) for place, sign in grid.statement.rows[cell.row].terms]
    return [
        (str(line.members[0]), f"{grid.id}.{place}.{cell.column}", format_amount(amount, measure.unit), sign)
        for place, sign, line in terms
        if (amount := line.amounts[cell.column]) is not None
    ]


def amounts_first(table: SourceTable) -> list[int]:
    """The order of its columns on a narrow panel: the first fact, the amounts, the other facts, and then its origin."""
    origin = [place for place, column in enumerate(table.columns[:2]) if column in PLACE]
    facts = [place for place in range(len(table.columns)) if place not in origin]
    rest = sorted(facts[1:], key=lambda place: table.columns[place].unit.kind != "money")
    return [*facts[:1], *rest, *origin]


def _is_a_list(grid: Grid) -> bool:
    """A statement's order is part of its meaning."""
    return grid.statement is None or all(row.kind == "item" for row in grid.statement.rows)


def _order(lines: Sequence[Line], column: int | None, descending: bool) -> list[int]:
    """By value, and not by how it is printed. Blanks come last either way."""
    places = list(range(len(lines)))
    if column is None:
        return places
    values = [(*line.members, *line.amounts)[column] for line in lines]
    filled = sorted(
        (n for n in places if values[n] is not None), key=lambda n: _sort_key(values[n]), reverse=descending
    )
    return [*filled, *(n for n in places if values[n] is None)]


def _sort_key(value: object) -> tuple[bool, float, str]:
    if isinstance(value, Decimal | int | float):
        return False, float(value), ""
    return True, 0, str(value).casefold()


def grid_as_csv(grid: Grid) -> Response:
    """Amounts are unrounded, and ratios are fractions."""
    rows = ([*map(format_member, line.members, grid.dimensions), *line.amounts] for line in grid.lines)
    return csv_response(_title(grid), headings(grid), rows)


def csv_response(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    """Excel needs the byte order mark to read UTF-8. The mark in its name keeps it from being read as data."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_cell, row) for row in (columns, *rows))
    return Response(text.getvalue().encode("utf-8-sig"), 200, attachment(f"{title[:80]} {OWN_MARK}.csv"), "text/csv")


def _as_cell(value: object) -> object:
    """A spreadsheet must not take someone's text for a formula."""
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value
