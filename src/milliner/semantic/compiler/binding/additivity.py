"""How a metric behaves when it is split."""

from milliner.semantic.catalog import Field, Role
from milliner.semantic.compiler.binding.metric_expressions import Binder
from milliner.semantic.compiler.binding.terms import Aggregate, MetricExpression, is_additive
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import plan_facts
from milliner.semantic.compiler.refusals import QueryRefused
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.formulas import FormulaError
from milliner.semantic.query import Query
from milliner.semantic.results import Shape
from milliner.sources.tables import Grain


def shape_of(context: QueryContext, metric: str, grain: Grain | None) -> Shape:
    figure = Binder(context, grain=grain).figure(metric)
    if is_additive(figure.term):
        return Shape(kind="additive")
    if not figure.parts or not is_additive(figure.parts[0].term):
        return Shape(kind="neither")
    numerator, denominator = figure.parts
    is_distinct = isinstance(denominator.term, Aggregate) and denominator.term.function == "distinct"
    if not is_distinct and not is_additive(denominator.term):
        return Shape(kind="neither")
    metric = named.name if (named := context.names.metric(metric)) else metric
    return Shape(
        kind="ratio",
        numerator=_runnable(context, numerator) or f"numerator({metric})",
        denominator=_runnable(context, denominator) or f"denominator({metric})",
        distinct_denominator=is_distinct,
    )


def safe_dimensions(context: QueryContext, metric: str) -> list[Field]:
    """Rule: joins-never-multiply. Nearest to the metric's table first."""
    measures = Binder(context).figure(metric).measures
    tables = dict.fromkeys(table for measure in measures for table in context.routes.lookups(measure.table))
    nearest = sorted(tables, key=lambda table: context.routes.distance(measures[0].table, table))
    fields = [field for table in nearest for field in context.catalog.fields_of(table)]
    safe: list[Field] = []
    seen = set()
    for field in (field for field in fields if field.role in (Role.CATEGORY, Role.NAME)):
        standing_for = _fields_behind(context, measures, field)
        if standing_for and standing_for not in seen:
            seen.add(standing_for)
            safe.append(field)
    return safe


def _fields_behind(context: QueryContext, measures: list[Aggregate], field: Field) -> tuple[str, ...]:
    """The field that each fact would be split by, or nothing if any cannot be."""
    try:
        facts = plan_facts(context, Query(dimensions=(field.name,)), {m: str(n) for n, m in enumerate(measures)})
        for fact in facts:
            FromClause(context, fact.table).column(fact.dimensions[0].columns[0])
    except QueryRefused:
        return ()
    is_bridged = {fact.table for fact in facts} != {measure.table for measure in measures}
    return () if is_bridged else tuple(fact.dimensions[0].columns[0].field.name for fact in facts)


def _runnable(context: QueryContext, part: MetricExpression) -> str | None:
    """The part's own text, unless it owes its meaning to a catalog metric's filters or numbers."""
    try:
        return part.name if Binder(context).figure(part.name).term == part.term else None
    except (QueryRefused, FormulaError):
        return None
