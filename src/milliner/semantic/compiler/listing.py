"""A query with no metrics: the rows themselves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Role
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.qualifiers import row_qualifiers
from milliner.semantic.compiler.binding.terms import Attribute, Condition, attribute_of
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.execution import cells
from milliner.semantic.compiler.execution.result_rows import Record, dimension_heading
from milliner.semantic.compiler.facts.counted_rows import last_snapshot
from milliner.semantic.compiler.facts.grouping import time_of, undated
from milliner.semantic.compiler.refusals import JOINS, QueryRefused, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause, any_value
from milliner.semantic.compiler.select.group_by import Grouping, SelectLayout
from milliner.semantic.compiler.select.ranking import GROUP_COUNT
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.select.where_clause import (
    bind_filters,
    keeping_out,
    left_out_under,
    member_home,
    restrict,
)
from milliner.semantic.compiler.time.coverage import coverage_of
from milliner.semantic.compiler.time.timeline import as_covered, plan_time
from milliner.semantic.qualifiers import Qualifier
from milliner.semantic.query import Filter, Query, Related, column_name
from milliner.semantic.results import Result, Row
from milliner.sources.tables import ColumnType


@dataclass(frozen=True)
class ListingPlan:
    context: QueryContext
    query: Query
    root: str
    layout: SelectLayout
    rows: exp.Select
    """In no order, with a column for each thing that they are to be sorted by."""
    sorts: dict[str, bool]
    """Those columns, and whether each descends."""
    period: Period | None
    qualifiers: tuple[Qualifier, ...]
    filters: tuple[Condition, ...]

    def ordered(self, columns: dict[str, Sql], limit: int | None) -> exp.Select:
        statement = sql.select(columns, sql.subquery(self.rows.copy(), "listed"))
        order = [sql.ordered(sql.column(name), descending) for name, descending in self.sorts.items()]
        order += [sql.ordered(sql.column(name)) for name in self.layout.shown]
        return statement.order_by(*order, copy=False).limit(limit, copy=False) if limit else statement

    @property
    def statement(self) -> exp.Select:
        columns = {name: sql.column(name) for name in (*self.layout.shown, *self.sorts)}
        return self.ordered(columns | {GROUP_COUNT: sql.over(sql.count())}, cells.rows_to_fetch(self.query.limit))


def plan_listing(context: QueryContext, query: Query) -> ListingPlan:
    root = _root(context, query)
    query, scope = _row_by_row(context, query, root), FromClause(context, root)
    conditions = bind_filters(context, query.filters, root)
    period, dated = _dated(context, query, root)
    as_at = context.catalog.entities[root].as_at
    is_dated_by_it = bool(dated) and dated[0].is_on(as_at)
    snapshot = bind_filters(context, last_snapshot(context, query, root, period if is_dated_by_it else None), root)
    layout = _layout(context, [context.names.attribute(name, root) for name in query.dimensions], query.distinct)
    taken = (*conditions, *dated, *snapshot)
    left_out = left_out_under(context, root, taken)
    where = restrict(scope, [*taken, *keeping_out(context, left_out, root)], query.has)
    sorts = {f"order {n}": order.descending for n, order in enumerate(query.order, 1)}
    stage = context.routes.stages.get(root)
    words = (
        *(stage.qualifiers if stage else ()),
        *row_qualifiers(context, root, conditions, query.has),
    )
    listed_rows = _rows(scope, query, layout, sorts, where)
    return ListingPlan(
        context, query, root, layout, listed_rows, sorts, period or (stage.period if stage else None), words, taken
    )


def listing_of(plan: ListingPlan, records: Sequence[Record]) -> Result:
    context, splits = plan.context, plan.layout.splits
    members = [tuple(cells.member(context, s.attribute, record[s.shown]) for s in splits) for record in records]
    ranks = [tuple(record[name] for name in plan.sorts) for record in records]
    groups = records[0][GROUP_COUNT] if records else 0
    truncated = cells.disclose_cut(context, list(map(cells.caption, members)), ranks, plan.query.limit, groups)
    shown = [split.attribute for split in splits]
    return Result(
        dimensions=tuple(
            dimension_heading(context, a, [row[n] for row in members], shown) for n, a in enumerate(shown)
        ),
        metrics=(),
        rows=tuple(Row(members=row) for row in members[: plan.query.limit]),
        total=None,
        groups=groups,
        truncated=truncated,
        period=plan.period,
        qualifiers=plan.qualifiers,
    )


def _root(context: QueryContext, query: Query) -> str:
    """The table that has one row for each row listed. Rule: joins-never-multiply."""
    wanted = list(dict.fromkeys([*query.dimensions, *(order.by for order in query.order)]))
    roots = context.names.roots(wanted, context.catalog.entities)
    if not roots:
        raise QueryRefused(JOINS, f"No one table's rows have all of {listed(wanted)}. List them apart.")
    nearby = [*(wanted.field for wanted in query.filters), *(related.table for related in query.has)]
    others = [root for root in roots if all(root != related.table for related in query.has)] or roots
    return context.names.choose_root([root for root in others if root in wanted] or others, wanted, nearby)


def _row_by_row(context: QueryContext, query: Query, root: str) -> Query:
    """Without the parts of `has` that say only whose rows are listed.

    A date or a description is no member: one booking is not listed because another ends on the same day.
    """
    shown = {name: context.names.attribute(name, root) for name in query.dimensions}

    def is_of_each_row(related: Related) -> bool:
        field = shown[related.of].field if related.exists and related.of and related.of in shown else None
        if field is None or field.role in (Role.KEY, Role.NAME):
            return False
        table = context.entity(context.names.split_via(related.table)[0]).name
        return member_home(context, str(related.of), table) == root != table

    is_shown = any(column.field.table == root for attribute in shown.values() for column in attribute.columns)
    has = (each.model_copy(update={"of": None}) if not each.of or is_of_each_row(each) else each for each in query.has)
    return query.model_copy(update={"has": tuple(each for each in has if not is_shown or each != Related(table=root))})


def _dated(context: QueryContext, query: Query, root: str) -> tuple[Period | None, list[Condition]]:
    if not query.period:
        return None, []
    period, time = context.period(query.period), time_of(context, query, root)
    if time is None:
        raise undated(context, root)
    table = root if context.routes.looks_up(root, time) else time.field.table
    plan_time(context, query, coverages := [coverage_of(context, table, time)], period)
    return as_covered(context, coverages, period), [
        Condition(attribute_of(time), Filter(field=time.field.name, values=(query.period,)))
    ]


def _layout(context: QueryContext, attributes: Sequence[Attribute], distinct: bool) -> SelectLayout:
    splits: list[Grouping] = []
    for position, attribute in enumerate(attributes):
        name = sql.unique_name(column_name(attribute.name), [split.shown for split in splits])
        fold = distinct and attribute.key is None and row_expressions.has_variants(attribute.field)
        is_exact = distinct and attribute.type is ColumnType.TEXT and context.dialect == "mysql"
        splits.append(Grouping(position, name, attribute, fold or is_exact or attribute.key is not None, fold))
    return SelectLayout(tuple(splits))


def _rows(
    scope: FromClause, query: Query, layout: SelectLayout, names: Iterable[str], where: Sequence[Sql]
) -> exp.Select:
    """With `distinct`, repeated rows become one, which takes the best of their places in the order."""
    columns = {name: value for split in layout.splits for name, value in split.columns(scope, split.attribute).items()}
    best = {}
    for name, order in zip(names, query.order, strict=True):
        attribute = scope.context.names.attribute(order.by, scope.entity.name)
        value, kind = row_expressions.value(scope, attribute.term), attribute.type
        columns[name] = sql.place_among(value, attribute.members) if attribute.members else value
        is_highest = order.descending and kind is not ColumnType.BOOLEAN
        best[name] = exp.Max(this=sql.column(name)) if is_highest else any_value(sql.column(name), kind)
    kept = scope.select(columns, where)
    if not query.distinct:
        return kept
    return sql.grouped(layout.keys, layout.names() | best, sql.subquery(kept, f"{scope.entity.name} rows"))
