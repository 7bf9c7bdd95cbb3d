"""The ways in which a balance can move, by what each member had before and has now."""

from collections.abc import Callable
from typing import NamedTuple

from sqlglot import exp

from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql

BEFORE, NOW = "had before", "has now"


class MovementKind(NamedTuple):
    label: str
    had: bool | None
    """Whether the member had a balance before. None for either, as for `has`."""
    has: bool | None
    amount: Callable[[Sql, Sql], Sql] | None
    """From what it had and has. With none, the member is counted."""
    is_monthly: bool = False
    """It is added up month by month. Otherwise the period's end is set against its start."""

    @property
    def counts_members(self) -> bool:
        return self.amount is None

    def total(self) -> Sql:
        before, now, zero = sql.column(BEFORE), sql.column(NOW), sql.literal(0)
        sides = ((before, self.had), (now, self.has))
        tests = [sql.compare("gt" if held else "lte", side, zero.copy()) for side, held in sides if held is not None]
        return exp.Sum(
            this=sql.case([(sql.all_of(tests), self.amount(before, now) if self.amount else sql.literal(1))], zero)
        )


def _rise(low: Sql, high: Sql) -> Sql:
    return exp.Greatest(this=exp.Sub(this=high, expression=low), expressions=[sql.literal(0)], ignore_nulls=True)


MOVEMENTS = {
    "new": MovementKind("new {balance}", False, True, lambda _, now: now, is_monthly=True),
    "expansion": MovementKind("expansion in {balance}", True, True, _rise, is_monthly=True),
    "contraction": MovementKind(
        "contraction in {balance}", True, True, lambda was, now: _rise(now, was), is_monthly=True
    ),
    "churn": MovementKind("churned {balance}", True, False, lambda was, _: was, is_monthly=True),
    "joined": MovementKind("new {members}", False, True, None, is_monthly=True),
    "left": MovementKind("churned {members}", True, False, None, is_monthly=True),
    "opening": MovementKind("opening {balance}", True, None, lambda was, _: was),
    "retained": MovementKind("{balance} of the opening {members}", True, None, lambda _, now: now),
    "shortfall": MovementKind("opening {balance} that was lost", True, None, lambda was, now: _rise(now, was)),
    "members": MovementKind("opening {members}", True, None, None),
    "holders": MovementKind("closing {members}", None, True, None),
    "lost": MovementKind("opening {members} who were lost", True, False, None),
}
