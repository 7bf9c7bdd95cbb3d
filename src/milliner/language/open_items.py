"""What is owed or overdue: the items that are still open, and on whose side the debt is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import Arithmetic, Criteria, Expression, FieldTest, Node, Not, Quantity, restrict
from milliner.semantic.catalog import Field, Role

SIDES = {False: ("open_receivables", "receivables"), True: ("open_payables", "payables")}
"""The concepts that hold a debt, by whether it is ours."""


@dataclass(frozen=True)
class Debt(Node):
    table: str
    amount: Expression | None
    """None if some items are paid in part by amounts that the data does not give."""
    unsettled: Criteria = ()
    """What tells the open rows from the rest, if the table has both."""
    due: str | None = None
    days_late: str | None = None
    """Where the books have aged each item as at the list's own date."""

    def overdue(self, schema: Schema, days: int = 0) -> Criteria:
        if self.days_late:
            return (FieldTest(self.days_late, "gt", (days,)),)
        if (books := schema.catalog.books) and not self.due and books.role_of(self.table):  # an aged summary
            ages = books.ages_over(self.table, days) if days else ()
            late = (
                FieldTest(f"{self.table}.ageing", values=ages)
                if days
                else FieldTest(f"{self.table}.due_status", values=("Overdue",))
            )
            return (late,) if late.values and schema.field(late.field) else ()
        cut_off = (schema.today - timedelta(days)).isoformat()
        return (*self.unsettled, FieldTest(self.due, "lt", (cut_off,))) if self.due else ()

    def owed(self, where: Criteria) -> Expression | None:
        return self.amount and restrict(self.amount, where)


def debts(schema: Schema, *, ours: bool) -> Iterator[Debt]:
    """What we owe is never what we are owed."""
    if listed := schema.concept(SIDES[ours][:1]):
        days = schema.field(f"{listed.table}.days_overdue")
        yield Debt(listed.table, listed, (), schema.deadline(listed.table), days.name if days else None)
        return
    tables = [
        e.name
        for e in schema.catalog.entities.values()
        if schema.dates(e.name, "due") and schema.is_of_purchases(e.name) == ours
    ]
    lists = [debt for table in tables if (debt := _open_items(table, schema, SIDES[ours][1]))]
    wholes = [debt for debt in lists if not any(schema.looks_up(debt.table, o.table) for o in lists if o is not debt)]
    lists = wholes or lists[:1]  # two lists of the same items look each other up
    balance = schema.concept(SIDES[ours][1:])
    yield from lists or ([Debt(balance.table, balance)] if balance else [])


def _open_items(table: str, schema: Schema, concept: str) -> Debt | None:
    """The amount outstanding; or else what was billed, with its tax, less what was paid."""
    sums = [
        m for m in schema.actuals if m.tables == (table,) and m.formula.startswith("sum(") and m.unit.kind != "count"
    ]
    unsettled, due = _unsettled(table, schema), schema.dates(table, "due")[0].name
    by_concept = {metric.concept: schema.amount(metric) for metric in reversed(sums)}
    if concept in by_concept:
        return Debt(table, by_concept[concept], unsettled, due)
    gross = [
        schema.amount(m)
        for m in sums
        if not m.concept and (schema.is_called(m.label, "gross") or m.label.casefold() == "total")
    ]
    billed: Quantity | None = next(iter(gross), None) or by_concept.get("revenue") or by_concept.get("spend")
    if not (billed and unsettled):
        return None
    if "payments" in by_concept:
        return Debt(table, Arithmetic("-", billed, by_concept["payments"]), unsettled, due)
    fields = schema.catalog.fields_of(table)
    signs = [
        *(v for f in fields if _paid(f, schema) for v in f.values),
        *(f.label for f in fields if f.role is Role.MEASURE),
    ]
    return Debt(table, None if any(schema.is_called(sign, "partly") for sign in signs) else billed, unsettled, due)


def _paid(field: Field, schema: Schema) -> tuple[str, ...]:
    return tuple(value for value in field.values if " ".join(phrase_of(value)) in schema.language.names["settled"])


def _unsettled(table: str, schema: Schema) -> Criteria:
    fields = schema.catalog.fields_of(table)
    statuses = (FieldTest(field.name, values=paid) for field in fields if (paid := _paid(field, schema)))
    dates = (FieldTest(date.name, "not_blank") for date in schema.dates(table, "settled"))
    settled = next(statuses, None) or next(dates, None)
    void = (Not((FieldTest(field.name, values=field.void),)) for field in fields if field.void)
    return (Not((settled,)), *void) if settled else ()
