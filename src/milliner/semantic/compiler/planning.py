"""From a query to a plan. Planning may ask what the data covers and how it spells a value; it fetches no figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from milliner.semantic.compiler import summaries
from milliner.semantic.compiler.aggregation import AggregatePlan, plan_aggregate
from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.metric_expressions import Binder
from milliner.semantic.compiler.binding.named_joins import add_join
from milliner.semantic.compiler.binding.validation import check_form
from milliner.semantic.compiler.context import PlanOnServer, QueryContext
from milliner.semantic.compiler.facts.doubts import require_settled_tables
from milliner.semantic.compiler.facts.marked_row_notes import MarkedNotes
from milliner.semantic.compiler.facts.population import rows_marked_by
from milliner.semantic.compiler.listing import plan_listing
from milliner.semantic.compiler.refusals import ASK, QueryRefused, Reword
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.stages import Plan, add_stage, add_union, single_figure
from milliner.semantic.query import Filter, Query, QueryJoin, Selection, column_name


@dataclass(frozen=True)
class QueryPlan:
    query: Query
    last: Plan
    """Its statement holds those of the earlier stages."""
    earlier: Mapping[str, Plan]

    @property
    def context(self) -> QueryContext:
        return self.last.context


def plan_query(new_context: Callable[[], QueryContext], query: Query) -> QueryPlan:
    planner = _Planner(new_context(), query)
    try:
        plan = planner.plan()
    except PlanOnServer as found:
        planner = _Planner(replace(new_context(), connection=found.connection), query)
        plan = planner.plan()
    if (first := plan.context).population.is_mixed:
        context = replace(new_context(), connection=first.connection, population=first.population.settled())
        planner = _Planner(context, query)
        plan = planner.plan()
    planner.notes.disclose()
    return plan


@dataclass
class _Planner:
    context: QueryContext
    query: Query
    earlier: dict[str, Plan] = field(default_factory=dict)
    figures: dict[Query, Sql] = field(default_factory=dict)
    notes: MarkedNotes = field(init=False)

    def __post_init__(self) -> None:
        self.notes = MarkedNotes(self.context)

    def plan(self) -> QueryPlan:
        context, query = self.context, self.query
        check_form(query, context.names)
        context.names = context.names.defining(query.define)
        context.population.included.update(rows for f in query.include for rows in rows_marked_by(context.catalog, f))
        waiting = self._join(list(query.joins))
        for stage in query.stages:
            self._stage(stage.name, Query(**{name: getattr(stage, name) for name in Selection.model_fields}))
            waiting = self._join(waiting)
        if query.summary:
            query = summaries.as_stages(context, query, self._stage)
        plan = QueryPlan(self.query, self._selection(query), self.earlier)
        if any(entity.doubts for entity in context.tables.values()):
            period = context.period(query.period) if query.period else None
            require_settled_tables(context.tables.values(), self.query, period, context.catalog)
        return plan

    def _join(self, joins: list[QueryJoin]) -> list[QueryJoin]:
        """Add those whose stages exist by now, and give back the rest."""
        later = {stage.name for stage in self.query.stages} - self.context.routes.stages.keys()
        waiting = [join for join in joins if any(name.partition(".")[0] in later for name in (*join.many, *join.one))]
        for join in (join for join in joins if join not in waiting):
            add_join(self.context, join)
        return waiting

    def _stage(self, name: str, query: Query) -> Plan:
        try:
            self.earlier[name] = plan = self._selection(query)
        except Reword as refused:
            refused.stage = name
            raise
        add_stage(self.context, name, plan, keeps_blanks=query.summary == "average")
        return plan

    def _selection(self, query: Query) -> Plan:
        plan = self._planned(query)
        if isinstance(plan, AggregatePlan):
            self.notes.add_facts(plan.overall)
        else:
            self.notes.add_rows(plan.root, plan.filters)
        for related in query.has:
            self.notes.add_related(related)
        return plan

    def _planned(self, query: Query) -> Plan:
        context = self.context
        context.overall = lambda wanted, is_date: self._overall(wanted, query.period, is_date)
        meanings = map(context.names.meanings, (*query.dimensions, *(wanted.field for wanted in query.filters)))
        context.named_tables = frozenset(found[0].table for found in meanings if len(found) == 1)
        if query.union:
            query = self._over_union(query)
        if query.metrics:
            return plan_aggregate(context, query)
        by_figure = [order.by for order in query.order if self._is_figure(order.by)]
        if deciding := [*(wanted.field for wanted in query.having), *by_figure]:  # They are listed with that figure.
            return plan_aggregate(context, query.model_copy(update={"metrics": tuple(dict.fromkeys(deciding))}))
        if query.grain or query.compare or not query.dimensions:
            raise QueryRefused(ASK, "The query names no metric. Give one, or only dimensions to list their rows.")
        return plan_listing(context, query)

    def _over_union(self, query: Query) -> Query:
        if query.metrics or query.dimensions or query.filters or query.having or query.has or query.period:
            raise QueryRefused(ASK, "A union takes only `distinct`, `order` and `limit`. Make it a stage to do more.")
        name = summaries.free_name(self.context, "union")
        add_union(self.context, name, query.union)
        columns = [column.attribute.name for column in self.context.routes.stages[name].columns]
        order = [order.model_copy(update={"by": f"{name}.{column_name(order.by)}"}) for order in query.order]
        return query.model_copy(update={"dimensions": tuple(columns), "order": tuple(order)})

    def _is_figure(self, text: str) -> bool:
        names = self.context.names
        is_named = text in names.computed or names.is_formula(text) or names.metric(text)
        return bool(is_named) and not names.meanings(text) and not row_expressions.is_of_one_row(self.context, text)

    def _overall(self, wanted: Filter, period: str | None, is_date: bool) -> Sql:
        """The figure that `than` names: over the query's period, but under its own filters only."""
        context, text = self.context, str(wanted.than)
        stage = context.routes.stages.get(text.partition(".")[0])
        figure = Binder(context).figure(
            f"max({text})" if stage and not stage.dimensions and text in context.catalog.fields else text
        )
        if (figure.unit == units.DATE) != is_date:
            raise QueryRefused(ASK, f'"{wanted.field}" cannot be compared with "{text}": only one is a date.')
        is_dated = all(context.catalog.entities[measure.table].time for measure in figure.measures)
        query = Query(metrics=(figure.name,), filters=wanted.than_filters, period=period if is_dated else None)
        if query not in self.figures:
            plan = plan_aggregate(context, query)
            self.notes.add_facts(plan.overall)
            self.figures[query] = single_figure(context, plan)
        return self.figures[query].copy()
