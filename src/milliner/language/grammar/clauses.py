"""The parts of a question. A reading is a run of these that covers every word."""

from dataclasses import dataclass, replace
from typing import Any

from milliner.language.chart import rule
from milliner.language.grammar.measures import done
from milliner.language.grammar.nouns import ends_in_a_claim, periods_of_a_date, restricted, same
from milliner.language.grammar.verbs import did
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Criteria,
    During,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Ordering,
    Quantity,
    Rank,
    Tally,
    Threshold,
    only,
    restrict,
)  # fmt: skip

DESCENDS = {"ascending": False, "descending": True, None: None}


@dataclass(frozen=True)
class Clause(Node):
    role: str
    node: Any = None
    joined: str = ""
    """What comes before it: "and" or "comma"."""


def role(name: str, *patterns: str, cost: float = 0.05) -> None:
    rule("Clause", *patterns, cost=cost)(lambda _, node=None, *rest: Clause(name, node))


role("stop", "stop", "prep|by|with comma? stop", cost=0)
role("apiece", "prep|by? each", "each have", cost=0.6)
role("echo", "ask that_one", cost=0.1)
role("show", "Measure", "Members", cost=0.1)
role("by", "by|per|each Members", "by|of each Members", "across Members", "each Members s")
role("by", "that_kind Noun", "rel? have each Noun", cost=0)
role("each", "prep each Members", cost=0.03)
role("absolute", "absolute")
role("unit", "in Span", cost=0.3)
role("show", "who be? Role", cost=0)
role("where", "Predicate", "Predicate only")
role("where", "Relative", cost=0.8)
role("only", "only Predicate", cost=0.8)
role("where", "including Adjective Noun? only", "only including Adjective Noun?", "including only Adjective", cost=-0.3)
role("moved", "Difference", cost=0.5)
role("much", "by much", cost=0.3)
role("in_percent", "in|as share", cost=0.2)
role("now", "now", cost=0.02)
role(
    "regardless",
    "including Members|Adjective|Relative",
    "Members|Adjective included",
    "Adjective or Negation",
    cost=0.3,
)
role("where", "meaning Predicate", cost=0.2)
role("function", "Function", cost=0.5)
role("throughout", "on|in Function", cost=0.1)
for _mark in (
    "why",
    "much",
    "compare",
    "listing",
    "distinct",
    "everything",
    "when",
    "who",
    "location",
    "trend",
    "perform",
    "breakdown",
    "together",
):
    role(_mark, _mark, cost=0.3 if _mark in ("much", "who", "distinct", "everything") else 0.05)

rule("Clause", "aux|be Clause", "who be Clause", cost=0.02)(same)
rule("Clause", "ask Clause", cost=0.4)(lambda _, clause: None if clause.node == () else clause)
rule("Clause", "open Clause", "close Clause", cost=0.2)(same)


@rule("Clause", "for|in|at|from|across several Members", cost=-1.1)
def in_several(_: Schema, members: MemberSet) -> Clause:
    return Clause("by", members)


@rule("Clause", "across Value Noun", cost=-0.6)
def between_kinds(schema: Schema, kinds: FieldTest, things: MemberSet) -> Clause | None:
    """ "Between basic and premium members" is no breakdown by member."""
    are_theirs = things.plural and not things.where and schema.is_thing(things) and things.table in schema.tables(kinds)
    return Clause("where", (kinds,)) if are_theirs and kinds.joined == "and" else None


@rule("Clause", "ask Clause", "prep|by|with ask Clause", cost=0.02)
def requested(_: Schema, clause: Clause) -> Clause | None:
    return None if clause.role == "where" else clause


@rule("Clause", "have Clause", cost=0.02)
def had(_: Schema, clause: Clause) -> Clause | None:
    """A last word such as "received" or "included" says something."""
    return None if clause.role == "stop" else clause


@rule("Clause", "Reckoning Figure", cost=0.7)
def adjusted(schema: Schema, sign: str, other: Expression) -> Clause | None:
    """ "Sales in March, including tax"."""
    is_a_tax = schema.is_called(getattr(schema.metric(other), "label", ""), "taxes")
    return Clause("adjust", Arithmetic(sign, Expression(), other)) if is_a_tax else None


rule("Clause", "Figure included", cost=0.3)(lambda schema, other: adjusted(schema, "+", other))
rule("Clause", "Figure left_out", cost=0.3)(lambda schema, other: adjusted(schema, "-", other))
rule("Clause", "deducting Measure", cost=0.5)(lambda _, other: Clause("adjust", Arithmetic("-", Expression(), other)))


@rule("Clause", "and Clause", cost=0.01)
@rule("Clause", "along Clause", cost=0.3)
@rule("Clause", "along_with Clause", cost=-0.4)
def joined(_: Schema, clause: Clause) -> Clause:
    return replace(clause, joined="and")


@rule("Clause", "comma Clause", "prep|by|with comma Clause", cost=0.01)
def set_off(_: Schema, clause: Clause) -> Clause:
    return replace(clause, joined="comma")


@rule("Clause", "by Measure", cost=0.3)
def ranked_on(_: Schema, measure: Expression) -> Clause:
    return Clause("where", (Rank(measure),))


@rule("Clause", "basis Measure", cost=0.7)
def judged_on(schema: Schema, measure: Expression) -> Clause:
    return Clause("several", (ranked_on(schema, measure), Clause("echo")))


@rule("Clause", "what aux|have Value? Verb", "what Verb", cost=-0.3)
def goods(schema: Schema, *parts: FieldTest | Verb) -> Clause | None:
    """ "What did Ada buy?" """
    [verb] = only(Verb, parts)
    wares = schema.called("goods", [verb.table]) if verb.of_goods else None
    bought = replace(verb, where=(*verb.where, *only(FieldTest, parts)))
    return Clause("which", restrict(wares, did(schema, bought))) if wares else None


@rule("Clause", "Fact", cost=0.6)
def fact(_: Schema, where: Criteria) -> Clause | None:
    return None if only(Has, where) else Clause("where", where)


@rule("Clause", "among Members comma? which|who Predicate", cost=-0.3)
def which_of_them(schema: Schema, members: MemberSet, where: Criteria) -> Clause | None:
    """ "Among the stores with over 50 orders, which has the best rating?" """
    chosen = restricted(schema, replace(members, plural=not only(Rank, where)), where) if members.plural else None
    return Clause("which", chosen) if chosen else None


@rule("Clause", "Verb each|by|per Unit", cost=0)
def by_the_verbs_date(schema: Schema, verb: Verb, unit: str) -> Clause | None:
    """ "Tickets created each month"."""
    periods = None if verb.where or unit.endswith("s") else periods_of_a_date(schema, verb, unit)
    return (
        Clause(
            "several",
            (
                Clause("by", periods),
                Clause("where", did(schema, replace(verb, table="", weak=False))),
                Clause("happened"),
            ),
        )
        if periods
        else None
    )


@rule("Clause", "prep Count", cost=0.6)
def on_how_many(_: Schema, count: Tally) -> Clause | None:
    return Clause("count_first", count) if count.members != MemberSet("") else None


@rule("Clause", "prep count Noun aux|be Fact", cost=-0.5)
def in_how_many(_: Schema, members: MemberSet, fact: Criteria) -> Clause | None:
    """ "On how many orders did the discount exceed 50?" """
    is_a_bound = only(Threshold, fact) and not only(Rank, members.where)
    return Clause("count_first", Tally(restrict(replace(members, plural=False), fact))) if is_a_bound else None


@rule("Clause", "when aux? Value|Members? Recent Verb", "when be Recent times Value|Members? Verb", cost=-0.3)
def first_or_last_time(schema: Schema, subject: FieldTest | MemberSet | None, end: str, verb: Verb) -> Clause | None:
    """ "When did Ada first buy?" """
    date = verb.date or (verb.table and schema.catalog.entities[verb.table].time)
    where = (*verb.where, *filter(None, [Has(subject) if isinstance(subject, MemberSet) else subject]))
    when = Aggregation("max" if end == "latest" else "min", Quantity(verb.table, column=date), where=where)
    return Clause("show", when) if date else None


@rule("Clause", "in|for|on Members", cost=0.2)
def in_the_best_period(_: Schema, periods: MemberSet) -> Clause | None:
    return Clause("show", periods, joined="and") if periods.unit and only(Rank, periods.where) else None


@rule("Clause", "prep|by|with? which Members", cost=0.05)
def asked_for(_: Schema, members: MemberSet) -> Clause:
    return Clause("which", members)


@rule("Clause", "what aux|have Verb", cost=-0.2)
def how_much_of(schema: Schema, verb: Verb) -> Clause | None:
    """ "What did we spend?" """
    measure = done(schema, verb) if verb.where else verb.measure
    return Clause("show", measure) if measure else None


@rule("Clause", "what aux|have Value Verb", cost=-0.2)
def how_much_by(schema: Schema, subject: FieldTest, verb: Verb) -> Clause | None:
    """ "What did Acme bill us in May?" """
    is_of_goods = verb.of_goods and schema.called("goods", [verb.table])
    measure = None if is_of_goods else done(schema, replace(verb, where=(subject, *verb.where)))
    return Clause("show", measure) if measure else None


@rule("Clause", "what aux|have Members Verb", cost=-0.2)
def how_much_by_them(schema: Schema, members: MemberSet, verb: Verb) -> Clause | None:
    """ "What did the repairs cost us?" """
    is_theirs = verb.table and members.table and schema.looks_up(verb.table, members.table) and not verb.of_goods
    measure = done(schema, replace(verb, where=(Has(members), *verb.where))) if is_theirs else None
    return Clause("show", measure) if measure else None


@rule("Clause", "aux|have|be Members", cost=0.4)
def subject(schema: Schema, members: MemberSet) -> Clause | None:
    """ "How many cities do the employees live in?" """
    return Clause("subject", (Has(members),)) if schema.is_thing(members) else None


@rule("Clause", "Periodic", "by Periodic", "on Periodic basis", cost=0.2)
def periodic(_: Schema, grain: str) -> Clause:
    return Clause("by", MemberSet("", unit=grain))


@rule("Clause", "Period s", "Value s", cost=0.1)
def owner(_: Schema, condition: During | FieldTest) -> Clause:
    return Clause("where", (condition,))


@rule(
    "Clause",
    "sort Direction? by|of Measure|Members Direction?",
    "sort Direction? by|of Measure|Members in|open Direction",
)
def ordered(_: Schema, before: str | None, by: Expression | MemberSet, after: str | None) -> Clause | None:
    direction = before or after
    return None if (before and after) or by.where else Clause("sort", Ordering(by, DESCENDS[direction]))


@rule("Clause", "sort Members")
def league(_: Schema, members: MemberSet) -> Clause | None:
    """ "Rank the branches" goes by the usual figure."""
    is_told = only(Rank, members.where)
    return Clause("show", members if is_told else restrict(members, (Rank(),))) if is_told or members.plural else None


@rule("Clause", "sort? in? Direction by|of Measure|Members", "sort by Direction Measure|Members", cost=0)
def ordered_after(schema: Schema, direction: str, by: Expression | MemberSet) -> Clause | None:
    return ordered(schema, direction, by, None)


@rule("Clause", "sort? in? Direction", cost=0.1)
@rule("Clause", "sort", cost=1.2)
def in_order(_: Schema, direction: str | None = None) -> Clause:
    return Clause("sort", Ordering(None, DESCENDS[direction]))


@rule("Clause", "sort? by|with? Superlative first", "sort by with Superlative first")
def leaders_first(_: Schema, rank: Rank) -> Clause:
    return Clause("sort", Ordering(rank.by, rank.descending))


@rule("Clause", "Top", "for|by Top", cost=0.7)
def first_few(_: Schema, rank: Rank) -> Clause:
    return Clause("where", (rank,))


SHOWN = ("show", "which", "beside", "count_first")


def step_cost(before: Clause | None, clause: Clause) -> float | None:
    """What one clause costs after another, or None if it cannot follow it."""
    if clause.role == "count_first":
        return 0 if before is None or clause.joined or clause.node.members.unit else None
    if before is None:
        return None if clause.role in ("subject", "beside", "all_of") or clause.node == () else 0
    if clause.role == "only" and isinstance(before.node, MemberSet | Tally) and not clause.joined:
        return None
    if before.role == "function" and isinstance(clause.node, MemberSet) and not clause.joined:
        return None  # "the average customer" and "average daily sales" are no averages of rows
    if before.role == "function" and clause.role == "where" and not clause.joined and before.node != "sum":
        return 0.9  # the "negotiated" of "average negotiated price" is no claim of its own
    if clause.joined:
        return 0.8 * (
            clause.joined == "and" and clause.role == "where" and ends_in_a_claim(before.node, is_joined=True)
        )
    return _cost_side_by_side(before, clause)


def _cost_side_by_side(before: Clause, clause: Clause) -> float | None:
    """With no comma or "and" between them."""
    if clause.role in SHOWN and before.role in (*SHOWN, "sort"):
        return 0.3 if clause.role == "which" and isinstance(before.node, Expression) else None
    if clause.role == "show" and before.role in ("by", "each") and getattr(clause.node, "field", None):
        return 0.6  # "each product category" is one name
    if clause.role == "subject" and before.role not in (*SHOWN, "much", "when", "why"):
        return None
    if clause.role == "where" and clause.node and ends_in_a_claim(before.node):
        return 0.7
    return 0
