"""Plans a `Query` and runs it against the data, or says why it will not. The rules are in docs/queries.md."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from milliner.books.connections import with_books
from milliner.semantic.catalog import Catalog, Field
from milliner.semantic.compiler.binding.additivity import safe_dimensions, shape_of
from milliner.semantic.compiler.binding.metric_expressions import label_of
from milliner.semantic.compiler.binding.names import NameResolver
from milliner.semantic.compiler.binding.rival_routes import choose_route
from milliner.semantic.compiler.binding.routes import Routes
from milliner.semantic.compiler.binding.row_expressions import identity
from milliner.semantic.compiler.context import NeedsData, Probes, QueryContext
from milliner.semantic.compiler.execution.batches import batch_key, execute_together
from milliner.semantic.compiler.execution.run_plan import execute
from milliner.semantic.compiler.planning import QueryPlan, plan_query
from milliner.semantic.compiler.refusals import NO_SQL, QueryRefused
from milliner.semantic.formulas import FormulaError
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal, Result, Shape
from milliner.sources.tables import Data

T = TypeVar("T")


class Engine:
    """One for each run: it remembers its results, and what it learns about the data, such as the dates it covers."""

    def __init__(self, catalog: Catalog, data: Data, today: date) -> None:
        self.catalog, self.data, self.today = catalog, with_books(data, catalog.books, today), today
        self.routes = Routes(catalog)
        self._names = NameResolver(catalog, self.routes, today)
        self._probes = Probes(self.data)
        self._results: dict[str, Result | Refusal] = {}
        self._dimensions: dict[object, list[Field]] = {}

    def run(self, query: Query) -> Result | Refusal:
        """Rule: model-never-writes-sql. A query holds only names and values; all SQL is built here."""
        return self.run_all([query])[0]

    def run_all(self, queries: Sequence[Query]) -> list[Result | Refusal]:
        """Queries over the same rows share one scan. A later `run` of any of them is answered from it."""
        keys = [query.model_dump_json() for query in queries]
        batches: dict[object, dict[str, QueryPlan]] = defaultdict(dict)
        new = {key: query for key, query in zip(keys, queries, strict=True) if key not in self._results}
        for key, query in new.items():
            if isinstance(plan := self.plan(query), Refusal):
                self._results[key] = plan
            else:
                batches[batch_key(plan) or key][key] = plan
        for batch in batches.values():
            plans = list(batch.values())
            together = execute_together(plans, self.plan) if len(plans) > 1 else None
            self._results.update(zip(batch, together or map(self.execute, plans), strict=True))
        return [self._results[key] for key in keys]

    def plan(self, query: Query) -> QueryPlan | Refusal:
        return _or_refusal(query, lambda: plan_query(self._context, query))

    def execute(self, plan: QueryPlan) -> Result | Refusal:
        return _or_refusal(plan.query, lambda: execute(plan))

    def check(self, query: Query) -> Refusal | None:
        """What is wrong with a query, as far as can be told without reading the sources."""
        try:
            plan = _or_refusal(query, lambda: plan_query(lambda: replace(self._context(), probes=Probes(None)), query))
        except NeedsData:
            return None
        return plan if isinstance(plan, Refusal) else None

    def shape(self, metric: str, query: Query | None = None) -> Shape | Refusal:
        """Whether a metric's members add up to its total, or it is a ratio of two that do, or neither.

        `query` is the one that defines the metric, if the catalog does not.
        """

        def shaped() -> Shape:
            is_own = query is not None and (query.define or query.stages)
            context = plan_query(self._context, query).context if query and is_own else self._context()
            return shape_of(context, metric, query.grain if query else None)

        return _or_refusal(Query(metrics=(metric,)), shaped)

    def is_additive(self, metric: str, query: Query | None = None) -> bool:
        shape = self.shape(metric, query)
        return isinstance(shape, Shape) and shape.kind == "additive"

    def dimensions_for(self, metric: str, query: Query | None = None) -> list[Field]:
        """The categories and names by which a metric can safely be split. An unknown metric has none."""
        context, define = self._context(), query.define if query else ()
        if (metric, define) not in self._dimensions:
            context.names = context.names.defining(define)
            found = _or_refusal(Query(metrics=(metric,)), lambda: safe_dimensions(context, metric))
            self._dimensions[metric, define] = [] if isinstance(found, Refusal) else found
        return list(self._dimensions[metric, define])

    def _context(self) -> QueryContext:
        return QueryContext(
            self.catalog,
            self.data,
            self.today,
            self.routes,
            self._names,
            self._probes,
            identity,
            label_of,
            choose_route,
        )


def _or_refusal(query: Query, attempt: Callable[[], T]) -> T | Refusal:
    try:
        return attempt()
    except QueryRefused as refused:
        return refused.refusal(query)
    except FormulaError as error:
        return Refusal(rule=NO_SQL, message=str(error))
