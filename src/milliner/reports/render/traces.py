"""What a figure shows when it is clicked."""

from decimal import Decimal

from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.collection import Evidence, row_name
from milliner.evidence.custom import MARK
from milliner.evidence.formats import format_amount
from milliner.evidence.sentences import Cell
from milliner.reports.render.layout.cells import look_up


def trace_of(cell: Cell, evidence: Evidence) -> dict[str, str]:
    """The cell and its formula. Its query and sources are the artifact's, which the appendix holds."""
    grid, held = evidence.grid(cell.artifact), look_up(cell, evidence)
    line = "total" if cell.row is None else f"row {cell.row + 1}"
    subject = row_name(grid, cell.row) if cell.row is not None else "Total" if grid.dimensions else ""
    is_long = isinstance(held.amount, Decimal) and held.measure.unit.kind in ("ratio", "points")
    return {
        "amount": format_amount(held.amount, held.measure.unit, places=3 if is_long else None),
        "subject": " · ".join(filter(None, (held.measure.heading, subject))),
        "cell": f"{grid.id}, {line}, column {cell.column + 1}",
        "formula": _formula(grid, cell, held.measure),
    }


def _formula(grid: Grid, cell: Cell, measure: Measure) -> str:
    value, baseline = (grid.column(measure.metric, role) for role in ("value", "baseline"))
    if measure.role in ("change", "growth") and value is not None and baseline is not None:
        now, then = (_term(grid, cell, column) for column in (value, baseline))
        return f"{now} − {then}" if measure.role == "change" else f"({now} − {then}) ÷ {then}"
    if grid.lineage.calculation:
        return f"{measure.metric}, a {MARK} by the code below"
    return grid.lineage.formula or f"{measure.metric}, computed at the source by the query below"


def _term(grid: Grid, cell: Cell, column: int) -> str:
    amount, unit = grid.line(cell.row).amounts[column], grid.measures[column].unit
    text = format_amount(amount, unit, places=3 if unit.kind == "ratio" else None)
    return f"({text})" if isinstance(amount, Decimal) and amount < 0 else text
