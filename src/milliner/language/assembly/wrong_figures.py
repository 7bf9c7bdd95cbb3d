"""Misfits whose figure is of the wrong kind: a count for a value, a total of a rate, a share of everything."""

import re

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.validation import LONGEST_RANKING, misfit
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Change,
    Criterion,
    During,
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
    deciding,
    only,
    walk,
    without,
)
from milliner.naming import singular
from milliner.semantic.catalog import Role

HIGHEST_RATE = 10
_PER_UNIT = re.compile(r"(?i)\bunit (cost|price)\b|\bper (?!(month|year|annum|week)\b)\w+$")


@misfit
def how_much_without_an_amount(draft: PartialTree, _: Schema) -> object:
    is_a_rate = "rate" in draft.marks  # "how much did we take at the weekend rate?"
    amounts = [f for f in draft.figures if not (isinstance(f, Tally) or (is_a_rate and isinstance(f, Share)))]
    return "much" in draft.marks and not (
        amounts or draft.against or (not draft.figures and any(walk(draft.members, Rank)))
    )


@misfit
def how_much_of_other_rows(draft: PartialTree, schema: Schema) -> object:
    """ "How much is in Ada's pending orders" is not all that was sold by those who have some."""
    is_described = any(only(Has, members.where) and not only(Rank, members.where) for members in draft.members)
    is_described = is_described or any(m.table and not m.field and schema.is_event(m) for m in draft.members)
    return (
        draft.guessed and is_described and "much" in draft.marks and draft.marks.isdisjoint(("which", "who", "listing"))
    )


@misfit
def how_much_of_an_average(draft: PartialTree, schema: Schema) -> object:
    """A price answers "how much" only for a thing that is named."""
    averages = (f for f in only(Quantity, draft.figures) if getattr(schema.metric(f), "formula", "").startswith("avg("))
    return (
        "much" in draft.marks
        and any(averages)
        and not (draft.everyone or draft.against or without(During, draft.where))
    )


@misfit
def value_that_is_a_count(draft: PartialTree, schema: Schema) -> object:
    metrics = [schema.metric(quantity) for quantity in walk(draft, Quantity)]
    are_counts = draft.intent == "show" and all(metric and metric.unit.kind == "count" for metric in metrics)
    are_tallies = metrics and all(metric and re.search(r"\b(count|distinct)\(", metric.formula) for metric in metrics)
    return are_counts and ("money" in draft.marks or ("much" in draft.marks and are_tallies and not draft.against))


@misfit
def counts_what_it_was_told(draft: PartialTree, schema: Schema) -> object:
    """ "How many Bolts did we buy?" is not the number of products that are called so."""
    counted = [count.members for count in only(Tally, draft.figures) if count.members.table]
    named = (schema.field(test.field) for test in only(FieldTest, draft.where) if test.op == "is")
    own = [
        field.table for field in named if field and field.role is Role.NAME and schema.is_called(field.table, "goods")
    ]
    return any(members.table in own and schema.is_row(members) for members in counted)


@misfit
def averages_one_row(draft: PartialTree, schema: Schema) -> object:
    """Each invoice has one quantity, so nobody asks for its average."""
    averages = [f for f in only(Aggregation, draft.figures) if not f.per and f.function in ("avg", "median")]
    rows = [m for m in draft.everyone if m.table and not m.where and (m.plural or schema.is_event(m))]
    return any(m.table == schema.home(f) and schema.is_per_row(f.of, m) for f in averages for m in rows)


@misfit
def adds_up_one_row(draft: PartialTree, schema: Schema) -> object:
    """ "Add up the revenue on every line" asks for no list of lines."""
    totals = (f for f in only(Aggregation, draft.figures) if f.function == "sum")
    lines = [m for m in draft.everyone if m.table and not (m.field or m.where or schema.key(m))]
    return any(
        m.table == schema.home(f) and not schema.catalog.entities[m.table].display for f in totals for m in lines
    )


@misfit
def shares_out_a_mean(draft: PartialTree, schema: Schema) -> object:
    """Ratings and prices make up no whole."""
    shares = (share.of for share in walk(draft, Share) if not share.whole)
    return any(schema.field(of.column) and not schema.is_additive(of) for of in only(Quantity, list(shares)))


@misfit
def counts_a_flag(draft: PartialTree, schema: Schema) -> object:
    fields = (schema.field(count.members.field) for count in walk(draft, Tally))
    return any(schema.flag(field) for field in fields if field)


@misfit
def counts_each_by_itself(draft: PartialTree, schema: Schema) -> object:
    """Each store has one store."""
    own = [(members, count) for members in walk(draft, MemberSet) for count in only(Tally, _bounds(members))]
    rates = (share for share in walk(draft, Share) if isinstance(share.of, Tally))
    own += [(getattr(r.of, "members", MemberSet("")), count) for r in rates for count in only(Tally, deciding(r.part))]
    shown = [(members, count) for members in draft.everyone for count in only(Tally, draft.figures)]
    return any(schema.is_same(members, count.members) for members, count in own + shown if members.table)


def _bounds(members: MemberSet) -> list[Expression]:
    measures = [*(rank.by for rank in only(Rank, members.where)), *(t.measure for t in only(Threshold, members.where))]
    return [*measures, *(quotient.left for quotient in only(Arithmetic, measures))]


@misfit
def bounds_a_count_oddly(draft: PartialTree, schema: Schema) -> object:
    """By a fraction, or by more rows than the table has by far."""
    tests = [test for test in walk(draft, Threshold) if isinstance(test.measure, Tally) and schema.home(test.measure)]
    sizes = ((float(v), schema.catalog.entities[schema.home(t.measure)].rows) for t in tests for v in t.values)
    return any(not bound.is_integer() or bound > max(rows, LONGEST_RANKING) > 0 for bound, rows in sizes)


@misfit
def counts_a_change(draft: PartialTree, schema: Schema) -> object:
    """Only what is shown can be compared with a baseline, and an order does not grow."""
    events = tuple(members for members in walk(draft, MemberSet) if schema.is_event(members))
    return any(walk((*events, *walk(draft, Tally), *(share.part for share in walk(draft, Share))), Change))


@misfit
def share_of_everything(draft: PartialTree, schema: Schema) -> object:
    def is_all(part: Criterion, home: str) -> bool:
        return isinstance(part, Has) and not part.members.where and schema.looks_up(home, part.members.table)

    shares = (share for share in walk(draft, Share) if share.part)
    return any(
        all(is_all(part, schema.home(share.of)) or part in walk(share.of, Criterion) for part in share.part)
        for share in shares
    )


@misfit
def average_over_nothing(draft: PartialTree, schema: Schema) -> object:
    """A count, a share or a formula of totals has no value on one row."""
    averaged = (node.of for node in walk(draft, Aggregation) if not node.per and node.function != "sum")
    return any(
        isinstance(of, Tally | Share) or (not getattr(of, "column", True) and schema.is_additive(of)) for of in averaged
    )


@misfit
def total_of_a_rate(draft: PartialTree, schema: Schema) -> object:
    totals = [node.of for node in walk(draft, Aggregation) if node.function == "sum"]
    amounts = draft.figures if "much" in draft.marks and not draft.against else ()
    for total in only(Quantity, [*totals, *amounts]):
        if total in totals and has_a_namesake(total, schema):
            return True
        if (field := schema.field(total.column)) and field.unit.kind == "ratio":
            return f"The data holds {field.label} as a rate, and not as an amount, so it has no total."
        if field and total in totals and schema.is_money(total) and _PER_UNIT.search(field.label):
            return f"{field.label} is for one unit, so it has no total. Ask for it times the quantity."
    return None


def _is_a_worked_rate(measure: Expression, schema: Schema) -> bool:
    metric = schema.metric(measure)
    return bool(metric and metric.unit.kind == "ratio" and not schema.amount(metric).column)


def has_a_namesake(rate: Quantity, schema: Schema) -> bool:
    """It is a rate that is worked out, and the data has an amount of the same name: a gross margin in dollars."""
    amounts = (field.short for field in schema.catalog.fields_of(rate.table) if field.unit.kind == "money")
    return _is_a_worked_rate(rate, schema) and any(name.startswith(str(rate.metric)) for name in amounts)


@misfit
def takes_a_rate_for_an_amount(draft: PartialTree, schema: Schema) -> object:
    """A margin of 30% is no share of revenue, and is never above 200,000."""
    parts = [share.of for share in walk(draft, Share) if any(map(schema.is_money, walk(share.whole, Quantity)))]
    bounded = [
        t.measure
        for t in walk(draft, Threshold)
        if any(abs(float(v)) > HIGHEST_RATE for v in t.values if not isinstance(v, str))
    ]
    return any(_is_a_worked_rate(measure, schema) for measure in (*parts, *bounded))


@misfit
def share_of_another_unit(draft: PartialTree, schema: Schema) -> object:
    """A number of orders is no part of a sum of money, nor the other way round."""
    sides = ((share.of, share.whole) for share in walk(draft, Share) if share.whole)
    return any(only(Tally, pair) and any(map(schema.is_money, pair)) for pair in sides)


@misfit
def share_of_each_row(draft: PartialTree, schema: Schema) -> object:
    """Each invoice is wholly paid or not at all."""
    counted = [share.of.members for share in walk(draft, Share) if share.part and isinstance(share.of, Tally)]
    return any(schema.is_same(one, other) for one in counted for other in draft.everyone)


@misfit
def counts_nothing(draft: PartialTree, _: Schema) -> object:
    """ "By count" is said of a share of things."""
    return "counted" in draft.marks and not any(isinstance(share.of, Tally) for share in walk(draft, Share))


@misfit
def value_that_is_a_length(draft: PartialTree, schema: Schema) -> object:
    """The dollar value of some hours or items is not their number."""
    fields = [schema.field(quantity.column) for quantity in walk(draft, Quantity)]
    are_lengths = all(f and f.unit.kind != "money" and schema.is_called(f.label, "spans", "pieces") for f in fields)
    return "money" in draft.marks and fields and are_lengths and "The data puts no amount of money on that."


@misfit
def lacks_among_references(draft: PartialTree, schema: Schema) -> object:
    """The product ids that are on no order are those of the products, and not those that some other table holds."""
    counted = (count.members for count in walk(draft, Tally) if count.members.field in schema.references)
    return any(only(Has, denial.where) for members in counted for denial in only(Not, members.where))


@misfit
def in_other_units(draft: PartialTree, schema: Schema) -> object:
    """ "In units" is said of a quantity."""
    concepts = {getattr(schema.metric(amount), "concept", None) for amount in walk(draft, Quantity)}
    return "in_units" in draft.marks and ("quantity" not in concepts or only(Tally, draft.figures))


@misfit
def how_many_without_a_figure(draft: PartialTree, _: Schema) -> object:
    return "many" in draft.marks and not (draft.figures or any(walk(draft.members, Rank)))


@misfit
def spreads_a_quotient(draft: PartialTree, _: Schema) -> object:
    """Only a total can be shared out among members."""
    spread = (node.of for node in walk(draft, Aggregation) if node.per and node.function == "avg" and not node.per.unit)
    return any(isinstance(of, Share) or getattr(of, "operator", "") == "/" for of in spread)


@misfit
def counts_one_of_each(draft: PartialTree, schema: Schema) -> object:
    """Each claim has one claimant, so there is no average number of them."""
    pairs = (
        (node.of.members, node.per) for node in walk(draft, Aggregation) if node.per and isinstance(node.of, Tally)
    )
    return any(per.table and schema.is_row(per) and schema.looks_up(per.table, one.table) for one, per in pairs)


@misfit
def averages_a_date(draft: PartialTree, schema: Schema) -> object:
    columns = (
        getattr(node.of, "column", None) for node in walk(draft, Aggregation) if node.function not in ("max", "min")
    )
    return any(field.role is Role.TIME for field in map(schema.field, columns) if field)


@misfit
def is_net_already(draft: PartialTree, schema: Schema) -> object:
    """ "Before returns" is no remark on a figure that has them taken off."""
    formulas = (metric.formula for metric in map(schema.metric, walk(draft, Quantity)) if metric)
    names = (name for formula in formulas for name in re.findall(r"[a-z]+", formula))
    return "gross" in draft.marks and (
        not any(walk(draft, Quantity)) or any(schema.is_called(n, "reversals") for n in names)
    )


@misfit
def adds_up_labels(draft: PartialTree, schema: Schema) -> object:
    """ "The classrooms" are the values of a column called Classroom, and not their sum."""
    fields = [schema.field(figure.column) for figure in only(Quantity, draft.figures) if not schema.is_money(figure)]
    is_bare = "values" in draft.marks and not (draft.everyone or draft.against or "much" in draft.marks)
    tables = {singular(entity.label) for entity in schema.catalog.entities.values()}
    labels = [field for field in fields if field and field.unit.kind == "number"]
    return is_bare and any("many" not in draft.marks or field.label.casefold() in tables for field in labels)


@misfit
def splits_a_rate_of_pay(draft: PartialTree, schema: Schema) -> object:
    """The "annual" payroll is not the monthly salaries by the year in which each person joined."""
    fields = filter(None, (schema.field(amount.column) for amount in walk(draft, Quantity)))
    rates = [field for field in fields if any(schema.language.is_a(w, "Periodic") for w in phrase_of(field.label))]
    is_split = any(members.unit and not members.field for members in draft.everyone)
    return is_split and any(schema.catalog.entities[field.table].display for field in rates)


@misfit
def rests_on_an_empty_column(draft: PartialTree, schema: Schema) -> object:
    """A workbook that was saved without being calculated has no values for its formulas."""
    bounded = (test.field for test in walk(draft, FieldTest) if test.op == "gt")
    fields = filter(None, map(schema.field, (*(amount.column for amount in walk(draft, Quantity)), *bounded)))
    empty = filter(schema.is_empty, fields)
    return next(
        (f"{field.label} has no values. If it is made by formulas, recalculate and save the file." for field in empty),
        None,
    )


@misfit
def divides_by_itself(draft: PartialTree, _: Schema) -> object:
    """Or takes itself away."""
    pairs = ((node.left, node.right) for node in walk(draft, Arithmetic) if node.operator in "/-")
    sides = ([(getattr(side, "column", None) or side, side.where) for side in pair] for pair in pairs)
    return any(left == right for left, right in sides)


@misfit
def shows_what_it_was_told(draft: PartialTree, _: Schema) -> object:
    """ "What is out of stock?" is not answered by a stock of nothing."""
    fixed = [test.measure for test in only(Threshold, draft.where) if test.op == "is"]
    return not draft.everyone and any(figure in fixed for figure in draft.figures)


@misfit
def averages_one_total(draft: PartialTree, _: Schema) -> object:
    averages = (node for node in walk(draft, Aggregation) if node.function in ("avg", "median") and not node.per)
    return any(isinstance(average.of, Aggregation) for average in averages)
