"""Verbs, and what they govern."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.bounds import Bound, threshold
from milliner.language.grammar.conditions import on_weekdays
from milliner.language.grammar.nouns import ranking, same
from milliner.language.lexicon.literals import Numeral
from milliner.language.lexicon.senses import Verb, presence
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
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
    conjoin,
    only,
    restrict,
    without,
)  # fmt: skip
from milliner.language.usual_figures import usual_figures
from milliner.semantic.query import Operator

rule("Verb", "Verb anything")(same)


@rule("Verb", "link", cost=0.1)
def connected(_: Schema) -> Verb:
    return Verb()


@rule("Verb", "relate", "Role", "becoming", cost=0.35)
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


@rule("Verb", "Flag Superlative", cost=-0.3)
def most_often(_: Schema, flag: FieldTest, rank: Rank) -> Verb | None:
    """ "Resolved the largest share of their calls"."""
    return Verb(where=(flag, rank)) if isinstance(rank.by, Share) else None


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


@rule(
    "Verb",
    "Verb Fact",
    "Verb with Fact",
    "Verb to|from Adjective",
    "Verb aside Period",
    "Verb prep|by everything aside|but Value",
    cost=0.1,
)
def governing_a_fact(_: Schema, verb: Verb, fact: Criteria | Criterion) -> Verb | None:
    where = fact if isinstance(fact, tuple) else (Not((fact,)),)
    if any(has.members.table == verb.table and not has.members.field for has in only(Has, where)):
        return None
    return replace(verb, where=conjoin(verb.where, where))


rule("Verb", "Verb on|at Weekday", "Verb on|at Weekday or|and Weekday", cost=0.1)(
    lambda schema, verb, *days: governing_a_fact(schema, verb, on_weekdays(schema, *days))
)


@rule("Verb", "Verb Noun", cost=0.4)
def done_to_its_own(schema: Schema, verb: Verb, members: MemberSet) -> Verb | None:
    """ "Resolve a ticket" says no more than "resolve"."""
    if members.where or not schema.is_row(members):
        return None
    is_its_state = not verb.table and schema.tables(tuple(only(FieldTest, verb.where))) == [members.table]
    if is_its_state and schema.is_event(members) and not members.plural:
        return replace(verb, table=members.table)
    return verb if verb.date and members.table == verb.table else None


@rule("Verb", "Verb prep Members", cost=0.15)
def governing_members(_: Schema, verb: Verb, members: MemberSet) -> Verb | None:
    is_told = members.table and (members.where or not members.field)
    return replace(verb, where=conjoin(verb.where, (Has(replace(members, plural=False)),))) if is_told else None


@rule("Verb", "Verb by Members", cost=0.15)
def done_by_members(schema: Schema, verb: Verb, members: MemberSet) -> Verb | None:
    """ "Paid by department" is a breakdown."""
    return governing_members(schema, verb, members) if members.where or members.plural or not verb.measure else None


@rule("Claim", "aux|have? Verb prep|by? every Number? Noun", cost=-0.6)
def with_every_one(schema: Schema, verb: Verb, number: Numeral | None, members: MemberSet) -> Criteria | None:
    """ "Bought every product" has as many different ones as there are."""
    field, entity = schema.field(members.field), schema.catalog.entities.get(members.table)
    size = field.distinct if field else entity and entity.rows
    is_told = number.value == size if number else verb.table
    if not (size and is_told) or members.where or members.unit or schema.is_event(members):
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


@rule("Verb", "Verb Extreme vague|of?", "Verb Extreme Value")
def the_most(schema: Schema, verb: Verb, extreme: str, kind: FieldTest | None = None) -> Verb | None:
    """To sell the most may be by value or by number. To sell the most bikes is by number."""
    if verb.measure is None and not verb.table:
        return None
    units = schema.concept(["quantity"]) if verb.measure == schema.concept(["revenue"]) and extreme != "best" else None
    measure = (kind and units) or verb.measure or _size_of(schema, verb.table)
    return replace(verb, where=conjoin(verb.where, (ranking(extreme, measure), *filter(None, [kind]))))


def _size_of(schema: Schema, table: str) -> Expression:
    """What was "invoiced the most" goes by the invoices' own amount, or else by their number."""
    usual = list(filter(schema.is_money, usual_figures(schema, [table])[:1]))
    if not usual:
        return Tally(schema.rows(table))
    return usual[0] if usual[0].table == table else Expression()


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


@rule("Adjective", "Timely", cost=0.6)
def marked_late(schema: Schema, op: Operator) -> list[Criteria]:
    """A column may say which rows were late, and need not agree with their dates."""
    words = [phrase_of(phrase) for phrase in schema.language.meanings["Timely"][op]]
    kinds = (field for field in schema.catalog.fields.values() if len(field.values) <= FEW)
    tests = (
        FieldTest(
            f.name, values=tuple(v for v in f.values if any(phrase_of(v)[: len(w)] == w != phrase_of(v) for w in words))
        )
        for f in kinds
    )
    return [(test,) for test in tests if test.values]


@rule("Adjective", "Timely", cost=0.6)
def flagged_late(schema: Schema, op: Operator) -> list[Criteria]:
    """A column that says whether each row was on time, or late, tells the opposite too."""
    found = list[Criteria]()
    for field in schema.catalog.fields.values() if op != "lt" else ():
        header = " ".join(phrase_of(field.label)).removeprefix("is ").removeprefix("was ")
        sides = (side for side in ("gt", "lte") if header.startswith(schema.language.meanings["Timely"][side]))
        if (side := next(sides, None)) and (flag := schema.flag(field)):
            found.append((flag if side == op else Not((flag,)),))
    return found


@rule("Superlative", "Extreme Verb", cost=0.4)
def most_often_done(schema: Schema, extreme: str, verb: Verb) -> Rank | None:
    """ "The most installed software"."""
    is_plain = verb.table and not (verb.measure or verb.where or verb.date) and extreme in ("most", "fewest")
    return ranking(extreme, Tally(schema.rows(verb.table))) if is_plain else None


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
    if rows and not verb.table and all(isinstance(c, Has) or only(Has, getattr(c, "where", ())) for c in rows):
        return rows
    events, periods = [has.members for has in only(Has, rows)], tuple(only(During, rows))
    if not verb.table and periods and len(events) == len(rows) - len(periods) == 1 and schema.is_event(events[0]):
        return (Has(restrict(events[0], periods)),)  # in "placed an order in May", the date is the order's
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
