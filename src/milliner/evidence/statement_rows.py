"""What makes a grid a financial statement: which of its lines are headings, items and subtotals."""

from typing import Literal

from milliner.books.model import StatementKind
from milliner.frozen import Frozen
from milliner.semantic.catalog import Polarity


class StatementRow(Frozen):
    kind: Literal["heading", "item", "subtotal", "result"] = "item"
    level: int = 0
    """How far it is indented."""
    key: str | None = None
    """What it is, whatever it is called: "gross_profit", "total_assets", "opening_cash"."""
    polarity: Polarity = "neutral"
    account: str | None = None
    terms: tuple[tuple[int, int], ...] = ()
    """The rows that it is the sum of, each with its sign."""


class Statement(Frozen):
    kind: StatementKind
    title: str
    """With its period: "Profit and loss for November 2025"."""
    rows: tuple[StatementRow, ...] = ()
    """One for each line of the grid."""

    def row(self, key: str) -> int | None:
        return next((place for place, row in enumerate(self.rows) if row.key == key), None)
