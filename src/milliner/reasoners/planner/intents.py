"""Decides what a question wants done with its figures: shown, explained, or set against one another."""

from collections.abc import Sequence
from typing import Literal

from milliner.reasoners.planner.amounts import amount_term
from milliner.reasoners.planner.assembly import assemble
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.defaults import of_named_accounts
from milliner.reasoners.planner.reading import Reading
from milliner.reasoners.planner.terms import Amount, Term, search, tagged, text_of
from milliner.reasoners.planner.timing import read_timing
from milliner.semantic.query import Query

_ONE_SET_OF_ROWS = "I cannot give each figure a condition of its own. Ask for them one at a time."


def read_intent(terms: list[Term], context: Context) -> Reading:
    if tagged(terms, "why"):
        return _why(terms, context)
    if tagged(terms, "ratio"):
        return _ratio(terms, context)
    if tagged(terms, "share"):
        return _share(terms, context)
    return Reading(query=_query(_with_contrast(terms), context))


def _query(terms: list[Term], context: Context) -> Query:
    return assemble(terms, read_timing(terms, context), context)


def _with_contrast(terms: list[Term]) -> list[Term]:
    """ "East vs West" is a breakdown by region, of those two."""
    named = [t for t in tagged(terms, "condition") if t.filter and t.filter.op == "is" and not t.has("threshold")]
    fields = [term.name for term in named]
    is_compared = tagged(terms, "versus", "difference")
    contrasted = [term for term in named if fields.count(term.name) > 1 or (term.has("several") and is_compared)]
    if not contrasted:
        _refuse_lopsided_comparisons(terms)
    return [term.also("contrast") if term in contrasted else term for term in terms]


def _refuse_lopsided_comparisons(terms: Sequence[Term]) -> None:
    words = tagged(terms, "versus", "difference")
    has_baseline = tagged(terms, "baseline", "prior_year", "prior_period") or search("(period .*|versus) period", terms)
    has_figures = len({term.amount for term in tagged(terms, "amount")}) > 1
    is_survey = all(word.has("survey") for word in words) and tagged(terms, "noun", "periodic")
    if words and not (has_baseline or has_figures or is_survey):
        raise Unclear(f'I cannot tell what "{words[0].text}" is against. Name a period, a plan or a second member.')
    if has_figures and search("amount .* condition .* (versus|and) amount .* condition", terms):
        raise Unclear(_ONE_SET_OF_ROWS)
    if search("condition amount? versus amount? condition", terms):
        raise Unclear("I can compare members of one field, but not of two. Ask for them one at a time.")


def _why(terms: list[Term], context: Context) -> Reading:
    query = _query(terms, context)
    if len(query.metrics) != 1 or query.having or query.limit or query.grain or tagged(terms, "share", "ratio", "not"):
        raise Unclear("I can explain the change in one figure between two periods. Name the figure and the period.")
    premise: Literal["rose", "fell"] | None = None
    if bool(tagged(terms, "rose")) != bool(tagged(terms, "fell")):
        premise = "rose" if tagged(terms, "rose") else "fell"
    return Reading(query=query, intent="why", premise=premise)


def _quotient(terms: list[Term], context: Context) -> Reading:
    """One figure over another, for the same rows."""
    top, bottom = tagged(terms, "amount")
    if top.amount is None or bottom.amount is None or search("condition .* amount", terms):
        raise Unclear(_ONE_SET_OF_ROWS)
    quotient = Amount(f"({top.amount.formula}) / ({bottom.amount.formula})", top.table)
    rest = [term for term in terms if term is not bottom and not term.has("share", "ratio")]
    return Reading(
        query=_query([amount_term(top.text, quotient, "aggregate") if t is top else t for t in rest], context)
    )


def _has_two_figures(terms: Sequence[Term]) -> bool:
    figures = tagged(terms, "amount")
    return len(figures) == 2 and figures[0].amount != figures[1].amount


def _ratio(terms: list[Term], context: Context) -> Reading:
    if _has_two_figures(terms):
        return _quotient(terms, context)
    sides = search("top:(condition) amount? (to|versus|and) amount? bottom:(condition)", terms)
    if sides is None or tagged(terms, "group", "rank", "periodic"):
        raise Unclear('I cannot tell what the ratio is between. Try "the ratio of A to B".')
    top, bottom = (_query([term for term in terms if term is not sides[side]], context) for side in ("bottom", "top"))
    return Reading(query=top, intent="ratio", versus=bottom)


def _share(terms: list[Term], context: Context) -> Reading:
    if _has_two_figures(terms):
        return _quotient(terms, context)
    query = _query(terms, context)
    if len(query.metrics) != 1 or query.compare:
        raise Unclear("I can give the share of one figure in one period. Ask for each on its own.")
    part = _part(terms, query, context)
    if not part:
        return Reading(query=query, intent="share")
    whole = [term for term in terms if not any(term is other for other in part)]
    line, revenue = of_named_accounts(part, context), context.catalog.concept("revenue")
    if line and revenue and query.metrics == (revenue.name,) and line != revenue:  # rent is no part of revenue
        cost = query.model_copy(update={"metrics": (line.name,)})
        return Reading(query=cost, intent="ratio", versus=_query(whole, context))
    return Reading(query=query, intent="share", versus=_query(whole, context))


def _part(terms: Sequence[Term], query: Query, context: Context) -> list[Term]:
    """The terms that pick out the part. The others describe the whole too."""
    conditions = tagged(terms, "condition")
    share = search("share", terms)
    leading = tagged(share.before, "condition") if share else []
    verb = search("share .*? (amount|noun) .*? (link|trade|pivot|have)", terms)
    trailing = tagged(verb.after, "condition") if verb else []
    if tagged(terms, "not", "none") or query.has or query.having:
        raise Unclear("I can give the share of rows that meet a simple condition only. Ask for the two numbers.")
    if leading or trailing:
        # The verb belongs to the part, so that those who bought nothing are in the whole too.
        claim = search("share of? entity (have|pivot)? verb:(trade)", terms)
        return leading or [*trailing, *(claim.all("verb") if claim else ())]
    if query.dimensions or query.grain:
        return []
    if len(conditions) > 1:
        options = {term.text: term for term in conditions}
        return [options[context.choose("Whose share is meant? The rest will describe the whole.", options)]]
    if not conditions:
        raise Unclear(f'I cannot tell which part of "{text_of(tagged(terms, "amount"))}" to give the share of.')
    return conditions
