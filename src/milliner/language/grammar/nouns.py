"""Things, the words that pick some of them out, and rankings."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.lexicon import Numeral
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    NEWNESS,
    Aggregation,
    Change,
    Criteria,
    During,
    Each,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Quantity,
    Rank,
    Share,
    Tally,
    Threshold,
    is_unsaid,
    only,
    restrict,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.semantic.catalog import Role
from milliner.semantic.query import Operator

MOST_PICKED = 1000
"""In "2025 sales", the number is no count of them."""


def same(_: Schema, node: object) -> object:
    return node


rule("Members", "Noun", cost=0)(same)
rule("Noun", "distinct Noun", "listing of Noun", cost=0.1)(same)


@rule("Noun", "Noun rows", cost=0.1)
def rows_of(schema: Schema, members: MemberSet) -> MemberSet:
    """Where an order has several rows, "order lines" are those."""
    is_several = schema.is_event(members) and not schema.is_row(members)
    return replace(members, field=None, plural=True) if is_several else members


@rule("Noun", "single Noun", cost=0.1)
def one_of_them(_: Schema, members: MemberSet) -> MemberSet | None:
    """ "One Bolt" is not all the rows for Bolts."""
    return None if members.implied else members


@rule("Noun", "Noun sheet", cost=0)
def table_named(_: Schema, members: MemberSet) -> MemberSet | None:
    """ "The candidates sheet"."""
    return members if members.table and not (members.field or members.where) else None


def ranking(extreme: str, by: Expression | None = None) -> Rank:
    descending = extreme in ("high", "top", "best", "most")
    return Rank(by or Expression(), descending, by_merit=extreme in ("best", "worst"))


def is_count(number: Numeral) -> bool:
    return isinstance(number.value, int) and number.value > 0 and not (number.percent or number.money)


def describes(schema: Schema, members: MemberSet, where: Criteria) -> bool:
    """A bare period says when an order was placed, but nothing of a customer."""
    is_dated = any(not period.date for period in only(During, where))
    is_itself = any(test.field == members.field and test.op == "is" for test in only(FieldTest, where))
    return not (is_dated and not schema.is_event(members)) and not (
        is_itself and not members.where and not members.plural
    )


@rule("Noun", "kind of Noun", cost=0.2)
def kinds(schema: Schema, members: MemberSet) -> list[MemberSet]:
    """ "Types of insurance" are in a column of types, if the policies have one."""
    fields = schema.catalog.fields_of(members.table) if members.table and schema.is_thing(members) else []
    typed = (f for f in fields if f.role is Role.CATEGORY and schema.is_called(schema.head(f.label), "types"))
    where = (Has(members),) if members.where else ()
    return [MemberSet(field.table, field.name, where=where) for field in typed] or [members]


@rule("Noun", "Unit")
def periods(_: Schema, unit: str) -> MemberSet:
    return MemberSet("", unit=unit.removesuffix("s"), plural=unit.endswith("s"))


@rule("Noun", "Date Unit", "Verb Unit", cost=0)
def periods_of_a_date(schema: Schema, named: MemberSet | Verb, unit: str) -> MemberSet | None:
    date = named.field if isinstance(named, MemberSet) else None if named.where else named.date
    return replace(periods(schema, unit), field=date) if date else None


@rule("Noun", "Unit of Date", cost=0)
def periods_of(schema: Schema, unit: str, date: MemberSet) -> MemberSet | None:
    return periods_of_a_date(schema, date, unit)


@rule("Noun", "date rel? Noun? be Verb", "date of Verb", cost=0)
def date_of(_: Schema, *parts: MemberSet | Verb) -> MemberSet | None:
    """ "The date the claim was made"."""
    [verb], owners = only(Verb, parts), only(MemberSet, parts)
    is_plain = verb.date and not verb.where and all(owner.table == verb.table and not owner.where for owner in owners)
    return MemberSet(verb.table, verb.date) if is_plain else None


@rule("Noun", "rows", cost=1.1)
def rows(schema: Schema) -> list[MemberSet]:
    """ "Records" are those of the tables that nothing else looks up."""
    looked_up = {name.partition(".")[0] for name in schema.references.values()}
    entities = [
        e
        for e in schema.catalog.entities.values()
        if e.name not in looked_up and not e.scenario and not schema.catalog.books
    ]
    return [MemberSet(entity.name, plural=True) for entity in entities]


@rule("Noun", "Value|Flag", cost=0.9)
def rows_that_are(schema: Schema, test: FieldTest) -> MemberSet | None:
    """ "Helmets", "senior citizens"."""
    field = schema.catalog.fields[test.field]
    is_kind = field.role is Role.CATEGORY or schema.is_row(MemberSet(field.table, field.name))
    is_a_line = schema.is_called(field.label, "goods") and not schema.concept(["quantity"])  # each is one that was sold
    rows = MemberSet(field.table) if is_a_line else schema.rows(field.table)
    return replace(rows, where=(test,), plural=True, implied=True) if is_kind else None


@rule("Noun", "Adjective s? Noun", "Period s? Noun")
def described(schema: Schema, adjective: Criteria | During, members: MemberSet) -> MemberSet | None:
    where = adjective if isinstance(adjective, tuple) else (adjective,)
    is_placed = describes(schema, replace(members, plural=False), where) and not (
        members.unit or only(Rank, members.where)
    )
    return replace(members, where=tuple(dict.fromkeys((*where, *members.where)))) if is_placed else None


@rule("Noun", "Noun s? Noun", cost=0.5)
def attribute(schema: Schema, owner: MemberSet, members: MemberSet) -> MemberSet | None:
    """ "Customer region", "the supplier's country"."""
    is_owned = (
        (
            not owner.field
            or schema.counter(owner)
            or (owner.field.endswith("_name") and schema.is_called(members.field or "", "types"))
        )
        and members.field
        and schema.looks_up(owner.table, members.table)
        and owner.bare != members.bare
    )
    if not is_owned or members.where or members.unit or schema.is_event(members) or (owner.plural and owner.field):
        return None
    return restrict(members, (Has(owner),)) if owner.where or owner.table != members.table else members


@rule("Noun", "Noun Noun", cost=0)
def of_their_party(schema: Schema, party: MemberSet, events: MemberSet) -> MemberSet | None:
    """Where every invoice has a supplier, "supplier invoices" are all of them."""
    field = schema.field(party.field)
    if field:
        is_of_all = field.table == events.table and not field.blanks
    else:
        is_of_all = bool(events.table and schema.always_has(events.table, party.table))
    is_a_party = schema.is_called(party.field or party.table, "buyers", "sellers") and schema.is_thing(party)
    return (
        events if is_of_all and is_a_party and schema.is_event(events) and not (party.plural or party.where) else None
    )


@rule("Noun", "Noun whose Noun", cost=-0.4)
def whose_things(schema: Schema, owner: MemberSet, things: MemberSet) -> MemberSet | None:
    """ "Which country's clients pay slowest?" asks for a country."""
    are_theirs = (
        owner.table and things.plural and schema.is_thing(things) and schema.looks_up(things.table, owner.table)
    )
    return owner if are_theirs and not things.where else None


def ends_in_a_claim(node: object, *, is_joined: bool = False) -> bool:
    """In "customers who did not order in 2024", the year belongs to the verb."""
    described = node.members if isinstance(node, Tally) else node
    where = (
        described
        if isinstance(described, tuple)
        else getattr(described, "part", None) or getattr(described, "where", ())
    )
    last = where[-1] if where else None
    if isinstance(last, Threshold) and last.than:
        return ends_in_a_claim(last.than)
    if isinstance(last, Rank) and isinstance(last.by, Tally) and last.by.members.table:
        return True  # in "the most students who paid", it is the students who paid
    is_a_verb = (isinstance(last, FieldTest) and last.op == "not_blank") or (isinstance(last, Not) and is_joined)
    return is_a_verb or any(
        has.members.where or not has.members.plural for has in walk(last, Has) if isinstance(last, Has | Not)
    )


@rule("Members", "Members Predicate|Relative")
def restricted_at_once(schema: Schema, members: MemberSet, where: Criteria) -> MemberSet | None:
    return None if ends_in_a_claim(members) and not only(Rank, where) else restricted(schema, members, where)


@rule("Members", "Members Predicate|Relative", cost=0.6)
def restricted(schema: Schema, members: MemberSet, where: Criteria) -> MemberSet | None:
    is_an_attribute = members.field and any(
        has.members.table == members.table and not has.members.field for has in only(Has, members.where)
    )
    is_a_reference = (
        members.field in schema.references
        and any(walk(where, Has))
        and not (only(Has, where) and only(Has, where)[0].members.table == members.table)
    )
    is_itself = not members.field and any(
        has.members.bare == members.bare and has.members.where for c in only(Not, where) for has in only(Has, c.where)
    )
    is_misplaced = (is_itself and schema.is_event(members)) or is_an_attribute or is_a_reference or only(Each, where)
    return restrict(members, where) if describes(schema, members, where) and not is_misplaced else None


@rule("Members", "Members including Value", cost=0.1)
def including(schema: Schema, members: MemberSet, test: FieldTest) -> MemberSet | None:
    return (
        None
        if schema.is_row(members) and test.field.startswith(f"{members.table}.")
        else restrict(members, (Has(MemberSet("", where=(test,))),))
    )


@rule("Superlative", "Extreme Figure", "Extreme Count", "Extreme Movement")
def by_figure(_: Schema, extreme: str, measure: Expression) -> Rank | None:
    is_extreme = getattr(measure, "function", "") in ("max", "min")
    return None if is_extreme else ranking(extreme, measure)


@rule("Superlative", "Extreme single Figure")
def by_one_amount(schema: Schema, extreme: str, measure: Expression) -> Rank | None:
    one = Aggregation("max" if extreme == "high" else "min", unrestricted(measure), where=measure.where)
    return ranking(extreme, one) if schema.is_per_row(measure, None) and extreme in ("high", "low") else None


@rule("Superlative", "Largest Figure", cost=0.1)
def by_one_sum(schema: Schema, extreme: str, measure: Expression) -> Rank | None:
    """ "The biggest bonus" may be one bonus, and not their total."""
    is_one = schema.is_called(getattr(schema.metric(measure), "label", ""), "sums")
    return by_one_amount(schema, extreme, measure) if is_one else None


@rule("Superlative", "Extreme Move Figure?", "Extreme Move in Figure")
def by_movement(_: Schema, extreme: str, move: str, measure: Expression | None) -> Rank:
    """The biggest fall is the lowest change."""
    rank = ranking(extreme, Change(measure or Expression()))
    return replace(rank, descending=rank.descending == (move != "fell"), by_merit=False)


@rule("Superlative", "Extreme of? Members", cost=0.1)
def by_number(schema: Schema, extreme: str, members: MemberSet) -> Rank | None:
    is_countable = extreme in ("most", "fewest") and members.plural and not only(Rank, members.where)
    return ranking(extreme, Tally(replace(members, plural=False))) if is_countable else None


@rule("Superlative", "Extreme common")
def by_frequency(_: Schema, extreme: str) -> Rank | None:
    return ranking(extreme, Tally()) if extreme in ("most", "fewest") else None


@rule("Superlative", "Extreme popular")
def by_demand(schema: Schema, extreme: str) -> Rank | None:
    """Where sales are a table of their own, what is popular may be what sells."""
    units = schema.concept(["quantity"]) if schema.references and extreme in ("most", "fewest") else None
    return ranking(extreme, units) if units else None


@rule("Superlative", "Recent Date", "Recent Verb", "Extreme Date")
def by_date(schema: Schema, end: str, named: MemberSet | Verb) -> Rank | None:
    date = named.field if isinstance(named, MemberSet) else None if named.where else named.date
    return Rank(Quantity(named.table, column=date), end in ("latest", "high")) if date else None


@rule("Superlative", "Superlative Number", "Superlative top Number")
def limited(_: Schema, rank: Rank, number: Numeral) -> Rank | None:
    return replace(rank, limit=int(number.value)) if is_count(number) and not rank.limit else None


@rule("Top", "Extreme Number?")
def top(_: Schema, extreme: str, number: Numeral | None) -> Rank | None:
    if extreme in ("most", "fewest") or (number and not is_count(number)):
        return None
    return replace(ranking(extreme), limit=int(number.value) if number else None)


@rule("Top", "Ordinal Top")
@rule("Superlative", "Ordinal Superlative")
def runner_up(_: Schema, place: str, rank: Rank) -> Rank | None:
    """ "The second biggest"."""
    return None if rank.limit else replace(rank, limit=1, place=int(place))


@rule("Noun", "Top|Superlative Noun", cost=0.1)
def ranked(schema: Schema, rank: Rank, members: MemberSet) -> MemberSet | None:
    field = schema.field(members.field)
    is_an_amount = field and field.role is Role.MEASURE and not isinstance(rank.by, Tally)
    return None if is_an_amount else restrict(members, (rank,))


@rule("Noun", "Number Noun", "top Number Noun")
def several(_: Schema, number: Numeral, members: MemberSet) -> MemberSet | None:
    fits = (
        is_count(number)
        and number.value <= MOST_PICKED
        and (members.plural or number.value == 1 or only(Rank, members.where))
    )
    return restrict(members, (Rank(limit=int(number.value)),)) if fits else None


@rule("Noun", "Recent Number? Noun", cost=0.1)
def latest(schema: Schema, end: str, number: Numeral | None, members: MemberSet) -> MemberSet | None:
    time = schema.catalog.entities[members.table].time if members.table else None
    if not time or not schema.is_thing(members) or (number and not is_count(number)):
        return None
    date = Quantity(schema.catalog.fields[time].table, column=time)
    return restrict(members, (Rank(date, end == "latest", int(number.value) if number else None),))


@rule("Noun", "Recent Noun to Verb", cost=-0.2)
def first_to(schema: Schema, end: str, members: MemberSet, verb: Verb) -> MemberSet | None:
    """ "The last person to leave"."""
    rank = by_date(schema, end, verb) if schema.is_thing(members) else None
    return restrict(members, (rank,)) if rank else None


@rule("Predicate", "be Recent to Verb", cost=-0.1)
def was_first_to(schema: Schema, end: str, verb: Verb) -> Criteria | None:
    rank = by_date(schema, end, verb)
    return (rank,) if rank else None


@rule("Noun", "Top single Figure", cost=0.1)
@rule("Noun", "Top Figure", cost=0.9)
def largest_rows(schema: Schema, rank: Rank, measure: Expression) -> MemberSet | None:
    """ "The largest single expense" is a row."""
    if not isinstance(measure, Quantity) or not schema.is_money(measure) or not schema.is_additive(measure):
        return None
    return MemberSet(measure.table, where=(replace(rank, by=measure),))


@rule("Noun", "Top Figure", cost=0.1)
def largest_accounts(schema: Schema, rank: Rank, measure: Expression) -> MemberSet | None:
    """ "Our biggest expenses" are accounts."""
    account = schema.account(measure)
    return (
        MemberSet(measure.table, account, where=(replace(rank, by=measure),))
        if account and isinstance(measure, Quantity)
        else None
    )


@rule("Members", "Members of Period", cost=0.1)
def leaders_of(_: Schema, members: MemberSet, period: During) -> MemberSet | None:
    """ "The top 3 customers of 2024" are ranked in that year, whatever is asked about them."""
    ranks = only(Rank, members.where)
    where = (*without(Rank, members.where), *(replace(rank, by=restrict(rank.by, (period,))) for rank in ranks))
    return replace(members, where=where) if ranks and members.plural else None


@rule("Members", "Members basis Measure")
def ranked_on(schema: Schema, members: MemberSet, measure: Expression) -> MemberSet | None:
    return ranked_by(schema, members, measure) if only(Rank, members.where) else None


@rule("Members", "Members by Measure", "Members sort by Measure")
def ranked_by(_: Schema, members: MemberSet, measure: Expression) -> MemberSet | None:
    told = [rank.by for rank in only(Rank, members.where) if not is_unsaid(rank.by)]
    if told in ([measure], [getattr(measure, "function", "") == "sum" and getattr(measure, "of", None)]):
        return members  # "the least profitable, by total profit"
    is_told = bool(told)
    return (
        None
        if is_told or (measure == Tally() and not only(Rank, members.where))
        else restrict(members, (Rank(measure),))
    )


@rule("Predicate", "rel? be Superlative", cost=0.3)
@rule("Fact", "Superlative", "Superlative of? all", cost=0)
def leading(_: Schema, rank: Rank) -> Criteria:
    return (rank,)


@rule("Predicate", "be Figure Extreme", cost=0.1)
@rule("Fact", "Figure|Date be Extreme|Recent")
def that_is_extreme(schema: Schema, named: Expression | MemberSet, extreme: str) -> Criteria | None:
    rank = by_date(schema, extreme, named) if isinstance(named, MemberSet) else by_figure(schema, extreme, named)
    return (rank,) if rank else None


@rule("Predicate", "rel? be Extreme", "rel? aux? perform Extreme", cost=0.2)
def is_best(_: Schema, extreme: str) -> Criteria | None:
    return None if extreme in ("most", "fewest") else (ranking(extreme),)


@rule("Predicate", "Predicate by Extreme vague?", cost=0)
def by_the_most(_: Schema, where: Criteria, extreme: str) -> Criteria | None:
    """ "Missed its budget by the most"."""
    is_a_gap = any(isinstance(test.measure, Change) for test in only(Threshold, where))
    return (*where, ranking("most")) if is_a_gap and extreme in ("most", "high") else None


@rule("Predicate", "rel? take? to? makeup Number of Measure")
def making_up(_: Schema, number: Numeral, measure: Expression) -> Criteria | None:
    return (Rank(measure, True, reaching=number.value),) if number.percent and 0 < number.value < 1 else None


@rule("Predicate", "rel? each? makeup Op Number of Measure")
def holding_a_share(_: Schema, op: Operator, number: Numeral, measure: Expression) -> Criteria | None:
    share = Share(unrestricted(measure), where=measure.where)
    return (Threshold(share, op, (number.value,)),) if number.percent and not measure.where else None


@rule("Adjective", "new", cost=0.1)
def newcomers(_: Schema) -> Criteria:
    """Assembly dates it: their first row is in the question's period."""
    return (Threshold(NEWNESS, "is"),)
