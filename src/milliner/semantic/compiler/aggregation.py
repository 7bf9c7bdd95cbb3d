"""A query with metrics, from its names to its result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from milliner.notes import basis, warning
from milliner.semantic.catalog import Unit
from milliner.semantic.compiler import audits, cells, units, wording
from milliner.semantic.compiler.branches import SelectLayout, layout_of
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.dating import timeline_of
from milliner.semantic.compiler.facts import Fact, plan_facts, time_of
from milliner.semantic.compiler.merging import Merge
from milliner.semantic.compiler.refusals import ASK, JOINS, QueryRefused, listed
from milliner.semantic.compiler.reports import with_balances
from milliner.semantic.compiler.request import TIME_WORDS, Sort, bind_request
from milliner.semantic.compiler.separation import keep_apart
from milliner.semantic.compiler.spans import PERIOD
from milliner.semantic.compiler.terms import Aggregate, MetricExpression, Operation, columns_in
from milliner.semantic.query import Query
from milliner.semantic.results import Heading, Result, Row


def aggregate(context: QueryContext, query: Query) -> Result:
    request = bind_request(context, query)
    request = with_balances(context, query, request)
    query = _trend_of_balances(context, query, request.measures)
    query, period_name = _without_time_dimension(context, query, request.measures[0].table)
    facts = plan_facts(context, query, request.measures)
    for fact in facts:
        context.use_table(fact.table)
    overall = Merge(context, request, facts, timeline_of(context, query, facts, request.scenario), SelectLayout())
    codes = _audit(overall)
    facts, is_apart = keep_apart(overall, codes)
    merge = replace(overall, facts=facts, layout=layout_of(context, facts, trend=query.grain is not None))
    _check_shared_dimensions(facts)
    rows, groups, truncated = _rows(merge, query, period_name)
    total = None if is_apart else _total(merge, query, rows)
    return Result(
        dimensions=_dimension_headings(merge, query, period_name),
        metrics=tuple(_metric_heading(figure, codes) for figure in request.shown),
        rows=tuple(rows),
        total=total,
        groups=groups,
        truncated=truncated,
        period=merge.timeline.period,
        baseline_period=merge.timeline.baseline_period,
        scenario=request.scenario,
        conditions=(
            *wording.conditions_in_words(context, facts[0].conditions, query.has),
            *_unusual_date(context, query, facts[0]),
            *(wording.in_words(test.figure.label, test.filter) for test in request.tests),
        ),
        sql=(),
        origins=(),
    )


def _unusual_date(context: QueryContext, query: Query, fact: Fact) -> list[str]:
    """Revenue that falls due in July must not read as July's revenue."""
    field = fact.time.field if fact.time and query.time and (query.period or query.grain) else None
    is_unusual = field and context.catalog.entities[fact.table].time not in (None, field.name)
    return [f"{field.label} sets the period"] if field and is_unusual else []


def _trend_of_balances(context: QueryContext, query: Query, measures: Sequence[Aggregate]) -> Query:
    """A balance or a running total by its own date is a trend, at the grain that the dates have."""
    timed = next((measure for measure in measures if measure.timing), None)
    time = time_of(context, query, timed.table) if timed else None
    if query.grain or timed is None or time is None:
        return query
    is_by_date = any(context.names.attribute(name, timed.table).term == time for name in query.dimensions)
    return query.model_copy(update={"grain": time.field.grain or "day"}) if is_by_date else query


def _without_time_dimension(context: QueryContext, query: Query, table: str) -> tuple[Query, str]:
    """With a grain, a date among the dimensions is the period column itself."""
    if query.grain is None:
        return query, PERIOD
    usual = context.catalog.entities[table].time
    for name in query.dimensions:
        others = tuple(other for other in query.dimensions if other != name)
        if name in (query.grain, query.time, *TIME_WORDS) and not context.names.meanings(name):
            return query.model_copy(update={"dimensions": others}), name
        attribute = context.names.attribute(name, table)
        if attribute.unit == units.DATE and (
            not query.time or context.names.attribute(query.time, table).term == attribute.term
        ):
            time = query.time if attribute.field and attribute.field.name == usual else name
            return query.model_copy(update={"dimensions": others, "time": time}), name
    return query, query.grain


def _audit(overall: Merge) -> set[str]:
    codes: set[str] = set()
    for fact in overall.facts:
        spans = overall.spans(fact)
        codes |= audits.currencies_in(overall.context, fact, spans)
        audits.disclose_blanks(overall.context, fact, spans)
        audits.disclose_void_rows(overall.context, fact, spans)
        trend = replace(overall, layout=SelectLayout(trend=True)).spans(fact)
        audits.disclose_balance_date(overall.context, fact, trend or spans)
    return codes


def _check_shared_dimensions(facts: Sequence[Fact]) -> None:
    for first, *others in zip(*(fact.dimensions for fact in facts), strict=True):
        if any(other.type != first.type for other in others):
            raise QueryRefused(
                JOINS, f'"{first.name}" is held in different ways by these tables, so they cannot be merged.'
            )


def _rows(merge: Merge, query: Query, period_name: str) -> tuple[list[Row], int, bool]:
    context = merge.context
    if not merge.layout.keys and not merge.request.tests:
        return [_row(merge, context.fetch(merge.groups())[0])], 1, False
    sorts = [(_sort_key(merge, sort, period_name), sort.descending) for sort in merge.request.sorts]
    sorts = sorts or _usual_order(merge, query)
    records = context.fetch(merge.ranked(sorts, cells.rows_to_fetch(query.limit)))
    rows, groups = [_row(merge, record) for record in records], records[0][-1] if records else 0
    ranks = [record[-len(sorts) - 1 : -1] for record in records]
    truncated = cells.disclose_cut(context, [cells.caption(row.members) for row in rows], ranks, query.limit, groups)
    if not rows:
        context.disclose(warning("no-rows", "No rows match."))
    if any(test.admits_zero_count for test in merge.request.tests):
        context.disclose(basis("empty-members", "Members with no rows at all are not counted, and so are not shown."))
    return rows[: query.limit], groups, truncated


def _usual_order(merge: Merge, query: Query) -> list[tuple[MetricExpression | str, bool]]:
    """By date, then largest first. A limit with no order asks for the largest."""
    dates = [PERIOD] * merge.layout.trend + [split.shown for split in merge.layout.splits if split.attribute.is_time]
    return [*((name, False) for name in dates if not query.limit), (merge.request.shown[0], True)]


def _sort_key(merge: Merge, sort: Sort, period_name: str) -> MetricExpression | str:
    if isinstance(sort.by, MetricExpression):
        return sort.by
    fact, splits = merge.facts[0], merge.layout.splits
    if named := [split for split in splits if split.attribute.name == sort.by]:
        return named[0].shown
    if merge.layout.trend and sort.by in (period_name, merge.timeline.buckets[0].grain, *TIME_WORDS):
        return PERIOD
    term = merge.context.names.attribute(sort.by, fact.table).term
    if merge.layout.trend and term == fact.time:
        return PERIOD
    if same := [split for split in splits if split.attribute.term == term]:
        return same[0].shown
    raise QueryRefused(
        ASK, f'To order by "{sort.by}", add it to the dimensions, or order by a metric such as max({sort.by}).'
    )


def _row(merge: Merge, record: Sequence[Any]) -> Row:
    context, request, measures = merge.context, merge.request, merge.request.measures
    first = int(merge.layout.trend)
    members = [day.isoformat() for day in record[:first]]
    members += [cells.group(context, split.attribute, record[first + split.position]) for split in merge.layout.splits]
    amounts = [cells.amount(context, m, cell) for m, cell in zip(measures, record[len(members) :], strict=False)]
    values, baseline = (
        tuple(figure and cells.evaluate(figure.term, measures, amounts) for figure in figures)
        for figures in (request.shown, request.baselines)
    )
    for figure, value in zip(request.shown, values, strict=True):
        if value is not None and isinstance(figure.term, Operation) and len(merge.facts) > 1:
            _disclose_absent_part(context, figure, [amounts[measures.index(m)] for m in figure.measures])
    return Row(members=tuple(members), values=values, baseline=baseline)


def _disclose_absent_part(context: QueryContext, figure: MetricExpression, amounts: Sequence[object]) -> None:
    for measure, amount in zip(figure.measures, amounts, strict=True):
        if amount is None:
            names = listed([f'"{column.field.column}"' for column in columns_in(measure.term)] or [measure.table])
            context.disclose(
                basis(
                    "missing-as-zero",
                    f"Where {names} has no figure, it counts as nothing in {units.inline(figure.label)}.",
                )
            )


def _total(merge: Merge, query: Query, rows: Sequence[Row]) -> Row:
    """Its own statement, so that it covers the rows that a limit or a test leaves out."""
    context = merge.context
    if merge.layout.keys or merge.request.tests:
        facts = plan_facts(context, query.model_copy(update={"dimensions": ()}), merge.request.measures)
        overall = replace(merge, facts=facts, layout=SelectLayout())
        rows = [_row(overall, context.fetch(overall.groups())[0])]
    elif all(value is None for value in rows[0].values):
        context.disclose(warning("no-rows", "No rows give a figure, which is not the same as zero."))
    if merge.timeline.baseline.overall == ():
        return rows[0].model_copy(update={"baseline": (None,) * len(rows[0].values)})
    return rows[0]


def _dimension_headings(merge: Merge, query: Query, period_name: str) -> tuple[Heading, ...]:
    attributes = [split.attribute for split in merge.layout.splits]
    headings = tuple(Heading(name=a.name, label=a.label, unit=a.unit) for a in attributes)
    if query.grain is None:
        return headings
    captions = {bucket.start.isoformat(): bucket.label for bucket in merge.timeline.buckets}
    return (Heading(name=period_name, label=query.grain.title(), unit=units.DATE, captions=captions), *headings)


def _metric_heading(figure: MetricExpression, codes: set[str]) -> Heading:
    unit = figure.unit
    if unit.kind == "money" and codes:
        unit = Unit(kind="money", currency=min(codes) if len(codes) == 1 else None)
    return Heading(name=figure.name, label=figure.label, unit=unit, polarity=figure.polarity)
