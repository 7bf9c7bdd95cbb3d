"""Groups that have no rows, and so a count of nothing."""

from collections.abc import Sequence

from sqlglot import exp

from milliner.semantic.compiler.binding.terms import ColumnTerm
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.group_by import SelectLayout
from milliner.semantic.compiler.select.where_clause import restrict
from milliner.semantic.compiler.time import running_totals
from milliner.semantic.compiler.time.fact_timelines import fact_coverage
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.compiler.time.timeline import Spans


def empty_groups(
    context: QueryContext, fact: Fact, layout: SelectLayout, spans: Spans | None, *, every: bool
) -> exp.Select | None:
    """Every group that the fact could have. Unless `every` is asked for, only the periods of a plain count."""
    if not layout.keys or not (every or is_filtered_count(fact, layout)):
        return None
    if not layout.trend:
        return _members(context, fact, layout)
    if fact.time is None or not (fact.lead.is_plain or fact.lead.until) or fact.lead.moving or fact.lead.movement:
        return None
    coverage = fact_coverage(context, fact, None)
    keys = [[sql.literal(span.key)] for span in spans or () if fact.lead.until or coverage.has_rows(span)]
    if not keys:
        return None
    periods = running_totals.periods_table(keys, ())
    if not layout.splits:
        return sql.select({PERIOD: sql.column(PERIOD)}, periods)
    return running_totals.under_periods(_members(context, fact, layout), "members", periods, [])


def is_filtered_count(fact: Fact, layout: SelectLayout) -> bool:
    """A trend of it is 0, and not missing, in a period where no row passes."""
    is_filtered = fact.conditions or fact.defining or fact.related or fact.lead.until or fact.lead.dating.is_event
    return layout.trend and not layout.splits and bool(is_filtered) and all(m.counts for m in fact.measures.values())


def _members(context: QueryContext, fact: Fact, layout: SelectLayout) -> exp.Select:
    """From the table that lists them, under the filters that are about them rather than about the fact's rows."""
    columns = [column for dimension in fact.dimensions for column in dimension.columns]
    scope = FromClause(context, _listed_in(context, fact.table, columns))
    is_own = scope.entity.name == fact.table

    def is_about_members(column: ColumnTerm) -> bool:
        return column in columns if is_own else context.routes.looks_up(scope.entity.name, column)

    kept = [c for c in fact.conditions if all(map(is_about_members, c.attribute.columns)) and not c.filter.alternatives]
    related = [other for other in fact.related if not is_own and other.table not in (fact.table, scope.entity.name)]
    shown = {
        name: value for s in layout.splits for name, value in s.columns(scope, fact.dimensions[s.position]).items()
    }
    return scope.select(shown, restrict(scope, kept, related)).distinct(copy=False)


def _listed_in(context: QueryContext, table: str, columns: Sequence[ColumnTerm]) -> str:
    """The furthest lookup that has all of the columns. A key stands for no more than the rows that hold it."""
    routes = context.routes
    if any(column.via for column in columns):
        return table
    holders = [name for name in routes.lookups(table) if name not in routes.stages or name == table]
    holders = [name for name in holders if all(routes.looks_up(name, column) for column in columns)]
    return max(holders, key=lambda name: routes.distance(table, name), default=table)
