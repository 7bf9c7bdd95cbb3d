"""What a cell holds, and whether that is good news."""

from decimal import Decimal
from typing import NamedTuple, cast

from milliner.evidence.artifacts import Measure
from milliner.evidence.claims.changes import judgement
from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.sentences import Cell
from milliner.reports.render.view_model import Tone
from milliner.semantic.results import Amount

MOVEMENTS = ("change", "growth", "effect", "rate", "mix")


class CellValue(NamedTuple):
    cell: Cell
    amount: Amount
    measure: Measure

    @property
    def is_movement(self) -> bool:
        return self.measure.role in MOVEMENTS

    @property
    def tone(self) -> Tone:
        if not self.is_movement or not isinstance(self.amount, Decimal):
            return ""
        return cast(Tone, judgement(self.amount, self.measure.polarity) or "")


def look_up(cell: Cell, evidence: Evidence) -> CellValue:
    grid = evidence.grid(cell.artifact)
    has_row = cell.row is None or cell.row in range(len(grid.lines))
    if not has_row or cell.column not in range(len(grid.measures)):
        raise Unfounded(f"{grid.id} has no cell at row {cell.row}, column {cell.column}.")
    measure = grid.measures[cell.column]
    if grid.statement and cell.row is not None:  # Which way is better differs from line to line.
        measure = measure.model_copy(update={"polarity": grid.statement.rows[cell.row].polarity})
    return CellValue(cell, grid.line(cell.row).amounts[cell.column], measure)


def numbers(cells: list[CellValue]) -> list[Decimal]:
    return [held.amount for held in cells if isinstance(held.amount, Decimal)]
