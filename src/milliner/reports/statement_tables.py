"""A financial statement's grid as a table, with its headings, indents and subtotals."""

import re
from collections.abc import Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.claims.items import proviso
from milliner.evidence.packs import Emphasis, PackTable, TableColumn, TableRow, table_of
from milliner.evidence.sentences import Cell
from milliner.evidence.statement_rows import Statement
from milliner.reports.blocks import MOST_GROWTH
from milliner.semantic.calendars import MONTHS

EMPHASES: dict[str, Emphasis] = {"heading": "heading", "item": "line", "subtotal": "subtotal", "result": "total"}
MONTH = re.compile(rf"\b({'|'.join(MONTHS)})(?= to | \d{{4}})")
LISTS = ("transactions", "checks")
HEADINGS = {"change": "Var.", "growth": "Var. %"}


def statement_table(grid: Grid, table_id: str, most: int | None = None) -> PackTable:
    """`most` cuts a list of customers or suppliers to its largest."""
    statement = grid.statement
    assert statement is not None
    title = statement.title + proviso(grid)
    if statement.kind in LISTS:
        return _list(grid, table_id, title)
    is_judged = statement.kind == "profit_and_loss"
    places = [place for place, measure in enumerate(grid.measures) if is_judged or measure.role != "growth"]
    rows = [_row(grid, statement, row, places) for row in range(len(grid.lines))]
    if most and statement.kind.startswith("aged") and (others := len(rows) - 1 - most) > 1:
        total = rows[-1].model_copy(update={"terms": (), "labels": (f"Total, with {others} others",)})
        rows = [*rows[:most], total]
    is_one_column = sum(measure.role == "value" for measure in grid.measures) == 1
    columns = tuple(_column(grid.measures[place], is_judged=is_judged, is_alone=is_one_column) for place in places)
    return PackTable(id=table_id, title=title, columns=columns, rows=tuple(rows), is_statement=True)


def side_by_side(tables: Sequence[PackTable]) -> PackTable:
    """One statement for several periods. The last must have every line that the others have."""

    def cells(label: tuple[str, ...], table: PackTable) -> tuple[Cell | None, ...]:
        return next((row.cells for row in table.rows if row.labels == label), (None,) * len(table.columns))

    rows = tuple(
        row.model_copy(update={"cells": tuple(cell for table in tables for cell in cells(row.labels, table))})
        for row in tables[-1].rows
    )
    return tables[0].model_copy(update={"columns": tuple(c for table in tables for c in table.columns), "rows": rows})


def _column(measure: Measure, *, is_judged: bool, is_alone: bool) -> TableColumn:
    """A variance stands beside its baseline, so its own heading can be short."""
    short = {"value": "Actual", **HEADINGS} if is_judged else {"change": "Change"}
    heading = short.get(measure.role, measure.heading) if is_alone else measure.heading
    return TableColumn(
        heading=MONTH.sub(lambda month: month[0][:3], heading), better_worse=is_judged and measure.role in HEADINGS
    )


def _row(grid: Grid, statement: Statement, row: int, places: list[int]) -> TableRow:
    own, line = statement.rows[row], grid.lines[row]

    def cell(column: int) -> Cell | None:
        amount = line.amounts[column]
        is_idle = grid.measures[column].role == "growth" and isinstance(amount, Decimal) and abs(amount) >= MOST_GROWTH
        return None if amount is None or is_idle else Cell(artifact=grid.id, row=row, column=column)

    return TableRow(
        labels=(str(line.members[0]),),
        cells=() if own.kind == "heading" else tuple(map(cell, places)),
        emphasis=EMPHASES[own.kind],
        level=own.level,
        terms=own.terms,
        account=own.account,
    )


def _list(grid: Grid, table_id: str, title: str) -> PackTable:
    """Checks that all pass have no differences to show."""
    table = table_of(grid, table_id, title, most=len(grid.lines), exact=True)
    if any(amount for line in grid.lines for amount in line.amounts):
        return table
    return table.model_copy(
        update={"columns": (), "rows": tuple(row.model_copy(update={"cells": ()}) for row in table.rows)}
    )
