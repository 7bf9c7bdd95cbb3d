"""The timelines of a query over one or more facts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY, OPEN_START, Period
from milliner.semantic.compiler.binding.terms import ColumnTerm, Dating, columns_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import Fact, dated, undated
from milliner.semantic.compiler.refusals import ASK, QueryRefused, listed
from milliner.semantic.compiler.time import scenarios
from milliner.semantic.compiler.time.coverage import Coverage, Subset, coverage_of
from milliner.semantic.compiler.time.spans import DateSpan
from milliner.semantic.compiler.time.timeline import (
    Timeline,
    TimelineSide,
    against_time,
    as_covered,
    each_with_the_last,
    plan_time,
)
from milliner.semantic.query import Query

Timelines = Mapping[Dating, Timeline]


def timelines_of(context: QueryContext, query: Query, facts: Sequence[Fact], scenario: str | None) -> Timelines:
    """One for the query's own period, and one for each other way in which it dates a measure."""
    alike: dict[Dating, list[Fact]] = {}
    for fact in facts:
        alike.setdefault(fact.lead.dating, []).append(fact)
    if scenario and len(alike) > 1 and not any(dating.period or dating.against for dating in alike):
        return dict.fromkeys(alike, _timeline(context, query, facts, scenario))
    return {dating: _timeline(context, dated(query, dating), own, scenario) for dating, own in alike.items()}


def _timeline(context: QueryContext, query: Query, facts: Sequence[Fact], scenario: str | None) -> Timeline:
    period = context.period(query.period) if query.period else None
    own = [fact for fact in facts if not fact.lead.baseline] or facts
    if scenario and (period or query.grain or all(fact.time for fact in facts)):
        return _against_a_plan(context, query.model_copy(update={"compare": scenario}), facts, period)
    if scenario and any(fact.time for fact in facts):
        text = f"Only one of the actuals and the {scenario} is dated, so they may cover different times."
        context.disclose(warning("not-like-for-like", text))
    if not (period or query.grain or (query.compare and not scenario)):
        return _undivided(context, own)
    coverages = _coverages(context, own, period)
    if not query.time:
        _disclose_choice_of_date(context, own)
    timeline = plan_time(context, query, coverages, period)
    if facts[0].lead.dating.against and query.grain:
        timeline = _known_on_both_sides(coverages, each_with_the_last(context, str(query.compare), coverages, timeline))
    elif query.compare:
        timeline = against_time(context, query, coverages, timeline)
    return replace(timeline, period=timeline.period and as_covered(context, coverages, timeline.period))


def _against_a_plan(context: QueryContext, query: Query, facts: Sequence[Fact], period: Period | None) -> Timeline:
    sides = ([fact for fact in facts if fact.lead.baseline == is_plan] for is_plan in (False, True))
    actuals, plans = (_coverages(context, side, period, filled=True) for side in sides)
    if not actuals or not plans:
        raise QueryRefused(ASK, f"A metric with a period of its own needs a {query.compare} for it. Ask for it apart.")
    period = period or scenarios.shared_period(context, str(query.compare), actuals, plans)
    timeline = scenarios.against_plan(context, query, actuals, plans, plan_time(context, query, actuals, period))
    return replace(timeline, period=as_covered(context, actuals, period))


def _known_on_both_sides(coverages: Sequence[Coverage], timeline: Timeline) -> Timeline:
    """Rule: missing-is-not-zero. A period is compared with an earlier one only if the data has both."""

    def is_known(span: DateSpan) -> bool:
        return all(c.first < span.end if c.carried else c.has_rows(span) for c in coverages)

    known = {span.key for span in timeline.current.trend or () if is_known(span)}
    earlier = tuple(span for span in timeline.baseline.trend or () if span.key in known and is_known(span))
    return replace(timeline, baseline=TimelineSide((), earlier))


def _disclose_choice_of_date(context: QueryContext, facts: Sequence[Fact]) -> None:
    for time in (fact.time.field for fact in facts if fact.time and fact.time.field.rivals):
        context.disclose(basis("dated-by", f"Rows are dated by {time.label}, not by {listed(time.rivals, 'or')}."))


def _undivided(context: QueryContext, facts: Sequence[Fact]) -> Timeline:
    """With no period, a trailing window ends where the data does."""
    trailing = [fact for fact in facts if fact.lead.window or fact.lead.months]
    if not trailing:
        return Timeline()
    end = max(coverage.end for coverage in _coverages(context, trailing, None))
    context.disclose(basis("window-end", f"The window ends on {context.day(end - DAY)}, where the data does."))
    return Timeline(current=TimelineSide((DateSpan(OPEN_START, end, OPEN_START),)))


def _coverages(
    context: QueryContext, facts: Sequence[Fact], period: Period | None, *, filled: bool = False
) -> list[Coverage]:
    return list(dict.fromkeys(fact_coverage(context, fact, period, filled=filled) for fact in facts))


def fact_coverage(context: QueryContext, fact: Fact, period: Period | None, *, filled: bool = False) -> Coverage:
    """With `filled`, rows without a figure do not count: a plan often shares its table with blank actuals."""
    if fact.time is None:
        raise undated(context, fact.table)
    measure, scenario = fact.lead, context.catalog.entities[fact.table].scenario_field
    if measure.dating.is_event and not measure.timing:
        return _of_events(context, fact.table, fact.time)
    columns = [column for one in fact.measures.values() for column in columns_in(one.term) if filled]
    conditions = [c for c in (*fact.defining, *fact.conditions) if scenario and c.is_on(scenario)]
    coverage = coverage_of(context, fact.table, fact.time, Subset(tuple(conditions), tuple(columns)))
    is_total = measure.timing == "cumulative" and not (measure.window or measure.months)
    coverage = replace(coverage, carried=is_total or measure.is_carried)
    return _while_open(context, coverage, measure.until, period) if measure.until else coverage


def _of_events(context: QueryContext, table: str, time: ColumnTerm) -> Coverage:
    """Such events could have happened on any day from the table's first date to the end of its last month."""
    usual = context.catalog.fields.get(context.catalog.entities[table].time or "")
    found = [coverage_of(context, table, column) for column in dict.fromkeys([time, ColumnTerm(usual or time.field)])]
    last = context.catalog.calendar.period_of(max(coverage.last for coverage in found), "month").last
    return replace(found[0], first=min(coverage.first for coverage in found), last=last, dates=0, undated=0, days=())


def _while_open(context: QueryContext, started: Coverage, until: ColumnTerm, period: Period | None) -> Coverage:
    """Rows stay open after the last one starts, so they speak for any day up to today, and have no rhythm."""
    last = period.last if period and period.bounded else until.field.last or started.last
    return replace(started, last=max(started.first, min(max(started.last, last), context.today)), dates=0)
