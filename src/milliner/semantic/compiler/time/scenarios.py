"""Actuals against a plan, which may be held at another grain and run further into the future."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import MISSING, QueryRefused
from milliner.semantic.compiler.time import missing_periods
from milliner.semantic.compiler.time.coverage import Coverage
from milliner.semantic.compiler.time.spans import DateSpan
from milliner.semantic.compiler.time.timeline import Spans, Timeline, TimelineSide
from milliner.semantic.query import Query


def shared_period(
    context: QueryContext, scenario: str, actuals: Sequence[Coverage], plans: Sequence[Coverage]
) -> Period:
    """With no period asked for, the time that has both actuals and a plan."""
    calendar, grain = context.catalog.calendar, plans[0].grain or "day"
    start = max(calendar.period_of(coverage.start, grain).start for coverage in (*actuals, *plans))
    end = min(calendar.period_of(coverage.end - DAY, grain).end for coverage in (*actuals, *plans))
    if start >= end:
        raise QueryRefused(
            MISSING, f"The {scenario} covers {plans[0].label}, but the actuals cover {actuals[0].label}."
        )
    period = calendar.span(start, end)
    context.disclose(
        basis(
            "compared-period",
            f"The comparison covers {period.label}, for which there are both actuals and a {scenario}.",
        )
    )
    return period


def against_plan(
    context: QueryContext, query: Query, actuals: Sequence[Coverage], plans: Sequence[Coverage], timeline: Timeline
) -> Timeline:
    """The plan counts only as far as the actuals reach. A part month against a whole one is disclosed."""
    period, scenario = timeline.period, query.compare
    assert period is not None
    for plan in plans:
        missing_periods.require_grain(context, plan, period, query.grain)
    missing_periods.require_rows(context, plans, period)
    start, end = _reached(context, actuals, plans[0], period)
    planned = context.catalog.calendar.span(start, end)
    if start > period.start or end < period.end:
        context.disclose(
            basis(
                "compared-period",
                f"The {scenario} is taken for {planned.label} only, which is as far as the actuals reach.",
            )
        )
    for plan in plans:
        missing_periods.disclose_partial(context, plan, planned)
    _disclose_part_of_whole(context, str(scenario), actuals, plans[0], period)
    trend = _within(timeline.current.trend, start, end) if timeline.current.trend else None
    return replace(timeline, baseline=TimelineSide((DateSpan(start, end, period.start),), trend))


def _reached(context: QueryContext, actuals: Sequence[Coverage], plan: Coverage, period: Period) -> tuple[date, date]:
    calendar = context.catalog.calendar
    starts, ends = [], []
    for actual in actuals:
        start, end = actual.extent(period, context.today)
        if not actual.regular:
            start = max(start, calendar.period_of(actual.first, "month").start)
            end = min(end, calendar.period_of(actual.last, "month").end)
        starts.append(start)
        ends.append(end)
    grain = plan.grain or "day"
    return calendar.period_of(min(starts), grain).start, calendar.period_of(max(ends) - DAY, grain).end


def _disclose_part_of_whole(
    context: QueryContext, scenario: str, actuals: Sequence[Coverage], plan: Coverage, period: Period
) -> None:
    for actual in actuals:
        start, end = actual.extent(period, context.today)
        for day, edge in ((start, start), (end - DAY, end)):
            held = context.catalog.calendar.period_of(day, plan.grain or "day")
            if edge not in (held.start, held.end):
                context.disclose(
                    warning(
                        "not-like-for-like",
                        f"The {scenario} is for the whole of {held.label}, but the actuals cover only part of it, "
                        "so the two are not like for like.",
                    )
                )


def _within(spans: Spans, start: date, end: date) -> Spans:
    clipped = (DateSpan(max(span.start, start), min(span.end, end), span.key) for span in spans)
    return tuple(span for span in clipped if span.start < span.end)
