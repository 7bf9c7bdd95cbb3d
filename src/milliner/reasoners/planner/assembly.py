"""Puts the terms that the rules leave into a query: a listing of rows, or figures by group."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.reasoners.planner.amounts import count_of, metric_term, usual_amount
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.ordering import limit_of, order_of
from milliner.reasoners.planner.relations import restrict_figures, restrict_listing
from milliner.reasoners.planner.terms import Term, search, table_term, tagged
from milliner.reasoners.planner.timing import Timing
from milliner.semantic.catalog import Entity, Role
from milliner.semantic.query import Filter, Query

WIDEST_ROW = 12
_KEYED = ("amount", "having", "rank", "sorting")
_MOVEMENTS = ("change", "growth")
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
    return [term for term in tagged(terms, *_KEYED) if term.amount and term.amount.formula not in _MOVEMENTS]


def _nouns(terms: Sequence[Term]) -> list[Term]:
    return [term for term in tagged(terms, "noun") if not term.has("unit")]


def _with_a_figure(terms: list[Term], timing: Timing, context: Context) -> list[Term]:
    """Supply the figure that a question leaves unsaid: "orders by region", "top vendors", "total for 2025"."""
    unkeyed = [term for term in tagged(terms, "rank") if not term.amount and not term.field]
    if tagged(terms, "amount") or (_amounts(terms) and not unkeyed):
        return terms
    plain = [noun for noun in _nouns(terms) if not noun.has(*_MARKED)]
    if _is_counted(plain, terms, timing):
        return [new for term in terms for new in (_tally(term, terms, context) if term is plain[0] else [term])]
    is_implied = not plain and not tagged(terms, "asked", "threshold", "everything", "list", "rank")
    if unkeyed or timing.grain or timing.compare or is_implied or tagged(terms, *_WANTS_A_FIGURE):
        ranked = tagged(_nouns(terms), "ranked_noun")
        return [*terms, usual_amount(ranked[0].table if ranked else context.home, context)]
    return terms


def _is_counted(nouns: Sequence[Term], terms: Sequence[Term], timing: Timing) -> bool:
    if not nouns or tagged(terms, "list", "much") or not all(noun.entity or noun.metric for noun in nouns):
        return False
    is_broken_down = tagged(terms, "group_by") and not search("group_by (?=condition)", terms)
    is_compared = timing.grain or timing.compare or tagged(terms, "share", "why")
    return bool(is_broken_down or is_compared or (timing.period and _is_bare_count(nouns, terms)))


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
        return not search("(with|not|trade) both? entity (and|comma)+$", before)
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
    terms, query = restrict_figures(terms, _shown(terms), query, context)
    _refuse_empty_groupings(terms, dimensions, query)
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


def _disclose_missing_zeros(terms: Sequence[Term], context: Context) -> None:
    """Groups come from the rows that there are, so "fewest orders" cannot find those who have none."""
    lows = [term for term in tagged(terms, "having") if term.filter and term.filter.op in ("lt", "lte")]
    for term in lows + tagged(tagged(terms, "rank"), "ascending"):
        for noun in tagged(tagged(terms, "ranked_noun"), "entity"):
            if term.amount and term.amount.table != noun.table and noun.entity:
                rows = context.catalog.entities[term.amount.table].label
                context.assumptions.append(f"Any {noun.entity.label} with no {rows} at all are left out.")


def _listing(terms: list[Term], query: Query, context: Context) -> Query:
    terms = [_by_its_own_key(term, context) for term in terms]
    shown = _listed(terms, context)
    measured = _amounts(terms) + [term for term in tagged(terms, "rank", "sorting") if term.field]
    root = context.bridge(term.table for term in shown + measured)
    if root is None:
        raise Unclear(f"No table links {', '.join(term.text for term in shown + measured)}. {context.holdings()}")
    named = [name for noun in shown for name in _columns(noun, shown, terms, context)]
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
    shown = _shown(terms)
    unshown = [entity for entity in tagged(terms, "entity") if all(noun.table != entity.table for noun in shown)]
    measured = {term.table for term in _amounts(terms)}
    owners = [entity for entity in unshown if entity.table in measured or not shown]
    return owners[:1] + shown or [table_term(context.catalog.entities[context.home])]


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
