"""The accounts that a figure of the books is made of."""

from milliner.language.chart import rule
from milliner.language.debts import Debt
from milliner.language.schema import Schema
from milliner.language.tree import Measure, Members


@rule("Noun", "which Figure", cost=0.6)
def accounts_of(schema: Schema, measure: Measure) -> Members | None:
    """ "Which costs were over budget?" asks for accounts."""
    account, metric = schema.account(measure), schema.metric(measure)
    lines = schema.lines_of(metric) if metric and schema.catalog.books and not measure.where else None
    return Members(lines.field.partition(".")[0], account, where=(lines,), plural=True) if account and lines else None


@rule("Figure", "much of idle? Figure be Overdue", cost=0)
def overdue_part(schema: Schema, measure: Measure, debt: Debt) -> Measure | None:
    """ "How much of our debtors was overdue?" is in the list of open items, and not in the balance sheet."""
    concept = getattr(schema.metric(measure), "concept", None)
    return None if measure.where else schema.concept([f"overdue_{concept}"], [debt.table])


@rule("Noun", "Figure Noun", cost=0.3)
def accounts_named_so(schema: Schema, measure: Measure, members: Members) -> Members | None:
    """ "Expense accounts"."""
    return accounts_of(schema, measure) if members.field == schema.account(measure) and not members.where else None
