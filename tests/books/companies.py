"""Random double-entry books, and their statements worked out in plain Python. Money is in whole pence."""

import calendar
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

CREDIT_LINES = ("revenue", "other_income", "payables", "other_liabilities", "long_term_liabilities", "equity")
PROFIT_LINES = ("revenue", "cogs", "operating_expenses", "other_income", "other_expenses", "tax")
ASSET_LINES = ("cash", "receivables", "inventory", "other_assets", "fixed_assets")

# For each line: its first code, and names in British and in American usage. The first of each is always in the chart.
NAMES = {
    "fixed_assets": (100, "Plant and Machinery|Motor Vehicles|Fixtures and Fittings", "Equipment|Furniture|Trucks"),
    "inventory": (1000, "Stock", "Inventory Asset"),
    "receivables": (1100, "Debtors Control Account", "Accounts Receivable (A/R)"),
    "other_assets": (1150, "Prepayments|Other Debtors", "Prepaid Rent|Employee Loans"),
    "cash": (1200, "Bank Current Account|Petty Cash|Bank Deposit Account", "Checking|Savings"),
    "payables": (2100, "Creditors Control Account", "Accounts Payable (A/P)"),
    "other_liabilities": (2200, "VAT Liability|Accruals|P.A.Y.E.", "Sales Tax Payable|Accrued Wages|Deferred Revenue"),
    "long_term_liabilities": (2600, "Bank Loan|Hire Purchase", "Notes Payable|Mortgage"),
    "equity": (3000, "Ordinary Shares", "Common Stock"),
    "revenue": (4000, "Sales - Trade|Sales - Export|Repairs|Courses", "Product Sales|Consulting|Installation|Tuition"),
    "cogs": (5000, "Materials Purchased|Carriage|Sub-Contractors", "Cost of Goods Sold|Freight|Packaging"),
    "operating_expenses": (
        7000,
        "Gross Wages|Rent and Rates|Employers N.I.|Motor Expenses|Sundries|Canteen|Light and Heat",
        "Salaries|Rent|Advertising|Sales Commissions|Bank Charges|Janitorial|Legal Fees",
    ),
    "other_income": (8000, "Bank Interest Received", "Interest Income"),
    "other_expenses": (8500, "Loan Interest Paid", "Interest Expense"),
    "tax": (9000, "Corporation Tax Charge", "Income Tax Expense"),
}
CUSTOMERS = ("Ash & Sons", "Birch Ltd", "Cole, Dunn LLP", "O'Neill's")
SUPPLIERS = ("Fenn Metals", "Gorse Estates", "Holt Freight")
DEPARTMENTS = ("Works", "Office")


class Account(NamedTuple):
    code: str
    name: str
    line: str

    @property
    def sign(self):
        return -1 if self.line in CREDIT_LINES else 1


class Posting(NamedTuple):
    day: date
    journal: int
    account: Account
    net: int
    party: str = ""
    department: str = ""
    memo: str = ""


@dataclass(frozen=True)
class Company:
    name: str
    is_british: bool
    first_month: int
    """Of its financial year."""
    accounts: list
    months: list
    """The last day of each."""
    opening: dict
    postings: list

    def year_start(self, day):
        return date(day.year - (day.month < self.first_month), self.first_month, 1)

    def movements(self, first, last):
        nets = Counter()
        for posting in self.postings:
            nets[posting.account] += posting.net * (first <= posting.day <= last)
        return nets

    def trial_balance(self, day):
        """Income and costs for the year to date, with those of earlier years in reserves."""
        nets, start = Counter(self.opening), self.year_start(day)
        for posting in (posting for posting in self.postings if posting.day <= day):
            is_closed = posting.account.line in PROFIT_LINES and posting.day < start
            nets[self.reserves if is_closed else posting.account] += posting.net
        return nets

    @property
    def reserves(self):
        return next(account for account in self.accounts if account.code == "3200")

    def statements(self, last):
        """The subtotals of the three statements, for the month that ends on this day."""
        first = last.replace(day=1)
        month, closing, opening = (
            self.movements(first, last),
            self.trial_balance(last),
            self.trial_balance(first - timedelta(1)),
        )

        def total(nets, *lines):
            return sum(net for account, net in nets.items() if account.line in lines)

        debts = ("payables", "other_liabilities", "long_term_liabilities")
        depreciation = sum(net for account, net in month.items() if account.code == "7900")
        return {
            "revenue": -total(month, "revenue"),
            "gross_profit": -total(month, "revenue", "cogs"),
            "operating_profit": -total(month, "revenue", "cogs", "operating_expenses"),
            "profit": -total(month, *PROFIT_LINES),
            "current_assets": total(closing, *ASSET_LINES[:-1]),
            "total_assets": total(closing, *ASSET_LINES),
            "current_liabilities": -total(closing, *debts[:2]),
            "total_liabilities": -total(closing, *debts),
            "equity": -total(closing, "equity", *PROFIT_LINES),
            "investing": -total(month, "fixed_assets") - depreciation,
            "financing": -total(month, "long_term_liabilities"),
            "opening_cash": total(opening, "cash"),
            "closing_cash": total(closing, "cash"),
        }


def month_end(year, month):
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, calendar.monthrange(year, month)[1])


def company(seed, months=15):
    random = Random(seed)
    is_british, first_month = seed % 2 == 0, random.choice([1, 4, 7, 10])
    accounts = _chart(random, is_british)
    ends = [month_end(2024, first_month + later) for later in range(months)]
    opening = {
        a: a.sign * random.randint(50_000, 9_000_000)
        for a in accounts
        if a.line not in PROFIT_LINES and a.code not in ("0190", "3200")
    }
    opening[next(a for a in accounts if a.code == "3200")] = -sum(opening.values())
    entries = [
        (end.replace(day=random.randint(1, end.day)), lines) for end in ends for lines in _month(random, accounts)
    ]
    postings = [
        Posting(day, n, *line)
        for n, (day, lines) in enumerate(sorted(entries, key=lambda e: e[0]), 2)
        for line in lines
    ]
    return Company(
        "Wrenfield Joinery Ltd" if is_british else "Pinecrest Tools Inc",
        is_british,
        first_month,
        accounts,
        ends,
        opening,
        postings,
    )


def _chart(random, is_british):
    accounts = []
    for line, (code, *usages) in NAMES.items():
        first, *others = usages[not is_british].split("|")
        names = [first, *random.sample(others, random.randint(0, len(others)))]
        accounts += [Account(f"{code + 10 * place:04}", name, line) for place, name in enumerate(names)]
    accounts += [
        Account("0190", "Accumulated Depreciation", "fixed_assets"),
        Account("3200", "Profit and Loss Account" if is_british else "Retained Earnings", "equity"),
        Account("7900", "Depreciation", "operating_expenses"),
    ]
    return sorted(accounts)


def _month(random, accounts):
    """Journals, each a list of account, net debit, party, department and memo."""
    on = {line: [a for a in accounts if a.line == line and a.code not in ("0190", "7900")] for line in NAMES}
    coded = {account.code: account for account in accounts}
    bank, debtors, creditors, tax = (on[line][0] for line in ("cash", "receivables", "payables", "other_liabilities"))

    def entry(debit, credit, most, party="", memo=""):
        amount, department = random.randint(most // 3, most), random.choice(DEPARTMENTS)
        return [
            (a, net, party, department * (a.line in PROFIT_LINES), memo)
            for a, net in ((debit, amount), (credit, -amount))
        ]

    for account in on["revenue"] * 2:
        customer = random.choice(CUSTOMERS)
        yield entry(debtors, account, 900_000, customer, "Invoice") + entry(debtors, tax, 90_000, customer, "Tax")
        yield entry(bank, debtors, 900_000, customer, "Receipt")
    for account in on["cogs"] + on["operating_expenses"]:
        supplier = random.choice(SUPPLIERS)
        yield entry(account, creditors, 300_000, supplier, "Bill")
        yield entry(creditors, bank, 290_000, supplier, "Payment")
    yield entry(coded["7900"], coded["0190"], 20_000)
    yield entry(bank, on["other_income"][0], 3_000)
    yield entry(on["other_expenses"][0], bank, 5_000)
    yield entry(on["tax"][0], random.choice(on["other_liabilities"]), 9_000)
    for line in ("fixed_assets", "inventory", "other_assets", "long_term_liabilities"):
        yield entry(random.choice(on[line]), random.choice(on["cash"]), 30_000)
