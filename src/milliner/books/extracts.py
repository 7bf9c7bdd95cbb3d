"""What a reader hands back: one table's figures by account and date, in the same form whatever its shape."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from milliner.books.exports import Export
from milliner.books.model import DateRange, LedgerMapping
from milliner.books.sql import BooksSql
from milliner.sources.tables import Column

KEY, DATE, AMOUNT = "account_key", "date", "written"
ENTITY, CURRENCY = "entity", "currency"

Shape = Literal["postings", "trial balance", "statement"]
Basis = Literal["movements", "to date"]
"""Whether an amount is that of its own period, or a balance. The balance of income or a cost is its year so far."""

_CODE_FIRST = re.compile(r"(\d[\d.-]{2,}\d|\d{3})\s*(?:[-–·:]\s*|\s)(\D.*)")
_CODE_LAST = re.compile(r"(.+?)\s*[(\[](\d{3,}[\w.-]*)[)\]]")
_BARE_CODE = re.compile(r"[A-Z]{0,3}[\d./-]+")


@dataclass(frozen=True)
class ListedAccount:
    """An account as one table lists it."""

    key: str
    name: str
    code: str | None = None
    types: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    is_printed: bool = False
    """Its headings are those of a printed statement, whose subtotals must come out the same."""
    allowed: frozenset[str] | None = None
    """The only lines that its place in a statement allows."""


class ExtractKey(NamedTuple):
    key: str
    entity: str | None
    currency: str | None
    day: date


@dataclass(frozen=True, eq=False)
class Extract:
    export: Export
    shape: Shape
    rows: str
    """A SELECT of KEY, DATE, AMOUNT and each of `details`."""
    details: Mapping[str, Column]
    """The other columns of `rows`, with the columns of the table that they are."""
    accounts: tuple[ListedAccount, ...]
    totals: Mapping[ExtractKey, Decimal]
    """With their signs as written. Postings are added up by month, under its last day."""
    periods: Mapping[date, DateRange]
    """The dates that the totals of each day cover."""
    amounts: tuple[Column, ...] = ()
    mapping: LedgerMapping = field(default_factory=LedgerMapping)
    profit_basis: Basis | None = None
    balance_basis: Basis | None = None
    """None where the figures themselves must tell."""
    scenario: str | None = None
    results: Mapping[date, Decimal] = field(default_factory=dict)
    """The net profit that a statement prints."""
    memoranda: Mapping[str, str] = field(default_factory=dict)
    """The labels, by key, of a statement's lines that are neither accounts nor the usual totals of them."""
    memorandum_rows: str | None = None
    """Like `rows`, for those lines."""
    opening_rows: str | None = None
    """Like `rows`, for the lines that give each account's opening balance and no date."""

    @property
    def sql(self) -> BooksSql:
        return self.export.sql

    @property
    def origin(self) -> str:
        return self.export.table.origin

    @property
    def source(self) -> str:
        return f"({self.rows}) AS r"


def listed_account(
    key: str, name: str | None, code: str | None = None, types: Sequence[str] = (), headings: Sequence[str] = ()
) -> ListedAccount:
    """Takes "4000 Sales", "Sales (200)" and "Travel:Hotels" apart."""
    *parents, own = _path(" ".join((name or code or key).split()))
    written, own = split_code(own)
    above = tuple(split_code(heading)[1] for heading in (*headings, *parents) if heading)
    return ListedAccount(key, own, (code or "").strip() or written, tuple(filter(None, types)), above)


def split_code(text: str) -> tuple[str | None, str]:
    if found := _CODE_FIRST.fullmatch(text):
        return found[1], found[2]
    if found := _CODE_LAST.fullmatch(text):
        return found[2], found[1]
    return (text, text) if _BARE_CODE.fullmatch(text) else (None, text)


def _path(name: str) -> list[str]:
    """A colon with a space after it only is punctuation."""
    return [part for part in re.split(r" : |(?<! ):(?! )", name) if part] or [name]
