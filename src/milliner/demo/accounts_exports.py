"""What the demo company's accounting system and its controller's spreadsheet export."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from milliner.demo import books
from milliner.demo.books import DemoAccount, DemoEntry
from milliner.demo.sheets import Sheet, dollars
from milliner.demo.trading import MONTHLY_GROWTH, Sale, add_months, month_end

_YEAR = 12
_FIRST_DOCUMENT = 1001
_FIRST_OF_PROFIT = 4000
_TO_HUNDREDS = -4
_SECTIONS = {
    "Current assets": ("Bank", "Current asset"),
    "Fixed assets": ("Fixed asset",),
    "Current liabilities": ("Current liability",),
    "Long-term liabilities": ("Long-term liability",),
    "Equity": ("Equity",),
}


def ledger_sheet(entries: Sequence[DemoEntry]) -> Sheet:
    yield (
        "date",
        "document",
        "type",
        "account_code",
        "account_name",
        "account_type",
        "department",
        "name",
        "memo",
        "debit",
        "credit",
    )
    for number, entry in enumerate(entries, _FIRST_DOCUMENT):
        for account, amounts in ((entry.debit, (entry.amount, 0)), (entry.credit, (0, entry.amount))):
            described = account.code, account.name, account.type, account.department
            yield entry.day, f"J{number}", entry.type, *described, entry.party, entry.memo, *map(dollars, amounts)


def cash_sheet(months: Sequence[date], entries: Sequence[DemoEntry]) -> Sheet:
    yield "month_end", "account", "cash_balance"
    for day in map(month_end, months):
        balances = books.balances_at(day, entries)
        yield from ((day, account.name, dollars(balances[account])) for account in (books.OPERATING, books.RESERVE))


def bills_sheet(entries: Sequence[DemoEntry], last_day: date) -> Sheet:
    yield "supplier", "bill_date", "due_date", "amount_outstanding"
    unpaid = (bill for bill in books.bills(entries) if bill.day + books.CREDIT_DAYS > last_day)
    yield from ((bill.party, bill.day, bill.day + books.CREDIT_DAYS, dollars(bill.amount)) for bill in unpaid)


def balance_sheet(company: str, entries: Sequence[DemoEntry], last_day: date) -> Sheet:
    balances, year_end = books.balances_at(last_day, entries), date(last_day.year - 1, _YEAR, 31)
    earned, before = (
        sum(net for a, net in nets.items() if a.code >= _FIRST_OF_PROFIT)
        for nets in (balances, books.balances_at(year_end, entries))
    )
    balances.update(
        {
            DemoAccount(3200, "Retained earnings", "Equity"): before,
            DemoAccount(3900, "Current year earnings", "Equity"): earned - before,
        }
    )
    yield from (
        (company, ""),
        ("Balance Sheet", ""),
        (f"As of {last_day:%B} {last_day.day}, {last_day.year}", ""),
        ("", ""),
        ("Account", "Total"),
    )
    for heading, types in _SECTIONS.items():
        sign, accounts = (
            1 if "assets" in heading else -1,
            sorted(account for account in balances if account.type in types),
        )
        yield heading, ""
        yield from ((f"   {account.name}", dollars(sign * balances[account])) for account in accounts)
        yield f"Total {heading}", dollars(sign * sum(balances[account] for account in accounts))


def operating_budget_sheet(
    company: str, months: Sequence[date], expected: Sequence[Sale], sales_budget: Sequence[Sequence[object]]
) -> Sheet:
    """The whole of the latest year. Its sales and their cost are those of the sales budget, as far as that goes."""
    year = [date(months[-1].year, month, 1) for month in range(1, _YEAR + 1)]
    planned = {account: Counter[str]() for account in (books.REVENUE, books.COST_OF_SALES)}
    for month, _, *amounts in sales_budget[1:]:
        for totals, amount in zip(planned.values(), amounts, strict=True):
            totals[str(month)] += round(100 * float(str(amount).strip("$").replace(",", "")))
    rows = {
        account: [
            totals[f"{m:%Y-%m}"] or totals[f"{add_months(m, -_YEAR):%Y-%m}"] * MONTHLY_GROWTH**_YEAR for m in year
        ]
        for account, totals in planned.items()
    }
    ages = range(months.index(year[0]), months.index(year[0]) + _YEAR)
    rows |= {
        account: [cost * MONTHLY_GROWTH**age for age in ages]
        for account, cost in books.usual_costs(months, expected).items()
    }
    rows |= {account: [cost] * _YEAR for account, cost in books.FIXED_COSTS.items()}
    yield from ((text, *[""] * (_YEAR + 2)) for text in (f"{company}: Budget {year[0].year}", ""))
    yield "Account code", "Account", "Department", *(f"{month:%b %Y}" for month in year)
    yield from (
        (a.code, a.name, a.department, *(dollars(round(amount, _TO_HUNDREDS)) for amount in own))
        for a, own in rows.items()
    )
