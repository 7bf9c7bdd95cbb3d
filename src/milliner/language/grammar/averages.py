"""Averages over members or periods: "per order", "a day"."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.arithmetic import arithmetic
from milliner.language.grammar.measures import done
from milliner.language.grammar.nouns import ranking
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    GRAINS,
    Aggregation,
    Each,
    Expression,
    Has,
    MemberSet,
    Quantity,
    Rank,
    Tally,
    Threshold,
    is_unsaid,
    only,
    restrict,
    unrestricted,
)
from milliner.semantic.catalog import Role


@rule("Figure", "Measure per Noun", cost=-0.45)
@rule("Figure", "Measure of_one Noun", cost=-0.3)
def per(schema: Schema, measure: Expression, members: MemberSet) -> Expression | None:
    """An average over members, or a total shared among them. "Sales per region" is a breakdown instead."""
    inner = measure.of if isinstance(measure, Aggregation) else unrestricted(measure)
    is_average = isinstance(measure, Aggregation) and measure.function != "sum"
    if members.unit in ("weekday", "month_of_year"):  # there is an average for each Monday
        return None
    if members.plural or only(Rank, members.where) or getattr(measure, "per", None) not in (None, members.bare):
        return None
    inner = inner.of if isinstance(inner, Aggregation) and inner.function == "sum" else inner
    if isinstance(inner, Tally) and inner.members.bare == members.bare:
        return None
    if not (is_unsaid(inner) or schema.is_additive(inner)):
        is_per_row = schema.is_event(members) and schema.is_per_row(inner, members) and not members.where
        return measure if is_average and is_per_row else None
    if is_average:
        fits = schema.is_thing(members) or members.unit or not getattr(inner, "column", None)
    else:
        fits = schema.is_event(members) or _heads(schema, measure, members) > FEW
    function = measure.function if isinstance(measure, Aggregation) and is_average else "avg"
    where = (*measure.where, *([Has(members)] if members.where else ()))
    is_each_row = members.table == schema.home(inner) and schema.is_per_row(inner, members)
    is_each_row &= function != "avg" or not schema.is_money(inner)  # a blank tip is none, and a blank time unknown
    return Aggregation(function, inner, None if is_each_row else members.bare, where=where) if fits else None


@rule("Superlative", "Extreme Figure per Noun used?", cost=-0.45)
def by_a_rate(schema: Schema, extreme: str, measure: Expression, each: MemberSet) -> list[Rank]:
    """ "The highest spend per supplier" is a quotient, and no ranking for each supplier."""
    if not (isinstance(measure, Quantity) and schema.is_additive(measure)) or each.plural or each.where:
        return []
    fields = schema.catalog.fields_of(measure.table) if each.unit else ()
    lengths = (schema.amount_in(f) for f in fields if f.role is Role.MEASURE and f"{each.unit}s" in phrase_of(f.label))
    bases = [*lengths] or list(filter(None, [schema.units_of(each)]))
    rates = [arithmetic(schema, measure, "/", base) for base in bases]
    rates += [per(schema, Aggregation("avg", measure), each)] * (not rates and schema.is_thing(each))
    return [ranking(extreme, rate) for rate in rates if rate]


@rule("Figure", "Measure per Noun", cost=-0.1)
def per_head(schema: Schema, measure: Expression, members: MemberSet) -> Expression | None:
    """With only a few clients, "revenue per client" may as well ask for each one's."""
    is_few = 0 < _heads(schema, measure, members) <= FEW
    return per(schema, Aggregation("avg", unrestricted(measure), where=measure.where), members) if is_few else None


def _heads(schema: Schema, measure: Expression, members: MemberSet) -> int:
    """How many people a sum of money would be shared among."""
    are_people = schema.is_thing(members) and schema.is_called((members.field or members.table).split(".")[-1], "heads")
    if not (are_people and isinstance(measure, Quantity) and schema.is_money(measure)):
        return 0
    return getattr(schema.field(members.field), "distinct", None) or schema.catalog.entities[members.table].rows


@rule("Figure", "Measure per Noun Verb", cost=-0.6)
def per_unit_sold(schema: Schema, measure: Expression, wares: MemberSet, verb: Verb) -> Expression | None:
    units = schema.units_of(wares) if verb.of_goods and not (verb.where or wares.where) else None
    return units and arithmetic(schema, measure, "/", units)


@rule("Figure", "Measure each Noun", cost=-0.1)
def on_average_each(schema: Schema, measure: Expression, members: MemberSet) -> Expression | None:
    """ "Average sales each week" may be the same."""
    return (
        per(schema, measure, members) if members.unit in GRAINS and getattr(measure, "function", "") == "avg" else None
    )


@rule("Figure", "Measure Every", cost=0)
def at_that_rate(schema: Schema, measure: Expression, unit: str) -> Expression | None:
    """ "How many orders a day"."""
    if isinstance(measure, Tally) and only(Threshold, measure.members.where[-1:]):
        return None  # in "staff with over 20 hours a month", it is the hours that are monthly
    is_averaged = isinstance(measure, Aggregation) and measure.function != "sum"
    average = measure if is_averaged else Aggregation("avg", unrestricted(measure), where=measure.where)
    return per(schema, average, MemberSet("", unit=unit))


@rule("Figure", "much|what aux Function Noun Verb", cost=-0.3)
def done_by_a_usual_one(schema: Schema, function: str, members: MemberSet, verb: Verb) -> Expression | None:
    """ "How much does the average customer spend?" """
    total = done(schema, verb) if function in ("avg", "median") else None
    return total and per(schema, Aggregation(function, unrestricted(total), where=total.where), members)


@rule("Figure", "Function count distinct Noun per|in Noun", cost=-1)
def variety(schema: Schema, function: str, kinds: MemberSet, members: MemberSet) -> Expression | None:
    return per(schema, Aggregation(function, Tally(replace(kinds, plural=False))), members)


@rule("Figure", "Function count Noun per|in Noun", cost=-0.3)
def basket(schema: Schema, function: str, wares: MemberSet, orders: MemberSet) -> Expression | None:
    """ "The average number of pizzas per order" may count units."""
    units = schema.units_of(wares) if schema.is_event(orders) else None
    return per(schema, Aggregation(function, units, where=wares.where), orders) if units else None


@rule("Figure", "Measure per Noun prep? each|by Noun", cost=-0.3)
@rule("Figure", "Measure aux link per Noun prep? each|by Noun", cost=-0.3)
def per_within(schema: Schema, measure: Expression, members: MemberSet, group: MemberSet) -> Expression | None:
    """ "Policies per agent in each region" may be an average, and "profit per car on each model" is per unit sold."""
    if members.plural or members.where or group.where or not (schema.is_thing(members) and group.table):
        return None
    if schema.is_same(members, group):
        units = schema.units_of(members)
        quotient = units and arithmetic(schema, measure, "/", units)
    else:
        is_theirs = (
            schema.is_row(members) and not schema.is_event(members) and schema.looks_up(members.table, group.table)
        )
        average = Aggregation("avg", unrestricted(measure), where=measure.where)
        quotient = per(schema, average, members) if is_theirs and schema.is_additive(measure) else None
    return restrict(quotient, (Each(group),)) if quotient else None


@rule("Figure", "Function Periodic Figure", cost=0)
def rate_of_pay(schema: Schema, function: str, _: str, pay: Expression) -> Expression | None:
    """ "The average monthly salary" may be each person's, as well as each month's total."""
    is_each = function != "sum" and schema.is_pay(pay) and schema.is_per_row(pay, None)
    time = schema.time(schema.home(pay)) if is_each else None
    is_a_list = is_each and schema.catalog.entities[schema.home(pay)].display
    return Aggregation(function, unrestricted(pay), where=pay.where) if time and not is_a_list else None


@rule("Figure", "on Function comma? Count aux Noun have", "Count aux Noun have on Function", cost=-0.2)
def had_by_each(schema: Schema, *parts: str | Expression | MemberSet) -> Expression | None:
    """ "How many users does an account have, on average?" """
    [count], [owners] = only(Expression, parts), only(MemberSet, parts)
    is_plain = "avg" in parts and schema.is_thing(owners) and not count.where
    return per(schema, Aggregation("avg", count), owners) if is_plain else None
