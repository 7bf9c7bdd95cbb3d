"""A balance's movements, from each member's balance at the start and at the end of each step."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from sqlglot import exp

from milliner.notes import warning
from milliner.semantic.calendars import DAY
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.movement_kinds import BEFORE, MOVEMENTS, NOW
from milliner.semantic.compiler.refusals import ASK, QueryRefused, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.group_by import SelectLayout
from milliner.semantic.compiler.time import running_totals
from milliner.semantic.compiler.time.coverage import coverage_of
from milliner.semantic.compiler.time.missing_periods import whole
from milliner.semantic.compiler.time.spans import PERIOD, DateSpan
from milliner.sources.tables import Grain

MEMBER, BALANCE = "its member", "its balance"


class BalanceStep(NamedTuple):
    key: date
    """The period that it is reported under."""
    before: DateSpan
    now: DateSpan


def steps_of(context: QueryContext, fact: Fact, spans: Sequence[DateSpan]) -> list[BalanceStep]:
    """Rule: missing-is-not-zero. A month with no snapshot is not one in which everybody left."""
    assert fact.time is not None and fact.lead.movement is not None
    calendar, coverage = context.catalog.calendar, coverage_of(context, fact.table, fact.time)
    grain, kind, steps, unknown = step_grain(fact), MOVEMENTS[fact.lead.movement.kind], [], []
    for span in spans:
        end = min(
            span.end, context.today + DAY if fact.lead.is_carried else calendar.period_of(coverage.last, grain).end
        )
        periods = calendar.periods_between(max(span.start, coverage.first), end - DAY, grain)
        if periods and periods[0].start < span.start:
            raise QueryRefused(
                ASK, f"Movements are taken over whole {grain}s. Ask for {periods[0].label} or a longer period."
            )
        pieces = [whole(calendar.shift(period, -1)) for period in periods[:1]] + list(map(whole, periods))
        pairs = pairwise(pieces) if kind.is_monthly else zip(pieces[:1], pieces[-1:], strict=True)
        for before, now in pairs:
            if fact.lead.is_carried or (coverage.has_rows(now) and (kind.had is None or coverage.has_rows(before))):
                steps.append(BalanceStep(span.key, before, now))
            else:
                unknown.append(calendar.span(before.end, now.end).label)
    if unknown:
        text = f"The data lacks an opening or a closing balance for {listed(unknown)}, so its movements are left out."
        context.disclose(warning("missing-periods", text))
    return steps


def step_grain(fact: Fact) -> Grain:
    held = fact.time.field.grain if fact.time else None
    return held if held in ("quarter", "year") else "month"


def pieces_of(steps: Sequence[BalanceStep]) -> tuple[DateSpan, ...]:
    return tuple(sorted({piece for step in steps for piece in (step.before, step.now)}, key=lambda piece: piece.start))


def paired(balances: exp.Select, steps: Sequence[BalanceStep], layout: SelectLayout) -> exp.Select:
    """From a row for each piece of time, group and member, to one for each step, group and member."""
    days = [[sql.literal(day) for day in (step.key, step.before.key, step.now.key)] for step in steps]
    piece, before, now = sql.column(PERIOD, "balances"), sql.column("before", "periods"), sql.column("now", "periods")
    on = [sql.any_of([sql.compare("is", piece, before), sql.compare("is", piece, now)])]
    both = running_totals.under_periods(balances, "balances", running_totals.periods_table(days, ("before", "now")), on)
    sides = {
        name: sql.case([(sql.compare("is", piece, end.copy()), sql.column(BALANCE, "balances"))])
        for name, end in ((BEFORE, before), (NOW, now))
    }
    both.set("expressions", [*both.expressions, *sql.select(sides | {"its step": now.copy()}).expressions])
    amounts = {name: sql.or_else(exp.Sum(this=sql.column(name)), sql.literal(0)) for name in sides}
    return sql.grouped([*layout.keys, "its step", MEMBER], layout.names() | amounts, sql.subquery(both, "steps"))
