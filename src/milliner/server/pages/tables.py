"""A grid as a table that sorts, and rows as a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from fastapi import Response

from milliner.evidence.artifacts import Grid, Line
from milliner.evidence.claims.tables import caption
from milliner.evidence.formats import format_member
from milliner.evidence.text_tables import headings, text_rows
from milliner.server.services.downloads import attachment

FIRST_ROWS, ALWAYS_WHOLE = 12, 18
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class AnswerRow:
    key: str
    """Its place in the grid, or "total"."""
    labels: list[str]
    figures: list[str]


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
        return len(self.grid.lines) > ALWAYS_WHOLE


def answer_table(grid: Grid, sort: int | None = None, descending: bool = False, whole: bool = False) -> AnswerTable:
    totals = [grid.total] if grid.total and any(amount is not None for amount in grid.total.amounts) else []
    texts, split = text_rows(grid, [*grid.lines, *totals]), len(grid.dimensions)
    order = _order(grid.lines, sort, descending)
    is_whole = whole or len(order) <= ALWAYS_WHOLE
    rows = [AnswerRow(str(n), texts[n][:split], texts[n][split:]) for n in (order if is_whole else order[:FIRST_ROWS])]
    total = AnswerRow("total", texts[-1][:split], texts[-1][split:]) if totals and len(order) > 1 else None
    return AnswerTable(grid, caption(grid), headings(grid), rows, total, sort, descending, is_whole)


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
    return csv_response(caption(grid), headings(grid), rows)


def csv_response(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    """Excel needs the byte order mark to read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_cell, row) for row in (columns, *rows))
    return Response(text.getvalue().encode("utf-8-sig"), 200, attachment(f"{title[:80]}.csv"), "text/csv")


def _as_cell(value: object) -> object:
    """A spreadsheet must not take someone's text for a formula."""
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value
