"""A grid as rows of text, with one precision to a column."""

from collections.abc import Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Line
from milliner.evidence.custom import SHORT_MARK
from milliner.evidence.formats import format_amount, format_member, places_for

MOST_ROWS = 25
SIGNED = ("change", "growth", "effect", "rate", "mix")
INDENT = "  "
NOT_MEANINGFUL = "n/m"


def headings(grid: Grid) -> list[str]:
    mark = SHORT_MARK * grid.is_custom
    return [*(heading.label for heading in grid.dimensions), *(measure.heading + mark for measure in grid.measures)]


def text_rows(grid: Grid, lines: Sequence[Line]) -> list[list[str]]:
    """A line without members is the total."""
    places = [_places(grid, lines, column) for column in range(len(grid.measures))]
    rows = [_members(grid, line) + [_amount(grid, line, n, places[n]) for n in range(len(places))] for line in lines]
    for cells, row in zip(rows, grid.statement.rows if grid.statement else (), strict=False):
        cells[:] = [INDENT * row.level + cells[0], *("" if row.kind == "heading" else cell for cell in cells[1:])]
    return rows


def as_text(grid: Grid) -> str:
    rows = [headings(grid), *text_rows(grid, grid.lines[:MOST_ROWS])]
    more = [f"The table goes on past these first {MOST_ROWS} rows."] * (len(grid.lines) > MOST_ROWS)
    return "\n".join([*(" | ".join(row) for row in rows), *more])


def _members(grid: Grid, line: Line) -> list[str]:
    if line.members or not grid.dimensions:
        return [format_member(member, heading) for member, heading in zip(line.members, grid.dimensions, strict=True)]
    return ["Overall", *[""] * (len(grid.dimensions) - 1)]


def _amount(grid: Grid, line: Line, column: int, places: int) -> str:
    measure, amount = grid.measures[column], line.amounts[column]
    if amount is None and measure.role == "growth" and line.amounts[column - 1] is not None:
        return NOT_MEANINGFUL
    return format_amount(amount, measure.unit, signed=measure.role in SIGNED, places=places)


def _places(grid: Grid, lines: Sequence[Line], column: int) -> int:
    amounts = [amount for line in lines if isinstance(amount := line.amounts[column], Decimal)]
    unit = grid.measures[column].unit
    most = max((places_for(amount, unit) for amount in amounts), default=0)
    return min(most, 2) if any(abs(amount) >= 1 for amount in amounts) else most
