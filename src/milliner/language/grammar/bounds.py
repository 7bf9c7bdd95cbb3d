"""Bounds on figures and numbers: "over 100", "above the average", "more than 3 orders"."""

from dataclasses import replace
from typing import Any, NamedTuple, cast

from milliner.language.chart import rule
from milliner.language.grammar.nouns import is_count
from milliner.language.lexicon import Numeral
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Change,
    Criteria,
    During,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Not,
    Planned,
    Quantity,
    Rank,
    Share,
    Tally,
    Threshold,
    Versus,
    columns_in,
    filled_with,
    is_unsaid,
    only,
    restrict,
    unrestricted,
    walk,
)  # fmt: skip
from milliner.semantic.catalog import Role
from milliner.semantic.query import Operator
from milliner.sources.tables import ColumnType

SIZES = ({"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}, {"months": 1, "years": 12})
"""The units of time that can be turned into one another."""
MOST_TIMES = 100


class Bound(NamedTuple):
    op: Operator
    values: tuple[float, ...] = ()
    than: Expression | None = None
    percent: bool = False
    each: str | None = None
    """The unit, in "over 100 a month"."""
    times: float | None = None
    """How many times `than`."""


@rule("Bound", "Op Number")
def bound(_: Schema, op: Operator, number: Numeral) -> Bound:
    return Bound(op, (number.value,), percent=number.percent)


@rule("Bound", "Number Onward")
def bound_after(_: Schema, number: Numeral, op: Operator) -> Bound:
    return Bound(op, (number.value,), percent=number.percent)


@rule("Bound", "between Number and|to Number inclusive?", "of Number to Number")
def between(_: Schema, low: Numeral, high: Numeral) -> Bound | None:
    return Bound("between", (low.value, high.value), percent=low.percent) if low.value < high.value else None


@rule("Bound", "Bound per? Unit", "Bound Span", cost=0)
def recurring(_: Schema, limit: Bound, unit: str) -> Bound | None:
    return limit._replace(each=unit) if limit.values and not limit.each else None


@rule("Bound", "Op Every", cost=0.3)
def one_unit(_: Schema, op: Operator, unit: str) -> Bound | None:
    """ "More than a week"."""
    return None if unit.endswith("s") else Bound(op, (1,), each=unit + "s")


@rule("Bound", "Number Unit Onward")
def so_long(schema: Schema, number: Numeral, unit: str, op: Operator) -> Bound | None:
    return recurring(schema, bound(schema, op, number), unit)


@rule("Bound", "Op Function Noun?", cost=0.1)
def against_the_average(schema: Schema, op: Operator, function: str, kind: MemberSet | None = None) -> Bound | None:
    """ "Above average", "more than the average branch"."""
    is_a_figure = kind and (kind.where or kind.plural or getattr(schema.field(kind.field), "role", "") is Role.MEASURE)
    return None if function == "sum" or is_a_figure else Bound(op, than=Aggregation(function, Expression()))


@rule("Bound", "Op Measure", cost=0.1)
def against_a_figure(_: Schema, op: Operator, measure: Expression) -> Bound | None:
    return None if op == "is" or is_unsaid(measure) else Bound(op, than=measure)


@rule("Bound", "Op Number times|of Measure", "Op Multiple Measure", cost=-0.2)
def against_a_multiple(_: Schema, op: Operator, times: Numeral | str, measure: Expression) -> Bound | None:
    """ "More than double the budget", "over 90% of the limit"."""
    if isinstance(times, Numeral) and (times.money or times.value > MOST_TIMES):  # "over 5,000 of revenue"
        return None
    return Bound(op, than=measure, times=times.value if isinstance(times, Numeral) else int(times))


@rule("Bound", "Op Number Measure", cost=0)
def against_a_fraction(schema: Schema, op: Operator, share: Numeral, measure: Expression) -> Bound | None:
    """ "More than half the income"."""
    return against_a_multiple(schema, op, share, measure) if share.percent and schema.is_money(measure) else None


@rule("Bound", "Op Number Op Measure", cost=-0.2)
def by_such_a_margin(_: Schema, op: Operator, margin: Numeral, side: str, measure: Expression) -> Bound | None:
    """ "More than 30% over budget"."""
    if not (margin.percent and op in ("gt", "gte") and side in ("gt", "lt")):
        return None
    times = round(1 + (margin.value if side == "gt" else -margin.value), 10)
    return Bound(cast(Operator, op.replace("gt", side)), than=measure, times=times)


@rule("Bound", "Op prep? Period", cost=0.4)
def against_a_period(_: Schema, op: Operator, period: During) -> Bound | None:
    return None if op == "is" else Bound(op, than=Expression(where=(period,)))


@rule("Bound", "Op that_of? Value", cost=0.4)
@rule("Bound", "Op that_of Members", cost=0.2)
def against_a_member(_: Schema, op: Operator, other: FieldTest | MemberSet) -> Bound | None:
    condition = other if isinstance(other, FieldTest) else Has(other)
    return None if op == "is" else Bound(op, than=Expression(where=(condition,)))


@rule("Bound", "Bound of|for|in Members", cost=0.1)
def against_theirs(_: Schema, limit: Bound, members: MemberSet) -> Bound | None:
    """ "Above the average of all products"."""
    is_open = isinstance(limit.than, Aggregation) and is_unsaid(limit.than.of) and not limit.than.where
    return limit._replace(than=restrict(limit.than, (Has(members),))) if limit.than and is_open else None


@rule("Fact", "Measure be|of? Bound")
def threshold(schema: Schema, measure: Expression, limit: Bound) -> Criteria | None:
    than, plain = limit.than, replace(measure, where=())
    if than and limit.times:
        if isinstance(measure, Quantity) and schema.is_money(than) and not schema.is_money(measure):
            return None
        return (Threshold(Arithmetic("/", plain, than, where=measure.where), limit.op, (limit.times,)),)
    is_of_periods = than and is_unsaid(than) and only(During, than.where)
    if (is_of_periods and not only(During, measure.where)) or (limit.percent and type(measure) in (Expression, Tally)):
        return None
    if isinstance(than, Aggregation) and is_unsaid(than.of):
        than = replace(than, of=plain)
    elif than and is_unsaid(than):
        than = restrict(plain, than.where)
    if than and (
        than == measure
        or any(schema.metric(m) and schema.catalog.metrics[m.metric or ""].scenario for m in walk(than, Quantity))
    ):
        return None
    is_over_all = (
        isinstance(measure, Share) and not (limit.percent or measure.whole) and any(v > 1 for v in limit.values)
    )
    if is_over_all or (than and are_unlike(schema, measure, than)):
        return None
    field = schema.field(getattr(measure, "column", None))
    size = _in_its_unit(schema, field.label if field else "", limit.each) if limit.each else 1
    if size is None:
        return None
    is_in_points = limit.percent and field and field.unit.kind != "ratio"
    if limit.percent and (is_in_points or schema.is_money(measure)) and schema.is_additive(measure):
        return None
    stated = [
        scale
        for word, scale in schema.language.scales.items()
        if field and field.scale == 1 and word[3:] and scale > 1 and word in field.short
    ]
    scale = 0.01 if is_in_points else stated[0] if stated and all(value >= stated[0] for value in limit.values) else 1
    scale /= size
    return (
        Threshold(
            measure, limit.op, tuple(round(v / scale, 10) for v in limit.values) if scale != 1 else limit.values, than
        ),
    )


def _in_its_unit(schema: Schema, label: str, unit: str) -> float | None:
    """How much of a column one such unit is. A length of time whose header has no unit is seldom in weeks."""
    for sizes in SIZES:
        own = next((each for each in sizes if each in phrase_of(label)), None)
        if own and unit in sizes:
            return sizes[unit] / sizes[own]
    return 1 if schema.is_in(label, unit) and (unit != "weeks" or schema.is_in(label, "week")) else None


def are_unlike(schema: Schema, one: Expression, other: Expression) -> bool:
    """A sum of money is neither more nor less than a number of things."""
    plain = [getattr(side, "of", side) for side in (one, other)]
    metrics = list(filter(None, map(schema.metric, plain)))
    is_a_count = bool(only(Tally, plain)) or any(
        m.concept == "quantity" or (m.unit.kind != "money" and schema.is_called(m.label, "spans", "weights"))
        for m in metrics
    )
    return is_a_count and any(map(schema.is_money, plain))


@rule("Fact", "Figure be|of? Bound", cost=0.35)
def on_one_row(schema: Schema, measure: Expression, limit: Bound) -> Criteria | None:
    """ "Customers with an invoice total above 20" may speak of one invoice, and not of their sum."""
    field = schema.field(getattr(measure, "column", None))
    is_of_one = (
        field and len(schema.catalog.entities) > 1 and not schema.is_called(field.label, "takings") and not limit.than
    )
    where = threshold(schema, measure, limit) if is_of_one and schema.is_additive(measure) else None
    return (Has(MemberSet(field.table, where=where)),) if field and where else None


@rule("Claim", "be Bound Figure", cost=0.1)
@rule("Fact", "Bound in|of? Figure")
def threshold_before(schema: Schema, limit: Bound, measure: Expression) -> Criteria | None:
    return (
        None
        if limit.than and not is_unsaid(getattr(limit.than, "of", limit.than))
        else threshold(schema, measure, limit)
    )


@rule("Fact", "Op Figure of? Number", cost=0.1)
@rule("Predicate", "Op Figure of? Number", cost=0.2)
def past_the_mark(schema: Schema, op: Operator, measure: Expression, number: Numeral) -> Criteria | None:
    """ "Under age 30"."""
    return threshold(schema, measure, bound(schema, op, number)) if isinstance(measure, Quantity) else None


@rule("Fact", "Comparative Figure than that_of? Measure|Value|Members|Function", cost=0.1)
def more_than(schema: Schema, op: Operator, measure: Expression, other: Node | str) -> Criteria | None:
    """ "A higher price than Bolt", "more revenue than average"."""
    if isinstance(other, str):
        limit = against_the_average(schema, op, other)
    elif isinstance(other, Expression):
        limit = against_a_figure(schema, op, other)
    else:
        is_named = isinstance(other, FieldTest) or (isinstance(other, MemberSet) and other.where)
        limit = against_a_member(schema, op, cast(FieldTest | MemberSet, other)) if is_named else None
    return limit and threshold(schema, measure, limit)


@rule("Fact", "Number Figure|Members Onward", cost=0.1)
def or_more(schema: Schema, number: Numeral, named: Expression | MemberSet, op: Operator) -> Criteria | None:
    """ "20 units or more"."""
    limit = bound(schema, op, number)
    return how_many(schema, limit, named) if isinstance(named, MemberSet) else threshold(schema, named, limit)


@rule("Fact", "Bound of? Members", cost=0.1)
def how_many(schema: Schema, limit: Bound, members: MemberSet) -> Criteria | None:
    field = schema.field(members.field)
    if (
        only(Rank, members.where)
        or any(denial.never for denial in only(Not, members.where))  # of those who have them, and not of each
        or (field and field.role is Role.MEASURE)
        or (limit.than and not isinstance(limit.than, Aggregation))
    ):
        return None
    return threshold_before(schema, limit, Tally(replace(members, plural=False)))


@rule("Fact", "Op Number Members", cost=-1.2)
def a_few(schema: Schema, op: Operator, number: Numeral, members: MemberSet) -> Criteria | None:
    """ "More than 3 sales" counts them."""
    is_few = is_count(number) and number.value <= FEW and not members.field
    return how_many(schema, bound(schema, op, number), members) if is_few else None


rule("Fact", "Number Onward Members", cost=-1.2)(lambda schema, number, op, members: a_few(schema, op, number, members))


@rule("Fact", "Op Number Members", cost=-1.1)
def a_few_units(schema: Schema, op: Operator, number: Numeral, members: MemberSet) -> Criteria | None:
    """ "More than 5 pizzas" may count units."""
    is_named = not (members.field or members.where or schema.is_called(members.table, "goods"))
    units = schema.units_of(members) if is_named and members.plural else None
    return (
        threshold(schema, units, bound(schema, op, number))
        if units and schema.routes.distance(units.table, members.table) == 1
        else None
    )


@rule("Claim", "Function Bound Figure", "Function Bound per|of_one Noun")
def on_average(schema: Schema, function: str, limit: Bound, named: Expression | MemberSet) -> Criteria | None:
    """ "Which teams average more than 5 days to close?" or "more than 500 per order"."""
    if isinstance(named, MemberSet):
        is_plain = function == "avg" and not limit.than and schema.is_event(named) and not named.where
        return threshold(schema, Aggregation("avg", Expression(), named.bare), limit) if is_plain else None
    measure = named
    return threshold(schema, Aggregation("avg", measure), limit) if function == "avg" and not limit.than else None


@rule("Fact", "Figure Function Bound", "Figure be? Bound on Function", cost=0)
def averaging(schema: Schema, measure: Expression, *parts: Any) -> Criteria | None:
    """ "Whose rating averages below 3"."""
    [limit], is_average = only(Bound, parts), "avg" in parts and isinstance(measure, Quantity)
    return (
        threshold(schema, Aggregation("avg", unrestricted(measure), where=measure.where), limit) if is_average else None
    )


@rule("Fact", "Bound off", cost=0)
def discounted(schema: Schema, limit: Bound) -> Criteria | None:
    """ "At least 10% off"."""
    discount = schema.concept(["discount_rate"]) if limit.percent else None
    return threshold(schema, discount, limit) if discount else None


@rule("Fact", "Bound times", cost=0.1)
def how_often(schema: Schema, limit: Bound) -> Criteria | None:
    return threshold(schema, Tally(), limit)


@rule("Fact", "Number times Onward", cost=0)
def so_often_or_more(schema: Schema, number: Numeral, op: Operator) -> Criteria | None:
    return how_often(schema, bound(schema, op, number))


@rule("Fact", "Number Figure|Members", "only Number Members", cost=0.3)
def exactly(schema: Schema, number: Numeral, named: Expression | MemberSet) -> Criteria | None:
    limit = Bound("is", (number.value,), percent=number.percent)
    if isinstance(named, Share):  # "10% of sales"
        return None
    return how_many(schema, limit, named) if isinstance(named, MemberSet) else threshold(schema, named, limit)


@rule("Fact", "Figure be|of Number", "Figure Number", cost=0.2)
def equal(schema: Schema, measure: Expression, number: Numeral) -> Criteria | None:
    return threshold(schema, measure, Bound("is", (number.value,), percent=number.percent))


@rule("Fact", "Noun be? Bound", cost=0.1)
def field_bound(schema: Schema, members: MemberSet, limit: Bound) -> Criteria | None:
    field = schema.field(members.field)
    is_numeric = field and field.type in (ColumnType.INTEGER, ColumnType.DECIMAL) and field.role is not Role.MEASURE
    is_plain = is_numeric and not (members.where or members.unit or limit.than or limit.each)
    return (FieldTest(members.field or "", limit.op, limit.values),) if is_plain else None


@rule("Predicate", "Bound", "worth|for|of Bound", cost=0.6)
def of_that_size(schema: Schema, limit: Bound) -> Criteria | None:
    return threshold(schema, Expression(), limit)


@rule("Predicate", "Number Aged", "where Figure Number Aged", cost=0.1)
def so_old(schema: Schema, *parts: Any) -> list[Criteria]:
    """ "65 or older"."""
    *named, number, op = parts
    ages = (schema.amount_in(f) for f in schema.catalog.fields.values() if f.role is Role.MEASURE and schema.is_age(f))
    return [(Threshold(age, op, (number.value,)),) for age in ages if named in ([], [age])]


@rule("Fact", "Comparative Noun than Adjective one", cost=-0.5)
def more_of_one_kind(schema: Schema, op: Operator, kind: MemberSet, other: Criteria) -> Criteria | None:
    """ "More returned orders than delivered ones"."""
    is_a_rival = kind.plural and schema.is_event(kind) and columns_in(kind.where) == columns_in(other)
    return (
        (Threshold(Tally(replace(kind, plural=False)), op, than=Tally(restrict(kind.bare, other))),)
        if is_a_rival
        else None
    )


@rule("Predicate", "Op|Merit Scenario")
def against_a_plan(_: Schema, op: str, plan: Versus) -> Criteria | None:
    """ "Beat" and "missed" go by which way is better, which assembly knows."""
    return (Threshold(Change(Expression()), cast(Operator, op), (0,)), plan) if op != "is" else None


@rule("Predicate", "Op|Merit Scenario", cost=0.55)
def each_against_its_plan(_: Schema, op: str, plan: Versus) -> Criteria | None:
    """Where they are counted, and so have no baseline to be shown beside."""
    return (Threshold(Expression(), cast(Operator, op), than=Planned(Expression(), plan.baseline)),)


@rule("Predicate", "Op|Merit Figure", cost=-0.1)
def against_a_planned_figure(schema: Schema, op: str, plan: Expression) -> Criteria | None:
    """ "Missed their revenue budget"."""
    metric = schema.metric(plan)
    if isinstance(plan, Planned) and not is_unsaid(plan.of):
        actual, scenario = plan.of, plan.scenario
    elif metric and metric.plans and metric.scenario:
        actual, scenario = schema.amount(schema.catalog.metrics[metric.plans]), metric.scenario
    else:
        return None
    where = against_a_plan(schema, op, Versus(scenario))
    return where and filled_with(restrict(actual, plan.where), where)


@rule("Predicate", "Predicate prep|by Figure", cost=0)
def against_a_plan_on(_: Schema, where: Criteria, measure: Expression) -> Criteria | None:
    """ "Over budget on travel", "above average by revenue"."""
    match where:
        case (Threshold(measure=Change(of=of)) as test, *rest) if is_unsaid(of):
            return (replace(test, measure=Change(measure)), *rest)
        case (Threshold(measure=unsaid),) if is_unsaid(unsaid) and isinstance(measure, Quantity):
            return filled_with(measure, where)
    return None
