"""What things have, are and did, or do not."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.conditions import nothing_else
from milliner.language.grammar.nouns import ranking, same
from milliner.language.grammar.verbs import did
from milliner.language.lexicon import Numeral
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Criteria,
    Criterion,
    During,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Quantity,
    Rank,
    Tally,
    Threshold,
    columns_in,
    conjoin,
    only,
    restrict,
    walk,
    without,
)  # fmt: skip

rule("Predicate", "Claim", cost=0.02)(same)
rule("Relative", "rel Claim", cost=0.02)(same)
rule("Predicate", "where be? Fact", "where Claim", "prep Relative")(same)
rule("Claim", "aux? be Predicate", "have be Predicate", "aux? be still Predicate")(same)


@rule("Claim", "aux|have? Negation? be? Verb")
def claim(schema: Schema, negation: str | None, verb: Verb) -> Criteria | None:
    where = did(schema, verb)
    if negation and verb.date and not verb.where and not schema.catalog.fields[verb.date].blanks:
        return None
    if negation and any(
        during.periods[0].casefold().startswith(("until", "till")) for during in only(During, verb.where)
    ):
        return None  # what was not paid until June was paid then
    if negation and not verb.table and without(During, verb.where)[1:] and _is_a_state(schema, verb.where[0]):
        return None  # "did not renew in Denver" says nothing of other cities
    return _denied(schema, negation, where) if negation else where


def _denied(schema: Schema, negation: str, where: Criteria) -> Criteria | None:
    """What "never" happened is on none of a member's rows, whatever their total is."""
    if not where or only(Rank, where):
        return None
    bounds = [test for test in only(Threshold, where) if schema.is_per_row(test.measure, None) and not test.than]
    if negation == "never" and not without(FieldTest, tuple(c for c in where if c not in bounds)):
        where = (Has(MemberSet(schema.home(bounds[0].measure) if bounds else "", where=where)),)
    return (Not(where, negation == "never"),)


def _is_a_state(schema: Schema, condition: Criterion) -> bool:
    field = schema.field(getattr(condition, "field", None))
    return bool(field and (schema.flag(field) or schema.is_called(field.label, "statuses")))


@rule("Claim", "aux|have? Negation be? Verb in|for Number Unit", cost=-0.3)
def not_lately(schema: Schema, negation: str, verb: Verb, number: Numeral, unit: str) -> Criteria | None:
    """ "Have not ordered in 90 days"."""
    lately = During((f"last {number.value} {unit}",))
    return (
        claim(schema, negation, replace(verb, where=(*verb.where, lately))) if schema.period(*lately.periods) else None
    )


@rule("Claim", "be Negation Verb", "have be Negation Verb", "aux Negation have be? Verb")
def denial(schema: Schema, negation: str, verb: Verb) -> Criteria | None:
    return claim(schema, negation, verb)


@rule("Claim", "aux|have? Verb none Members|Value", "aux|have? Verb neither Value")
def denied_object(schema: Schema, verb: Verb, named: MemberSet | FieldTest) -> Criteria | None:
    """ "Placed no orders", "bought neither Bolt nor Clamp"."""
    condition = named if isinstance(named, FieldTest) else Has(replace(named, plural=False))
    return claim(schema, "not", replace(verb, where=(*verb.where, condition)))


@rule("Claim", "aux|have? Verb nothing prep? Period?", cost=0.1)
def did_nothing(schema: Schema, verb: Verb, period: During | None) -> Criteria | None:
    """ "Have bought nothing since May"."""
    return claim(schema, "not", replace(verb, where=(*verb.where, *filter(None, [period])))) if verb.table else None


@rule("Claim", "aux|have? link none Figure", cost=0.3)
def had_none(schema: Schema, measure: Expression) -> Criteria | None:
    """ "Took no sick leave"."""
    if not (isinstance(measure, Quantity) and measure.column) or measure.where:
        return None
    return lack(schema, (Has(MemberSet(measure.table, where=(Threshold(measure, "gt", (0,)),))),))


@rule("Claim", "aux|have? Verb comma? and|but Negation prep? Value|Period", cost=-0.8)
def contrast(schema: Schema, verb: Verb, _: str, other: FieldTest | During) -> Criteria | None:
    """ "Bought bikes in 2024 but not in 2025": the second takes the place of its like."""
    kept = tuple(c for c in verb.where if getattr(c, "field", type(c)) != getattr(other, "field", type(other)))
    if kept == verb.where or _is_inside(schema, other, verb.where):
        return None
    return (*did(schema, verb), Not(did(schema, replace(verb, where=(*kept, other)))))


@rule("Claim", "have Noun prep Period comma? and|but Negation prep? Period", cost=-0.6)
def then_but_not_then(
    schema: Schema, events: MemberSet, first: During, negation: str, second: During
) -> Criteria | None:
    """ "Had an invoice in January but none in February"."""
    verb = Verb(events.table, where=(*events.where, first))
    return contrast(schema, verb, negation, second) if schema.is_event(events) else None


def _is_inside(schema: Schema, other: Criterion, where: Criteria) -> bool:
    """In "in 2024 but not in December", December is only left out."""
    periods = [schema.period(during.periods[0]) for during in only(During, (other, *where))]
    return isinstance(other, During) and len({period and period.grain for period in periods}) > 1


rule("Claim", "be Value only", "be only Value", cost=0.1)(nothing_else)


@rule("Claim", "aux|have? only Verb")
def only_that(schema: Schema, verb: Verb) -> Criteria | None:
    tests: Criteria = tuple(only(FieldTest, verb.where)) or tuple(only(During, verb.where))
    others = replace(verb, where=(*(c for c in verb.where if c not in tests), Not(tests)))
    return (*did(schema, verb), Not(did(schema, others))) if len(tests) == 1 else None


@rule("Claim", "aux|have? Verb solely prep|by|with Value|Period", cost=-0.1)
def that_alone(schema: Schema, verb: Verb, condition: FieldTest | During) -> Criteria | None:
    return None if verb.where else only_that(schema, replace(verb, where=(condition,)))


@rule("Claim", "aux|have? only Verb Noun", "aux|have? Verb only Noun", cost=-0.5)
@rule("Claim", "aux? only have Noun", "aux? have only Noun", cost=-0.4)
def only_that_kind(_: Schema, *parts: Verb | MemberSet) -> Criteria | None:
    """ "Only raised billing tickets"."""
    verb, [kind] = next(iter(only(Verb, parts)), Verb()), only(MemberSet, parts)
    if verb.where or verb.table not in ("", kind.table) or len(kind.where) != 1 or not only(FieldTest, kind.where):
        return None
    return (Has(replace(kind, plural=False)), Not((Has(restrict(kind.bare, (Not(kind.where),))),)))


@rule("Claim", "aux|have? Negation? have Fact")
@rule("Predicate", "with Negation? Fact")
def possession(schema: Schema, negation: str | None, fact: Criteria) -> Criteria | None:
    """What an order "has" is on any one of its lines."""
    denials = [c for c in only(Not, fact) if negation and not without(FieldTest, c.where)]
    tests: list[Criterion] = [*only(FieldTest, fact), *denials]
    where = (*(Has(MemberSet("", where=(test,))) for test in tests), *(c for c in fact if c not in tests))
    return _denied(schema, negation, where) if negation else where


@rule("Claim", "have none Fact remaining", cost=-0.5)
@rule("Predicate", "without Fact remaining", cost=-0.5)
@rule("Claim", "have none Fact")
@rule("Predicate", "without Fact", "Predicate and|but none|without Fact")
def lack(schema: Schema, *parts: Criteria) -> Criteria | None:
    absent = possession(schema, "no", parts[-1])
    return absent and (*(parts[0] if parts[1:] else ()), *absent)


@rule("Claim", "have|with Value comma? and|but Negation Value", cost=0)
def one_but_not_another(schema: Schema, test: FieldTest, negation: str, other: FieldTest) -> Criteria | None:
    return contrast(schema, Verb(where=(test,)), negation, other)


@rule("Claim", "be Negation Predicate", "aux Negation be Predicate", cost=0.1)
def is_not(schema: Schema, negation: str, where: Criteria) -> Criteria | None:
    return _denied(schema, negation, where)


@rule("Claim", "be Members", cost=0.2)
def is_a(_: Schema, members: MemberSet) -> Criteria | None:
    return (Has(replace(members, plural=False)),) if members.where and not only(Rank, members.where) else None


@rule("Claim", "be both Adjective and still? Adjective", cost=0)
def both_at_once(_: Schema, first: Criteria, second: Criteria) -> Criteria | None:
    return conjoin(first, second) if columns_in(first).isdisjoint(columns_in(second)) else None


@rule("Claim", "both? Claim comma? and|but Predicate|Relative", cost=0.05)
def and_also(_: Schema, first: Criteria, second: Criteria) -> Criteria | None:
    return conjoin(first, second) if first and second else None


@rule("Relative", "rel Value aux? Negation? Verb", "rel Members aux? Negation? Verb", cost=0.2)
@rule("Relative", "rel Value|Members be Negation? Verb prep?", cost=0.3)
@rule("Predicate", "Value|Members be? Negation? Verb prep?", cost=1.0)
@rule("Predicate", "Value aux Negation Verb", cost=0.2)
@rule("Claim", "aux Value Negation? Verb", cost=0.3)
def done_by(schema: Schema, subject: FieldTest | MemberSet, negation: str | None, verb: Verb) -> Criteria | None:
    """ "Products that Sony does not make"."""
    if isinstance(subject, MemberSet) and subject.field and not subject.where:
        return None
    condition = subject if isinstance(subject, FieldTest) else Has(replace(subject, plural=False))
    return claim(schema, negation, replace(verb, where=(*verb.where, condition)))


@rule("Claim", "aux|have? Recent Verb", "aux|have? Verb first_time", cost=0)
def first_or_last(schema: Schema, *parts: str | Verb) -> Criteria | None:
    """ "First ordered in 2024", "last bought before June"."""
    [verb], function = only(Verb, parts), "max" if "latest" in parts else "min"
    periods, entity = only(During, verb.where), schema.catalog.entities.get(verb.table)
    date = verb.date or (entity and entity.time)
    if not date or len(periods) != 1:
        return None
    when = Aggregation(function, Quantity(verb.table, column=date), where=without(During, verb.where))
    return (Threshold(when, "is", periods[0].periods),)


@rule("Predicate", "aux Value link Extreme", cost=0.2)
def most_used(_: Schema, users: FieldTest, extreme: str) -> Criteria | None:
    """ "Which method do members use most?" """
    return (ranking(extreme, Tally(where=(users,))),) if extreme in ("most", "fewest") else None


@rule("Predicate", "rel? Value have", "rel Members have", cost=0.3)
def owned_by(_: Schema, owner: FieldTest | MemberSet) -> Criteria:
    """ "The stores that Acme has"."""
    return (owner if isinstance(owner, FieldTest) else Has(replace(owner, plural=False)),)


@rule("Predicate", "agent Members", cost=-0.5)
def done_by_them(_: Schema, members: MemberSet) -> Criteria | None:
    """ "Requested by staff who are over 50" is no breakdown."""
    return (Has(members),) if members.plural and members.where and not only(Rank, members.where) else None


rule("Predicate", "agent all Members", cost=-0.6)(lambda _, members: (Has(members),))


@rule("Claim", "link|have? Recent Noun be|link? prep? Period", cost=0)
def first_one(schema: Schema, end: str, members: MemberSet, period: During) -> Criteria | None:
    """ "Placed their first order in 2024", "whose last order was before June"."""
    if not schema.is_event(members):
        return None
    date = Quantity(members.table, column=schema.catalog.entities[members.table].time)
    return (
        Threshold(Aggregation("max" if end == "latest" else "min", date, where=members.where), "is", period.periods),
    )


@rule("Fact", "Figure be? prep? Period", cost=0)
def first_date(schema: Schema, measure: Expression, period: During) -> Criteria | None:
    """ "Earliest order date in 2024"."""
    date = schema.field(getattr(measure.of, "column", None)) if isinstance(measure, Aggregation) else None
    return (Threshold(measure, "is", period.periods),) if date and date.first and not period.date else None


@rule("Predicate", "be used Extreme", cost=0.2)
def most_used_of_all(_: Schema, extreme: str) -> Criteria | None:
    """ "Which method is used most?" """
    return (ranking(extreme, Tally()),) if extreme in ("most", "fewest") else None


@rule("Claim", "Claim rather Value", cost=0)
def and_not_the_other(_: Schema, where: Criteria, other: FieldTest) -> Criteria | None:
    """ "Is corrective rather than preventive" says no more than "is corrective"."""
    tests = [test for test in walk(where, FieldTest) if test.field == other.field and test.op == "is"]
    return where if len(tests) == 1 and not any(walk(where, Not)) else None
