"""One figure with another: sums, differences, ratios, products, and net or gross."""

import re
from dataclasses import replace
from functools import partial, reduce
from typing import cast

from milliner.language.chart import rule
from milliner.language.grammar.bounds import are_unlike
from milliner.language.grammar.measures import aggregate, done
from milliner.language.grammar.nouns import same
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    During,
    Expression,
    FieldTest,
    MemberSet,
    Node,
    Quantity,
    Share,
    Tally,
    columns_in,
    is_unsaid,
    only,
    restrict,
    rewrite,
    unrestricted,
    walk,
)


@rule("Figure", "Figure per Figure", cost=0.2)
def per_one(schema: Schema, measure: Expression, units: Expression) -> Expression | None:
    """ "Profit per sale" is for each row, and not for each dollar of sales."""
    return None if units == schema.concept(["revenue"]) else per_unit(schema, measure, units)


@rule("Figure", "Figure per_money Figure", cost=0.2)
def per_unit(schema: Schema, measure: Expression, units: Expression) -> Expression | None:
    """A price is per unit already."""
    inner = measure.of if isinstance(measure, Aggregation) else measure
    if not isinstance(units, Quantity):
        return None
    if schema.is_money(inner) and not schema.is_additive(inner) and units == schema.concept(["quantity"]):
        return measure
    return arithmetic(schema, restrict(inner, measure.where), "/", units)


@rule("Figure", "Measure Operator Figure", cost=0.1)
def arithmetic(schema: Schema, left: Expression, operator: str, right: Expression) -> Expression | None:
    """Conditions on one side alone are on both, unless the sides would then be the same."""
    if left == right or is_unsaid(left) or is_unsaid(right):
        return None
    if left.where and not right.where and unrestricted(left) != right:
        return Arithmetic(operator, unrestricted(left), right, where=left.where)
    columns = [m.column for m in (left, right) if isinstance(m, Quantity) and m.column and not m.where]
    homes = [schema.home(left), schema.home(right)]
    table = next((home for home in homes if home and all(schema.looks_up(home, other) for other in homes)), None)
    if operator == "*" and len(columns) == len("xy") and table:
        return Quantity(table, column=" * ".join(f"({c})" if " " in c else c for c in columns))
    return Arithmetic(operator, left, right)


@rule("Quotient", "Measure out_of Measure", cost=0)
def quotient(schema: Schema, left: Expression, right: Expression) -> Expression | None:
    """In a definition, "over" divides."""
    return None if any(map(is_unsaid, walk((left, right), Expression))) else arithmetic(schema, left, "/", right)


@rule("Formula", "Measure|Quotient", cost=0)
def formula(_: Schema, measure: Expression) -> Expression | None:
    return measure if isinstance(measure, Arithmetic) or " " in str(getattr(measure, "column", "")) else None


rule("Figure", "open Quotient close", cost=-0.3)(same)


@rule("Figure", "Measure out_of Figure", cost=0.2)
def unlike_quotient(schema: Schema, left: Expression, right: Expression) -> Expression | None:
    """ "Total profit over total units"."""
    are_totals = all(getattr(side, "function", "") == "sum" for side in (left, right))
    return arithmetic(schema, left, "/", right) if are_totals and are_unlike(schema, left, right) else None


@rule("Figure", "Value Operator Value", cost=0.1)
def of_two_kinds(_: Schema, left: FieldTest, operator: str, right: FieldTest) -> Expression | None:
    """ "Deposits minus withdrawals", where both are types of row."""
    is_apart = left.field == right.field and set(left.values).isdisjoint(right.values) and operator != "*"
    return Arithmetic(operator, Expression(where=(left,)), Expression(where=(right,))) if is_apart else None


@rule("Figure", "Measure weighted Figure", cost=0.05)
def weighted(schema: Schema, measure: Expression, weight: Expression) -> Expression | None:
    return None if schema.is_additive(weight) else arithmetic(schema, measure, "*", weight)


@rule("Figure", "Measure at Figure", "Measure be? worth at Figure", cost=0.2)
def valued_at(schema: Schema, units: Expression, price: Expression) -> Expression | None:
    """ "Stock at cost"."""
    if schema.is_money(units) and (
        quantity := schema.concept(["quantity"], [schema.home(units)])
    ):  # "value at list price"
        units = restrict(quantity, units.where)
    is_priced = schema.is_money(price) and not schema.is_additive(price) and not schema.is_money(units)
    product = arithmetic(schema, units, "*", price) if is_priced and schema.is_additive(units) else None
    if isinstance(product, Arithmetic) and product.where:
        product = restrict(arithmetic(schema, product.left, "*", product.right) or product, product.where)
    return product if isinstance(product, Quantity) and product.table == schema.home(units) else None


@rule("Figure", "Function of Figure and Figure", cost=0)
def sum_of(schema: Schema, function: str, left: Expression, right: Expression) -> Expression | None:
    is_alike = (
        isinstance(left, Quantity) and isinstance(right, Quantity) and schema.is_money(left) == schema.is_money(right)
    )
    return arithmetic(schema, left, "+", right) if function == "sum" and is_alike else None


rule("Figure", "Figure and Figure together", cost=-0.3)(lambda schema, *terms: sum_of(schema, "sum", *terms))


@rule("Figure", "difference between|of Measure and Measure")
def difference(schema: Schema, left: Expression, right: Expression) -> Expression | None:
    return arithmetic(schema, left, "-", right)


@rule("Figure", "difference between Function and Function Figure", cost=0)
def spread(schema: Schema, first: str, second: str, measure: Expression) -> Expression | None:
    """ "The difference between the highest and lowest price"."""
    high, low = (aggregate(schema, function, measure) for function in ("max", "min"))
    return Arithmetic("-", high, low) if high and low and {first, second} == {"max", "min"} else None


@rule("Figure", "difference in Figure between Value and Value", "Figure difference between Value and Value")
@rule("Figure", "difference between Figure prep Value and prep? Value")
def difference_between(schema: Schema, measure: Expression, left: FieldTest, right: FieldTest) -> Expression | None:
    return (
        Arithmetic("-", restrict(measure, (left,)), restrict(measure, (right,))) if left.field == right.field else None
    )


@rule("Figure", "ratio of|between Measure to|and|versus Measure", "Figure to Figure ratio")
def ratio(schema: Schema, left: Expression, right: Expression) -> list[Expression]:
    """ "Settled claims to premiums" may be to all of the premiums."""
    shared = arithmetic(schema, left, "/", right)
    return (
        list(dict.fromkeys((Arithmetic("/", left, right), shared)))[-1 if only(During, left.where) else 0 :]
        if shared
        else []
    )


@rule("Figure", "ratio of Members to Members", cost=-0.3)
def ratio_of_kinds(schema: Schema, left: MemberSet, right: MemberSet) -> Expression | None:
    """ "The ratio of shops rated above 4 to shops rated below 4"."""
    are_twins = left.bare == right.bare and left.where != right.where and columns_in(left) == columns_in(right)
    counts = [Tally(replace(side, plural=False)) for side in (left, right)]
    return Arithmetic("/", *counts) if are_twins and left.plural and schema.is_thing(left) else None


@rule("Figure", "ratio of|between Value to|and|versus Value Figure?", cost=0.1)
def ratio_of_members(_: Schema, left: FieldTest, right: FieldTest, measure: Expression | None) -> Expression:
    return Arithmetic("/", *(restrict(measure or Expression(), (test,)) for test in (left, right)))


@rule("Figure", "Measure Reckoning Figure")
def net_or_gross(schema: Schema, measure: Expression, reckoning: str, other: Expression) -> list[Expression] | None:
    """A figure may be net or gross of a tax or a discount already. If its name does not say, both readings stand."""
    if (
        not (isinstance(measure, Quantity) and isinstance(other, Quantity))
        or measure.metric == other.metric
        or not (schema.is_additive(other) and (schema.is_additive(measure) or _is_a_charge(schema, other)))
    ):
        return None
    is_in, is_wanted = _includes(schema, measure, other), reckoning == "+"
    adjusted = Arithmetic(reckoning, unrestricted(measure), other, where=measure.where)
    if is_in is None and schema.is_money(measure) != schema.is_money(other):
        return None
    if is_in is None:
        return [measure, adjusted] if is_wanted or _may_be_off_already(schema, measure, other) else [adjusted]
    return [measure if is_in == is_wanted else adjusted]


@rule("Figures", "Figure comma? and|or Figure", "Figure comma Figures", cost=-0.3)
def several(_: Schema, first: Expression, rest: Expression | tuple[Expression, ...]) -> tuple[Expression, ...]:
    return (first, *(rest if isinstance(rest, tuple) else (rest,)))


@rule("Figure", "Measure Reckoning Figures", cost=-0.2)
def net_of_several(schema: Schema, measure: Expression, sign: str, others: tuple[Expression, ...]) -> list[Expression]:
    """ "Sales net of refunds and fees". What a figure includes may be all that it is made of."""
    first, *rest = others
    if not all(isinstance(other, Quantity) and schema.is_additive(other) and not other.where for other in others):
        return []
    starts = [*(net_or_gross(schema, measure, sign, first) or ()), *[restrict(first, measure.where)] * (sign == "+")]
    pending = [
        other
        for other in rest
        if isinstance(measure, Quantity) and _includes(schema, measure, cast(Quantity, other)) != (sign == "+")
    ]
    certain = [other for other in pending if sign == "+" or not _is_in_doubt(schema, measure, other)]
    return [
        restrict(reduce(partial(Arithmetic, sign), terms, unrestricted(start)), start.where)
        for start in starts
        if start != measure or sign == "-"
        for terms in ([pending] if certain == pending else [certain, pending])
    ]


def _includes(schema: Schema, measure: Quantity, other: Quantity) -> bool | None:
    """Whether a figure has the other in it already, if its formula or its name says."""
    labels = [getattr(schema.field(m.column) or schema.metric(m), "label", "") for m in (measure, other)]
    own, theirs = (getattr(schema.metric(m), "formula", "") for m in (measure, other))
    names = [set(re.findall(r"[\w.]+", formula)) for formula in (own, theirs)]
    if "-" in own and (other.metric in names[0] or names[1] <= names[0]):
        return False
    if _is_refund_rows(schema, other) and measure.table == other.table and not _is_of_some_rows(schema, measure):
        return False
    if schema.is_called(labels[1], "discounts"):
        stated = schema.catalog.metrics.get(own) or schema.metric(measure)
        return False if getattr(stated, "concept", None) == "net_revenue" else None
    if not schema.is_called(labels[1], "taxes"):
        return None
    is_net, is_gross = schema.is_called(labels[0], "net"), schema.is_called(labels[0], "gross")
    is_about_tax = schema.is_called(labels[0], "taxes") or not schema.is_called(labels[0], "takings")
    return is_gross if is_net != is_gross and is_about_tax else None


def _is_a_charge(schema: Schema, amount: Quantity) -> bool:
    return schema.is_called(getattr(schema.metric(amount), "label", ""), "taxes", "discounts")


def _is_refund_rows(schema: Schema, amount: Quantity) -> bool:
    """Refunds that are rows of their own are negative in the table's columns, so its totals are net of them."""
    return getattr(schema.metric(amount), "concept", None) == "refunds" and _is_of_some_rows(schema, amount)


def _is_of_some_rows(schema: Schema, amount: Quantity) -> bool:
    return any(test.op == "not_blank" for test in getattr(schema.metric(amount), "filters", ()))


def _is_in_doubt(schema: Schema, measure: Expression, other: Expression) -> bool:
    if not (isinstance(measure, Quantity) and isinstance(other, Quantity)):
        return False
    return _includes(schema, measure, other) is None and _may_be_off_already(schema, measure, other)


def _may_be_off_already(schema: Schema, measure: Quantity, other: Quantity) -> bool:
    own, theirs = schema.metric(measure), schema.metric(other)
    label = getattr(theirs, "label", "")
    is_a_discount = getattr(theirs, "concept", None) == "discounts" or schema.is_called(label, "discounts")
    return (is_a_discount and getattr(own, "concept", "") != "gross_revenue") or schema.is_called(label, "taxes")


@rule("Figure", "Measure before Figure", "Measure before Figure and|or Figure")
def before_deductions(schema: Schema, measure: Expression, *others: Expression) -> list[Expression] | None:
    """Sales before tax are without it. Sales before fees or refunds are with them, as an amount is to start with."""
    figures = [measure]
    for other in others:
        if not (isinstance(measure, Quantity) and isinstance(other, Quantity) and schema.is_money(other)):
            return None
        is_a_tax = schema.is_called(getattr(schema.metric(other), "label", ""), "taxes")
        if is_a_tax or _includes(schema, measure, other) is False or _may_be_off_already(schema, measure, other):
            figures = [f for each in figures for f in net_or_gross(schema, each, "-" if is_a_tax else "+", other) or ()]
    return figures


@rule("Figure", "untaxed Figure")
def before_tax(schema: Schema, measure: Expression) -> list[Expression]:
    """ "Pre-tax sales"."""
    amounts = (schema.amount(m) for m in schema.actuals if m.tables[0] == schema.home(measure))
    taxes = [tax for tax in amounts if schema.is_called(str(tax.metric), "taxes") and schema.is_additive(tax)]
    return [figure for tax in taxes[:1] for figure in net_or_gross(schema, measure, "-", tax) or ()]


@rule("Excess", "count|much in_money? Comparative in_money?", "count Span Comparative", cost=0.1)
def by_how_much(_: Schema, *parts: str) -> str:
    """ "How many minutes longer"."""
    return "more" if parts[-1] == "gt" else "less"


@rule("Figure", "Excess be? Whole|Value than prep? Measure|Period|Value", cost=0)
@rule("Figure", "Excess be Whole than usual Value one?", cost=-0.2)
def excess(
    schema: Schema, sign: str, first: Expression | FieldTest, other: Expression | During | FieldTest
) -> Expression | None:
    """ "How many more orders in March than in April": what follows "than" takes the place of its like."""
    left = first if isinstance(first, Expression) else Expression(where=(first,))

    def swapped(node: object) -> object:
        if isinstance(node, During) and isinstance(other, During):
            return replace(other, date=node.date)
        return other if isinstance(node, FieldTest) and node.field == getattr(other, "field", None) else node

    right = other if isinstance(other, Expression) else rewrite(left, swapped)
    gap = Arithmetic("-", *((right, left) if sign.endswith("less") else (left, right)))
    if right == left or sign == "times":
        return None if right == left else Arithmetic("/", left, right)
    return Share(gap, whole=right) if sign.startswith("percent") else gap


@rule(
    "Figure",
    "Excess aux Value? Verb than prep? Value|Period",
    "Excess Figure aux Value? Verb than prep? Value|Period",
    cost=-0.2,
)
def excess_done(schema: Schema, sign: str, *parts: Node | None) -> Expression | None:
    """ "How much more did North sell than South?" """
    [verb], other = only(Verb, parts), cast(During | FieldTest, parts[-1])
    measure = next(iter(only(Expression, parts)), verb.measure or Expression())
    if isinstance(measure, Tally):
        return None
    left = done(schema, replace(verb, measure=measure, where=(*only(FieldTest, parts[:-1]), *verb.where)))
    return left and excess(schema, sign, left, other)
