"""What things have, are and did."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.bounds import Bound, threshold
from milliner.language.grammar.nouns import ranking, same
from milliner.language.lexicon import Numeral
from milliner.language.schema import Schema
from milliner.language.senses import Verb, presence
from milliner.language.tree import (
    Aggregation,
    Change,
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
    Senseless,
    Share,
    Tally,
    Threshold,
    Versus,
    conjoin,
    filled_with,
    is_unsaid,
    only,
    restrict,
    walk,
    without,
)  # fmt: skip
from milliner.semantic.query import Operator

rule("Predicate", "Claim", cost=0.02)(same)
rule("Verb", "Verb anything")(same)
rule("Relative", "rel Claim", cost=0.02)(same)
rule("Predicate", "where be? Fact", "where Claim", "prep Relative")(same)
rule("Claim", "aux? be Predicate", "have be Predicate", "aux? be still Predicate")(same)


@rule("Verb", "link", cost=0.1)
def connected(_: Schema) -> Verb:
    return Verb()


@rule("Verb", "relate", "Role", cost=0.35)
def connected_with(_: Schema, *role: MemberSet) -> Verb:
    return Verb(is_transitive=True)


@rule("Verb", "making", cost=-0.4)
def made(schema: Schema) -> list[Verb]:
    """ "Cars made after 2020" goes by the cars' own column of years."""
    years = (
        f
        for f in schema.catalog.fields.values()
        if f.short == "year" and f.name != schema.catalog.entities[f.table].time
    )
    return [Verb(field.table, field.name, weak=True) for field in years]


@rule("Verb", "Flag", cost=0.3)
def flagged(_: Schema, flag: FieldTest) -> Verb:
    return Verb(where=(flag,))


@rule("Verb", "link Verb", cost=-0.2)
def light_verb(_: Schema, verb: Verb) -> Verb | None:
    """ "Fell due", "went unpaid"."""
    return verb if verb.date and not verb.where else None


@rule("Verb", "Verb prep|by|with? Value", "Verb prep? Period", "Verb by|prep? Superlative", cost=0.03)
def governing(_: Schema, verb: Verb, condition: Criterion) -> Verb | None:
    is_second = any(getattr(c, "field", type(c)) == getattr(condition, "field", type(condition)) for c in verb.where)
    return (
        None
        if is_second or getattr(condition, "at_end", False)
        else replace(verb, where=conjoin(verb.where, (condition,)))
    )


@rule("Verb", "Verb Fact", "Verb with Fact", "Verb aside Period", "Verb prep|by everything aside|but Value", cost=0.1)
def governing_a_fact(_: Schema, verb: Verb, fact: Criteria | Criterion) -> Verb | None:
    where = fact if isinstance(fact, tuple) else (Not((fact,)),)
    if any(has.members.table == verb.table and not has.members.field for has in only(Has, where)):
        return None
    return replace(verb, where=conjoin(verb.where, where))


@rule("Verb", "Verb Noun", cost=0.4)
def done_to_its_own(schema: Schema, verb: Verb, members: MemberSet) -> Verb | None:
    """ "Resolve a ticket" says no more than "resolve"."""
    return verb if verb.date and members.table == verb.table and schema.is_row(members) and not members.where else None


@rule("Verb", "Verb prep Members", cost=0.15)
def governing_members(_: Schema, verb: Verb, members: MemberSet) -> Verb | None:
    is_told = members.table and (members.where or not members.field)
    return replace(verb, where=conjoin(verb.where, (Has(replace(members, plural=False)),))) if is_told else None


@rule("Verb", "Verb by Members", cost=0.15)
def done_by_members(schema: Schema, verb: Verb, members: MemberSet) -> Verb | None:
    """ "Paid by department" is a breakdown."""
    return governing_members(schema, verb, members) if members.where or members.plural or not verb.measure else None


@rule("Claim", "aux|have? Verb prep|by? every Noun", cost=-0.6)
def with_every_one(schema: Schema, verb: Verb, members: MemberSet) -> Criteria | None:
    """ "Bought every product" has as many different ones as there are."""
    field, entity = schema.field(members.field), schema.catalog.entities.get(members.table)
    size = field.distinct if field else entity and entity.rows
    if not (size and verb.table) or members.where or members.unit or schema.is_event(members):
        return None
    return did(schema, replace(verb, where=(*verb.where, Threshold(Tally(members.bare), "gte", (size,)))))


@rule("Verb", "Verb by|prep Fact", cost=0.2)
def so_often(_: Schema, verb: Verb, where: Criteria) -> Verb | None:
    """ "Bought by at least two customers"."""
    is_a_count = all(isinstance(test, Threshold) and isinstance(test.measure, Tally) for test in where)
    return replace(verb, where=conjoin(verb.where, where)) if is_a_count else None


@rule("Verb", "Verb for|at? Bound")
def so_much(schema: Schema, verb: Verb, limit: Bound) -> Verb | None:
    """ "Priced below cost", "spent more than 500"."""
    where = verb.measure and threshold(schema, verb.measure, limit)
    return replace(verb, where=conjoin(verb.where, where)) if where else None


@rule("Verb", "Verb Extreme vague?", "Verb Extreme Value")
def the_most(schema: Schema, verb: Verb, extreme: str, kind: FieldTest | None = None) -> list[Verb] | None:
    """To sell the most may be by value or by number. To sell the most bikes is by number."""
    if verb.measure is None and not verb.table:
        return None
    units = schema.concept(["quantity"]) if verb.measure == schema.concept(["revenue"]) and extreme != "best" else None
    is_priced = verb.measure or any(map(schema.is_money, schema.usual([verb.table])[:1]))
    measures = (
        [units] if units and kind else [verb.measure or Expression() if is_priced else Tally(schema.rows(verb.table))]
    )
    return [replace(verb, where=conjoin(verb.where, (ranking(extreme, m), *filter(None, [kind])))) for m in measures]


@rule("Verb", "Verb Extreme by|in|basis Figure", cost=0)
def the_most_by(_: Schema, verb: Verb, extreme: str, measure: Expression) -> Verb:
    """ "Sells the most by quantity"."""
    return replace(verb, where=conjoin(verb.where, (ranking(extreme, measure),)))


@rule("Verb", "Verb Recent")
def most_recently(_: Schema, verb: Verb, end: str) -> Verb | None:
    rank = Rank(Quantity(verb.table, column=verb.date), end == "latest")
    return replace(verb, date=None, where=conjoin(verb.where, (rank,))) if verb.date else None


@rule("Verb", "Verb Later Date")
def relative_to_a_date(_: Schema, verb: Verb, op: Operator, other: MemberSet) -> Verb | None:
    """ "Shipped after the required date"."""
    test = FieldTest(verb.date or "", op, than=other.field)
    return replace(verb, where=conjoin(verb.where, (test,))) if verb.date and verb.date != other.field else None


@rule("Verb", "Verb Timely", cost=0.3)
def late(schema: Schema, verb: Verb, op: Operator) -> Verb | None:
    deadline = schema.deadline(verb.table)
    return relative_to_a_date(schema, verb, op, MemberSet(verb.table, deadline)) if deadline else None


@rule("Adjective", "Timely", cost=0.7)
def lateness(schema: Schema, op: Operator) -> list[Criteria]:
    dates = (f for f in schema.catalog.fields.values() if f.first and schema.is_called(f.label, "fulfilment"))
    pairs = (
        (field, schema.deadline(field.table)) for field in dates if not schema.is_called(field.label, "prospective")
    )
    return [(FieldTest(field.name, op, than=deadline),) for field, deadline in pairs if deadline]


def did(schema: Schema, verb: Verb) -> Criteria:
    """A ranking, or a bound on a total, is on the subject itself. The rest must all hold of one of its rows."""
    own = [condition for condition in verb.where if isinstance(condition, Rank | Threshold)]
    rows = without((Rank, Threshold), verb.where)
    if verb.weak and verb.date and not only(During, rows) and not any(test.than for test in only(FieldTest, rows)):
        raise Senseless
    if verb.is_transitive and not without(During, verb.where):
        raise Senseless
    if date := schema.field(verb.date):
        dated = tuple(replace(c, date=c.date or date.name) if isinstance(c, During) else c for c in rows)
        rows = dated if without((During, FieldTest), rows) != rows else (*rows, presence(date))
    if verb.is_a_balance and verb.measure and verb.table and not own:
        own = [Threshold(verb.measure, "gt", (0,))]
    if not own and verb.table and verb.measure:
        rows = (*rows, *rows_with(schema, verb.measure))
    if own:
        return tuple(_on_rows(condition, rows) for condition in own)
    if rows and not verb.table and all(isinstance(condition, Has | Not) for condition in rows):
        return rows
    return (Has(MemberSet(verb.table, where=rows)),) if rows or verb.table else ()


def rows_with(schema: Schema, measure: Expression) -> Criteria:
    """The rows that a figure is made of, if they are not all of its table's: payments, on a bank statement."""
    metric, field = schema.metric(measure), schema.field(getattr(measure, "column", None))
    if metric and metric.filters and not any(each.alternatives or each.than for each in metric.filters):
        return tuple(FieldTest(each.field, each.op, each.values) for each in metric.filters)
    return (FieldTest(field.name, "gt", (0,)),) if field and field.blanks and schema.is_money(measure) else ()


def _on_rows(condition: Rank | Threshold, rows: Criteria) -> Criterion:
    if isinstance(condition, Rank):
        if isinstance(share := condition.by, Share) and isinstance(share.of, Tally) and not (share.part or share.whole):
            return replace(condition, by=replace(share, part=rows))  # "resolves the highest share of calls" is a rate
        return replace(condition, by=restrict(condition.by, rows))
    return replace(condition, measure=restrict(condition.measure, rows))


@rule("Claim", "aux|have? Negation? be? Verb")
def claim(schema: Schema, negation: str | None, verb: Verb) -> Criteria | None:
    where = did(schema, verb)
    if negation and verb.date and not verb.where and not schema.catalog.fields[verb.date].blanks:
        return None
    if negation and not verb.table and without(During, verb.where)[1:] and _is_a_state(schema, verb.where[0]):
        return None  # "did not renew in Denver" says nothing of other cities
    return where if not negation else (Not(where),) if where and not only(Rank, where) else None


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


@rule("Claim", "aux|have? only Verb")
def only_that(schema: Schema, verb: Verb) -> Criteria | None:
    tests: Criteria = tuple(only(FieldTest, verb.where)) or tuple(only(During, verb.where))
    others = replace(verb, where=(*(c for c in verb.where if c not in tests), Not(tests)))
    return (*did(schema, verb), Not(did(schema, others))) if len(tests) == 1 else None


@rule("Claim", "aux|have? Negation? have Fact")
@rule("Predicate", "with Negation? Fact")
def possession(_: Schema, negation: str | None, fact: Criteria) -> Criteria | None:
    """What an order "has" is on any one of its lines."""
    tests = only(FieldTest, fact)
    where = (*(Has(MemberSet("", where=(test,))) for test in tests), *without(FieldTest, fact))
    return where if not negation else None if only(Rank, where) else (Not(where),)


@rule("Claim", "have none Fact")
@rule("Predicate", "without Fact", "Predicate and|but none|without Fact")
def lack(schema: Schema, *parts: Criteria) -> Criteria | None:
    absent = possession(schema, "no", parts[-1])
    return absent and (*(parts[0] if parts[1:] else ()), *absent)


@rule("Claim", "have|with Value comma? and|but Negation Value", cost=0)
def one_but_not_another(schema: Schema, test: FieldTest, negation: str, other: FieldTest) -> Criteria | None:
    return contrast(schema, Verb(where=(test,)), negation, other)


@rule("Claim", "be Negation Predicate", "aux Negation be Predicate", cost=0.1)
def is_not(_: Schema, __: str, where: Criteria) -> Criteria | None:
    return (Not(where),) if where and not only(Rank, where) else None


@rule("Claim", "be Members", cost=0.2)
def is_a(_: Schema, members: MemberSet) -> Criteria | None:
    return (Has(replace(members, plural=False)),) if members.where and not only(Rank, members.where) else None


@rule("Claim", "both? Claim comma? and|but Predicate|Relative", cost=0.05)
def and_also(_: Schema, first: Criteria, second: Criteria) -> Criteria | None:
    return conjoin(first, second) if first and second else None


@rule("Relative", "rel Value aux? Negation? Verb", "rel Members aux? Negation? Verb", cost=0.2)
@rule("Relative", "rel Value|Members be Negation? Verb prep?", cost=0.3)
@rule("Predicate", "Value|Members be? Negation? Verb prep?", cost=1.0)
@rule("Predicate", "Value aux Negation Verb", cost=0.2)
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


@rule("Claim", "aux|have|be? Move", cost=0.1)
def moved(_: Schema, move: str) -> Criteria:
    """Of members, it keeps those that moved that way. Of a figure, it is only what the question supposes."""
    ops: dict[str, Operator] = {"rose": "gt", "fell": "lt"}
    return (Threshold(Change(Expression()), ops.get(move, "is_not"), (0,)),)


@rule("Claim", "aux|have|be? Move Extreme", "aux|have|be? Move Extreme prep Figure")
def moved_most(_: Schema, move: str, extreme: str, measure: Expression | None = None) -> Criteria:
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
