"""The demo company's double-entry books, posted from its sales. Money is in whole cents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from milliner.demo.trading import MONTHLY_GROWTH, Sale, month_end


class DemoAccount(NamedTuple):
    code: int
    name: str
    type: str
    department: str = ""
    supplier: str = ""


class DemoEntry(NamedTuple):
    day: date
    type: str
    debit: DemoAccount
    credit: DemoAccount
    amount: int
    party: str = ""
    memo: str = ""


OPERATING = DemoAccount(1000, "Cash - operating", "Bank")
RESERVE = DemoAccount(1010, "Cash - reserve", "Bank")
RECEIVABLES = DemoAccount(1100, "Accounts receivable", "Current asset")
INVENTORY = DemoAccount(1200, "Inventory", "Current asset")
VEHICLES = DemoAccount(1500, "Vans and equipment", "Fixed asset")
WRITTEN_OFF = DemoAccount(1590, "Accumulated depreciation", "Fixed asset")
PAYABLES = DemoAccount(2000, "Accounts payable", "Current liability")
LOAN = DemoAccount(2700, "Bank loan", "Long-term liability")
CAPITAL = DemoAccount(3000, "Share capital", "Equity")
REVENUE = DemoAccount(4000, "Sales revenue", "Revenue")
COST_OF_SALES = DemoAccount(5000, "Cost of goods sold", "Cost of sales")
LEGAL = DemoAccount(6500, "Legal fees", "Operating expense", "Office", "Quill & Mortlake")
DEPRECIATION = DemoAccount(6800, "Depreciation", "Operating expense", "Warehouse")
INTEREST = DemoAccount(8000, "Loan interest", "Other expense", "Office")

OPENING_BALANCES = {
    OPERATING: 900_000_00,
    RESERVE: 250_000_00,
    INVENTORY: 400_000_00,
    VEHICLES: 240_000_00,
    LOAN: -300_000_00,
}
EXPENSE_SHARES = {
    DemoAccount(6000, "Salaries and wages", "Operating expense", "Warehouse"): 0.13,
    DemoAccount(6100, "Rent", "Operating expense", "Warehouse", "Tolland Estates"): 0.03,
    DemoAccount(6200, "Delivery", "Operating expense", "Transport", "Swiftwater Haulage"): 0.035,
    DemoAccount(6300, "Marketing", "Operating expense", "Office", "Lantern Media"): 0.02,
    DemoAccount(6400, "Utilities", "Operating expense", "Warehouse", "Valley Power"): 0.01,
}
"""Each expense as a share of an average month's revenue."""
FIXED_COSTS = {LEGAL: 1_200_00, DEPRECIATION: 4_000_00, INTEREST: 1_100_00}
GROWERS = {
    "Coffee": "Altura Importers", "Tea": "Kestrel Leaf Traders", "Bakery": "Millrace Ovens",
    "Dairy": "Thornfield Creamery", "Packaging": "Boxwood Paper",
}  # fmt: skip
EXPENSE_SPREAD = (0.97, 1.03)
MONTHLY_SAVING, MONTHLY_REPAYMENT = 10_000_00, 5_000_00
ONE_OFF_BILL, ONE_OFF_MEMO = 18_500_00, "Review of the supply contract"
BILL_DAY = 20
CREDIT_DAYS = timedelta(days=30)


def post_entries(random: Random, months: Sequence[date], sales: Sequence[Sale]) -> list[DemoEntry]:
    """The last month has one bill that nobody budgeted for."""
    opening = [
        DemoEntry(
            months[0],
            "Journal",
            *((account, CAPITAL) if amount > 0 else (CAPITAL, account)),
            abs(amount),
            memo="Opening balances",
        )
        for account, amount in OPENING_BALANCES.items()
    ]
    one_off = DemoEntry(
        months[-1].replace(day=BILL_DAY), "Bill", LEGAL, PAYABLES, ONE_OFF_BILL, LEGAL.supplier, ONE_OFF_MEMO
    )
    entries = [*opening, *_trade(sales), *_overheads(random, months, sales), one_off]
    paid = [
        DemoEntry(bill.day + CREDIT_DAYS, "Bill payment", PAYABLES, OPERATING, bill.amount, bill.party)
        for bill in bills(entries)
    ]
    return sorted(
        (entry for entry in (*entries, *paid) if entry.day <= month_end(months[-1])), key=lambda entry: entry.day
    )


def bills(entries: Sequence[DemoEntry]) -> list[DemoEntry]:
    return [entry for entry in entries if entry.credit == PAYABLES]


def balances_at(day: date, entries: Sequence[DemoEntry]) -> Counter[DemoAccount]:
    nets: Counter[DemoAccount] = Counter()
    for entry in (entry for entry in entries if entry.day <= day):
        nets[entry.debit] += entry.amount
        nets[entry.credit] -= entry.amount
    return nets


def usual_costs(months: Sequence[date], sales: Sequence[Sale]) -> dict[DemoAccount, float]:
    """Those that grow with the business, in the first month."""
    size = sum(sale.revenue for sale in sales) / len(months) * MONTHLY_GROWTH ** (-len(months) / 2)
    return {account: size * share for account, share in EXPENSE_SHARES.items()}


def _trade(sales: Sequence[Sale]) -> Iterator[DemoEntry]:
    """Each customer's orders and payments are posted once a month."""
    revenue, receipts, cogs = (Counter[tuple[date, str]]() for _ in range(3))
    for sale in sales:
        revenue[month_end(sale.month), sale.order.customer.name] += sale.revenue
        receipts[month_end(sale.order.paid), sale.order.customer.name] += sale.revenue
        cogs[sale.month, sale.product.category] += sale.cogs
    yield from (
        DemoEntry(day, "Invoice", RECEIVABLES, REVENUE, amount, name) for (day, name), amount in revenue.items()
    )
    yield from (
        DemoEntry(day, "Receipt", OPERATING, RECEIVABLES, amount, name) for (day, name), amount in receipts.items()
    )
    for (month, category), amount in cogs.items():
        yield DemoEntry(month.replace(day=BILL_DAY), "Bill", INVENTORY, PAYABLES, amount, GROWERS[category])
        yield DemoEntry(month_end(month), "Journal", COST_OF_SALES, INVENTORY, amount)


def _overheads(random: Random, months: Sequence[date], sales: Sequence[Sale]) -> Iterator[DemoEntry]:
    usual = usual_costs(months, sales)
    for age, month in enumerate(months):
        grown = {
            account: round(cost * MONTHLY_GROWTH**age * random.uniform(*EXPENSE_SPREAD))
            for account, cost in usual.items()
        }
        for account, amount in (grown | FIXED_COSTS).items():
            if account.supplier:
                yield DemoEntry(month.replace(day=BILL_DAY), "Bill", account, PAYABLES, amount, account.supplier)
            else:
                yield DemoEntry(
                    month_end(month), "Journal", account, WRITTEN_OFF if account == DEPRECIATION else OPERATING, amount
                )
        yield DemoEntry(month_end(month), "Transfer", RESERVE, OPERATING, MONTHLY_SAVING)
        yield DemoEntry(month_end(month), "Journal", LOAN, OPERATING, MONTHLY_REPAYMENT)
