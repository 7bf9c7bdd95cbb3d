"""Puts the terms that the rules leave into a query: a listing of rows, or figures by group."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from milliner.notes import basis
from milliner.reasoners.planner.amounts import count_of, metric_term
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.defaults import usual_amount
from milliner.reasoners.planner.ordering import limit_of, order_of
from milliner.reasoners.planner.relations import restrict_figures, restrict_listing
from milliner.reasoners.planner.showing import MARKED, columns_of, dimensions_of, names_a_row, nouns_in, shown_nouns
from milliner.reasoners.planner.terms import Term, search, table_term, tagged
from milliner.reasoners.planner.timing import Timing
from milliner.semantic.query import Filter, Query

_KEYED = ("amount", "having", "rank", "sorting")
_MOVEMENTS = ("change", "growth")
_DESCRIBING = ("with", "who", "link", "trade", "threshold", "membership")
_WANTS_A_FIGURE = ("much", "sum", "why", "share", "movement", "baseline")


def assemble(terms: list[Term], timing: Timing, context: Context) -> Query:
    terms = _with_a_figure(terms, timing, context)
    query = Query(
        period=timing.period,
        time=timing.time,
        grain=timing.grain,
        compare=timing.compare,
        filters=timing.filters,
        summary=_summary(terms),
    )
    build = _figures if _amounts(terms) and not _is_row_by_row(terms, timing, context) else _listing
    query = build(terms, query, context)
    return query.model_copy(update={"has": query.has + tuple(one for term in terms for one in term.related)})


def _summary(terms: Sequence[Term]) -> Literal["count", "average"] | None:
    if tagged(terms, "counted_groups"):
        return "count"
    if tagged(terms, "averaged") and tagged(terms, "unit", "periodic", "trend", "rank", "having", "why", "share"):
        raise Unclear("I can give an average over periods only by itself, or by a field. Ask for the rest apart.")
    return "average" if tagged(terms, "averaged") else None


def _amounts(terms: Sequence[Term]) -> list[Term]:
    return [term for term in tagged(terms, *_KEYED) if term.amount and term.amount.formula not in _MOVEMENTS]


def _with_a_figure(terms: list[Term], timing: Timing, context: Context) -> list[Term]:
    """Supply the figure that a question leaves unsaid: "orders by region", "top vendors", "total for 2025"."""
    unkeyed = [term for term in tagged(terms, "rank") if not term.amount and not term.field]
    if tagged(terms, "amount") or (_amounts(terms) and not unkeyed):
        return terms
    plain = [noun for noun in nouns_in(terms) if not noun.has(*MARKED)]
    if _is_counted(plain, terms, timing):
        return [new for term in terms for new in (_tally(term, terms, context) if term is plain[0] else [term])]
    is_implied = not plain and not tagged(terms, "asked", "threshold", "everything", "list", "rank")
    if unkeyed or timing.grain or timing.compare or is_implied or tagged(terms, *_WANTS_A_FIGURE):
        ranked = tagged(nouns_in(terms), "ranked_noun")
        return [*terms, usual_amount(ranked[0].table if ranked else context.home, terms, context)]
    return terms


def _is_counted(nouns: Sequence[Term], terms: Sequence[Term], timing: Timing) -> bool:
    if not nouns or tagged(terms, "list", "much") or not all(noun.entity or noun.metric for noun in nouns):
        return False
    is_broken_down = tagged(terms, "group_by") and not search("group_by (?=condition)", terms)
    is_compared = timing.grain or timing.compare or tagged(terms, "share", "why")
    return bool(is_broken_down or is_compared or (timing.period and _is_bare_count(nouns, terms)))


def _is_bare_count(nouns: Sequence[Term], terms: Sequence[Term]) -> bool:
    """ "Orders last month" wants their number, and "show orders placed last month" the orders."""
    return terms[0] is nouns[0] and bool(nouns[0].metric) and not tagged(terms, *_DESCRIBING)


def _tally(noun: Term, terms: Sequence[Term], context: Context) -> list[Term]:
    """ "Payments by vendor" may want their amount or their number, so it gets both."""
    measures = context.measures(noun.table) if noun.entity and not (noun.metric and noun.metric.concept) else []
    if len(measures) != 1:
        return [count_of(noun, context)]
    figure = metric_term(measures[0], context)
    if tagged(terms, "share"):
        return [count_of(noun, context)]
    return [figure] if tagged(terms, "why") else [figure, count_of(noun, context)]


def _is_row_by_row(terms: Sequence[Term], timing: Timing, context: Context) -> bool:
    """Whether the figures are columns of the rows asked for: "the name and price of each product"."""
    amounts = _amounts(terms)
    if timing.grain or timing.compare or tagged(terms, "having", "share", "why", "much", "group_by"):
        return False
    if any(term.has("aggregate") or not (term.amount and term.amount.column) for term in amounts):
        return False
    tables = {term.table for term in amounts}
    rows = [noun for noun in nouns_in(terms) if names_a_row(noun, context) and noun.table in tables]
    rows = [noun for noun in rows if tables <= context.lookups(noun.table).keys()]
    if not rows or any(_is_a_grouping(noun, tables) for noun in nouns_in(terms)):
        return False
    return _asks_for_rows(rows[0], terms) or not all(_is_a_flow(term, rows[0]) for term in amounts)


def _is_a_grouping(noun: Term, tables: set[str]) -> bool:
    if noun.field and noun.has("group", "ranked_noun"):
        return True
    return noun.has(*MARKED) and noun.table not in tables


def _asks_for_rows(row: Term, terms: Sequence[Term]) -> bool:
    has_fields = any(noun.field and not noun.has("group") for noun in nouns_in(terms))
    is_subject = row.has(*MARKED) or search("^(which|list|in|of)* entity (?!amount)", terms)
    return bool(has_fields or is_subject or tagged(terms, "list", "everything"))


def _is_a_flow(figure: Term, row: Term) -> bool:
    """The freight of orders is a total, but the enrolment of schools is a fact about each."""
    is_known = figure.metric is not None and (figure.metric.concept is not None or figure.metric.unit.kind == "count")
    return bool(figure.amount and figure.amount.additive) and (is_known or not (row.entity and row.entity.display))


def _figures(terms: list[Term], query: Query, context: Context) -> Query:
    dimensions = dimensions_of(terms, query, context)
    _refuse_empty_groupings(terms, dimensions, query)
    _refuse_unlinked_rankings(terms, context)
    terms, query = restrict_figures(terms, shown_nouns(terms), query, context)
    _disclose_missing_zeros(terms, context)
    amounts = sorted(_amounts(terms), key=lambda term: not term.has("rank"))
    metrics = tuple(dict.fromkeys(term.amount.formula for term in amounts if term.amount))
    order = order_of(terms, metrics, dimensions, by_row=False)
    dimensions += [key.by for key in order if key.by not in (*metrics, *dimensions, *_MOVEMENTS, query.grain)]
    changes = {"metrics": metrics, "dimensions": tuple(dimensions), "having": _having(terms), "order": order}
    return query.model_copy(update={**changes, "limit": limit_of(terms, context, by_row=False)})


def _having(terms: Sequence[Term]) -> tuple[Filter, ...]:
    tests = [(term.filter, term.amount) for term in tagged(terms, "having")]
    return tuple(test.model_copy(update={"field": amount.formula}) for test, amount in tests if test and amount)


def _refuse_empty_groupings(terms: Sequence[Term], dimensions: Sequence[str], query: Query) -> None:
    for test in tagged(terms, "having", "rank"):
        if not dimensions and not query.grain:
            raise Unclear(f'I cannot tell what "{test.text}" is to pick out. Name it, as in "which customers".')
    for counted in (term.amount.counted for term in _amounts(terms) if term.amount and term.amount.counted):
        if counted.key in dimensions or counted.name in dimensions:
            raise Unclear(f"That would count {counted.label} one by one. Say what to count them by.")


def _refuse_unlinked_rankings(terms: Sequence[Term], context: Context) -> None:
    for rank in (term for term in tagged(terms, "rank") if term.amount and not term.has("movement")):
        for noun in tagged(terms, "ranked_noun"):
            if noun.table and context.bridge([noun.table, rank.table]) is None:
                raise Unclear(f'Nothing links "{noun.text}" to "{rank.text}". Name the table that each is in.')


def _disclose_missing_zeros(terms: Sequence[Term], context: Context) -> None:
    """Groups come from the rows that there are, so "fewest orders" cannot find those who have none."""
    lows = [term for term in tagged(terms, "having") if term.filter and term.filter.op in ("lt", "lte")]
    for term in lows + tagged(tagged(terms, "rank"), "ascending"):
        for noun in tagged(tagged(terms, "ranked_noun"), "entity"):
            if term.amount and term.amount.table != noun.table and noun.entity:
                rows = context.catalog.entities[term.amount.table].label
                context.assumptions.append(
                    basis("reading", f"Any {noun.entity.label} with no {rows} at all are left out.")
                )


def _listing(terms: list[Term], query: Query, context: Context) -> Query:
    terms = [_by_its_own_key(term, context) for term in terms]
    shown = _listed(terms, context)
    measured = _amounts(terms) + [term for term in tagged(terms, "rank", "sorting") if term.field]
    root = context.bridge(term.table for term in shown + measured)
    if root is None:
        raise Unclear(f"No table links {', '.join(term.text for term in shown + measured)}. {context.session()}")
    named = [name for noun in shown for name in columns_of(noun, shown, terms, context)]
    compared = [term for term in tagged(terms, "threshold") if term.table == root and tagged(shown, "entity")]
    columns = tuple(dict.fromkeys(named + [term.name for term in measured + compared]))
    is_rows = _amounts(terms) or any(noun.table == root for noun in tagged([*terms, *shown], "entity"))
    changes = {
        "dimensions": columns,
        "distinct": bool(tagged(terms, "distinct") or not is_rows),
        "order": order_of(terms, [term.name for term in measured], columns, by_row=True),
        "limit": limit_of(terms, context, by_row=True),
    }
    return restrict_listing(terms, root, shown, query, context).model_copy(update=changes)


def _by_its_own_key(term: Term, context: Context) -> Term:
    """A list of customer ids is of the customers, even those that no order refers to."""
    if not term.has("noun") or term.field is None:
        return term
    key = context.target(term.field)
    return replace(term, field=key, table=key.table)


def _listed(terms: Sequence[Term], context: Context) -> list[Term]:
    """What a listing shows, led by the table whose figures it gives, so that each has a name beside it."""
    shown = shown_nouns(terms)
    unshown = [entity for entity in tagged(terms, "entity") if all(noun.table != entity.table for noun in shown)]
    measured = {term.table for term in _amounts(terms)}
    owners = [entity for entity in unshown if entity.table in measured or not shown]
    return owners[:1] + shown or [table_term(context.catalog.entities[context.home])]
