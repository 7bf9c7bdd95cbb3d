"""One thing that is out of line, with its words, and the usual amount that it is out of line with."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from milliner.evidence.artifacts import Citation, Measure
from milliner.evidence.formats import inline
from milliner.evidence.insights.screening import Screen
from milliner.evidence.insights.workpaper import Parts, cite
from milliner.semantic.calendars import Period
from milliner.semantic.query import Filter

AnomalyKind = Literal["one_off", "step", "missing", "duplicate", "quiet"]
FLOORS = {"one_off": 0.01, "missing": 0.002, "duplicate": 0.001, "quiet": 0.015, "member": 0.05}
"""As shares of a usual period's activity. A member of a category needs more than an account does."""


@dataclass(frozen=True)
class Anomaly:
    kind: AnomalyKind
    subject: str
    period: Period
    size: float
    sentence: Parts
    remark: Parts = ()
    """What it adds to a sentence that has just given the account's variance."""
    account: str | None = None


def usual_amount(
    screen: Screen, narrowing: Sequence[Filter], period: Period, amount: float, metric: str | None = None
) -> Citation:
    paper, metric = screen.paper, metric or screen.shown_metric()
    past = paper.require(*narrowing, metrics=(metric,), grain=screen.grain, period=screen.window())
    own = past.measures[0]
    places = 0 if own.unit.kind == "count" or abs(amount) >= 100 else 2
    measure = Measure(metric="usual", label=f"Usual {inline(own.label)}", heading="Usual", unit=own.unit, what_if=True)
    formula = (
        f"What the earlier {screen.grain}s lead one to expect: their median level, carried along their trend or season"
    )
    return cite(
        paper.worked(
            formula, [past.model_copy(update={"notes": ()})], period, (measure, round(Decimal(str(amount)), places))
        )
    )
