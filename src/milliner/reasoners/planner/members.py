"""Claims about a member that no single row can settle: "customers who ordered in 2024 but not in 2025"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from milliner.reasoners.planner.conditions import condition, negate
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.documents import is_document
from milliner.reasoners.planner.relations import TRADE_CONCEPTS, each_of, filters_of, link_of, within
from milliner.reasoners.planner.showing import names_a_row
from milliner.reasoners.planner.terms import Found, Rule, Term, search, tagged, text_of
from milliner.semantic.query import Query, Related

_VERBS = ("trade", "dated_by", "entity")
_SAID = ("condition", "period", "left_out")


@dataclass(frozen=True)
class Claim:
    """That the member has, or has no, row of which all the terms hold."""

    exists: bool
    terms: tuple[Term, ...] = ()


def _membership(found: Found, context: Context) -> list[Term] | None:
    member, claims = found["member"], _claims(found.all("claims"))
    if member.has("unit", "time") or not claims or not _needs_other_rows(claims, found, context):
        return None
    if tagged(found.after[:1], "or", "gt", "gte", "lt", "lte", "number", "amount", "noun", "by"):
        raise Unclear(f'I cannot tell where "{text_of(found.all("claims"))}" ends. Put it last in the question.')
    claims[1:] = [_completed(claim, claims[0]) for claim in claims[1:]]
    related = tuple(one for claim in claims for one in _related(member, claim, context))
    return [member, *found.all("own"), Term(found.text, frozenset({"membership"}), related=related)]


def _claims(terms: Sequence[Term]) -> list[Claim]:
    claims = [Claim(exists=True)]
    for place, term in enumerate(terms):
        last = claims[-1]
        if term.has("not"):
            claims.append(Claim(exists=False))
        elif term.has("denied"):
            claims.append(Claim(exists=False, terms=(_affirmed(term),)))
        elif term.has("left_out", "negated"):
            return []
        elif term.has("and") and search("^(who|with|link|in)* (period|trade|dated_by|entity)", terms[place + 1 :]):
            if not last.exists:
                raise Unclear(f'I cannot tell how far the denial in "{text_of(terms)}" reaches. Put it last.')
            claims.append(Claim(exists=True))
        elif term.has(*_VERBS, *_SAID):
            claims[-1] = replace(last, terms=(*last.terms, term))
    return [claim for claim in claims if claim.terms]


def _affirmed(term: Term) -> Term:
    return term.becomes("period") if term.has("left_out") else negate(term)


def _needs_other_rows(claims: Sequence[Claim], found: Found, context: Context) -> bool:
    """What a row can settle by itself, or a table by its own related rows, is left as an ordinary condition."""
    member, terms = found["member"], [term for claim in claims for term in claim.terms]
    is_claimed = tagged(terms, *_VERBS) or tagged(found.all("lead"), "with")
    if not is_claimed or _is_about_itself(member, terms, context):
        return False
    if found.follows("by") and not tagged(terms, *_VERBS):
        return False  # "sales by region with no furniture"
    if search("entity (who|with|link)* (not|denied)", found.all("claims")):
        return False  # in "suppliers with products that were not sold", it is the products that were not
    has_figure = bool(tagged(found.before, "amount", "much", "ranked"))
    has_table = names_a_row(member, context) or member.name in context.references
    if not all(claim.exists for claim in claims):
        return len(claims) > 1 or has_figure or not has_table
    if len(claims) > 1:  # "how many ordered in 2024 and 2025" may want each year's number
        return bool(tagged(found.all(), "both")) or not (has_figure or tagged(found.before, "count"))
    if tagged(terms, "conjunction") and not has_table:
        return not has_figure or bool(found.get("lead"))
    is_clause = found.get("lead") and (found["lead"].has("who") or not tagged(terms, *_VERBS))
    is_another_time = tagged(terms, "period") and tagged([*found.before, *found.all("own")], "period")
    return bool(has_figure and is_clause and (tagged(terms, "condition") or is_another_time))


def _is_about_itself(member: Term, terms: Sequence[Term], context: Context) -> bool:
    """An order has one date and one customer, however many lines it has."""
    if any(term.entity and term.table == member.table for term in terms):
        return True
    if member.entity is None:
        return is_document(member) and not tagged(terms, "condition")
    is_own = all(term.table in context.lookups(member.table) for term in terms if term.table)
    return is_own and bool(member.entity.time or tagged(terms, "condition", "entity", "dated_by"))


def _no_trade(found: Found, _: Context) -> list[Term] | None:
    """In one flat table, to have "no sales" is to have no row that sold anything."""
    what, holder = found["what"], tagged(found.before, "noun")[-1:]
    if not tagged(holder, "field") or what.entity or what.metric is None or what.metric.concept not in TRADE_CONCEPTS:
        return None
    some = [condition(what.text, what.field, "gt", 0)] if what.field and what.amount else []
    return [found["none"], Term(what.text, frozenset({"trade"})), *some]


def _completed(claim: Claim, first: Claim) -> Claim:
    """In "bought tea in 2024 but not in 2025", the second claim is about buying tea too."""
    if tagged(claim.terms, *_VERBS):
        return claim
    said = {term.name for term in claim.terms}
    if tagged(claim.terms, "period") and not tagged(first.terms, "period") and len(said) > 1:
        raise Unclear(f'I cannot tell how much of the question "{text_of(tagged(claim.terms, "period"))}" applies to.')
    unsaid = (term for term in first.terms if term.has(*_VERBS) or term.name not in said)
    return replace(claim, terms=(*unsaid, *claim.terms))


def _related(member: Term, claim: Claim, context: Context) -> tuple[Related, ...]:
    periods, dates = tagged(claim.terms, "period"), tagged(claim.terms, "dated_by")
    tables = {term.table for term in tagged(claim.terms, "condition", "entity", "dated_by")}
    table = link_of(member.table, tables, claim.terms, bool(periods) and not dates, context)
    if table is None or len(periods) > 1:
        raise Unclear(f'I cannot tie "{text_of(claim.terms)}" to each of the {member.text}.')
    during = Query(period=periods[0].text if periods else None, time=dates[0].name if dates else None)
    related = Related(table=table, of=member.name, exists=claim.exists, filters=filters_of(claim.terms))
    return each_of(within(related, during, context), tagged(claim.terms, "conjunction"))


def _and_their_spending(found: Found, _: Context) -> list[Term]:
    """ "..., and what did they spend?" """
    return [found["member"].also("asked"), *found.all("rest"), found["verb"].also("much")]


_PART = "(trade|dated_by|entity|condition|period|left_out)"
_JOINT = "(who|with|link|and|both|in|of|to|not)"

MEMBERS: tuple[Rule[Context], ...] = (
    Rule("none:(none) what:(figure|noun)", _no_trade),
    Rule(
        f"member:(noun) own:(((in|of) (?!denied) condition)*) lead:((who|with|link)*) "
        f"claims:(((comma (?=denied|and? not))? {_JOINT}* {_PART})+?) "
        f"(?!(comma (?=denied|and? not))? {_JOINT}* (?!(?=outlay) . (with|comma)* $) {_PART})",
        _membership,
    ),
    Rule("member:(noun) rest:((in|of|condition)* membership) (comma|and|much)+ verb:(outlay)", _and_their_spending),
)
