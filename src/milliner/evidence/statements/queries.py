"""Runs the queries behind one statement, and keeps their trail."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from milliner.books.doubts import account_doubt
from milliner.books.model import BALANCES, LEDGER, Books, StatementKind
from milliner.evidence.artifacts import Lineage
from milliner.evidence.statements.request import StatementRequest
from milliner.notes import Note, basis
from milliner.semantic.calendars import DAY, Calendar, Period
from milliner.semantic.compiler import refusals
from milliner.semantic.compiler.facts.doubts import choices_of
from milliner.semantic.engine import Engine
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Query
from milliner.semantic.results import Origin, Refusal, Result

GRAINS = ("month", "quarter", "year")
_ROWS = ("account", "account_code", "line", "heading")
"""What a statement is by in any case."""
_NO_BOOKS = "The data has no ledger, trial balance or printed statement to make that from."
_LACKING: Mapping[StatementKind, str] = {
    "profit_and_loss": "These books have no actual income and costs.",
    "cash_flow": "A cash flow statement needs income and costs, and a balance sheet at each end of its period.",
    "aged_receivables": "These books have no list of what customers owe. Add an aged debtors report.",
    "aged_payables": "These books have no list of what is owed to suppliers. Add an aged creditors report.",
    "transactions": "These books have only totals, and no entries. Add a general ledger.",
    "checks": "These books have no two figures that could be checked against each other.",
}
_OF_THE_METHOD = ("definition", "shown-apart", "missing-as-zero", "balance-date")
"""Notes on how a query was put, which say nothing of the statement."""


class NoStatement(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


def refused(message: str, rule: str = refusals.MISSING) -> NoStatement:
    return NoStatement(Refusal(rule=rule, message=message))


@dataclass
class StatementQueries:
    engine: Engine
    books: Books
    request: StatementRequest
    results: list[Result] = field(default_factory=list)
    remarks: list[Note] = field(default_factory=list)

    @classmethod
    def of(cls, engine: Engine, request: StatementRequest) -> "StatementQueries":
        books = engine.catalog.books
        if books is None:
            raise refused(_NO_BOOKS)
        if request.statement not in books.statements:
            needs_balances = request.statement in ("balance_sheet", "cash_flow") and BALANCES in books.lacking
            raise refused(books.lacking[BALANCES] if needs_balances else _LACKING.get(request.statement, _NO_BOOKS))
        is_by_row = (request.by or "").rpartition(".")[2] in _ROWS and not request.statement.startswith("aged")
        return cls(engine, books, request.model_copy(update={"by": None}) if is_by_row else request)

    @property
    def calendar(self) -> Calendar:
        return self.engine.catalog.calendar

    def field(self, role: str, name: str) -> str | None:
        qualified = f"{self.books.tables.get(role)}.{name}"
        return qualified if qualified in self.engine.catalog.fields else None

    def run(self, **query: Any) -> Result:
        result = self.engine.run(Query(**{"filters": self.request.filters} | query))
        if isinstance(result, Refusal):
            # Its other ways out would change a query, which a statement is not.
            kept = tuple(choice for choice in result.choices if set(choice.query) <= {"period"})
            raise NoStatement(result.model_copy(update={"choices": kept}))
        if result.truncated and query.get("metrics"):
            raise refused(
                "That statement has too many cells. Ask for fewer columns, or a shorter period.", refusals.ASK
            )
        self.results.append(result)
        return result

    def period(self) -> Period | None:
        """The one asked for, or else the latest that the books have whole. None if they have no dates."""
        request, last = self.request, self.books.last_day
        if request.period:
            period = parse_period(request.period, self.engine.today, self.calendar)
            if period is None:
                raise refused(
                    f'"{request.period}" is not a period. Write one such as 2025-06 or 2025-Q2.', refusals.ASK
                )
            return period
        if last is None:
            return None
        last = min(last, max(self.calendar.period_of(self.engine.today, "month").start - DAY, self._first_month_end()))
        latest = self.calendar.period_of(last, "year" if request.by in GRAINS else "month")
        totals = [
            one.dates.first
            for one in self.books.summaries
            if one.view == LEDGER and one.statement == "profit" and one.dates.last == last
        ]
        period = self.calendar.span(min([latest.start, *totals]), last + DAY)
        self.remarks.append(basis("period-assumed", "No period was given, so this is the latest in the books."))
        return period

    def require_placed(self, accounts: Iterable[str], together: Iterable[Collection[str]] = ()) -> None:
        """Every subtotal depends on which line each account is on, but for lines that are shown `together`."""
        shown, groups = set(accounts), list(map(set, together))
        doubtful = (one for one in self.books.accounts if one.rivals and one.name in shown)
        for account in (one for one in doubtful if not any(group >= {one.line, *one.rivals} for group in groups)):
            doubt = account_doubt(account, self.books)
            raise NoStatement(Refusal(rule=refusals.ASK, message=doubt.question, choices=choices_of(doubt)))

    def left_out(self, compare: str, refusal: Refusal) -> None:
        words = compare.replace("_", " ")
        self.remarks.append(basis("comparison-left-out", f"There is no column for the {words}. {refusal.message}"))

    @property
    def notes(self) -> tuple[Note, ...]:
        found = (note for result in self.results for note in result.notes if note.code not in _OF_THE_METHOD)
        return tuple(dict.fromkeys((*found, *self.remarks)))

    @property
    def lineage(self) -> Lineage:
        origins: dict[str, Origin] = {origin.table: origin for result in self.results for origin in result.origins}
        return Lineage(
            sql=tuple(dict.fromkeys(sql for result in self.results for sql in result.sql)),
            origins=tuple(origins.values()),
        )

    def _first_month_end(self) -> date:
        firsts = [one.dates.last for one in self.books.summaries if one.view == LEDGER]
        time = self.engine.catalog.fields.get(self.field(LEDGER, "date") or "")
        return max(
            [*firsts[:1], self.calendar.period_of(time.first, "month").last] if time and time.first else [date.max]
        )


def period_text(period: Period) -> str:
    return f"{period.start.isoformat()}..{period.last.isoformat()}"


def amount(value: object) -> Decimal:
    return value if isinstance(value, Decimal) else Decimal(str(value or 0))
