"""A query's order and limit, from the question's rankings and sorts."""

from collections.abc import Sequence

from milliner.notes import basis
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Term, tagged, text_of
from milliner.semantic.query import Order

USUAL_TOP = 10


def order_of(
    terms: Sequence[Term], metrics: Sequence[str], columns: Sequence[str], *, by_row: bool
) -> tuple[Order, ...]:
    orders: dict[str, Order] = {}
    for term in tagged(terms, "rank") + tagged(terms, "sorting"):
        unsaid = columns if term.has("alphabetical") or not metrics else metrics
        by = _key(term, by_row) or next(iter(unsaid), None)
        if by is None:
            raise Unclear(f'I cannot tell what "{term.text}" is to put in order.')
        if by in orders and orders[by].descending != term.has("descending"):
            raise Unclear(f'I cannot order by the same thing in two ways, as "{term.text}" would.')
        orders[by] = Order(by=by, descending=term.has("descending"))
    return tuple(orders.values())


def _key(term: Term, by_row: bool) -> str | None:
    if term.amount:
        return term.name if by_row else term.amount.formula
    return term.name if term.field or term.entity else term.grain


def limit_of(terms: Sequence[Term], context: Context, *, by_row: bool) -> int | None:
    ranks, ranked = tagged(terms, "rank"), tagged(terms, "ranked_noun")
    if not ranks:
        return None
    if len(ranks) > 1:
        raise Unclear(f'I can give one ranking at a time, but the question has two: "{text_of(ranks)}".')
    rank = ranks[0]
    figures = tagged(terms, "amount")
    if not rank.amount and not rank.field and figures and figures[0].amount and not figures[0].amount.additive:
        context.assumptions.append(
            basis("reading", f'No ranking was named, so "{rank.text}" goes by {figures[0].text}.')
        )
    if rank.has("of_groups") and rank.number is None:
        return None
    _refuse_ranks_within_groups(terms, ranked)
    if rank.number is not None:
        if rank.number < 1 or rank.number != int(rank.number):
            raise Unclear(f"I cannot show {rank.number:g} rows. Give a whole number from 1 up.")
        return int(rank.number)
    is_several = any(noun.has("plural") or (noun.grain and noun.text.endswith("s")) for noun in ranked)
    if is_several and (rank.has("ranked", "adjective") or not (by_row or rank.has("tally"))):
        context.assumptions.append(basis("reading", f"No number was given, so at most {USUAL_TOP} are shown."))
        return USUAL_TOP
    return 1


def _refuse_ranks_within_groups(terms: Sequence[Term], ranked: Sequence[Term]) -> None:
    others = [term for term in tagged(terms, "group", "periodic", "trend", "contrast") if not term.has("ranked_noun")]
    if others:
        raise Unclear(
            f'I cannot rank "{text_of(ranked)}" separately within "{text_of(others)}". '
            "Ask for one of them at a time, or for the whole breakdown."
        )
