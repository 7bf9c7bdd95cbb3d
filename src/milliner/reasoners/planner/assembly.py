"""Puts the terms that the rules leave into a query: a listing of rows, or figures by group."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.reasoners.planner.amounts import count_of, metric_term, usual_amount
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.ordering import limit_of, order_of
from milliner.reasoners.planner.relations import restrict_figures, restrict_listing
from milliner.reasoners.planner.terms import Term, search, tagged
from milliner.reasoners.planner.timing import Timing
from milliner.semantic.catalog import Entity, Role
from milliner.semantic.query import Query

WIDEST_ROW = 12
_KEYED = ("amount", "having", "rank", "sorting")
_MARKED = ("group", "asked", "ranked_noun")
_WANTS_A_FIGURE = ("much", "sum", "why", "share", "movement", "baseline")


def assemble(terms: list[Term], timing: Timing, context: Context) -> Query:
    terms = _with_a_figure(terms, timing, context)
    query = Query(
        period=timing.period, time=timing.time, grain=timing.grain, compare=timing.compare, filters=timing.filters
    )
    if _amounts(terms) and not _is_row_by_row(terms, timing, context):
        return _figures(terms, query, context)
    return _listing(terms, query, context)


def _amounts(terms: Sequence[Term]) -> list[Term]:
    return [term for term in tagged(terms, *_KEYED) if term.amount and term.amount.formula not in ("change", "growth")]


def _nouns(terms: Sequence[Term]) -> list[Term]:
    return [term for term in tagged(terms, "noun") if not term.has("unit")]


def _with_a_figure(terms: list[Term], timing: Timing, context: Context) -> list[Term]:
    """Supply the figure that a question leaves unsaid: "orders by region", "top vendors", "total for 2025"."""
    unkeyed = [term for term in tagged(terms, "rank") if not term.amount and not term.field]
    if _amounts(terms) and not (unkeyed and not tagged(terms, "amount")):
        return terms
    nouns = _nouns(terms)
    plain = [noun for noun in nouns if not noun.has(*_MARKED)]
    countable = [noun for noun in plain if noun.entity or noun.metric]
    over_time = timing.grain or timing.compare
    is_broken_down = (tagged(terms, "group_by") and not search("group_by (?=condition)", terms)) or over_time
    if plain and plain == countable and not tagged(terms, "list", "much") and not (unkeyed and len(nouns) == 1):
        if is_broken_down or tagged(terms, "share", "why") or (timing.period and _is_bare_count(plain, terms)):
            return [new for term in terms for new in (_tally(term, terms, context) if term is plain[0] else [term])]
    is_implied = not plain and not tagged(terms, "asked", "threshold", "everything", "list", "rank")
    if unkeyed or over_time or is_implied or tagged(terms, *_WANTS_A_FIGURE):
        ranked = tagged(nouns, "ranked_noun")
        return [*terms, usual_amount(ranked[0].table if ranked else context.home, context)]
    return terms


def _is_bare_count(nouns: Sequence[Term], terms: Sequence[Term]) -> bool:
    """ "Orders last month" wants their number, and "show orders placed last month" the orders."""
    return terms[0] is nouns[0] and bool(nouns[0].metric) and not tagged(terms, "with", "link", "trade", "threshold")


def _tally(noun: Term, terms: Sequence[Term], context: Context) -> list[Term]:
    """ "Payments by vendor" may want their amount or their number, so it gets both."""
    measures = context.measures(noun.table) if noun.entity and not (noun.metric and noun.metric.concept) else []
    if len(measures) != 1:
        return [count_of(noun, context)]
    figure = metric_term(measures[0], context)
    return [figure] if tagged(terms, "why") else [figure, count_of(noun, context)]


def _is_row_by_row(terms: Sequence[Term], timing: Timing, context: Context) -> bool:
    """Whether the figures are columns of the rows asked for: "the name and price of each product"."""
    amounts = _amounts(terms)
    if timing.grain or timing.compare or tagged(terms, "having", "share", "why", "much", "group_by"):
        return False
    if any(term.has("aggregate") or not (term.amount and term.amount.column) for term in amounts):
        return False
    tables = {term.table for term in amounts}
    rows = [
        t
        for t in _nouns(terms)
        if _names_a_row(t, context) and t.table in tables and tables <= context.lookups(t.table).keys()
    ]
    if not rows:
        return False
    is_total = all(term.amount and term.amount.additive for term in amounts)
    has_fields = any(noun.field and not noun.has("group") for noun in _nouns(terms))
    is_subject = rows[0].has(*_MARKED) or search("^(which|list|in|of)* entity (?!amount)", terms)
    by_field = any(noun.has(*_MARKED) and noun.table not in tables for noun in _nouns(terms))
    by_field = by_field or any(noun.field and noun.has("group", "ranked_noun") for noun in _nouns(terms))
    return not by_field and bool(is_subject or has_fields or not is_total or tagged(terms, "list", "everything"))


def _names_a_row(noun: Term, context: Context) -> bool:
    entity = context.catalog.entities[noun.table]
    return noun.entity is not None or (entity.key is not None and noun.name in (entity.key, *entity.display))


def _is_setting(noun: Term, terms: Sequence[Term]) -> bool:
    """Whether a field only sets the scene, as "customers" does in "sales to customers in the West"."""
    if noun.has(*_MARKED) or noun.field is None or not (noun.metric or noun.field.role is Role.NAME):
        return False
    place = next(index for index, term in enumerate(terms) if term is noun)
    before, after = terms[:place], terms[place + 1 :]
    if not tagged(before, "amount", "noun"):
        return False
    is_qualified = tagged(before, "amount") and tagged(after, "condition", "period")
    return bool(
        tagged(before[-1:], "link", "trade", "have") or (is_qualified and tagged(before[-1:], "of", "in", "to"))
    )


def _shown(terms: Sequence[Term]) -> list[Term]:
    """The fields to show, and the tables to show by name because no field of theirs is."""
    nouns = [noun for noun in _nouns(terms) if not _is_setting(noun, terms)]
    return [noun for noun in nouns if noun.field or noun.has(*_MARKED) or _leads(noun, terms)]


def _leads(noun: Term, terms: Sequence[Term]) -> bool:
    """A table's name is asked for when it opens the question, or is one of a list."""
    place = next(index for index, term in enumerate(terms) if term is noun)
    before, after = terms[:place], terms[place + 1 :]
    if tagged(after[:1], "amount") or (tagged(before, "tally", "much") and not tagged(before[-1:], "and", "comma")):
        return False
    if tagged(before[-1:], "and", "comma"):
        return True
    return not tagged(before, "noun", "amount", "not") and not any(
        term.table == noun.table for term in tagged(after, "aggregate")
    )


def _dimensions(terms: Sequence[Term], query: Query, context: Context) -> list[str]:
    shown = [noun for noun in _shown(terms) if not (noun.has("time") and noun.has("group") and query.grain)]
    names: list[str] = []
    for noun in shown:
        own = [other.field for other in shown if other.field and context.target(other.field).table == noun.table]
        if noun.entity and own:
            is_unique = any(field.distinct == noun.entity.rows or field.role is Role.KEY for field in own)
            names += [noun.entity.key] if noun.entity.key and not is_unique and not noun.has("group") else []
        elif noun.entity and not noun.entity.display and not noun.entity.key:
            raise Unclear(f"Nothing names the {noun.entity.label} one by one. {context.holdings()}")
        else:
            names += _naming(noun.entity, context) if noun.entity else [noun.name]
    contrasted = [term.field.name for term in tagged(terms, "contrast") if term.field]
    return list(dict.fromkeys(names + contrasted))


def _naming(entity: Entity, context: Context) -> list[str]:
    """A lookup table with no name for its rows but one description, such as a product line, goes by that."""
    described = [field.name for field in context.catalog.fields_of(entity.name) if field.role is not Role.KEY]
    is_described = not entity.display and len(described) == 1 and not entity.time
    return described if is_described and context.catalog.fields[described[0]].distinct == entity.rows else [entity.name]


def _figures(terms: list[Term], query: Query, context: Context) -> Query:
    dimensions = _dimensions(terms, query, context)
    if tagged(terms, "having") and not dimensions and not query.grain:
        raise Unclear(f'I cannot tell what "{tagged(terms, "having")[0].text}" is to be checked for.')
    terms, query = restrict_figures(terms, _shown(terms), query, context)
    amounts = sorted(_amounts(terms), key=lambda term: not term.has("rank"))
    for counted in (term.amount.counted for term in amounts if term.amount and term.amount.counted):
        if counted.key in dimensions or counted.name in dimensions:
            raise Unclear(f"That would count {counted.label} one by one. Say what to count them by.")
    metrics = tuple(dict.fromkeys(term.amount.formula for term in amounts if term.amount))
    order = order_of(terms, metrics, dimensions, by_row=False)
    dimensions += [key.by for key in order if key.by not in (*metrics, *dimensions, "change", "growth", query.grain)]
    having = [
        t.filter.model_copy(update={"field": t.amount.formula})
        for t in tagged(terms, "having")
        if t.filter and t.amount
    ]
    changes = {"metrics": metrics, "dimensions": tuple(dimensions), "having": tuple(having), "order": order}
    return query.model_copy(update={**changes, "limit": limit_of(terms, context, by_row=False)})


def _listing(terms: list[Term], query: Query, context: Context) -> Query:
    terms = [
        replace(t, field=context.target(t.field), table=context.target(t.field).table)
        if t.has("noun") and t.field
        else t
        for t in terms
    ]
    shown = _shown(terms)
    if not shown and not tagged(terms, "amount", "entity"):
        home = context.catalog.entities[context.home]
        shown = [Term(home.label, frozenset({"noun", "entity"}), table=home.name, entity=home)]
    owners = [t for t in tagged(terms, "entity") if not any(noun.table == t.table for noun in shown)]
    shown = [t for t in owners if any(a.table == t.table for a in _amounts(terms)) or not shown][:1] + shown
    measured = _amounts(terms) + [t for t in tagged(terms, "rank", "sorting") if t.field]
    root = context.bridge(term.table for term in shown + measured)
    if root is None:
        raise Unclear(f"No table links {', '.join(term.text for term in shown + measured)}. {context.holdings()}")
    columns = [name for noun in shown for name in _columns(noun, shown, terms, context)]
    compared = [t.name for t in tagged(terms, "threshold") if t.table == root and any(noun.entity for noun in shown)]
    columns = list(dict.fromkeys(columns + [term.name for term in measured] + compared))
    is_rows = _amounts(terms) or any(noun.table == root for noun in tagged([*terms, *shown], "entity"))
    query = restrict_listing(terms, root, shown, query, context)
    changes = {"dimensions": tuple(columns), "distinct": bool(tagged(terms, "distinct") or not is_rows)}
    order, limit = (
        order_of(terms, [term.name for term in measured], columns, by_row=True),
        limit_of(terms, context, by_row=True),
    )
    return query.model_copy(update={**changes, "order": order, "limit": limit})


def _columns(noun: Term, shown: Sequence[Term], terms: Sequence[Term], context: Context) -> list[str]:
    fields = [field.name for field in context.catalog.fields_of(noun.table)]
    if tagged(terms, "everything") and _names_a_row(noun, context):
        return fields
    if noun.entity is None:
        return [noun.name]
    if any(other.field and other.table == noun.table for other in shown) and not (
        noun is shown[0] and noun.has("plural")
    ):
        return []
    if noun.entity.display:
        return list(noun.entity.display)
    return fields[:WIDEST_ROW] if noun is shown[0] else [noun.entity.key or fields[0]]
