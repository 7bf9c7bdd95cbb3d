"""Reads a printed profit and loss account or balance sheet, and a plan that is laid out like one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from milliner.books.exports import TEXT, Export
from milliner.books.extracts import Extract, ListedAccount
from milliner.books.readers.account_columns import AccountColumns, account_columns
from milliner.books.readers.columns_of_figures import read_figures
from milliner.naming import stems_of
from milliner.sources.files.layout.checks import totalled
from milliner.sources.files.layout.outlines import is_balance
from milliner.sources.tables import Column

_ABOVE = {
    "gross_profit": ("revenue", "cogs"),
    "operating_profit": ("revenue", "cogs", "other_operating_income", "operating_expenses"),
    "profit_before_tax": (
        "revenue",
        "cogs",
        "other_operating_income",
        "operating_expenses",
        "other_income",
        "other_expenses",
    ),
}
"""The lines that each result takes in."""
_RETAINED = "retained_profit"
"""The result after dividends, which are no cost."""


@dataclass(frozen=True)
class _PrintedRow:
    key: str
    label: str
    is_total: bool


def read_statement(export: Export) -> list[Extract]:
    line = export.named(export.table.line_column) or _line_column(export)
    if line is None or "trial_balance" in export.reports or export.reports & {"cash_flow"}:
        return []
    accounts = account_columns(replace(export, mapping=export.mapping.model_copy(update={"account": line.name})))
    if accounts is None:
        return []
    rows = [row for row in _rows(export, accounts, line) if row.label]
    if (
        any(is_balance(row.label) and "stock" not in stems_of(row.label) for row in rows)
        and "balance_sheet" not in export.reports
    ):
        return []
    listed = len(accounts.accounts)
    accounts = replace(accounts, accounts=tuple(_placed(export, accounts.accounts, rows)))
    kept = export.sql.among(accounts.key, [account.key for account in accounts.accounts])
    extracts = read_figures(export, "statement", accounts, [kept] * (len(accounts.accounts) < listed))
    profits = _printed_profits(export, accounts, rows)
    found = [replace(one, results=dict(profits.get((one.amounts, one.scenario), {}))) for one in extracts]
    return [*(_with_memoranda(one, accounts, rows) for one in found[:1]), *found[1:]]


def _with_memoranda(extract: Extract, accounts: AccountColumns, rows: Sequence[_PrintedRow]) -> Extract:
    """Such as a headcount below the result, or a subtotal of the report's own, like "Contribution"."""
    export, vocabulary, keys = extract.export, extract.export.vocabulary, {one.key for one in accounts.accounts}

    def is_usual(label: str) -> bool:
        is_result = vocabulary.results.exactly(label) or "standard_result" in vocabulary.words.exactly(label)
        is_result = is_result or vocabulary.types.exactly(label)
        return (
            bool(is_result)
            or totalled(label) is not None
            or bool({"pct", "margin"} & set(stems_of(label)[-1:]) and "contribution" not in stems_of(label))
        )

    labels = {row.key: row.label for row in rows if row.key not in keys and not is_usual(row.label)}
    own = (
        read_figures(replace(export, only=export.sql.among(accounts.key, labels)), "statement", accounts)
        if labels
        else ()
    )
    select = next((one.rows for one in own if (one.amounts, one.scenario) == (extract.amounts, None)), None)
    return replace(extract, memoranda=labels, memorandum_rows=select) if select else extract


def _line_column(export: Export) -> Column | None:
    """A flat list is a statement only if it has no debits and credits."""
    if any(export.vocabulary.amounts.all(column.name) & {"debit", "credit"} for column in export.columns):
        return None
    return export.find("account", TEXT) or (None if export.find("account_code") else export.find("line", TEXT))


def _rows(export: Export, accounts: AccountColumns, line: Column) -> list[_PrintedRow]:
    """Each line once, totals too, as printed."""
    sql, flag = export.sql, export.table.total_flag
    if flag is None:
        return [_PrintedRow(one.key, one.name, _is_result(export, one.name, one.headings)) for one in accounts.accounts]
    columns = {"k": accounts.key, "label": sql.text(line), "flag": sql.name(flag), "n": "ROW_NUMBER() OVER ()"}
    numbered = sql.query(columns, export.source)
    firsts = sql.select(f"SELECT k, label, flag FROM ({numbered}) AS r GROUP BY 1, 2, 3 ORDER BY MIN(n)")
    changes = f"SELECT k, n FROM ({numbered}) AS r QUALIFY k IS DISTINCT FROM LAG(k) OVER (ORDER BY n) ORDER BY n"
    places = _places([key for key, _ in sql.select(changes)])
    headings = {account.key: account.headings for account in accounts.accounts}
    return [
        _PrintedRow(key, text or "", is_total or _is_result(export, text or "", headings.get(key, ())))
        for key, text, is_total in sorted(firsts, key=lambda row: places[row[0]])
    ]


def _places(keys: Sequence[str]) -> dict[str, int]:
    """Where reports follow one another, a line that only a later one has stands before the line that follows it."""
    order: dict[str, list[str]] = {}
    fresh: list[str] = []
    seen: set[str] = set()
    is_repeating = False
    for key in keys:
        if key not in seen and is_repeating:
            fresh.append(key)
        elif key not in seen:
            order[key] = []
        elif key in order and (is_repeating or key == keys[0]):
            is_repeating, order[key], fresh = True, [*order[key], *fresh], []
        seen.add(key)
    return {key: n for n, key in enumerate([*(k for own, before in order.items() for k in (*before, own)), *fresh])}


def _is_result(export: Export, label: str, headings: Sequence[str]) -> bool:
    """The year's profit is a line of equity in a balance sheet."""
    vocabulary = export.vocabulary
    is_in_equity = "balance_sheet" in export.reports or any(
        "equity" in vocabulary.types.best(text) for text in headings
    )
    return bool(vocabulary.results.exactly(label)) and not is_in_equity


def _placed(export: Export, accounts: Sequence[ListedAccount], rows: Sequence[_PrintedRow]) -> Iterator[ListedAccount]:
    """What stands below the net profit, with no heading of the balance sheet over it, is a memorandum."""
    by_key, vocabulary = {account.key: account for account in accounts}, export.vocabulary
    results = _results(export, rows)
    titled = export.reports & {"profit_and_loss", "balance_sheet"}
    ends = [n for n, result in results if result == "profit"][-1:] or [
        n for n, result in results if result == _RETAINED
    ]
    end = ends[0] if ends and titled != {"balance_sheet"} else None
    for place, row in enumerate(rows):
        if row.is_total or (account := by_key.get(row.key)) is None:
            continue
        if (end, _RETAINED) in results and place < (end or 0) and "distribution" in vocabulary.words.exactly(row.label):
            continue
        headings = account.headings or _heading_from_total(export, rows[place:])
        allowed = set(vocabulary.lines_of("balance" if titled == {"balance_sheet"} else "profit"))
        if end is not None and place > end:
            allowed = set(vocabulary.lines_of("balance"))
            if not any(allowed & set(vocabulary.types.best(heading)) for heading in headings):
                continue
        elif titled != {"balance_sheet"}:
            allowed = _between_results(allowed, place, results)
        is_known = end is not None or len(titled) == 1 or any(n > place for n, _ in results)
        yield replace(account, headings=headings, is_printed=True, allowed=frozenset(allowed) if is_known else None)


def _between_results(lines: set[str], place: int, results: Sequence[tuple[int, str]]) -> set[str]:
    for position, result in results:
        if result in _ABOVE:
            lines = lines & set(_ABOVE[result]) if place < position else lines - set(_ABOVE[result])
    return lines


def _heading_from_total(export: Export, below: Sequence[_PrintedRow]) -> tuple[str, ...]:
    """Lines with no heading may still end in "Total revenue"."""
    total = next((row.label for row in below if row.is_total), "")
    subject = totalled(total) or ""
    start = total.casefold().find(subject)
    return (total[start : start + len(subject)],) if subject and export.vocabulary.types.exactly(subject) else ()


def _printed_profits(
    export: Export, accounts: AccountColumns, rows: Sequence[_PrintedRow]
) -> dict[object, dict[date, Decimal]]:
    """The net profit on each date, for each of the table's extracts."""
    keys = [row.key for row in rows if row.is_total and "profit" in export.vocabulary.results.exactly(row.label)]
    if not keys:  # a report may end with its operating profit
        placed = {account.key for account in accounts.accounts}
        last = max((n for n, row in enumerate(rows) if row.key in placed and not row.is_total), default=0)
        keys = [rows[n].key for n, result in _results(export, rows) if n > last and result in _ABOVE]
    if not keys or export.reports & {"profit_and_loss", "balance_sheet"} == {"balance_sheet"}:
        return {}
    profits: dict[object, dict[date, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for extract in read_figures(replace(export, only=export.sql.among(accounts.key, keys[-1:])), "statement", accounts):
        for cell, total in extract.totals.items():
            profits[extract.amounts, extract.scenario][cell.day] += total
    return profits


def _results(export: Export, rows: Sequence[_PrintedRow]) -> list[tuple[int, str]]:
    """Each printed result with its place. One that is out of order, as a margin at the foot is, says nothing."""
    order = [*_ABOVE, "profit", _RETAINED]
    found: list[tuple[int, str]] = []
    for place, row in enumerate(rows):
        for result in export.vocabulary.results.exactly(row.label) if row.is_total else ():
            if result == "profit" or all(order.index(earlier) < order.index(result) for _, earlier in found):
                found.append((place, result))
    return found
