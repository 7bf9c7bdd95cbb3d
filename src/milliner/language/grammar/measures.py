"""Figures: what they are of, and their totals, averages and extremes."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.bounds import Bound, threshold
from milliner.language.grammar.nouns import ends_in_a_claim, same
from milliner.language.grammar.verbs import did
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Change,
    Criteria,
    During,
    Each,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Planned,
    Quantity,
    Rank,
    Share,
    Tally,
    Threshold,
    Versus,
    is_unsaid,
    only,
    restrict,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.language.usual_figures import usual_figures
from milliner.semantic.catalog import Role

rule("Measure", "Figure", cost=0)(same)
rule("Figure", "Count", "Movement", cost=0)(same)
rule("Figure", "actual Figure", "Figure actual", cost=0.1)(same)
rule("Figure", "open Measure close", "recorded Figure")(same)


def on_rows(where: Criteria) -> bool:
    return not any(isinstance(c, Rank | Versus) or any(walk(c, Change)) for c in where)


@rule("Figure", "Figure vague", "vague of|in Figure", "much Figure", cost=0.1)
def amount_of(schema: Schema, measure: Expression) -> Expression | None:
    """An amount of discount is never its rate, nor the value of invoices their number."""
    if isinstance(measure, Tally):
        return None
    is_a_rate = getattr(schema.metric(measure), "concept", None) == "discount_rate"
    return Aggregation("sum", unrestricted(measure), where=measure.where) if is_a_rate else measure


@rule("Figure", "Figure open meaning? Formula close", "Figure comma? meaning Formula", cost=-0.5)
def defined(_: Schema, name: Expression, meaning: Expression) -> Expression | None:
    """ "Net benefit (benefit less cost)" is what the bracket says."""
    is_an_average = getattr(name, "function", "") == "avg" and getattr(meaning, "operator", "") == "/"
    if isinstance(name, Aggregation):
        return restrict(meaning, without(Has, name.where)) if is_an_average else None
    return restrict(meaning, name.where)


@rule("Figure", "vague|actual", cost=0.9)
def unsaid(_: Schema) -> Expression:
    return Expression()


@rule("Figure", "Adjective s? Figure", "Period s? Figure", cost=0.08)
def described(_: Schema, adjective: Criteria | During, measure: Expression) -> Expression:
    return restrict(measure, adjective if isinstance(adjective, tuple) else (adjective,))


@rule("Measure", "Measure Predicate|Relative", cost=0.08)
def restricted_at_once(schema: Schema, measure: Expression, where: Criteria) -> Expression | None:
    return (
        None
        if ends_in_a_claim(measure) or (measure.where and isinstance(measure.where[-1], Has))
        else restricted(schema, measure, where)
    )


@rule("Measure", "Measure Predicate", cost=0.6)
@rule("Measure", "Measure Relative", cost=0.9)
def restricted(_: Schema, measure: Expression, where: Criteria) -> Expression | None:
    """What follows a count describes the things that are counted."""
    if isinstance(measure, Tally) and measure.members != MemberSet("") and not only(Versus, where):
        periods = tuple(period for period in only(During, where) if not period.date)
        members = restrict(measure.members, tuple(c for c in where if c not in periods))
        if any(not rank.reaching for rank in only(Rank, where)):
            return None
        return restrict(replace(measure, members=members), periods)
    return restrict(measure, where) if on_rows(where) else None


@rule("Figure", "each Noun s Figure")
def of_each(_: Schema, members: MemberSet, measure: Expression) -> Expression:
    return restrict(measure, (Each(members),))


@rule("Figure", "Figure of several Noun", cost=-0.8)
def of_several(schema: Schema, measure: Expression, members: MemberSet) -> Expression | None:
    """ "The highest price of different brands"."""
    return of_each(schema, members, measure) if isinstance(measure, Aggregation) and members.plural else None


@rule("Figure", "Periodic Figure")
def periodic(schema: Schema, grain: str, measure: Expression) -> Expression:
    field = schema.field(getattr(measure, "column", None))
    if field and schema.catalog.entities[field.table].display and schema.is_in(field.label, grain):
        return measure  # each person's monthly salary is monthly already
    return restrict(measure, (Each(MemberSet("", unit=grain)),))


@rule("Figure", "Noun s? Figure", cost=0.5)
def of_things(schema: Schema, members: MemberSet, measure: Expression) -> Expression | None:
    """ "Order revenue"."""
    fits = schema.is_thing(members) and isinstance(measure, Quantity) and schema.looks_up(measure.table, members.table)
    return restrict(measure, (Has(members),)) if fits else None


@rule("Figure", "Noun vague", "vague of Noun", cost=0.3)
def worth(schema: Schema, members: MemberSet) -> list[Expression] | None:
    """ "Deal size", "the value of the invoices"."""
    if not schema.is_thing(members) or only(Rank, members.where):
        return None
    amounts = [amount for amount in usual_figures(schema, [members.table]) if schema.is_money(amount)]
    if amounts and amounts[0].table != members.table and schema.is_event(members):
        amounts = _own_worth(schema, members.table, amounts)
    columns = [f for f in schema.catalog.fields_of(members.table) if f.role is Role.MEASURE]
    units, prices = ([f.name for f in columns if f.unit.kind == kind] for kind in ("count", "money"))
    if not amounts and len(units) == len(prices) == 1:
        amounts = [Quantity(members.table, column=f"{units[0]} * {prices[0]}")]
    return [restrict(amount, (Has(members),)) for amount in amounts]


def _own_worth(schema: Schema, table: str, others: list[Quantity]) -> list[Quantity]:
    """An order is worth its own total or that of its lines, and not that of the invoices for it."""
    own = (m for m in schema.actuals if m.tables == (table,) and m.concept in ("revenue", "spend"))
    lines = [amount for amount in others if not _is_a_document(schema, amount.table)]
    return [*lines, *map(schema.amount, own)]


def _is_a_document(schema: Schema, table: str) -> bool:
    entity = schema.catalog.entities[table]
    is_dated = str(entity.time).startswith(f"{table}.")
    return bool(entity.key and is_dated and not schema.is_called(entity.label, "trailing"))


@rule("Figure", "vague Verb", "Verb vague", "everything aux? Verb", cost=0.1)
@rule("Figure", "Verb", cost=0.7)
def done(schema: Schema, verb: Verb) -> Expression | None:
    """ "The amount billed"."""
    rows = did(schema, replace(verb, table=""))
    return restrict(verb.measure, rows) if verb.measure and on_rows(rows) and not only(Threshold, rows) else None


@rule("Figure", "Figure aux|have? be? Verb", cost=-0.2)
def what_was_collected(schema: Schema, due: Expression, verb: Verb) -> Expression | None:
    """The rent that was collected is in the payments, which look up the leases that say what is due."""
    is_received = verb.measure and getattr(schema.metric(verb.measure), "concept", None) in ("receipts", "payments")
    label = getattr(schema.metric(due), "label", "")
    is_its_charge = schema.is_called(label, "dues") and schema.home(due) != verb.table and not due.where
    return (
        done(schema, verb) if is_received and is_its_charge and schema.looks_up(verb.table, schema.home(due)) else None
    )


@rule("Figure", "Scenario for|of? Figure", "Figure Scenario", cost=0.05)
def planned(schema: Schema, *parts: Versus | Expression) -> Expression | None:
    [plan], [measure] = only(Versus, parts), only(Expression, parts)
    if getattr(schema.metric(measure), "scenario", None):
        return None
    is_plain = isinstance(measure, Quantity) or is_unsaid(measure)
    return Planned(unrestricted(measure), plan.baseline, where=measure.where) if is_plain else None


@rule("Figure", "Scenario", cost=0.3)
def the_plan(_: Schema, plan: Versus) -> Expression:
    return Planned(Expression(), plan.baseline)


@rule("Count", "count Noun", "count total Noun", "Noun tally|volume", "count of Noun")
def count(schema: Schema, members: MemberSet) -> Expression | None:
    field = schema.field(members.field)
    is_an_amount = field and field.role is Role.MEASURE and not members.unit
    return None if is_an_amount or only(Rank, members.where) else Tally(replace(members, plural=False))


@rule("Figure", "Noun", cost=0.75)
def implied_count(schema: Schema, members: MemberSet) -> list[Expression] | None:
    """ "Orders by month" counts them. "Donations by month" may as well add them up."""
    field = schema.field(members.field)
    is_a_label = field and field.short.endswith("name") and not schema.counter(members)
    if not (members.plural and schema.is_thing(members)) or members.implied or is_a_label:
        return None
    is_money = schema.is_called((members.field or members.table).rpartition(".")[2], "sums")
    return list(filter(None, (*((is_money and worth(schema, members)) or ()), count(schema, members))))


@rule("Figure", "total Noun", cost=0.3)
def total_number(schema: Schema, members: MemberSet) -> list[Expression] | None:
    """ "Total orders" is their number, and "total donations" their sum."""
    is_money = members.plural and schema.is_called(
        schema.head((members.field or members.table).rpartition(".")[2]), "sums"
    )
    return (is_money and worth(schema, members)) or implied_count(schema, members)


@rule("Figure", "total of Noun", cost=0.3)
def total_of(schema: Schema, members: MemberSet) -> list[Expression] | None:
    return (schema.is_event(members) and worth(schema, members)) or implied_count(schema, members)


@rule("Figure", "Figure outlay", cost=0.1)
def outlay(schema: Schema, measure: Expression) -> Expression | None:
    """ "Freight spend"."""
    return measure if (schema.is_money(measure) and schema.is_better_lower(measure)) or schema.is_pay(measure) else None


@rule("Figure", "Function of? Figure")
def aggregate(schema: Schema, function: str, measure: Expression) -> Expression | None:
    """The average of monthly sales is over months, of order values over orders, and of customer sales over them."""
    is_a_total = getattr(measure, "function", "") == "sum"
    each = [c.members for c in only(Each, measure.where) if c.members.unit or is_a_total]
    per = [
        c.members
        for c in only(Has, measure.where)
        if not schema.is_row(c.members) or c.members.table != schema.home(measure)
    ]
    if function in ("avg", "median") and getattr(schema.field(getattr(measure, "column", None)), "first", None):
        return None  # dates have no average
    if function == "sum" and (isinstance(measure, Tally | Aggregation) or not isinstance(measure, Quantity)):
        return measure
    if isinstance(measure, Aggregation) and measure.function != "sum":
        return None
    if function != "sum" and each and not isinstance(measure, Share):
        return Aggregation(function, unrestricted(measure), each[0], where=without(Each, measure.where))
    is_spread = function in ("avg", "median") and schema.is_money(measure) and schema.is_additive(measure)
    events = [
        members.bare
        for members in per
        if function != "sum" and (schema.is_event(members) or (is_spread and members == members.bare))
    ]
    return Aggregation(function, unrestricted(measure), next(iter(events), None), where=measure.where)


@rule("Figure", "Figure of|for Noun", cost=0.2)
def own_average_price(schema: Schema, measure: Expression, wares: MemberSet) -> list[Expression] | None:
    """ "The average selling price of the products" may be over their own prices, and not over what was sold."""
    if getattr(schema.metric(measure), "concept", None) != "average_price" or measure.where:
        return None
    if not schema.is_row(wares) or schema.is_event(wares) or not on_rows(wares.where):
        return None
    fields = schema.catalog.fields_of(wares.table)
    prices = (schema.amount_in(f) for f in fields if f.role is Role.MEASURE and "price" in f.short.split("_"))
    asked = (price for price in prices if getattr(schema.metric(price), "concept", None) != "unit_cost")
    return [Aggregation("avg", price, where=(Has(wares),)) for price in asked]


@rule("Figure", "Members adds_up_to", cost=0)
def worth_in_all(schema: Schema, members: MemberSet) -> list[Expression] | None:
    return worth(schema, members) if members.plural else None


@rule("Figure", "Figure total", "together Figure", "Measure adds_up_to", cost=0.1)
def total_after(schema: Schema, measure: Expression) -> Expression | None:
    return None if isinstance(measure, Tally) and measure.members.where else aggregate(schema, "sum", measure)


@rule("Figure", "Function Noun", cost=0.6)
def average_one(schema: Schema, function: str, members: MemberSet) -> list[Expression] | None:
    """ "The average order"."""
    amounts = worth(schema, members) if function in ("avg", "median") and schema.is_event(members) else None
    return amounts and list(filter(None, (aggregate(schema, function, amount) for amount in amounts)))


@rule("Figure", "Function Noun", "Recent Noun", cost=0.3)
def extreme_value(schema: Schema, function: str, members: MemberSet) -> Expression | None:
    """Of a date, or of a number that is no amount."""
    is_named = function not in ("latest", "earliest")
    field, function = schema.field(members.field), {"latest": "max", "earliest": "min"}.get(function, function)
    if field is None or members.unit or field.role in (Role.MEASURE, Role.NAME) or field.values or function == "sum":
        return None
    if field.role is Role.KEY and (schema.counter(members) or function in ("avg", "median")):
        return None
    is_ordered = (field.role is Role.TIME and function in ("max", "min")) or (
        is_named and str(field.type) in ("integer", "decimal")
    )
    return Aggregation(function, Quantity(field.table, column=field.name), where=members.where) if is_ordered else None


@rule("Figure", "much|what aux? be? Trade on|in|for Figure", cost=0.1)
def spent_on(schema: Schema, trade: str, measure: Expression) -> Expression | None:
    """ "How much do we spend on bonuses?" """
    is_an_outlay = schema.is_money(measure) and getattr(schema.metric(measure), "polarity", "") != "up"
    return measure if trade in ("spend", "pay") and is_an_outlay else None


@rule("Figure", "much|what aux Value? link|have in|on Figure", cost=0)
def received_in(_: Schema, subject: FieldTest | None, measure: Expression) -> Expression:
    """ "How much did we give away in discounts?" """
    return restrict(measure, (subject,) if subject else ())


@rule("Figure", "much|what aux single? Value priced", cost=-0.2)
def price_of(schema: Schema, ware: FieldTest) -> Expression | None:
    price = schema.concept(["unit_price", "list_price", "unit_cost"], schema.tables(ware))
    return restrict(price, (ware,)) if price and schema.is_called(ware.field, "goods") else None


@rule("Fact", "Bound in Members", "Bound worth of Members", cost=-0.3)
def worth_so_much(schema: Schema, limit: Bound, rows: MemberSet) -> list[Criteria]:
    """ "Over 5,000 in unpaid bills" bounds those bills alone."""
    amounts = worth(schema, rows) if rows.plural and schema.is_event(rows) and limit.values else None
    return list(filter(None, (threshold(schema, amount, limit) for amount in amounts or ())))


@rule("Figure", "current Figure", cost=0.1)
def as_it_stands(schema: Schema, measure: Expression) -> Expression | None:
    """A balance with no period is the latest one."""
    return measure if getattr(schema.metric(measure), "formula", "").startswith("closing(") else None
