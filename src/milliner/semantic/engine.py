"""Runs a `Query` against the data, or says why it will not. The rules are in docs/queries.md."""

from collections.abc import Sequence
from datetime import date

from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Catalog, Entity, Field
from milliner.semantic.compiler import refusals
from milliner.semantic.compiler.aggregation import aggregate
from milliner.semantic.compiler.context import QueryContext, Records
from milliner.semantic.compiler.coverage import latest_of
from milliner.semantic.compiler.figures import Binder
from milliner.semantic.compiler.listing import list_rows
from milliner.semantic.compiler.names import FORMULA_SIGNS, Names
from milliner.semantic.compiler.refusals import QueryRefused
from milliner.semantic.compiler.routes import Routes
from milliner.semantic.compiler.shapes import safe_dimensions, shape_of
from milliner.semantic.compiler.summaries import summarise
from milliner.semantic.formulas import MAX_LENGTH, FormulaError, aggregates, parse_formula
from milliner.semantic.latest import latest_period
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Amount, Origin, Refusal, Result, Shape
from milliner.sources.tables import Data

MAX_ITEMS = 60
"""Of each kind in one query: metrics, dimensions, filters and so on."""


class Engine:
    """One for each run: it remembers what it learns about the data, such as the dates that a table covers."""

    def __init__(self, catalog: Catalog, data: Data, today: date) -> None:
        self.catalog, self.data, self.today = catalog, data, today
        self.routes = Routes(catalog)
        self._names = Names(catalog, self.routes)
        self._probes: dict[tuple[str, str], Records] = {}

    def run(self, query: Query) -> Result | Refusal:
        """Rule: model-never-writes-sql. A query holds only names and values; all SQL is built here."""
        try:
            return self._answer(query)
        except QueryRefused as refused:
            return refused.refusal(query)
        except FormulaError as error:
            return Refusal(rule=refusals.NO_SQL, message=str(error))

    def shape(self, metric: str) -> Shape | Refusal:
        """Whether a metric's members add up to its total, or it is a ratio of two that do, or neither."""
        try:
            return shape_of(self._context(), metric)
        except QueryRefused as refused:
            return refused.refusal(Query(metrics=(metric,)))
        except FormulaError as error:
            return Refusal(rule=refusals.NO_SQL, message=str(error))

    def is_additive(self, metric: str) -> bool:
        shape = self.shape(metric)
        return isinstance(shape, Shape) and shape.kind == "additive"

    def latest_period(self, query: Query) -> Period | Refusal:
        """The last whole month that the data has; or quarter or year, if it is held so or compared with one."""
        return latest_period(self, query)

    def dimensions_for(self, metric: str) -> list[Field]:
        """The categories and names by which a metric can safely be split. An unknown metric has none."""
        try:
            return safe_dimensions(self._context(), metric)
        except (QueryRefused, FormulaError):
            return []

    def _answer(self, query: Query) -> Result:
        _check_form(query)
        context = self._context(query.period)
        result = aggregate(context, query) if query.metrics else _listing(context, query)
        if query.summary:
            result = summarise(context, query, result)
        origins = tuple(_origin(context, table, result) for table in list(context.tables.values()))
        return result.model_copy(
            update={"sql": tuple(context.statements), "origins": origins, "notes": tuple(context.notes)}
        )

    def _context(self, period: str | None = None) -> QueryContext:
        def overall(context: QueryContext, wanted: Filter) -> Amount:
            return self._overall(context, wanted, period)

        return QueryContext(self.catalog, self.data, self.today, self.routes, self._names, self._probes, overall)

    def _overall(self, context: QueryContext, wanted: Filter, period: str | None) -> Amount:
        """The figure that `than` names: over the query's period, but under its own filters only."""
        query = Query(metrics=(str(wanted.than),), filters=wanted.than_filters)
        tables = {measure.table for measure in Binder(self._context()).figure(query.metrics[0]).measures}
        is_dated = all(self.catalog.entities[table].time for table in tables)
        result = self._answer(query.model_copy(update={"period": period if is_dated else None}))
        if result.total is None or result.total.values[0] is None:
            raise QueryRefused(refusals.MISSING, f'"{wanted.than}" has no single figure to compare with.')
        context.statements += result.sql
        context.disclose(*result.notes)
        return result.total.values[0]


def _origin(context: QueryContext, table: Entity, result: Result) -> Origin:
    latest = latest_of(context, table, result.period)
    return Origin(table=table.name, origin=table.origin, fingerprint=table.fingerprint, latest=latest)


def _listing(context: QueryContext, query: Query) -> Result:
    """Members chosen by a figure ("states with a loss") are listed with that figure."""
    by_figure = [order.by for order in query.order if _is_figure(context, order.by)]
    if deciding := [*(wanted.field for wanted in query.having), *by_figure]:
        return aggregate(context, query.model_copy(update={"metrics": tuple(dict.fromkeys(deciding))}))
    if query.grain or query.compare or not query.dimensions:
        raise QueryRefused(refusals.ASK, "The query names no metric. Give one, or only dimensions to list their rows.")
    return list_rows(context, query)


def _is_figure(context: QueryContext, text: str) -> bool:
    if context.names.meanings(text):
        return False
    return context.names.metric(text) is not None or bool(
        FORMULA_SIGNS.search(text) and aggregates(parse_formula(text))
    )


def _check_form(query: Query) -> None:
    filters = _all_filters([*query.filters, *query.having, *(f for related in query.has for f in related.filters)])
    if any(len(items) > MAX_ITEMS for items in (query.metrics, query.dimensions, filters, query.has, query.order)):
        raise QueryRefused(
            refusals.ASK, f"A query may have at most {MAX_ITEMS} each of metrics, dimensions and filters."
        )
    texts = [*query.metrics, *query.dimensions, *(order.by for order in query.order), query.period, query.compare]
    texts += [str(part) for wanted in filters for part in (wanted.field, wanted.than, *wanted.values)]
    if any(len(text) > MAX_LENGTH for text in texts if text):
        raise QueryRefused(refusals.ASK, f"A name, formula or value may be at most {MAX_LENGTH:,} characters long.")


def _all_filters(filters: Sequence[Filter]) -> list[Filter]:
    return [found for wanted in filters for found in (wanted, *_all_filters(wanted.than_filters + wanted.alternatives))]
