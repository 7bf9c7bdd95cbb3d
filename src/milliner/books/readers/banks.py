"""Reads a bank statement for what it says the balance was at the end of each month."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from milliner.books.exports import Export
from milliner.books.model import DateRange
from milliner.books.months import is_month_end, month_ends
from milliner.books.readers.rows import as_date
from milliner.books.sql import money


@dataclass(frozen=True)
class BankBalances:
    """Of one account. A month that its statement ends within has none."""

    origin: str
    closing: Mapping[date, Decimal]


def read_bank(export: Export) -> Iterator[BankBalances]:
    """The layer below has left only the last balance of each day."""
    balance = next((column for column in export.columns if column.balance_of is not None), None)
    if balance is None or export.date is None or export.table.direction is None:
        return
    sql = export.sql
    columns = {"d": sql.day(export.date), "b": sql.name(balance.name)}
    columns |= {f"a{n}": sql.name(name) for n, name in enumerate(balance.balance_of or ())}
    known = [f"{columns[name]} IS NOT NULL" for name in ("d", "b")]
    accounts: dict[tuple[str, ...], dict[date, Decimal]] = defaultdict(dict)
    for day, amount, *account in sql.select(sql.query(columns, export.source, known)):
        accounts[tuple(map(str, account))][as_date(day)] = money(amount)
    for names, days in sorted(accounts.items()):
        ends = [end for end in month_ends(DateRange(first=min(days), last=max(days))) if is_month_end(end)]
        closing = {end: days[max(day for day in days if day <= end)] for end in ends}
        yield BankBalances(" ".join((export.table.origin, *names)), closing)
