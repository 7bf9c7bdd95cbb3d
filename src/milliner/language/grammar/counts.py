"""What "how many" asks for: rows, members, or the units that were sold."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.measures import count, done, restricted
from milliner.language.grammar.verbs import did, rows_with
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Criteria,
    During,
    Expression,
    FieldTest,
    MemberSet,
    Quantity,
    Tally,
    restrict,
    walk,
)  # fmt: skip


@rule("Figure", "count Noun", cost=0.1)
def counted_already(schema: Schema, members: MemberSet) -> Expression | None:
    """Where each row has a count of its own, the number may be their sum."""
    field = None if members.field or members.unit else schema.count_in(members.table)
    return restrict(schema.amount_in(field), members.where) if field else None


@rule("Figure", "count Noun", cost=-0.5)
def stated_number(schema: Schema, members: MemberSet) -> Expression | None:
    """A column called "Number of loans" is surely that."""
    stated = counted_already(schema, members)
    return stated if ".number_of_" in str(getattr(stated, "column", "")) else None


@rule("Figure", "count Noun Noun", cost=0.1)
def count_of_the_last(schema: Schema, kind: MemberSet, events: MemberSet) -> Expression | None:
    """ "How many course completions" counts the completions, where each is of a course."""
    is_bare = bool(kind.table) and not (kind.plural or kind.where or kind.field) and kind.table != events.table
    is_of_all = is_bare and events.plural and schema.is_event(events) and schema.always_has(events.table, kind.table)
    return Tally(events) if is_of_all else None


@rule("Count", "count distinct Noun", cost=0)
def count_distinct(_: Schema, members: MemberSet) -> Expression:
    return Tally(replace(members, plural=False))


@rule("Count", "tally|number|how_many", cost=0.9)
def how_many(_: Schema) -> Expression:
    return Tally()


@rule("Count", "Members comma? how_many", cost=-0.2)
def count_last(schema: Schema, members: MemberSet) -> Expression | None:
    """ "Open tickets, how many?" """
    return count(schema, members) if members.plural and schema.is_thing(members) else None


@rule("Count", "how_many Claim", cost=0.2)
def how_many_did(schema: Schema, where: Criteria) -> Expression | None:
    """ "How many joined in May?" counts the rows that the verb is of."""
    tables = schema.tables(where)
    is_dated = all(during.date for during in walk(where, During))
    return restricted(schema, Tally(schema.rows(tables[0])), where) if len(tables) == 1 and is_dated else None


@rule("Count", "volume", cost=0.3)
def volume(schema: Schema) -> Expression | None:
    return None if schema.concept(["quantity"]) else Tally()


@rule("Count", "count Value", cost=0.1)
def so_many_outcomes(schema: Schema, test: FieldTest) -> Expression | None:
    """ "How many cancellations" counts the bookings with that status."""
    field = schema.catalog.fields[test.field]
    is_an_outcome = schema.is_called(field.label, "statuses") and schema.is_event(MemberSet(field.table))
    return Tally(restrict(schema.rows(field.table), (test,))) if is_an_outcome and test.joined == "or" else None


@rule("Figure", "count of? Figure")
def so_many(schema: Schema, measure: Expression) -> Expression | None:
    """ "How many units"."""
    return measure if isinstance(measure, Quantity) and not schema.is_money(measure) else None


@rule("Count", "count Figure", cost=0.2)
def so_many_amounts(schema: Schema, measure: Expression) -> Expression | None:
    """ "How many deposits" counts the rows that have one."""
    rows = rows_with(schema, measure) if schema.is_money(measure) else ()
    if rows and schema.catalog.entities[schema.home(measure)].label.endswith(
        getattr(schema.metric(measure), "name", "?")
    ):
        return None  # in a table of payments, every row is one
    return Tally(restrict(schema.rows(schema.home(measure)), rows + measure.where)) if rows else None


@rule("Figure", "count Value", cost=0.2)
def so_many_of(schema: Schema, test: FieldTest) -> Expression | None:
    """ "How many helmets did we sell"."""
    units = schema.concept(["quantity"], schema.tables(test))
    return restrict(units, (test,)) if units and schema.is_called(test.field, "goods") else None


@rule("Figure", "count Noun aux|have? be? Verb", cost=0.1)
def so_many_sold(schema: Schema, members: MemberSet, verb: Verb) -> Expression | None:
    """ "How many products were sold" may ask for units."""
    has_an_object = any(schema.is_called(test.field, "goods") for test in walk(verb.where, FieldTest))
    are_buyers = has_an_object and schema.is_row(members) and members.table not in schema.tables(verb.where)
    units = schema.units_of(members) if verb.of_goods and not are_buyers else None
    return done(schema, replace(verb, measure=units, where=members.where + verb.where)) if units else None


@rule("Figure", "count Noun aux|have? be? Verb", "total Noun Verb", cost=-0.6)
def so_many_wares(schema: Schema, members: MemberSet, verb: Verb) -> Expression | None:
    """ "How many pizzas did we sell" does."""
    is_a_range = schema.is_called((members.field or members.table).rpartition(".")[2], "goods") and not members.implied
    return None if is_a_range or not schema.is_thing(members) else so_many_sold(schema, members, verb)


@rule("Figure", "count Noun aux|have? be? Trade", cost=-0.4)
def so_many_rows_sold(schema: Schema, wares: MemberSet, trade: str) -> Expression | None:
    """With no quantities, each row of a till is one sale."""
    is_a_kind = wares.field and not (schema.is_row(wares) or schema.is_called(wares.field, "people", "events"))
    is_a_kind = is_a_kind and trade == "sell" and not schema.concept(["quantity"])
    return Tally(MemberSet(wares.table, where=wares.where)) if is_a_kind else None


@rule("Figure", "count Noun aux|have? be? Verb", cost=0.2)
def so_many_times(schema: Schema, wares: MemberSet, verb: Verb) -> Expression | None:
    """ "How many books were returned" may count each loan, as well as each title."""
    is_a_kind = wares.field and not (schema.is_row(wares) or schema.concept(["quantity"])) and wares.table == verb.table
    if not (is_a_kind and verb.date and schema.is_called(str(wares.field).partition(".")[2], "goods")):
        return None
    return restricted(schema, Tally(restrict(schema.rows(wares.table), wares.where)), did(schema, verb))


@rule("Figure", "count aux|be Verb", cost=-0.3)
def units_sold(schema: Schema, verb: Verb) -> Expression | None:
    """ "And how many did we sell?" """
    units = schema.concept(["quantity"], [verb.table]) if verb.of_goods else None
    return units and done(schema, replace(verb, measure=units))
