"""Places each condition: on the rows asked about, or on related rows that they must have or lack."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.reasoners.planner.conditions import negate
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Amount, Term, search, tagged, text_of
from milliner.reasoners.planner.tokens import phrase_of, root_of
from milliner.semantic.query import Filter, Query, Related

TRADE_CONCEPTS = ("orders", "revenue", "spend", "quantity")


def filters_of(terms: Sequence[Term]) -> tuple[Filter, ...]:
    """Two conditions that a field is some value can only be alternatives."""
    filters: dict[object, Filter] = {}
    for wanted in (term.filter for term in tagged(terms, "condition") if term.filter):
        key = wanted.field if wanted.op == "is" and not (wanted.than or wanted.alternatives) else id(wanted)
        earlier = filters[key].values if key in filters else ()
        filters[key] = wanted.model_copy(update={"values": tuple(dict.fromkeys(earlier + wanted.values))})
    return tuple(filters.values())


def restrict_listing(terms: Sequence[Term], root: str, shown: Sequence[Term], query: Query, context: Context) -> Query:
    is_table = any(term.entity for term in (*terms, *shown) if term.table == root) or not context.measures(root)
    joint = search("(trade|have|with) .* both (?!entity) .*? joint:(conjunction)", terms)
    if not is_table or (joint and joint["joint"].table in context.lookups(root)):
        _refuse_claims_about_members(terms)
    return _restrict_rows(terms, root, query, context)


def _restrict_rows(terms: Sequence[Term], root: str, query: Query, context: Context) -> Query:
    terms = _with_denials_placed(terms, root, context)
    near = [term for term in tagged(terms, "condition") if term.table in context.lookups(root)]
    query = query.model_copy(update={"filters": query.filters + filters_of(near)})
    return _with_related(terms, root, query, context)


def restrict_figures(
    terms: list[Term], shown: Sequence[Term], query: Query, context: Context
) -> tuple[list[Term], Query]:
    """Figures take every condition as a filter. A count of a table that others refer to is taken through them."""
    figures = [
        term
        for term in tagged(terms, "amount", "rank", "having", "sorting")
        if term.amount and not term.has("movement")
    ]
    root = figures[0].table
    counted = figures[0].amount.counted if figures[0].amount else None
    is_denied_of_members = not counted and search("noun .* not trade|asked .* have .* none", terms)
    if is_denied_of_members or any(term.has("tally") and term.field for term in figures):
        _refuse_claims_about_members(terms)
    needs_several_rows = counted and (_conjunctions(terms, root, context) or _siblings(terms, root, context))
    if tagged(terms, "not", "none") or needs_several_rows:
        return terms, _restrict_rows(terms, root, query, context)
    query = query.model_copy(update={"filters": query.filters + filters_of(terms)})
    terms = [_counted_through(term, terms, shown, query, context) for term in terms]
    tables = {term.amount.table for term in terms if term.amount}
    reached = {table for own in tables for table in context.lookups(own)}
    beyond = [
        noun for noun in tagged(terms, "entity") if noun.table not in reached and not _is_used(noun, terms, shown)
    ]
    return terms, query.model_copy(update={"has": tuple(Related(table=noun.table) for noun in beyond)})


def _is_used(noun: Term, terms: Sequence[Term], shown: Sequence[Term]) -> bool:
    return any(term.table == noun.table for term in (*shown, *tagged(terms, "condition")))


def _counted_through(term: Term, terms: Sequence[Term], shown: Sequence[Term], query: Query, context: Context) -> Term:
    entity = term.amount.counted if term.amount and not term.has("condition") else None
    if entity is None or entity.key is None:
        return term
    others = {other.table for other in (*shown, *tagged(terms, "condition", "entity", "dated_by"))}
    link = link_of(entity.name, others, terms, bool(query.period or query.grain), context)
    if link is None and any(context.bridge([entity.name, noun.table]) is None for noun in shown):
        raise Unclear(f'Nothing links {entity.label} to "{text_of(shown)}", so I cannot count them by it.')
    if link is None or link == entity.name:
        return term
    return replace(term, amount=Amount(f"distinct({entity.key}, {link})", link))


def link_of(root: str, tables: set[str], terms: Sequence[Term], dated: bool, context: Context) -> str | None:
    """The table whose rows tie the root to these others, to a period, or to a sale."""
    link = context.bridge({root, *tables}, dated=dated)
    verbs = [] if search("outlay by condition", terms) else tagged(terms, "trade")  # "who pay by card"
    return _traded_in(root, verbs[0], context) if verbs and link == root else link


def _traded_in(root: str, verb: Term, context: Context) -> str:
    """The table that records the root's rows being bought or sold, which may be the root itself."""
    traded = [metric.tables[0] for name in TRADE_CONCEPTS if (metric := context.catalog.concept(name))]
    referrers = [name for name in context.catalog.entities if context.lookups(name).get(root) == 1]
    named = [name for name in referrers if root_of(verb.text.casefold()) in map(root_of, phrase_of(name))]
    if root in traded or not referrers:
        return root
    candidates = named or [table for table in traded if root in context.lookups(table)]
    if not candidates and len(referrers) > 1:
        raise Unclear(f'I cannot tell which table records what was "{verb.text}".')
    return (candidates or referrers)[0]


def _siblings(terms: Sequence[Term], root: str, context: Context) -> list[str]:
    """Tables that each refer to the root and not to one another, so that no one row can satisfy them all."""
    named = dict.fromkeys(term.table for term in tagged(terms, "condition", "entity", "absent"))
    children = [table for table in named if table != root and root in context.lookups(table)]
    apart = [one for one in children if not any(one in context.lookups(other) for other in children if other != one)]
    return apart if len(apart) > 1 else []


def _refuse_claims_about_members(terms: Sequence[Term]) -> None:
    """What `members` could not read of a claim about several rows must not be tested on single rows."""
    claim = search("not|none|(trade|have|both) .* conjunction", terms)
    if claim:
        raise Unclear(
            f'"{claim.text}" would need each member\'s rows to be compared with one another. '
            'Put it right after what it describes, as in "customers who never bought X".'
        )


def _with_denials_placed(terms: Sequence[Term], root: str, context: Context) -> list[Term]:
    """A "not" either reverses a condition on the row itself, or says that related rows are absent."""
    terms = [
        part
        for term in terms
        for part in (
            [Term(term.text, frozenset({"not"})), negate(term)]
            if term.has("none") and term.has("condition") and term.table not in context.lookups(root)
            else [term]
        )
    ]
    denial = search("not (link|with|of|in|to|by|trade|entity)* condition:(condition)", terms)
    if denial and all(term.table in context.lookups(root) for term in denial.all() if term.table):
        if tagged(denial.after, "condition", "period"):
            raise Unclear(f'I cannot tell how much of the question "{denial.all()[0].text}" applies to.')
        return [*denial.before, negate(denial["condition"]), *denial.after]
    return terms


def _conjunctions(terms: Sequence[Term], root: str, context: Context) -> list[Term]:
    is_claim = tagged(terms, "both", "trade", "with", "link")
    return [term for term in tagged(terms, "conjunction") if is_claim and term.table not in context.lookups(root)]


def _with_related(terms: Sequence[Term], root: str, query: Query, context: Context) -> Query:
    reach, denials = context.lookups(root), tagged(terms, "not")
    far = [term for term in tagged(terms, "condition", "entity", "dated_by", "absent") if term.table not in reach]
    dated = bool(query.period) and not any(term.table in reach for term in tagged(terms, "dated_by"))
    link = None if _siblings(far, root, context) else link_of(root, {t.table for t in far}, terms, dated, context)
    if link == root and not denials:
        return query
    if link is None or link == root:
        if denials or not far or dated:
            raise Unclear(f'I cannot tie "{text_of(denials + far) or query.period}" to these rows.')
        others = tuple(Related(table=term.table) for term in tagged(far, "entity"))
        return query.model_copy(update={"filters": query.filters + filters_of(far), "has": others})
    claims = [*far, *tagged(terms, "trade"), *(tagged(terms, "period") if dated else [])]
    if len(denials) > 1 or _precedes_denial(claims, terms):
        raise Unclear("I can look for related rows that are there or that are absent, but not for both at once.")
    left_out = tuple(wanted for wanted in query.filters if wanted.field.partition(".")[0] not in reach)
    query = query.model_copy(update={"filters": tuple(wanted for wanted in query.filters if wanted not in left_out)})
    related = Related(table=link, exists=not denials, filters=filters_of(far) + left_out)
    if dated:
        related, query = within(related, query, context), query.model_copy(update={"period": None, "time": None})
    return query.model_copy(update={"has": each_of(related, _conjunctions(terms, root, context))})


def within(related: Related, query: Query, context: Context) -> Related:
    if query.time not in (None, context.catalog.entities[related.table].time) and query.period:
        during = Filter(field=str(query.time), values=(query.period,))
        return related.model_copy(update={"filters": (*related.filters, during)})
    return related.model_copy(update={"period": query.period})


def _precedes_denial(parts: Sequence[Term], terms: Sequence[Term]) -> bool:
    denial = search("not", terms)
    return bool(denial and any(term is part for term in denial.before for part in parts))


def each_of(related: Related, conjunctions: Sequence[Term]) -> tuple[Related, ...]:
    """ "Bought both A and B" needs a row for A and a row for B."""
    joint = next((term.filter for term in conjunctions if term.filter and term.filter.op == "is"), None)
    if joint is None or not related.exists:
        return (related,)
    rest = tuple(wanted for wanted in related.filters if wanted.field != joint.field)
    singles = (Filter(field=joint.field, values=(value,)) for value in joint.values)
    return tuple(related.model_copy(update={"filters": (*rest, single)}) for single in singles)
