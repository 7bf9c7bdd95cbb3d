"""The demo company's double-entry books, posted from its sales. Money is in whole cents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from random import Random
from typing import NamedTuple

from milliner.demo.trading import MONTHLY_GROWTH, Sale, month_end


class Account(NamedTuple):
    code: int
    name: str
    type: str


class Entry(NamedTuple):
    day: date
    debit: Account
    credit: Account
    amount: int


OPERATING = Account(1000, "Cash - operating", "Asset")
RESERVE = Account(1010, "Cash - reserve", "Asset")
RECEIVABLES = Account(1100, "Accounts receivable", "Asset")
INVENTORY = Account(1200, "Inventory", "Asset")
PAYABLES = Account(2000, "Accounts payable", "Liability")
CAPITAL = Account(3000, "Share capital", "Equity")
REVENUE = Account(4000, "Sales revenue", "Revenue")
COST_OF_SALES = Account(5000, "Cost of goods sold", "Cost of sales")

OPENING_BALANCES = {OPERATING: 900_000_00, RESERVE: 250_000_00, INVENTORY: 400_000_00}
EXPENSE_SHARES = {
    Account(6000, "Salaries and wages", "Operating expense"): 0.13,
    Account(6100, "Rent", "Operating expense"): 0.03,
    Account(6200, "Delivery", "Operating expense"): 0.035,
    Account(6300, "Marketing", "Operating expense"): 0.02,
    Account(6400, "Utilities", "Operating expense"): 0.01,
}
"""Each expense as a share of an average month's revenue."""
EXPENSE_SPREAD = (0.97, 1.03)
MONTHLY_SAVING = 10_000_00


def post_entries(random: Random, months: Sequence[date], sales: Sequence[Sale]) -> list[Entry]:
    opening = [Entry(months[0], account, CAPITAL, amount) for account, amount in OPENING_BALANCES.items()]
    entries = [*opening, *_trade(months, sales), *_overheads(random, months, sales)]
    return sorted(entries, key=lambda entry: entry.day)


def cash_balances(months: Sequence[date], entries: Sequence[Entry]) -> Iterator[tuple[date, Account, int]]:
    movements: Counter[tuple[date, Account]] = Counter()
    for entry in entries:
        movements[month_end(entry.day), entry.debit] += entry.amount
        movements[month_end(entry.day), entry.credit] -= entry.amount
    balances = {OPERATING: 0, RESERVE: 0}
    for day in map(month_end, months):
        for account in balances:
            balances[account] += movements[day, account]
            yield day, account, balances[account]


def _trade(months: Sequence[date], sales: Sequence[Sale]) -> Iterator[Entry]:
    revenue: Counter[date] = Counter()
    cogs: Counter[date] = Counter()
    receipts: Counter[date] = Counter()
    for sale in sales:
        revenue[sale.month] += sale.revenue
        cogs[sale.month] += sale.cogs
        receipts[sale.order.paid.replace(day=1)] += sale.revenue
    owed = 0
    for month in months:
        day = month_end(month)
        yield Entry(day, RECEIVABLES, REVENUE, revenue[month])
        yield Entry(day, OPERATING, RECEIVABLES, receipts[month])
        yield Entry(day, COST_OF_SALES, INVENTORY, cogs[month])
        yield Entry(day, INVENTORY, PAYABLES, cogs[month])
        if owed:
            yield Entry(day, PAYABLES, OPERATING, owed)
        owed = cogs[month]


def _overheads(random: Random, months: Sequence[date], sales: Sequence[Sale]) -> Iterator[Entry]:
    average = sum(sale.revenue for sale in sales) / len(months)
    for age, month in enumerate(months):
        size = average * MONTHLY_GROWTH ** (age - len(months) / 2)
        for account, share in EXPENSE_SHARES.items():
            yield Entry(month_end(month), account, OPERATING, round(size * share * random.uniform(*EXPENSE_SPREAD)))
        yield Entry(month_end(month), RESERVE, OPERATING, MONTHLY_SAVING)
