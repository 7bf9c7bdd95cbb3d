"""The figure that a question leaves unsaid."""

from collections.abc import Sequence

from milliner.notes import basis
from milliner.reasoners.planner.amounts import metric_term
from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.terms import Term, tagged
from milliner.reasoners.planner.tokens import phrase_of
from milliner.semantic.catalog import Entity, Metric


def usual_amount(table: str, terms: Sequence[Term], context: Context) -> Term:
    """What the wording points to; or else revenue, a table's only measure, or the user's choice."""
    metric = of_named_accounts(terms, context) or _outlay(terms, context) or _revenue(table, terms, context)
    return metric_term(metric or _chosen(table, terms, context), context)


def of_named_accounts(terms: Sequence[Term], context: Context) -> Metric | None:
    """ "Wages in 2024" is a cost, and a line of a report is whatever amount the report gives it."""
    for term in (term for term in tagged(terms, "condition") if term.filter and term.filter.op == "is"):
        entity, values = context.catalog.entities[term.table], term.filter.values if term.filter else ()
        if (books := context.catalog.books) and books.role_of(entity.name):
            name = books.metric_for(str(values[0])) if values else None
            return context.catalog.metrics[name] if name else None
        if entity.sides or entity.line:
            return _only([m for m in context.measures(entity.name) if _is_of_every_line(m, entity)])
    return None


def _outlay(terms: Sequence[Term], context: Context) -> Metric | None:
    if not _is_our_spending(terms, context):
        return None
    named = {term.table for term in terms if term.table}
    actuals = (metric for metric in context.catalog.metrics.values() if not metric.scenario)
    held = [metric for metric in actuals if named <= context.lookups(metric.tables[0]).keys()]
    metric = next((m for concept in context.language.outlays for m in held if m.concept == concept), None)
    if metric and metric.concept != "spend":
        context.assumptions.append(basis("reading", f"Spending was taken to be {metric.label}."))
    return metric


def _is_our_spending(terms: Sequence[Term], context: Context) -> bool:
    """What a customer spends is our revenue. What we spend never is."""
    names = {word for term in terms if term.table for word in context.language.stems(phrase_of(term.name))}
    return bool(tagged(terms, "outlay")) and names.isdisjoint(context.language.buyers)


def _revenue(table: str, terms: Sequence[Term], context: Context) -> Metric | None:
    revenue = context.catalog.concept("revenue")
    if revenue is None or table not in context.lookups(revenue.tables[0]) or _is_our_spending(terms, context):
        return None
    if _is_some_lines(revenue, context):
        return None
    if len(context.catalog.metrics) > 1:
        context.assumptions.append(basis("default-metric", f"No figure was named, so {revenue.label} was used."))
    return revenue


def _is_some_lines(revenue: Metric, context: Context) -> bool:
    """In a ledger or a report, revenue is only some of the rows, and no likelier to be meant than the rest."""
    entity = context.catalog.entities[revenue.tables[0]]
    is_statement = entity.sides or entity.line
    return any(wanted.field != entity.scenario_field for wanted in revenue.filters) and bool(is_statement)


def _chosen(table: str, terms: Sequence[Term], context: Context) -> Metric:
    home = table if context.measures(table) else context.bridge([table, context.home]) or table
    measures = context.measures(home)
    if context.catalog.entities[home].sides or context.catalog.entities[home].line:
        measures = [m for m in measures if _is_of_every_line(m, context.catalog.entities[home])] or measures
    if _is_our_spending(terms, context):
        is_a_guess = context.catalog.concept("revenue") is not None
        measures = [metric for metric in measures if metric.unit.kind != "count" and not is_a_guess]
    planned = {metric.plans for metric in context.catalog.metrics.values()}
    if measures[1:] and (actual := _only([metric for metric in measures if metric.name in planned])):
        context.assumptions.append(basis("default-metric", f"No figure was named, so {actual.label} was used."))
        return actual
    options = {metric.label: metric for metric in measures or context.catalog.metrics.values()}
    return _only(measures) or options[context.choose(f"Which figure is meant? {context.session()}", options)]


def _is_of_every_line(metric: Metric, entity: Entity) -> bool:
    return not metric.concept and all(wanted.field == entity.scenario_field for wanted in metric.filters)


def _actuals(table: str, context: Context) -> list[Metric]:
    return [metric for metric in context.catalog.metrics.values() if metric.tables == (table,) and not metric.scenario]


def _only(metrics: Sequence[Metric]) -> Metric | None:
    return metrics[0] if len(metrics) == 1 else None
