"""From the records of a plan with metrics to its result."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from milliner.naming import capitalised, singular
from milliner.notes import basis, warning
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Role, Unit
from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.needed_figures import Sort
from milliner.semantic.compiler.binding.terms import (
    Attribute,
    MetricExpression,
    Operation,
    Term,
    columns_in,
    is_additive,
    measures_in,
    windows_in,
)
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.execution import cells
from milliner.semantic.compiler.facts import audits
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.results import Amount, Heading, Member, Result, Row

Record = Mapping[str, Any]
Amounts = dict[Term, Sequence[Amount]]
"""A column for each measure and window."""


def result_of(plan: AggregatePlan, records: Sequence[Record], total: Record, groups: int) -> Result:
    """`records` are the groups in order, and may go on past the limit, to show any tie there."""
    query = plan.query
    for fact in plan.overall.facts:
        audits.disclose_blanks(plan.context, fact, total)
    whole = _total(plan, total)
    is_total = not plan.merge.layout.keys and not plan.request.tests
    rows = [whole] if is_total else _rows(plan, members_of(plan, records), amounts_of(plan, records))
    truncated = _disclose_cut(plan, records, rows, groups)
    _disclose_emptiness(plan, rows)
    return Result(
        dimensions=_dimension_headings(plan, rows),
        metrics=tuple(metric_heading(figure, plan.currencies) for figure in plan.request.shown),
        rows=tuple(rows[: query.limit]),
        total=None if plan.is_apart else whole,
        groups=groups,
        truncated=truncated,
        is_largest_first=plan.ranker.sorts[0] == Sort(plan.request.shown[0], True),
        additive=tuple(figure.name for figure in plan.request.shown if is_additive(figure.term)),
        period=plan.timeline.period or _stage_period(plan),
        baseline_period=plan.timeline.baseline_period if query.compare else None,
        scenario=plan.request.scenario,
        qualifiers=plan.qualifiers,
    )


def amounts_of(plan: AggregatePlan, records: Sequence[Record]) -> Amounts:
    def column(term: Term, name: str) -> list[Amount]:
        measure = measures_in(term)[0]
        return [cells.amount(plan.context, measure, record.get(name)) for record in records]

    return {
        term: column(term, name)
        for names in (plan.request.slots, plan.ranker.window_names)
        for term, name in names.items()
    }


def members_of(plan: AggregatePlan, records: Sequence[Record]) -> list[tuple[Member, ...]]:
    context, layout = plan.context, plan.merge.layout
    columns: list[Sequence[Member]] = [[record[PERIOD].isoformat()[:10] for record in records]] if layout.trend else []
    for split in layout.splits:
        found = [record[split.shown] for record in records]
        columns.append(cells.groups(context, split.attribute, found))
        if split.attribute.field and not split.fold:
            context.probes.members[split.attribute.field.name].update(found)
    return list(zip(*columns, strict=True)) if columns else [()] * len(records)


def sort_values(plan: AggregatePlan, sort: Sort, records: Sequence[Record]) -> Sequence[Any]:
    if isinstance(sort.by, MetricExpression):
        return cells.evaluate(sort.by.term, amounts_of(plan, records))
    members = next((split.attribute.members for split in plan.merge.layout.splits if split.shown == sort.by), ())
    return [members.index(record[sort.by]) if record[sort.by] in members else record[sort.by] for record in records]


def metric_heading(figure: MetricExpression, codes: frozenset[str]) -> Heading:
    unit = figure.unit
    if unit.kind == "money" and codes:
        unit = Unit(kind="money", currency=min(codes) if len(codes) == 1 else None)
    parts = tuple(metric_heading(part, codes).model_copy(update={"parts": ()}) for part in _parts(figure))
    return Heading(name=figure.name, label=figure.label, unit=unit, polarity=figure.polarity, parts=parts)


def dimension_heading(
    context: QueryContext, attribute: Attribute, members: Sequence[Member], beside: Sequence[Attribute] = ()
) -> Heading:
    """A bare "Name", or a label that a column of another table beside it has too, takes its table's name."""
    field = attribute.field
    grain = attribute.grain or (field.grain if field and field.table in context.routes.stages else None)
    days = {str(member) for member in members if member} if grain and attribute.unit == units.DATE else ()
    captions = {day: context.catalog.calendar.period_of(date.fromisoformat(day), grain or "day").label for day in days}
    label = attribute.label
    is_shared = any(o.label == label and o.field and field and o.field.table != field.table for o in beside)
    if field and (label.casefold() == "name" or (is_shared and field.role is not Role.KEY)):
        label = f"{capitalised(singular(context.catalog.entities[field.table].subject))} {units.inline(label)}"
    is_amount, captions = bool(field and field.role is Role.MEASURE), dict(sorted(captions.items()))
    return Heading(name=attribute.name, label=label, unit=attribute.unit, captions=captions, is_amount=is_amount)


def _parts(figure: MetricExpression | None) -> tuple[MetricExpression, ...]:
    return figure.parts if figure and all(part.measures for part in figure.parts) else ()


def _total(plan: AggregatePlan, total: Record) -> Row:
    """It is its own total, has no rank, and in a trend has no one period to look back from."""
    amounts = amounts_of(plan, [total])
    amounts |= {measure: [amounts[measure][0] or cells.ZERO] for measure in plan.request.slots if measure.counts}
    for window in plan.request.windows:
        is_known = window.function == "known" and not plan.merge.layout.trend
        is_total = window.function == "total"
        amounts[window] = cells.evaluate(window.term, amounts) if is_total else [Decimal(1) if is_known else None]
    [row], size = _rows(plan, [()], amounts), len(plan.request.shown)
    has_no_baseline = plan.query.compare and plan.timeline.baseline.overall == ()
    return row.model_copy(update={"baseline": (None,) * size, "parts": row.parts[:size]}) if has_no_baseline else row


def _rows(plan: AggregatePlan, members: Sequence[tuple[Member, ...]], amounts: Amounts) -> list[Row]:
    def across(columns: Sequence[Sequence[Any]]) -> Sequence[tuple[Any, ...]]:
        return list(zip(*columns, strict=True)) if columns else [()] * len(members)

    shown, figures = plan.request.shown, (*plan.request.shown, *plan.request.baselines)
    values = [cells.evaluate(figure.term, amounts) if figure else [None] * len(members) for figure in figures]
    parts = [across([cells.evaluate(part.term, amounts) for part in _parts(figure)]) for figure in figures]
    for figure, column in zip(shown, values, strict=False) if len(plan.merge.facts) > 1 else ():
        _disclose_absent_parts(plan.context, figure, column, amounts)
    sides = (
        across(values[: len(shown)]),
        across(values[len(shown) :]),
        across(parts if any(map(_parts, figures)) else []),
    )
    return [
        Row.model_construct(members=a, values=b, baseline=c, parts=d)
        for a, b, c, d in zip(members, *sides, strict=True)
    ]


def _disclose_absent_parts(
    context: QueryContext, figure: MetricExpression, values: Sequence[Amount], amounts: Amounts
) -> None:
    for measure in figure.measures if isinstance(figure.term, Operation) and not windows_in(figure.term) else ():
        pairs = zip(values, amounts[measure], strict=True)
        if not measure.own_filters and any(value is not None and part is None for value, part in pairs):
            names = listed([f'"{column.field.column}"' for column in columns_in(measure.term)] or [measure.table])
            text = f"Where {names} has no figure, it counts as nothing in {units.inline(figure.label)}."
            context.disclose(basis("missing-as-zero", text))


def _disclose_cut(plan: AggregatePlan, records: Sequence[Record], rows: Sequence[Row], groups: int) -> bool:
    limit = plan.query.limit
    first = records[: limit + cells.TIES_NAMED] if limit else ()
    ranks = list(zip(*(sort_values(plan, sort, first) for sort in plan.ranker.sorts), strict=True))
    return cells.disclose_cut(
        plan.context, [cells.caption(row.members) for row in rows[: len(first)]], ranks, limit, groups
    )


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
