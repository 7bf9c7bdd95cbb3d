"""Members whose figure rose, fell or is furthest from its plan."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.nouns import ranking
from milliner.language.lexicon import Numeral
from milliner.language.schema import Schema
from milliner.language.tree import (
    Change,
    Criteria,
    Expression,
    MemberSet,
    Rank,
    Threshold,
    Versus,
    filled_with,
    is_unsaid,
    only,
    restrict,
    walk,
)  # fmt: skip
from milliner.semantic.query import Operator


@rule("Claim", "aux|have|be? Move", cost=0.1)
def moved(_: Schema, move: str) -> Criteria:
    """Of members, it keeps those that moved that way. Of a figure, it is only what the question supposes."""
    ops: dict[str, Operator] = {"rose": "gt", "fell": "lt"}
    return (Threshold(Change(Expression()), ops.get(move, "is_not"), (0,)),)


@rule("Claim", "aux|have|be? Move by? Extreme vague?", "aux|have|be? Move Extreme prep Figure")
@rule("Claim", "aux|have? Move Figure Extreme", cost=-0.3)
def moved_most(_: Schema, *parts: str | Expression) -> Criteria:
    (move, extreme), measure = only(str, parts), next(iter(only(Expression, parts)), None)
    rank = ranking(extreme, Change(measure or Expression()))
    return (replace(rank, descending=rank.descending == (move != "fell"), by_merit=False),)


@rule("Claim", "aux|have|be? Move fastest")
def moved_fastest(_: Schema, move: str) -> Criteria:
    return (Rank(Change(Expression(), relative=True), move != "fell"),)


@rule("Claim", "aux|have|be? Move by? Op Number")
def moved_by(_: Schema, move: str, op: Operator, number: Numeral) -> Criteria | None:
    flipped: dict[str, Operator] = {"gt": "lt", "gte": "lte"}
    if op not in flipped or move == "changed":
        return None
    change = Change(Expression(), number.percent)
    return (
        Threshold(change, op, (number.value,)) if move == "rose" else Threshold(change, flipped[op], (-number.value,)),
    )


@rule("Fact", "Move Figure", "Move in Figure", "Figure be? Move", cost=0.3)
def moving(schema: Schema, *parts: str | Expression) -> Criteria | None:
    """ "Declining sales"."""
    [move], [measure] = only(str, parts), only(Expression, parts)
    return None if move == "changed" else filled_with(measure, moved(schema, move))


@rule("Predicate", "where Figure Claim", cost=-0.2)
def whose_figure_moved(_: Schema, measure: Expression, where: Criteria) -> Criteria | None:
    """ "Whose sales fell by more than 20%"."""
    return filled_with(measure, where) if any(is_unsaid(change.of) for change in walk(where, Change)) else None


@rule("Members", "Noun s Figure Claim", cost=-0.3)
def owner_of_what_moved(schema: Schema, members: MemberSet, measure: Expression, where: Criteria) -> MemberSet | None:
    """ "Which supplier's spend grew the most?" """
    moves = whose_figure_moved(schema, measure, where)
    return restrict(members, moves) if moves else None


@rule("Claim", "aux|have|be? Op|Merit Scenario by? Extreme", cost=0.1)
def furthest_from_plan(_: Schema, op: str, plan: Versus, extreme: str) -> Criteria | None:
    is_over = op in ("gt", "better")
    return (
        (Rank(Change(Expression()), is_over, by_merit=op in ("better", "worse")), plan)
        if extreme in ("most", "high")
        else None
    )


@rule("Predicate", "be? Extreme Op|Merit Scenario", cost=-0.5)
def most_over_plan(schema: Schema, extreme: str, op: str, plan: Versus) -> Criteria | None:
    return furthest_from_plan(schema, op, plan, extreme)
