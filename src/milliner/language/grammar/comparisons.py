"""One thing against another: two periods, a plan, two members, or a member and the rest."""

import re
from dataclasses import replace
from typing import Any, cast

from milliner.language.chart import rule
from milliner.language.extents import extent_of
from milliner.language.grammar.clauses import Clause, role
from milliner.language.grammar.conditions import value_of, values
from milliner.language.grammar.measures import implied_count
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    WEEKDAY,
    Change,
    Criteria,
    During,
    Expression,
    FieldTest,
    MemberSet,
    Not,
    Threshold,
    Versus,
    only,
    restrict,
    walk,
)
from milliner.semantic.query import Operator

role("against", "versus prep? Scenario|Baseline", "Scenario versus actual", "Baseline", "on|of|to Baseline")
role("against", "with|to|and Scenario", cost=0.4)


@rule("Clause", "versus Measure", cost=0.3)
def beside(_: Schema, measure: Expression) -> Clause:
    return Clause("beside", measure, joined="and")


@rule("Clause", "be? over_or_under Scenario", "be? over_or_under Scenario on|for|in Figure", cost=0)
def either_side_of_plan(_: Schema, plan: Versus, measure: Expression | None = None) -> Clause:
    return Clause("several", (*([Clause("show", measure)] if measure else ()), Clause("against", plan)))


@rule("Clause", "count share Op Scenario be?", "by? much|share aux|be Value? link? Op|Merit Scenario", cost=0)
def how_far_from_plan(_: Schema, *parts: FieldTest | Versus | str | None) -> Clause:
    """ "By how much was Sales over budget?" """
    return Clause("several", (Clause("where", tuple(only(FieldTest, parts))), Clause("against", parts[-1])))


@rule("Baseline", "Step", cost=0)
def step(_: Schema, grain: str) -> Versus:
    return Versus("prior_year" if grain == "year" else "prior_period", None if grain == "period" else grain)


@rule("Baseline", "Unit before", "previous Unit", cost=0.1)
def the_one_before(schema: Schema, unit: str) -> Versus | None:
    return None if unit.endswith("s") else Versus("prior_year" if unit == "year" else "prior_period")


@rule("Clause", "versus prep? Period", cost=0)
def against_a_period(_: Schema, period: During) -> Clause | None:
    return None if period.periods[1:] or period.date else Clause("against", Versus(period.periods[0]))


@rule("Clause", "versus Scenario and versus? Period", cost=0)
def against_both(schema: Schema, plan: Versus, period: During) -> Clause | None:
    """ "Against budget and last year"."""
    second = against_a_period(schema, period)
    return second and Clause("several", (Clause("against", plan), second))


@rule("Clause", "with|to|on|since|out_of Period", cost=0.5)
def up_on(schema: Schema, period: During) -> Clause | None:
    """ "On 2024" is a baseline only where something moves or is compared."""
    baseline = against_a_period(schema, period)
    return baseline and Clause("several", (baseline, Clause("relative")))


@rule("Clause", "on Period", cost=-0.4)
def up_on_the_last(schema: Schema, during: During) -> Clause | None:
    period = schema.period(during.periods[0])
    return up_on(schema, during) if period and period.grain != "day" else None


@rule("Clause", "between|from Period and|to Period", cost=0)
def from_one_to_another(schema: Schema, first: During, second: During) -> Clause | None:
    """Where neither has a year, the first is the one before the second."""
    start, end = (schema.period(during.periods[0]) for during in (first, second))
    last = extent_of(schema, list(schema.catalog.entities))[1]
    is_stale = bool(last and end and last < end.start)  # then assembly finds both in the years of the data
    if start and end and start.relative and end.relative and start.start > end.start and not is_stale:
        earlier = f"{first.periods[0]} {start.start.year - 1}"
        first = replace(first, periods=(earlier,)) if schema.period(earlier) else first
    return None if first.periods[1:] or second.periods[1:] else Clause("ends", (first, second))


@rule("Clause", "Move between|from Period and|to Period", cost=-0.4)
def moved_between(schema: Schema, move: str, first: During, second: During) -> Clause | None:
    ends = from_one_to_another(schema, first, second) if move == "changed" else None
    return ends and Clause("several", (Clause("moved"), ends))


@rule("Sides", "with Fact versus|and without one?", cost=0)
def with_and_without(_: Schema, fact: Criteria) -> tuple[Criteria, Criteria] | None:
    return (fact, (Not(fact),)) if only(FieldTest, fact) and not fact[1:] else None


@rule("Sides", "Value versus other Noun?", "Value versus everything other", cost=0)
def and_the_rest(schema: Schema, test: FieldTest, kind: MemberSet | None = None) -> tuple[Criteria, Criteria] | None:
    return ((test,), (Not((test,)),)) if kind is None or value_of(schema, kind, test) else None


@rule("Sides", "Adjective versus Adjective", cost=0.5)
def two_kinds(_: Schema, first: Criteria, second: Criteria) -> tuple[Criteria, Criteria] | None:
    """Two values of one field are a breakdown instead."""
    fields = {test.field for test in walk((first, second), FieldTest)}
    is_a_breakdown = fields != {WEEKDAY} and len(fields) == 1 and not only(Not, first + second)
    return None if first == second or is_a_breakdown else (first, second)


@rule("Clause", "Figure? prep|comma? Sides", "Sides Figure", cost=0.1)
def side_by_side(_: Schema, *parts: Expression | tuple[Criteria, Criteria] | None) -> Clause:
    measure, [sides] = next(iter(only(Expression, parts)), Expression()), only(tuple, parts)
    return Clause("several", tuple(Clause("beside", restrict(measure, side)) for side in sides))


@rule(
    "Clause",
    "which|who be|have? Verb? Comparative Figure|Value|Noun?",
    "ask Comparative",
    "aux Verb Comparative Figure|Value?",
    "which Unit be|have Comparative Figure?",
    cost=0,
)
def contest(schema: Schema, *parts: object) -> Clause | None:
    """In "which sold more, North or South?", the two are shown side by side."""
    counts = [count for members in only(MemberSet, parts) if (count := implied_count(schema, members))]
    figures = [*only(Expression, parts), *(c[0] for c in counts), *(v.measure for v in only(Verb, parts) if v.measure)]
    where = (*only(FieldTest, parts), *(condition for verb in only(Verb, parts) for condition in verb.where))
    if only(MemberSet, parts) and not counts:
        return None
    return Clause("several", (Clause("contest"), Clause("where", where), *(Clause("show", f) for f in figures[:1])))


@rule(
    "Clause",
    "be|aux Value be|have? Verb? Comparative Figure? than Value",
    "be|aux Value Figure Comparative than Value s?",
    cost=-0.5,
)
def more_than_another(schema: Schema, first: FieldTest, *parts: Any) -> Clause | None:
    """ "Does North sell more than South?" """
    both, shown = values(schema, first, "or", parts[-1]), contest(schema, *parts[:-1])
    return replace(shown, node=(*shown.node, Clause("where", (both,)))) if both and shown else None


@rule(
    "Clause",
    "be Period Comparative than Period",
    "be|aux Figure Comparative in Period than in? Period",
    "much Comparative be Figure? prep? Period than prep? Period",
    "much Comparative be Period Figure than prep? Period",
    cost=-0.5,
)
def better_than_then(_: Schema, *parts: Any) -> Clause | None:
    """ "Was March better than February?" """
    now, then = only(During, parts)
    shown = (Clause("show", measure) for measure in only(Expression, parts))
    return Clause("several", (*shown, Clause("where", (now,)), Clause("against", Versus(then.periods[0]))))


@rule(
    "Claim",
    "aux|have? Verb Comparative Figure? on|with? prep? Period than prep? Period|Baseline",
    "have|with Comparative Figure prep? Period than prep? Period|Baseline",
    cost=-0.3,
)
def more_than_before(schema: Schema, *parts: Any) -> Criteria | None:
    """ "Spent more in 2025 than in 2024"."""
    [op], periods = only(str, parts), only(During, parts)
    measure = next(iter(only(Expression, parts)), None) or getattr(only(Verb, parts)[0], "measure", None)
    if measure is None or any(each.periods[1:] for each in periods) or any(verb.where for verb in only(Verb, parts)):
        return None
    if isinstance(baseline := parts[-1], Versus):
        return (Threshold(Change(measure), cast(Operator, op), (0,)), periods[0], baseline)
    now, then = periods
    year = re.search(r" \d{4}$", now.periods[0])  # "the second half of 2023 than the first half"
    first = schema.period(now.periods[0])
    second = (year and schema.period(then.periods[0] + year[0])) or schema.period(then.periods[0])
    if first and second and first.start < second.start:  # a change always runs from the earlier to the later
        now, then, op = then, now, {"gt": "lt", "lt": "gt"}[op]
    return (Threshold(Change(measure), cast(Operator, op), (0,)), now, Versus(then.periods[0]))
