"""What is owed, and what is overdue."""

from milliner.language.chart import rule
from milliner.language.lexicon import Numeral
from milliner.language.open_items import Debt
from milliner.language.schema import Schema
from milliner.language.senses import Verb
from milliner.language.tree import Criteria, Expression, FieldTest, Has, MemberSet, restrict

MOST_DAYS = 36_500


@rule("Arrears", "Owed", cost=0)
def owed(_: Schema, debt: Debt) -> tuple[Debt, Criteria]:
    return debt, debt.unsettled


@rule("Arrears", "Overdue", cost=0)
def overdue(schema: Schema, debt: Debt) -> tuple[Debt, Criteria] | None:
    where = debt.overdue(schema)
    return (debt, where) if where else None


@rule("Arrears", "Op Number Span Overdue", cost=0)
def days_overdue(schema: Schema, op: str, number: Numeral, unit: str, debt: Debt) -> tuple[Debt, Criteria] | None:
    fits = op in ("gt", "gte") and unit == "days" and 0 < number.value < MOST_DAYS
    where = debt.overdue(schema, int(number.value) - (op == "gte")) if fits else ()
    return (debt, where) if where else None


@rule("Arrears", "Overdue|Owed by|for? Op Number Span", cost=0)
def overdue_by(schema: Schema, debt: Debt, op: str, number: Numeral, unit: str) -> tuple[Debt, Criteria] | None:
    return days_overdue(schema, op, number, unit, debt)


@rule("Adjective", "Arrears", cost=0.1)
def still_open(schema: Schema, arrears: tuple[Debt, Criteria]) -> Criteria | None:
    debt, where = arrears
    return where or (Has(MemberSet(debt.table)),)


@rule("Figure", "Arrears", "much|what be still? Arrears", "vague be? Arrears", cost=0.3)
def amount_open(schema: Schema, arrears: tuple[Debt, Criteria]) -> Expression | None:
    debt, where = arrears
    named = (
        schema.concept(["overdue_receivables", "overdue_payables"], [debt.table])
        if where and where == debt.overdue(schema)
        else None
    )
    return named or debt.owed(where)


@rule("Figure", "Arrears Noun", "vague of Arrears Noun", cost=0.1)
def items_open(schema: Schema, arrears: tuple[Debt, Criteria], items: MemberSet) -> Expression | None:
    """ "Overdue invoices by customer" asks for their amount."""
    amount = amount_open(schema, arrears) if items.table == arrears[0].table and schema.is_event(items) else None
    return amount and restrict(amount, items.where)


@rule("Figure", "much Value aux? Owing", cost=0)
def on_an_account(schema: Schema, account: FieldTest, _: str) -> Expression | None:
    """ "How much VAT do we owe?" is that account's balance."""
    amount = schema.of_named_accounts((account,))
    return restrict(amount, (account,)) if amount and amount == schema.concept(["balance"]) else None


@rule("Figure", "much|what be still? Owing prep Value", cost=0)
def left_on_an_account(schema: Schema, owing: str, account: FieldTest) -> Expression | None:
    """ "How much is outstanding on the loan?" is the same."""
    return on_an_account(schema, account, owing)


@rule("Verb", "Arrears", cost=0.1)
def owes(schema: Schema, arrears: tuple[Debt, Criteria]) -> Verb | None:
    amount = amount_open(schema, arrears)
    return Verb(arrears[0].table, measure=amount, is_a_balance=True) if amount else None
