"""The timeline of a query over one or more facts."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY, OPEN_START
from milliner.semantic.compiler import scenarios
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.coverage import Coverage, Subset, coverage_of
from milliner.semantic.compiler.facts import Fact, undated
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.spans import Span
from milliner.semantic.compiler.terms import columns_in
from milliner.semantic.compiler.timeline import Timeline, Window, against_time, plan_time
from milliner.semantic.query import Query


def timeline_of(context: QueryContext, query: Query, facts: Sequence[Fact], scenario: str | None) -> Timeline:
    period = context.period(query.period) if query.period else None
    own = [fact for fact in facts if not fact.lead.baseline]
    if scenario and (period or query.grain or all(fact.time for fact in facts)):
        query = query.model_copy(update={"compare": scenario})
        actuals = _coverages(context, own, filled=True)
        plans = _coverages(context, [fact for fact in facts if fact.lead.baseline], filled=True)
        period = period or scenarios.shared_period(context, scenario, actuals, plans)
        return scenarios.against_plan(context, query, actuals, plans, plan_time(context, query, actuals, period))
    if scenario and any(fact.time for fact in facts):
        context.disclose(
            warning(
                "not-like-for-like",
                f"Only one of the actuals and the {scenario} is dated, so they may cover different times.",
            )
        )
    if period or query.grain or (query.compare and not scenario):
        coverages = _coverages(context, own)
        if not query.time:
            _disclose_choice_of_date(context, own)
        timeline = plan_time(context, query, coverages, period)
        return against_time(context, query, coverages, timeline) if query.compare else timeline
    return _undivided(context, own)


def _disclose_choice_of_date(context: QueryContext, facts: Sequence[Fact]) -> None:
    for time in (fact.time.field for fact in facts if fact.time and fact.time.field.rivals):
        context.disclose(basis("dated-by", f"Rows are dated by {time.label}, not by {listed(time.rivals, 'or')}."))


def _undivided(context: QueryContext, facts: Sequence[Fact]) -> Timeline:
    """With no period, a trailing window ends where the data does."""
    trailing = [fact for fact in facts if fact.lead.window]
    if not trailing:
        return Timeline()
    end = max(coverage.end for coverage in _coverages(context, trailing))
    context.disclose(basis("window-end", f"The window ends on {context.day(end - DAY)}, where the data does."))
    return Timeline(current=Window((Span(OPEN_START, end, OPEN_START),)))


def _coverages(context: QueryContext, facts: Sequence[Fact], *, filled: bool = False) -> list[Coverage]:
    """With `filled`, rows without a figure do not count: a plan often shares its table with blank actuals."""
    coverages = []
    for fact in facts:
        if fact.time is None:
            raise undated(context, fact.table)
        columns = [column for measure in fact.measures.values() for column in columns_in(measure.term)]
        scenario = context.catalog.entities[fact.table].scenario_field
        conditions = [c for c in (*fact.defining, *fact.conditions) if scenario and c.is_on(scenario)]
        coverage = coverage_of(
            context, fact.table, fact.time, Subset(tuple(conditions), tuple(columns) if filled else ())
        )
        coverage = replace(coverage, carried=fact.lead.timing == "cumulative" and not fact.lead.window)
        if coverage not in coverages:
            coverages.append(coverage)
    return coverages
