"""The books: a chart of accounts, the views that hold their figures, and what is known of those figures."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Literal

from milliner.frozen import Frozen
from milliner.notes import Note
from milliner.sources.tables import Table

SCHEMA = "books"
LEDGER, BALANCES, CASHBOOK = "ledger", "balances", "cashbook"
MEMORANDA = "report_figures"
OPEN_INVOICES, OPEN_BILLS = "open_invoices", "open_bills"
ELIMINATIONS = "Eliminations"
"""The entity whose rows cancel what the other entities owe and sell to one another."""
TODAY = "(CURRENT_DATE)"
"""In a view's SQL, the day on which it is read. It is replaced, so that a run's own date holds."""
_DAYS_IN_MONTH = 30

Side = Literal["debit", "credit"]
Half = Literal["profit", "balance"]
"""The accounts of the profit and loss account, or those of the balance sheet."""
StatementKind = Literal[
    "profit_and_loss", "balance_sheet", "cash_flow", "aged_receivables", "aged_payables", "transactions", "checks"
]


class DateRange(Frozen):
    first: date
    last: date

    def overlaps(self, other: "DateRange") -> bool:
        return self.first <= other.last and other.first <= self.last

    def holds(self, other: "DateRange") -> bool:
        return self.first <= other.first and other.last <= self.last


class StatementLine(Frozen):
    label: str
    statement: Half
    normal: Side


class Account(Frozen):
    name: str
    """Unique in the chart."""
    code: str | None = None
    line: str
    type: str | None = None
    """What the books themselves call its kind."""
    headings: tuple[str, ...] = ()
    """Those that it stands under within its line, outermost first."""
    tags: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    """Other lines that it could as well be on. A figure that depends on which is held up until someone says."""


class Summary(Frozen):
    """Dates for which a view has only totals, which cannot be cut shorter or split by what they lack."""

    view: str
    statement: Half
    dates: DateRange
    origin: str
    lacks: tuple[str, ...] = ()
    is_start_assumed: bool = False
    """It is a year to date, and nothing shows when that year began."""


class MissingDates(Frozen):
    """Dates for which a view has figures of some kind or entity, but not of this one."""

    view: str
    statement: Half
    dates: DateRange
    entity: str | None = None
    reason: str | None = None
    """Why the figures that it does have for them cannot be used."""


class TieOut(Frozen):
    """The result of one check."""

    code: str
    title: str
    passed: bool
    detail: str
    difference: Decimal = Decimal(0)
    """The largest, where it failed."""
    lines: tuple[str, ...] = ()
    """The lines whose figures it bears on."""
    views: tuple[str, ...] = ()
    dates: tuple[DateRange, ...] = ()
    """When it failed."""
    is_decisive: bool = False
    """The figures in use are far from their own printed total, so they cannot be given at all."""


class BooksView(Frozen):
    role: str
    """`ledger`, `balances`, `cashbook`, `open_invoices`, `open_bills`, or the name of a plan."""
    sql: str
    table: Table
    sources: tuple[str, ...] = ()
    """The names of the tables that it reads."""
    is_plan: bool = False
    lines: tuple[str, ...] = ()
    """The lines that it has figures for."""
    headers: Mapping[str, tuple[str, ...]] = {}
    """For each column, what it was made from, as `table.header`."""


class LedgerMapping(Frozen):
    """How one table is read, in its own column names. A catalog file may settle any of it."""

    account: str | None = None
    debit: str | None = None
    credit: str | None = None
    amount: str | None = None
    date: str | None = None
    positive: Literal["debit", "credit", "both"] | None = None
    """Which side `amount` shows as positive. With "both", each account's own side is."""
    holds: Literal["movements", "balances"] | None = None
    scale: int | None = None
    scenario: str | None = None
    lines: Mapping[str, tuple[str, ...]] = {}


class Books(Frozen):
    lines: Mapping[str, StatementLine]
    accounts: tuple[Account, ...]
    views: tuple[BooksView, ...]
    mappings: Mapping[str, LedgerMapping] = {}
    replaced: tuple[str, ...] = ()
    """The tables whose figures are all in the views, so that nothing else should add them up."""
    company: str | None = None
    folder: str = ""
    """Where its files are. A decision about these books holds there, and not for another company's."""
    entities: tuple[str, ...] = ()
    year_starts: int | None = None
    """The first month of the financial year, if the books show it."""
    year_may_start: int | None = None
    """Otherwise, a month that they hint at. A question whose dates depend on it is asked about."""
    last_day: date | None = None
    has_postings: bool = False
    has_purchases: bool = False
    """Suppliers' bills are posted to inventory, so that spend is more than what was charged to profit."""
    balances_run: bool = False
    """`balances` holds movements from the opening balances on, and not each date's balance."""
    balance_dates: tuple[date, ...] = ()
    """Otherwise, the only dates on which balances are known."""
    ageing: Mapping[str, tuple[str, ...]] = {}
    """For each view of open items, its ages from the youngest."""
    summaries: tuple[Summary, ...] = ()
    missing: tuple[MissingDates, ...] = ()
    checks: tuple[TieOut, ...] = ()
    lacking: Mapping[str, str] = {}
    """Why a view is missing, by its role."""
    notes: tuple[Note, ...] = ()

    # What the catalog calls all this.
    tables: Mapping[str, str] = {}
    metrics: Mapping[str, str] = {}
    splits: tuple[str, ...] = ()
    """The fields of the ledger that can explain a change, the most telling first."""
    statements: tuple[StatementKind, ...] = ()

    @property
    def scenarios(self) -> tuple[str, ...]:
        return tuple(view.role for view in self.views if view.is_plan)

    def view(self, role: str) -> BooksView | None:
        return next((view for view in self.views if view.role == role), None)

    def role_of(self, table: str) -> str | None:
        return next((role for role, name in self.tables.items() if name == table), None)

    def repeats_parties(self, field: str) -> bool:
        """Whether all the values of a field are among the ledger's parties."""
        table, _, column = field.partition(".")
        role = self.role_of(table)
        is_of_parties = column in ("party", "customer", "supplier") and (role, column) != (LEDGER, "party")
        return is_of_parties and role in (LEDGER, BALANCES, CASHBOOK)

    def ages_over(self, table: str, days: int) -> tuple[str, ...]:
        """The ages that hold just what is more than so many days old. There are none if no age starts there."""
        ages = self.ageing.get(self.role_of(table) or "", ())
        starts = (re.match(r"(?i)(?:over|older than|>)? ?(\d+)(?!\d| ?week)( ?month)?", age) for age in ages)
        lengths = (start and int(start[1]) * (_DAYS_IN_MONTH if start[2] else 1) for start in starts)
        place = next((n for n, length in enumerate(lengths) if length in (days, days + 1)), len(ages))
        return ages[place:]

    def accounts_under(self, member: str) -> list[Account]:
        """The accounts with this name or code; or else those of this heading, type or line."""
        wanted = member.strip().casefold()
        named = [one for one in self.accounts if wanted in (one.name.casefold(), (one.code or "").casefold())]
        return named or [
            one
            for one in self.accounts
            if wanted in (text.casefold() for text in (*one.headings, one.type or "", self.lines[one.line].label))
        ]

    def metric_for(self, member: str) -> str | None:
        """What is meant when an account, a heading or a line is named with no metric."""
        statements = {self.lines[account.line].statement for account in self.accounts_under(member)}
        return self.metrics.get("balance" if statements == {"balance"} else "amount") if statements else None
