"""A query with no metrics: the rows themselves."""

from collections.abc import Sequence

from sqlglot import exp

from milliner.semantic.calendars import Period
from milliner.semantic.compiler import cells, rows, sql, wording
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.coverage import coverage_of
from milliner.semantic.compiler.facts import time_of, undated
from milliner.semantic.compiler.from_clause import FromClause, any_value
from milliner.semantic.compiler.refusals import JOINS, QueryRefused, listed
from milliner.semantic.compiler.restrictions import bind_filters, restrict
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import Attribute, Condition, attribute_of
from milliner.semantic.compiler.timeline import plan_time
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Heading, Result, Row
from milliner.sources.tables import ColumnType


def list_rows(context: QueryContext, query: Query) -> Result:
    root = _root(context, query)
    scope = FromClause(context, root)
    attributes = [context.names.attribute(name, root) for name in query.dimensions]
    conditions = bind_filters(context, query.filters, root)
    period, dated = _dated(context, query, root)
    where = restrict(scope, [*conditions, *dated], query.has)
    records = context.fetch(_statement(scope, query, attributes, where))
    members = [
        tuple(cells.member(context, *pair) for pair in zip(attributes, record, strict=False)) for record in records
    ]
    groups, ranks = records[0][-1] if records else 0, [record[len(attributes) : -1] for record in records]
    truncated = cells.disclose_cut(context, list(map(cells.caption, members)), ranks, query.limit, groups)
    return Result(
        dimensions=tuple(Heading(name=a.name, label=a.label, unit=a.unit) for a in attributes),
        metrics=(),
        rows=tuple(Row(members=row) for row in members[: query.limit]),
        total=None,
        groups=groups,
        truncated=truncated,
        period=period,
        conditions=tuple(wording.conditions_in_words(context, conditions, query.has)),
        sql=(),
        origins=(),
    )


def _root(context: QueryContext, query: Query) -> str:
    """The table that has one row for each row listed. Rule: joins-never-multiply."""
    wanted = list(dict.fromkeys([*query.dimensions, *(order.by for order in query.order)]))
    roots = context.names.roots(wanted, context.catalog.entities)
    if not roots:
        raise QueryRefused(JOINS, f"No one table's rows have all of {listed(wanted)}. List them apart.")
    nearby = [*(wanted.field for wanted in query.filters), *(related.table for related in query.has)]
    others = [root for root in roots if all(root != related.table for related in query.has)]
    return context.names.choose_root(others or roots, wanted, nearby)


def _dated(context: QueryContext, query: Query, root: str) -> tuple[Period | None, list[Condition]]:
    if not query.period:
        return None, []
    period, time = context.period(query.period), time_of(context, query, root)
    if time is None:
        raise undated(context, root)
    table = root if context.routes.looks_up(root, time) else time.field.table
    plan_time(context, query, [coverage_of(context, table, time)], period)
    return period, [Condition(attribute_of(time), Filter(field=time.field.name, values=(query.period,)))]


def _statement(scope: FromClause, query: Query, attributes: Sequence[Attribute], where: Sequence[Sql]) -> exp.Select:
    """Each row is its members, what it was sorted by, and the number of rows."""
    sorts = [scope.context.names.attribute(order.by, scope.entity.name) for order in query.order]
    shown = {f"d{n}": rows.value(scope, attribute.term) for n, attribute in enumerate(attributes)}
    ranks = {f"o{n}": rows.value(scope, attribute.term) for n, attribute in enumerate(sorts)}
    if query.distinct:
        keys = {f"k{n}": rows.identity(scope, a.key or a.term) for n, a in enumerate(attributes)}
        kept = sql.subquery(scope.select(shown | ranks | keys, where), "kept")
        source = sql.grouped(list(keys), _one_each(query, attributes, sorts), kept)
    else:
        source = scope.select(shown | ranks, where)
    order = [sql.ordered(sql.column(name), order.descending) for name, order in zip(ranks, query.order, strict=True)]
    order += [sql.ordered(sql.column(name)) for name in shown]
    outputs = {name: sql.column(name) for name in shown | ranks} | {"size": sql.over(sql.count())}
    statement = sql.select(outputs, sql.subquery(source, "listed"))
    return statement.order_by(*order, copy=False).limit(cells.rows_to_fetch(query.limit), copy=False)


def _one_each(query: Query, attributes: Sequence[Attribute], sorts: Sequence[Attribute]) -> dict[str, Sql]:
    """Repeated rows become one, which takes the best of their places in the order."""
    columns = {f"d{n}": any_value(sql.column(f"d{n}"), attribute.type) for n, attribute in enumerate(attributes)}
    for n, (order, attribute) in enumerate(zip(query.order, sorts, strict=True)):
        value = sql.column(f"o{n}")
        is_highest = order.descending and attribute.type is not ColumnType.BOOLEAN
        columns[f"o{n}"] = exp.Max(this=value) if is_highest else any_value(value, attribute.type)
    return columns
