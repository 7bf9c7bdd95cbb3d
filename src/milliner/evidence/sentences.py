"""Words with their figures kept apart, each tied to the cell that it came from."""

import operator
from decimal import Decimal
from typing import Literal

from pydantic import Field

from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import format_amount
from milliner.frozen import Frozen
from milliner.semantic.results import Amount


class Cell(Frozen):
    artifact: str
    row: int | None
    """None for the total."""
    column: int


class Figure(Frozen):
    text: str
    amount: Amount
    cell: Cell
    is_size: bool = Field(False, exclude_if=operator.not_)
    """Its text has no sign, since the words before it give that."""


class Sentence(Frozen):
    parts: tuple[str | Figure, ...]
    kind: Literal["claim", "commentary"] = "claim"
    artifact: str | None = None
    """Its citation."""

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)

    @property
    def figures(self) -> list[Figure]:
        return [part for part in self.parts if isinstance(part, Figure)]


def figure_at(
    grid: Grid, row: int | None, column: int, *, sign: Literal["minus", "both", "none"] = "minus", rounded: bool = False
) -> Figure:
    """Rule: model-never-types-a-figure. A figure's text is made here, from its cell.

    `sign` is "none" after a verb that gives the direction, as in "fell by".
    """
    amount = grid.line(row).amounts[column]
    shown = abs(amount) if sign == "none" and isinstance(amount, Decimal) else amount
    text = format_amount(shown, grid.measures[column].unit, signed=sign == "both", rounded=rounded)
    return Figure(text=text, amount=amount, cell=Cell(artifact=grid.id, row=row, column=column), is_size=sign == "none")
