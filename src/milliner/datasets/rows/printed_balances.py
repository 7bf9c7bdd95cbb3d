"""A statement with no column of balances may print one above, below or among its transactions."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from milliner.datasets import words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import made_column, net_flow
from milliner.datasets.rows.frames import PrintedBalance
from milliner.datasets.rows.transfers import account_columns, currency_columns
from milliner.notes import basis, warning
from milliner.sources.files.numbers import read_number
from milliner.sources.tables import POSITION_COLUMN, Column

_DATE_OR_TIME = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{2,4}|\d\d?:\d\d(?::\d\d)?")
_AMOUNT = re.compile(
    r"(?P<before>[-−(]? ?[$€£]?[-−]?)(?<![\w.,])(?P<digits>(?:\d{1,3}(?:[ .,']\d{3})+|\d+)[.,]\d\d?)(?!\d)"
    r"(?P<after>-| ?(?:DR|S)\b)?"
)


def with_printed_balances(draft: DatasetDraft, day: Column, among_rows: Sequence[PrintedBalance]) -> DatasetDraft:
    """Where the transactions lead from the opening balance to the closing one, every date between has a balance."""
    dataset = draft.dataset
    printed = among_rows or list(_in_titles(draft))
    if not printed or not dataset.direction or not _is_one_account(draft):
        return draft
    opening = next((one.amount for one in printed if one.is_opening), None)
    closing = next((one.amount for one in reversed(printed) if not one.is_opening), None)
    moved = f"CASE WHEN {dataset.counted(draft.sql.dialect)} THEN {net_flow(draft)} ELSE 0 END"
    [(net,)] = draft.select(f"COALESCE(SUM({moved}), 0)", f"WHERE {draft.cell(day)} IS NOT NULL")
    signs = (-1, 1) if dataset.direction.sign == "positive" else (1, -1)  # A card's balance is what is owed.
    reached = {} if opening is None else {sign: opening + sign * Decimal(net) for sign in signs}
    sign = next((sign for sign, end in reached.items() if closing is None or round(end - closing, 2) == 0), None)
    if opening is not None and closing is not None:
        text = f"It opens at {opening:,} and closes at {closing:,}, and its transactions come to {net:,}."
        draft = draft.checked("The transactions lead from the opening balance to the closing one", bool(sign), text)
        draft = draft if sign else draft.noting(warning("total-differs", f"{dataset.origin} does not add up. {text}"))
    if sign and (closing is not None or not dataset.parts[1:]):
        return _rolled(draft, day, f"({sign} * {moved})", opening or Decimal(0))
    return draft if dataset.parts[1:] else _at_the_ends(draft, day, opening, closing)


def _is_one_account(draft: DatasetDraft) -> bool:
    """An IBAN, or a column with blanks, may be the other party's account."""
    own = [c for c in account_columns(draft) if not words.mentions(c.name, "surely_bank_headers")]
    own = [c for c in own if not draft.counts(f"{draft.cell(c)} IS NULL")[0]]
    return all(len(draft.values(column, 2)) == 1 for column in own[:1] + currency_columns(draft)[:1])


def _in_titles(draft: DatasetDraft) -> Iterator[PrintedBalance]:
    """What is available may be more or less than the balance. Two that differ give none."""
    for part in sorted(draft.dataset.parts, key=lambda part: str(part.last)):
        found: dict[bool, set[Decimal]] = {True: set(), False: set()}
        for title in part.titles:
            is_balance = words.mentions(title, "opening_balances", "closing_balances", "balance_words")
            if is_balance and not words.mentions(title, "other_balances") and (amount := _amount(title)) is not None:
                found[words.mentions(title, "opening_balances")].add(amount)
        yield from (PrintedBalance(min(amounts), opens) for opens, amounts in found.items() if len(amounts) == 1)


def _amount(title: str) -> Decimal | None:
    found = list(_AMOUNT.finditer(_DATE_OR_TIME.sub(";", title)))
    if len(found) != 1 or not (number := read_number(found[0]["digits"])):
        return None
    whole, _, fraction = number.digits.rpartition(number.marks[0])
    amount = Decimal(f"{''.join(filter(str.isdigit, whole))}.{fraction}")
    return -amount if found[0]["after"] or set(found[0]["before"]) & set("-−(") else amount


def _rolled(draft: DatasetDraft, day: Column, moved: str, opening: Decimal) -> DatasetDraft:
    date = f"{draft.cell(day)}::DATE"
    is_one = f"{date} IS NOT NULL AND row_number() OVER (PARTITION BY {date} ORDER BY {POSITION_COLUMN}) = 1"
    closing = f"{opening} + sum({moved}) OVER (ORDER BY {date})"
    at_end, at_start = (
        f"CASE WHEN {is_one} THEN {closing}{less} END" for less in ("", f" - sum({moved}) OVER (PARTITION BY {date})")
    )
    return _added(draft, day, at_end, at_start, "Balances are the statement's opening balance, plus its transactions.")


def _at_the_ends(draft: DatasetDraft, day: Column, opening: Decimal | None, closing: Decimal | None) -> DatasetDraft:
    def on_one_row(amount: Decimal | None, end: str) -> str | None:
        is_at_end = f"row_number() OVER (ORDER BY {draft.cell(day)} {end} NULLS LAST, {POSITION_COLUMN}) = 1"
        return None if amount is None else f"CASE WHEN {is_at_end} THEN {amount}::DECIMAL(38, 2) END"

    text = "The balance is the one that the statement prints, so no other date has one."
    return _added(draft, day, on_one_row(closing, "DESC"), on_one_row(opening, "ASC"), text=text)


def _added(draft: DatasetDraft, day: Column, closing: str | None, opening: str | None, text: str) -> DatasetDraft:
    sources = [next(column for column in draft.dataset.columns if column.made_from)]
    added: dict[Column, str] = {}
    for name, cell, accounts in (("Balance", closing, ()), ("Opening balance", opening, None)):
        column = made_column(draft, name, sources).model_copy(
            update={"balance_of": accounts, "dated_by": day.name, "notes": (basis("running-balance", text),)}
        )
        added |= {column: cell} if cell else {}
    cells = {column.name: cell for column, cell in added.items()}
    unsure = [d for d in draft.dataset.doubts if sources[0].name in d.columns]
    return draft.rewritten(cells, tuple(added)).doubting(
        *(d.model_copy(update={"columns": tuple(cells)}) for d in unsure)
    )
