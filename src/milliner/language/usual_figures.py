"""The figure that is meant when a question names none."""

from collections.abc import Iterable, Iterator, Sequence

from milliner.language.schema import ACCOUNT_FIELDS, Schema
from milliner.language.tree import Aggregation, Criteria, Expression, FieldTest, MemberSet, Quantity, only
from milliner.semantic.catalog import Field, Metric, Role

MOST_GUESSES, MOST_QUANTITIES = 4, 2


def is_usual(schema: Schema, amount: Quantity) -> bool:
    """It is what such data is kept for, and not merely its only column of numbers."""
    metric, names = schema.metric(amount), schema.language.names
    is_main = metric and (metric.concept in (*names["usual"], *names["outlays"]) or schema.catalog.books)
    return bool(is_main) or amount == schema.principal(amount.table) or schema.has_balances(amount.table)


def usual_figures(
    schema: Schema, tables: Sequence[str], where: Criteria = (), *, of_sellers: bool = False
) -> list[Quantity]:
    """The figure that is meant when none is named. If several may be, they are rivals."""
    if named := of_named_accounts(schema, where):
        return [named]
    able = [m for m in schema.actuals if all(schema.looks_up(m.tables[0], table) for table in tables)]
    sums = [
        m for m in able if m.formula.startswith(("sum(", "-sum(", "closing(")) and schema.is_additive(schema.amount(m))
    ]
    entity = schema.catalog.entities[tables[0]] if tables else None
    if entity and (entity.line or (entity.sides and not of_sellers)):
        sums = [m for m in sums if not m.concept and all(f.field == entity.scenario_field for f in m.filters)] or sums
    elif main := schema.concept(schema.language.names["outlays"] * of_sellers + schema.language.names["usual"], tables):
        return [main]
    planned = {metric.plans for metric in schema.catalog.metrics.values()}
    sums = [m for m in sums if schema.amount(m).column in schema.catalog.fields] or sums
    money = [metric for metric in sums if schema.is_money(schema.amount(metric))]
    near = [metric for metric in money if entity and metric.tables[0] == entity.name] or sums
    principals = [metric for metric in near if schema.amount(metric) == schema.principal(metric.tables[0])]
    totals = [metric for metric in money if metric.label.casefold().startswith("total ")]  # beside its parts
    best = (
        [m for m in sums if m.name in planned]
        or principals
        or (totals * (len(totals) == 1 < len(money) - 1))
        or money
        or sums
    )
    own = [metric for metric in best if entity and metric.tables[0] == entity.name]
    return [schema.amount(metric) for metric in (own or best)[:MOST_GUESSES]]


def figures_of(schema: Schema, columns: Iterable[Field]) -> Iterator[Expression]:
    """Each column's own figure. A price also has its sum, and its sum at each row's quantity."""
    for column in columns:
        yield (amount := schema.amount_in(column))
        if not schema.is_additive(amount) and column.unit.kind != "ratio":
            yield from _at_their_quantities(schema, column)
            may_be_money = column.unit.kind == "money" or schema.is_called(column.label, "rates")
            if may_be_money or not schema.is_called(column.label, "scores"):
                yield Aggregation("sum", amount)


def _at_their_quantities(schema: Schema, price: Field) -> Iterator[Quantity]:
    near = (table for table in schema.catalog.entities if schema.looks_up(table, price.table))
    fields = (field for table in near for field in schema.catalog.fields_of(table) if field.role is Role.MEASURE)
    counts = [field for field in fields if field.unit.kind == "count"] if price.unit.kind == "money" else []
    for count in sorted(counts, key=lambda field: field.table != price.table)[:MOST_QUANTITIES]:
        yield Quantity(count.table, column=f"{count.name} * {price.name}")


def usual_against_plan(
    schema: Schema, tables: Sequence[str], where: Criteria, members: Sequence[MemberSet]
) -> list[Quantity]:
    planned = {metric.plans for metric in schema.catalog.metrics.values()}
    able = [m for m in schema.actuals if m.name in planned and all(schema.looks_up(m.tables[0], t) for t in tables)]
    costs = [metric for metric in able if metric.concept == "total_costs" and (members or where)]
    usual = [amount for amount in usual_figures(schema, tables, where) if amount.metric in planned]
    return (
        [schema.amount(m) for m in costs if not of_named_accounts(schema, where)]
        or usual
        or [*map(schema.amount, able)]
    )


def lines_of(schema: Schema, metric: Metric) -> FieldTest | None:
    """For a metric that adds up whole lines of the books, those that have both actual and planned rows."""
    if [(each.op, each.field.partition(".")[2]) for each in metric.filters] != [("is", "line")]:
        return None
    [lines] = metric.filters
    plans = (plan.tables[0] for plan in schema.catalog.metrics.values() if plan.plans == metric.name)
    fields = [field for table in (metric.tables[0], *plans) if (field := schema.field(f"{table}.line"))]
    return FieldTest(lines.field, values=tuple(v for v in lines.values if all(v in f.values for f in fields)))


def of_named_accounts(schema: Schema, where: Criteria) -> Quantity | None:
    """ "Wages in 2024" is a cost, whatever else the books hold."""
    books = schema.catalog.books
    named = [
        test for test in only(FieldTest, where) if test.op == "is" and test.field.partition(".")[2] in ACCOUNT_FIELDS
    ]
    if whole := [m for m in schema.actuals if named and named[0].values[1:] and [lines_of(schema, m)] == named]:
        return schema.amount(whole[0])
    metrics = {books.metric_for(str(value)) for test in named for value in test.values} if books else set()
    return schema.amount(schema.catalog.metrics[name]) if len(metrics) == 1 and (name := metrics.pop()) else None


def figure_for_report(schema: Schema, report: str) -> Quantity | None:
    """A figure of the table that a report is made from, by which its filters and breakdown are bound."""
    concepts = {
        "aged_receivables": "open_receivables",
        "aged_payables": "open_payables",
        "balance_sheet": "balance",
    }
    return schema.concept([concepts.get(report, "amount")])
