"""What the planner makes of a question."""

from typing import Literal

from milliner.frozen import Frozen
from milliner.notes import Note
from milliner.semantic.query import Query


class Reading(Frozen):
    """A question with every meaningful word accounted for."""

    query: Query
    intent: Literal["show", "why", "share", "ratio"] = "show"
    versus: Query | None = None
    """The whole of a share, or the denominator of a ratio. A share without one is of the query's own total."""
    premise: Literal["rose", "fell"] | None = None
    """The direction that a why-question takes for granted."""
    assumptions: tuple[Note, ...] = ()


class Doubt(Frozen):
    """A question back if there are options; otherwise the reason to decline, with what the data does hold."""

    message: str
    options: tuple[str, ...] = ()
    words: str = ""
    """The words of the question that a reply in free text replaces."""
