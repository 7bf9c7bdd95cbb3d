"""The accounts that a figure of the books is made of."""

from milliner.language.chart import rule
from milliner.language.open_items import Debt
from milliner.language.schema import Schema
from milliner.language.tree import Expression, MemberSet


@rule("Noun", "which Figure", cost=0.6)
def accounts_of(schema: Schema, measure: Expression) -> MemberSet | None:
    """ "Which costs were over budget?" asks for accounts."""
    account, metric = schema.account(measure), schema.metric(measure)
    lines = schema.lines_of(metric) if metric and schema.catalog.books and not measure.where else None
    return MemberSet(lines.field.partition(".")[0], account, where=(lines,), plural=True) if account and lines else None


@rule("Figure", "much of idle? Figure be Overdue", cost=0)
def overdue_part(schema: Schema, measure: Expression, debt: Debt) -> Expression | None:
    """ "How much of our debtors was overdue?" is in the list of open items, and not in the balance sheet."""
    concept = getattr(schema.metric(measure), "concept", None)
    return None if measure.where else schema.concept([f"overdue_{concept}"], [debt.table])


@rule("Noun", "Figure Noun", cost=0.3)
def accounts_named_so(schema: Schema, measure: Expression, members: MemberSet) -> MemberSet | None:
    """ "Expense accounts"."""
    return accounts_of(schema, measure) if members.field == schema.account(measure) and not members.where else None
