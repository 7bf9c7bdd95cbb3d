"""From the records of a plan with metrics to its result."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from milliner.notes import basis, warning
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Unit
from milliner.semantic.compiler import audits, cells, units
from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.request import Sort
from milliner.semantic.compiler.spans import PERIOD
from milliner.semantic.compiler.terms import (
    Attribute,
    MetricExpression,
    Operation,
    Term,
    columns_in,
    measures_in,
    windows_in,
)
from milliner.semantic.results import Amount, Heading, Member, Result, Row

Record = Mapping[str, Any]
Amounts = dict[Term, Amount]


def result_of(plan: AggregatePlan, records: Sequence[Record], total: Record, groups: int) -> Result:
    """`records` are the groups in order, and may go on past the limit, to show any tie there."""
    context, query, layout = plan.context, plan.query, plan.merge.layout
    for fact in plan.overall.facts:
        audits.disclose_blanks(context, fact, total)
    whole = _row(plan, (), _total_amounts(plan, total))
    amounts = [amounts_of(plan, record) for record in records]
    rows = [_row(plan, members_of(plan, record), own) for record, own in zip(records, amounts, strict=True)]
    if not layout.keys and not plan.request.tests:
        rows = [whole]
    cut = records[: (query.limit or 0) + cells.TIES_NAMED] if query.limit else ()
    ranks = [
        tuple(sort_value(plan, sort, *pair) for sort in plan.ranker.sorts) for pair in zip(cut, amounts, strict=False)
    ]
    truncated = cells.disclose_cut(
        context, [cells.caption(row.members) for row in rows[: len(cut)]], ranks, query.limit, groups
    )
    _disclose_emptiness(plan, rows)
    if query.compare and plan.timeline.baseline.overall == ():
        whole = whole.model_copy(
            update={"baseline": (None,) * len(whole.values), "parts": whole.parts[: len(whole.values)]}
        )
    return Result(
        dimensions=_dimension_headings(plan, rows),
        metrics=tuple(metric_heading(figure, plan.currencies) for figure in plan.request.shown),
        rows=tuple(rows[: query.limit]),
        total=None if plan.is_apart else whole,
        groups=groups,
        truncated=truncated,
        is_largest_first=plan.ranker.sorts[0] == Sort(plan.request.shown[0], True),
        period=plan.timeline.period or _stage_period(plan),
        baseline_period=plan.timeline.baseline_period if query.compare else None,
        scenario=plan.request.scenario,
        conditions=plan.conditions,
    )


def amounts_of(plan: AggregatePlan, record: Record) -> Amounts:
    context = plan.context
    amounts: Amounts = {m: cells.amount(context, m, record[name]) for m, name in plan.request.slots.items()}
    windows = plan.ranker.window_names.items()
    return amounts | {w: cells.amount(context, measures_in(w.term)[0], record.get(name)) for w, name in windows}


def sort_value(plan: AggregatePlan, sort: Sort, record: Record, amounts: Amounts) -> Any:
    if isinstance(sort.by, MetricExpression):
        return cells.evaluate(sort.by.term, amounts)
    members = next((split.attribute.members for split in plan.merge.layout.splits if split.shown == sort.by), ())
    return members.index(record[sort.by]) if record[sort.by] in members else record[sort.by]


def metric_heading(figure: MetricExpression, codes: frozenset[str]) -> Heading:
    unit = figure.unit
    if unit.kind == "money" and codes:
        unit = Unit(kind="money", currency=min(codes) if len(codes) == 1 else None)
    parts = tuple(metric_heading(part, codes).model_copy(update={"parts": ()}) for part in _parts(figure))
    return Heading(name=figure.name, label=figure.label, unit=unit, polarity=figure.polarity, parts=parts)


def dimension_heading(context: QueryContext, attribute: Attribute, members: Sequence[Member]) -> Heading:
    field = attribute.field
    grain = attribute.grain or (field.grain if field and field.table in context.routes.stages else None)
    days = {str(member) for member in members if member} if grain and attribute.unit == units.DATE else ()
    captions = {day: context.catalog.calendar.period_of(date.fromisoformat(day), grain or "day").label for day in days}
    return Heading(
        name=attribute.name, label=attribute.label, unit=attribute.unit, captions=dict(sorted(captions.items()))
    )


def _parts(figure: MetricExpression | None) -> tuple[MetricExpression, ...]:
    return figure.parts if figure and all(part.measures for part in figure.parts) else ()


def _total_amounts(plan: AggregatePlan, total: Record) -> Amounts:
    """The total is its own total, has no rank, and in a trend has no one period to look back from."""
    amounts = amounts_of(plan, total)
    amounts |= {m: Decimal(0) for m in plan.request.slots if m.counts and amounts[m] is None}
    for window in plan.request.windows:
        is_known = window.function == "known" and not plan.merge.layout.trend
        amounts[window] = (
            cells.evaluate(window.term, amounts) if window.function == "total" else Decimal(1) if is_known else None
        )
    return amounts


def members_of(plan: AggregatePlan, record: Record) -> tuple[Member, ...]:
    context, layout = plan.context, plan.merge.layout
    for split in layout.splits:
        if split.attribute.field and not split.fold:
            context.probes.members[split.attribute.field.name].add(record[split.shown])
    period = [record[PERIOD].isoformat()[:10]] if layout.trend else []
    return (*period, *(cells.group(context, split.attribute, record[split.shown]) for split in layout.splits))


def _row(plan: AggregatePlan, members: tuple[Member, ...], amounts: Amounts) -> Row:
    shown, figures = plan.request.shown, (*plan.request.shown, *plan.request.baselines)
    values = tuple(cells.evaluate(figure.term, amounts) if figure else None for figure in figures)
    parts = tuple(tuple(cells.evaluate(part.term, amounts) for part in _parts(figure)) for figure in figures)
    if None in amounts.values() and len(plan.merge.facts) > 1:
        for figure, value in zip(shown, values, strict=False):
            if value is not None and isinstance(figure.term, Operation) and not windows_in(figure.term):
                _disclose_absent_part(plan.context, figure, amounts)
    return Row.model_construct(
        members=members, values=values[: len(shown)], baseline=values[len(shown) :], parts=parts if any(parts) else ()
    )


def _disclose_absent_part(context: QueryContext, figure: MetricExpression, amounts: Amounts) -> None:
    for measure in (measure for measure in figure.measures if amounts[measure] is None and not measure.narrowing):
        names = listed([f'"{column.field.column}"' for column in columns_in(measure.term)] or [measure.table])
        text = f"Where {names} has no figure, it counts as nothing in {units.inline(figure.label)}."
        context.disclose(basis("missing-as-zero", text))


def _disclose_emptiness(plan: AggregatePlan, rows: Sequence[Row]) -> None:
    if not rows:
        plan.context.disclose(warning("no-rows", "No rows match."))
    elif not plan.merge.layout.keys and all(value is None for value in rows[0].values):
        plan.context.disclose(warning("no-rows", "No rows give a figure, which is not the same as zero."))


def _stage_period(plan: AggregatePlan) -> Period | None:
    """Figures from a stage are of that stage's period."""
    stages = [plan.context.routes.stages.get(measure.table) for measure in plan.request.measures]
    periods = {stage.period if stage else None for stage in stages}
    return periods.pop() if len(periods) == 1 else None


def _dimension_headings(plan: AggregatePlan, rows: Sequence[Row]) -> tuple[Heading, ...]:
    layout = plan.merge.layout
    places = enumerate(layout.splits, layout.trend)
    headings = tuple(dimension_heading(plan.context, s.attribute, [row.members[n] for row in rows]) for n, s in places)
    if layout.grain is None:
        return headings
    buckets = (bucket for timeline in plan.merge.timelines.values() for bucket in timeline.buckets)
    captions = {bucket.start.isoformat(): bucket.label for bucket in buckets}
    return (Heading(name=plan.period_name, label=layout.grain.title(), unit=units.DATE, captions=captions), *headings)
