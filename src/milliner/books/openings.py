"""Opening balances that are not postings: rows above each account, or what a running balance starts from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from milliner.books.extracts import AMOUNT, CURRENCY, DATE, ENTITY, KEY, ExtractKey
from milliner.books.model import DateRange
from milliner.books.months import DAY, UNDATED
from milliner.books.readers.postings import RUNNING_BALANCE
from milliner.books.signs import CENT
from milliner.books.slices import SignedExtract
from milliner.books.sql import Constant, money, total

Stated = list[tuple[ExtractKey, Decimal]]
"""Net debits."""


def undated_openings(source: SignedExtract) -> Stated:
    """A running balance may be signed as the amounts are, as debits, or by each account's side. One adds up."""
    rows = _opening_rows(source)
    if any(written for _, written, _ in rows) and abs(total(w * source.factors[c.key] for c, w, _ in rows)) <= CENT:
        return [(cell, written * source.factors[cell.key]) for cell, written, _ in rows]
    if RUNNING_BALANCE not in source.extract.details:
        return []
    natural = {key: source.vocabulary.sign(account.line) for key, account in source.accounts.items()}
    starts = {} if rows else {way: _starts(source, way) for way in (1, -1)}
    for signs in (source.factors, natural, dict.fromkeys(natural, 1)):
        stated = [(cell, balance * signs[cell.key]) for cell, _, balance in rows] or [
            (cell, start * signs[cell.key])
            for way, found in starts.items()
            for cell, start in found
            if way == signs[cell.key] * source.factors[cell.key]
        ]
        is_chained = len({cell for cell, _ in stated}) == len(stated)
        if is_chained and any(net for _, net in stated) and abs(total(net for _, net in stated)) <= CENT:
            return stated
    return []


def opening_extract(ledger: SignedExtract, stated: Sequence[tuple[ExtractKey, Decimal]]) -> SignedExtract:
    """A trial balance on the day before each entity's first month."""
    extract, sql = ledger.extract, ledger.extract.sql
    totals: dict[ExtractKey, Decimal] = defaultdict(Decimal)
    for cell, net in stated:
        months = [month for entity, month in ledger.by_day if entity == cell.entity] or list(extract.periods)
        totals[cell._replace(day=min(months).replace(day=1) - DAY)] += net
    details = {name: extract.details[name] for name in (ENTITY, CURRENCY) if name in extract.details}
    cells: list[list[Constant]] = [
        [cell.key, cell.day, net, *(getattr(cell, name) for name in details)] for cell, net in totals.items()
    ]
    opening = replace(
        extract,
        shape="trial balance",
        rows=f"SELECT * FROM {sql.inline('opening', (KEY, DATE, AMOUNT, *details), cells)}",
        details=details,
        totals=dict(totals),
        periods={cell.day: DateRange(first=cell.day, last=cell.day) for cell in totals},
        profit_basis="to date",
        balance_basis="to date",
    )
    return SignedExtract(opening, ledger.accounts, dict.fromkeys(ledger.accounts, 1))


def _opening_rows(source: SignedExtract) -> list[tuple[ExtractKey, Decimal, Decimal]]:
    """Each account's row with no date: its amount as written, and its running balance."""
    extract, sql = source.extract, source.extract.sql
    if not extract.opening_rows:
        return []
    balance = sql.name(RUNNING_BALANCE) if RUNNING_BALANCE in extract.details else "0"
    columns = _holder(source) | {"w": f"SUM({sql.name(AMOUNT)})", "b": f"SUM({balance})"}
    rows = sql.select(sql.query(columns, f"({extract.opening_rows}) AS r", grouped=len(_holder(source))))
    found = [(_cell(source, holder), money(written), money(balance)) for *holder, written, balance in rows]
    return [row for row in found if row[0].key in source.accounts]


def _starts(source: SignedExtract, way: int) -> Stated:
    """The balance that comes before a row, and after none, is the first. That needs no order of rows."""
    extract, sql, holder = source.extract, source.extract.sql, _holder(source)
    balance, amount = sql.name(RUNNING_BALANCE), f"COALESCE({sql.name(AMOUNT)}, 0)"
    before, after = (
        sql.query(
            holder | {"balance": f"ROUND(CAST({value} AS DECIMAL(18, 4)), 2)", "n": count},
            extract.source,
            [f"{balance} IS NOT NULL"],
        )
        for value, count in ((f"{balance} - {way} * {amount}".replace("- -1 *", "+"), "1"), (balance, "-1"))
    )
    columns = holder | {"balance": "balance"}
    grouped = sql.query(columns, f"({before} UNION ALL {after}) AS links", grouped=len(columns))
    return [(_cell(source, row), money(start)) for *row, start in sql.select(f"{grouped} HAVING SUM(n) > 0")]


def _holder(source: SignedExtract) -> dict[str, str]:
    return {
        name: source.extract.sql.name(name)
        for name in (KEY, ENTITY, CURRENCY)
        if name in (KEY, *source.extract.details)
    }


def _cell(source: SignedExtract, values: Sequence[str]) -> ExtractKey:
    row = dict(zip(_holder(source), values, strict=True))
    return ExtractKey(row[KEY], row.get(ENTITY), row.get(CURRENCY), UNDATED)
