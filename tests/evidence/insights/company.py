"""Invented companies' ledgers, with the ordinary irregularity of real ones, in which a fault can be planted."""

import csv
import math
import random
from dataclasses import dataclass, field
from datetime import date

TODAY = date(2025, 7, 10)
COLUMNS = ["Date", "Document", "Type", "Account", "Account Type", "Department", "Name", "Memo", "Debit", "Credit"]
BANK, DEBTORS, CREDITORS = (
    ("Current Account", "Bank"),
    ("Trade Debtors", "Accounts Receivable"),
    ("Trade Creditors", "Accounts Payable"),
)
SALES, MATERIALS = ("Sales", "Income"), ("Materials", "Cost of Goods Sold")
OVERHEADS = {"Electricity": 0.02, "Travel": 0.03, "Advertising": 0.04, "Software": 0.02, "Legal Fees": 0.01}


def months_to(last, count):
    index = last.year * 12 + last.month - 1
    return [date(n // 12, n % 12 + 1, 1) for n in range(index - count + 1, index + 1)]


@dataclass
class Company:
    """Each posting is (day, account, account type, party, memo, debit less credit, document, type)."""

    months: list
    size: float
    postings: list = field(default_factory=list)

    def post(self, day, debited, credited, amount, party="", memo="", kind="Bill"):
        document = f"D{len(self.postings) // 2 + 1}"
        for account, sign in ((debited, 1), (credited, -1)):
            self.postings.append((day, *account, party, memo, sign * round(amount, 2), document, kind))

    def bill(self, day, account, amount, party, memo=""):
        self.post(day, (account, "Expense"), CREDITORS, amount, party, memo or f"{account} {day:%b %Y}")

    def drop(self, since, account=None, party=None):
        gone = {p[6] for p in self.postings if p[0] >= since and account in (None, p[1]) and party in (None, p[3])}
        self.postings = [posting for posting in self.postings if posting[6] not in gone]

    def total(self, first, last, *types, account=None):
        """Debits less credits."""
        kept = (p for p in self.postings if first <= p[0].replace(day=1) <= last and (p[2] in types or p[1] == account))
        return round(sum(posting[5] for posting in kept), 2)

    def profit(self, first, last=None):
        return -self.total(first, last or first, "Income", "Cost of Goods Sold", "Expense")

    def rows(self):
        for day, account, account_type, party, memo, net, document, kind in self.postings:
            department = (
                ""
                if account_type not in ("Expense", "Income")
                else "Sales"
                if account in ("Sales", "Travel")
                else "Office"
            )
            yield [
                day,
                document,
                kind,
                account,
                account_type,
                department,
                party,
                memo,
                max(net, 0) or "",
                max(-net, 0) or "",
            ]


def company(seed, count=None):
    draw = random.Random(seed)
    made = Company(months_to(date(2025, 6, 1), count or draw.choice([14, 18, 24, 30])), 10 ** draw.uniform(4.7, 6))
    growth, swing, peak = draw.uniform(-0.005, 0.025), draw.choice([0, 0.1, 0.3]), draw.randrange(12)
    noise = {name: draw.choice([0.03, 0.08, 0.15, 0.25]) for name in OVERHEADS}
    regularity = draw.choice([1, 1, 0.9, 0.7])
    customers = {
        f"Customer {letter}": weight for letter, weight in zip("ABCDEFGH", (24, 18, 15, 12, 10, 9, 7, 5), strict=True)
    }
    made.post(made.months[0], BANK, ("Share Capital", "Equity"), made.size * 6, memo="Opening balances", kind="Journal")
    for number, month in enumerate(made.months):
        level = made.size * (1 + growth) ** number
        sales = level * (1 + swing * math.cos((month.month - peak) * math.pi / 6))
        for name, weight in customers.items():
            if name < "Customer C" or draw.random() < regularity:
                amount = sales * weight / 100 * draw.lognormvariate(0, 0.08)
                made.post(month.replace(day=draw.randint(1, 28)), DEBTORS, SALES, amount, name, "Goods", "Invoice")
                made.post(month.replace(day=28), BANK, DEBTORS, amount * 0.97, name, "Receipt", "Payment")
        made.post(
            month.replace(day=12), MATERIALS, BANK, sales * 0.35 * draw.lognormvariate(0, 0.05), "Timber Yard", "Timber"
        )
        made.post(
            month.replace(day=28), ("Wages and Salaries", "Expense"), BANK, level * 0.3, "Jo Bloggs", "Pay", "Journal"
        )
        _overheads(made, month, level, noise, draw)
    return made


def _overheads(made, month, level, noise, draw):
    for name, share in OVERHEADS.items():
        made.bill(
            month.replace(day=draw.randint(1, 28)),
            name,
            level * share * draw.lognormvariate(0, noise[name]),
            f"{name} Ltd",
        )
    for day in (3, 10, 17, 24):
        made.bill(month.replace(day=day), "Cleaning", round(made.size * 0.002), "Sparkle", "Weekly clean")
    if month.month % 3 == 0:
        made.bill(month.replace(day=25), "Rent", made.size * 0.15, "Landlord")
    if month.month == 6:
        made.bill(month.replace(day=5), "Insurance", level * 0.08, "Insurer")
    if draw.random() < 0.4:
        made.bill(month.replace(day=9), "Repairs", level * 0.01 * draw.lognormvariate(0, 0.5), "Handyman")


def write_ledger(folder, *companies):
    """Several companies are the entities E0, E1 and so on of one ledger."""
    folder.mkdir(exist_ok=True)
    with (folder / "ledger.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS + ["Entity"] * (len(companies) > 1))
        for number, each in enumerate(companies):
            writer.writerows(row + [f"E{number}"] * (len(companies) > 1) for row in each.rows())
    return folder


def write_budget(folder, amounts, months):
    """`amounts` gives each account's budget for a month."""
    rows = [f"{month:%Y-%m},{account},{amount}\n" for month in months for account, amount in amounts.items()]
    (folder / "budget.csv").write_text("Month,Account,Budget\n" + "".join(rows))
