"""Rows that a table holds but that do not count: those that are not money, and all snapshots but the last."""

from dataclasses import replace

from milliner.notes import basis
from milliner.semantic.calendars import Period
from milliner.semantic.compiler.binding.needed_figures import QueryFigures
from milliner.semantic.compiler.binding.terms import Aggregate, ColumnTerm, MetricExpression, columns_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.population import amounts_among, marked_rows
from milliner.semantic.compiler.time.coverage import coverage_of
from milliner.semantic.query import Filter, Query


def with_counted_rows(context: QueryContext, query: Query, request: QueryFigures) -> QueryFigures:
    """Rule: every-row-counts-once."""
    entities = context.catalog.entities.values()
    if any(entity.exclusions for entity in entities):
        for figure in request.figures:
            _settle_population(context, query, figure)
        request = request.with_figures(lambda figure: _without_void_rows(context, query, figure))
    if any(entity.as_at for entity in entities):
        request = request.with_measures(lambda measure: _of_one_snapshot(context, query, measure))
    return request


def last_snapshot(context: QueryContext, query: Query, table: str, period: Period | None) -> tuple[Filter, ...]:
    """Keeps a table of snapshots to its last one in the period, unless the query names the snapshots itself."""
    name = context.catalog.entities[table].as_at
    if name is None or name in _named_fields(context, query, table, ()):
        return ()
    coverage = coverage_of(context, table, ColumnTerm(context.catalog.fields[name]))
    day = coverage.last_before(period.end) if period else coverage.last
    context.disclose(basis("balance-date", f"The rows are those of the snapshot of {context.day(day)}."))
    return (Filter(field=name, values=(day.isoformat(),)),)


def _settle_population(context: QueryContext, query: Query, figure: MetricExpression) -> None:
    if _is_dated_out(figure):
        return
    named = _named_by(context, query, figure)
    is_money = bool(amounts_among(context.catalog, figure.measures))
    picked = [_named_fields(context, Query(), measure.table, measure.own_filters) for measure in figure.measures]
    for measure in figure.measures:
        table = measure.table
        while table in context.routes.stages:
            table = context.routes.stages[table].home
        for rows in marked_rows(context.catalog, context.routes, table):
            if is_money and rows.rows.field not in named:
                context.population.not_money.add(rows)
            if len({rows.rows.field in fields for fields in picked}) > 1:
                context.population.in_a_whole.add(rows)


def _without_void_rows(context: QueryContext, query: Query, figure: MetricExpression) -> MetricExpression:
    """All of a figure leaves them out, so that an average order is not divided by cancelled ones."""
    if _is_dated_out(figure):
        return figure
    named = _named_by(context, query, figure)

    def counted(measure: Aggregate) -> Aggregate:
        marked = marked_rows(context.catalog, context.routes, measure.table)
        return replace(measure, left_out=context.population.left_out(marked, named))

    return figure.with_measures(counted)


def _is_dated_out(figure: MetricExpression) -> bool:
    """A cancelled contract counted until it ended."""
    return any(measure.until for measure in figure.measures)


def _named_by(context: QueryContext, query: Query, figure: MetricExpression) -> set[str]:
    return {name for m in figure.measures for name in _named_fields(context, query, m.table, m.own_filters + m.filters)}


def _of_one_snapshot(context: QueryContext, query: Query, measure: Aggregate) -> Aggregate:
    entity = context.catalog.entities[measure.table]
    if entity.as_at is None or [column.field.name for column in columns_in(measure.term)] == [entity.as_at]:
        return measure
    named = measure.dating.time or query.time
    time = context.names.attribute(named, entity.name).columns[0].field.name if named else entity.as_at
    if time == entity.as_at and measure.timing in (None, "closing", "opening"):
        dating = replace(measure.dating, time=None if time == entity.time else time)
        return replace(measure, timing=measure.timing or "closing", dating=dating)
    return replace(measure, own_filters=measure.own_filters + last_snapshot(context, query, entity.name, None))


def _named_fields(context: QueryContext, query: Query, table: str, more: tuple[Filter, ...]) -> set[str]:
    filters = [side for wanted in (*query.filters, *more) for side in (wanted, *wanted.alternatives)]
    texts = [*query.dimensions, *(wanted.field for wanted in filters)]
    return {column.field.name for text in texts for column in context.names.attribute(text, table).columns}
