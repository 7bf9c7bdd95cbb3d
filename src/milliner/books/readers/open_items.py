"""Reads what customers owe, or what is owed to suppliers: a list of open items, or a summary by age."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from milliner.books.exports import DATES, NUMBERS, TEXT, Export
from milliner.books.model import OPEN_BILLS, OPEN_INVOICES
from milliner.books.readers.rows import Detail, as_date, details_of, traces_of
from milliner.books.sql import money
from milliner.naming import identifier, stems_of
from milliner.sources.tables import Column, ColumnType

PARTIES = {OPEN_INVOICES: "customer", OPEN_BILLS: "supplier"}
_REPORTS = {OPEN_INVOICES: "receivables", OPEN_BILLS: "payables"}
_FEWEST_AGES = 3
_SPAN = re.compile(r"(?i)[<>]?=? ?\d+ ?(?:(?:-|–|to) ?\d+|\+)?")


@dataclass(frozen=True)
class OpenItems:
    export: Export
    role: str
    amounts: Sequence[tuple[str | None, Column]]
    """The column of each age, or the one column of what is outstanding."""
    sign: int
    details: dict[str, Detail]
    due: Column | None
    as_at: Column | None
    totals: dict[date | None, Decimal]
    """On each date that the list gives, or else under None."""
    newest: date | None
    """The date of its latest item."""
    is_register: bool
    """It lists settled items too, so it is also a record of what was billed."""


def read_open_items(export: Export) -> OpenItems | None:
    ages = [column for column in export.columns if _is_age(export, column)]
    due, outstanding = export.find("due_date", DATES), _outstanding(export)
    is_aged = len(ages) >= _FEWEST_AGES and any(column.type in NUMBERS for column in ages)
    role = _role(export)
    if role is None or not (is_aged or (due and outstanding)):
        return None
    amounts = [(column.name, column) for column in ages] if is_aged else [(None, outstanding)] if outstanding else []
    as_at = export.find("as_at", DATES) or export.named(export.table.as_at)
    dated = export.find("item_date", DATES, [as_at])
    totals = [c for c in export.columns if is_aged and c.type in NUMBERS and c not in export.all("document")]
    details = _details(export, role, [*(column for _, column in amounts), *totals, due, as_at], dated)
    export = _without_shares(export, details.get(PARTIES[role]))
    return _added_up(OpenItems(export, role, amounts, 1, details, due, as_at, {}, None, is_register=False), dated)


def is_not_due(export: Export, age: str) -> bool:
    return "not_due" in export.vocabulary.words.all(age) and not any(map(str.isdigit, age))


def _is_age(export: Export, column: Column) -> bool:
    words = export.vocabulary.words
    marks, rest = words.parsed(stems_of(_SPAN.sub(" ", column.name)))
    is_span = bool(re.search(r"\d ?(?:-|–|to) ?\d|\d ?\+|[<>] ?\d", column.name))
    is_worded = "not_due" in marks or (
        "overdue" in marks and (bool(_SPAN.search(column.name)) or "older" in stems_of(column.name))
    )
    if rest or not (is_span or is_worded):
        return False
    return column.type in NUMBERS or (column.type in TEXT and not export.distinct(column, 0))


def _outstanding(export: Export) -> Column | None:
    """A plain amount, or balance, is what is open only if the list says that it is of open items."""
    found = next((one for one in export.all("outstanding", NUMBERS) if not _is_what_was_billed(export, one)), None)
    is_titled = "open_items" in export.reports or any(
        word in stems_of(export.table.name) for word in ("open", "unpaid", "outstanding")
    )
    if found and (is_titled or stems_of(found.name) != ("balance",) or export.reports & set(_REPORTS.values())):
        return found
    plain = [
        c
        for c in export.columns
        if c.type in NUMBERS and export.vocabulary.amounts.exactly(c.name) in (("plain",), ("whole",))
    ]
    lists_paid_items = export.find("paid_date", DATES) is not None
    return plain[0] if is_titled and len(plain) == 1 and not lists_paid_items else None


def _is_what_was_billed(export: Export, column: Column) -> bool:
    """Some lists leave Amount Due as it was, and the amount paid then comes to equal it."""
    sql, paid = export.sql, export.find("amount_paid", NUMBERS)
    if paid is None:
        return False
    same = f"SUM(CASE WHEN {sql.name(paid.name)} = {sql.name(column.name)} THEN 1 ELSE -1 END)"
    [(lead,)] = sql.select(sql.query({"lead": same}, export.source, [*export.counted, f"{sql.name(paid.name)} <> 0"]))
    return bool(lead and lead > 1)


def _role(export: Export) -> str | None:
    by_party = [role for role, party in PARTIES.items() if export.find(party)]
    by_title = [role for role, report in _REPORTS.items() if report in export.reports]
    return next((roles[0] for roles in (by_party, by_title) if len(roles) == 1), None)


def _details(export: Export, role: str, taken: Sequence[Column | None], dated: Column | None) -> dict[str, Detail]:
    """A party that is given by a key keeps its own header, by which it is looked up."""
    sql, parties = export.sql, export.all(PARTIES[role], TEXT)
    empty = [column for column in parties if not export.distinct(column, 0)]
    named = export.find(PARTIES[role], TEXT, empty)
    is_key = named is not None and stems_of(named.name)[-1] in ("id", "no", "code")
    headings = [
        column
        for column in export.all("heading", TEXT)
        if not any(_is_age_heading(export, v) for v in export.distinct(column))
    ]
    unnamed = [
        column
        for column in export.columns
        if column.type in TEXT and column not in taken and column not in export.all("heading")
    ]
    fallback = [] if is_key or dated else [export.named(export.table.line_column), *unnamed[:1]]
    party = next(
        filter(
            None, [None if is_key else named, export.find("party", TEXT, [named, *empty]), *headings[:1], *fallback]
        ),
        None,
    )
    details = {PARTIES[role]: Detail(sql.text(party), party)} if party else {}
    details |= (
        {identifier(dated.name): Detail(sql.day(dated), dated.model_copy(update={"type": ColumnType.DATE}))}
        if dated
        else {}
    )
    used = [*taken, *empty, party, dated, *export.all("heading", TEXT)]
    reserved = (*details, "report_date", "due_date", "ageing", "days_overdue", "outstanding")
    return details | details_of(export, used, ("entity", "document", "currency"), reserved) | traces_of(export)


def _without_shares(export: Export, party: Detail | None) -> Export:
    """Some reports end with each age as a percentage of the total."""
    if party is None:
        return export
    is_share = f"LOWER(COALESCE({party.sql}, '')) LIKE '% of total'"
    return replace(export, only=" AND ".join([*export.counted, f"NOT {is_share}"]))


def _is_age_heading(export: Export, heading: str) -> bool:
    return is_not_due(export, heading) or ("overdue" in export.vocabulary.words.all(heading) and heading[:1].isdigit())


def _added_up(items: OpenItems, dated: Column | None) -> OpenItems:
    export, sql = items.export, items.export.sql
    amount = " + ".join(
        f"COALESCE({sql.amount(column)}, 0) * {export.scale or 1}"
        for _, column in items.amounts
        if column.type in NUMBERS
    )
    columns = {"day": sql.day(items.as_at)} if items.as_at else {}
    figures = {"total": f"SUM({amount})", "settled": f"SUM(CASE WHEN {amount} = 0 THEN 1 ELSE 0 END)"}
    figures |= {"newest": f"MAX({sql.day(dated)})"} if dated else {"newest": "MAX(NULL)"}
    rows = sql.select(sql.query(columns | figures, export.source, export.counted, len(columns)))
    sign = -1 if sum(money(row[-3]) for row in rows) < 0 else 1
    return OpenItems(
        export, items.role, items.amounts, sign, items.details, items.due, items.as_at,
        totals={as_date(row[0]) if items.as_at and row[0] else None: sign * money(row[-3]) for row in rows},
        newest=max((as_date(row[-1]) for row in rows if row[-1]), default=None),
        is_register=items.amounts[0][0] is None and any(row[-2] for row in rows),
    )  # fmt: skip
