"""Amounts that are stored in cents or pence are given in whole units of their currency."""

import re

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import made_column
from milliner.datasets.rows.transfers import currency_columns
from milliner.notes import Note, basis
from milliner.sources.tables import Column, ColumnType


def convert_cents(draft: DatasetDraft) -> DatasetDraft:
    is_titled_so = any(words.mentions(title, "in_cents") for title in draft.dataset.titles)
    for column in columns.measures(draft.dataset):
        if name := _without_cents(column.name):
            draft = _with_whole_units(draft, column, name)
        elif is_titled_so and _is_money(column):
            draft = draft.rewritten({column.name: _in_units(draft, column)})
            draft = draft.with_column(column.name, _note(column), type=ColumnType.DECIMAL)
    return draft


def _without_cents(header: str) -> str | None:
    """The "amount" of "amount_cents" or "Amount (in cents)". A rate such as pence per litre is quoted that way."""
    spaced = " ".join(words.split(header))
    found = re.fullmatch(rf"(?i)(.+?) (?:in )?{words.pattern('cents').pattern}( [a-z]{{3}})?", spaced)
    if not found or "per" in words.plain(header).split() or (found[2] and not columns.currency_in(found[2])):
        return None
    return found[1] + (found[2] or "")


def _is_money(column: Column) -> bool:
    is_named = words.mentions(column.name, "flows", "fees", "prices", "money_out", "money_in")
    return (is_named or columns.is_balance(column)) and not words.mentions(column.name, "quantities", "counts")


def _with_whole_units(draft: DatasetDraft, stored: Column, name: str) -> DatasetDraft:
    """The stored column stays as it is, since a catalog file may divide it itself."""
    if any(words.plain(column.name) == words.plain(name) for column in draft.dataset.columns):
        return draft
    made = made_column(draft, name, [stored], _note(stored)).model_copy(update={"meaning": None})
    held = (doubt for doubt in draft.dataset.doubts if stored.name in doubt.columns)
    draft = draft.doubting(*(doubt.model_copy(update={"columns": (made.name,)}) for doubt in held))
    return draft.rewritten({made.name: _in_units(draft, stored)}, (made,)).with_column(stored.name, meaning="")


def _in_units(draft: DatasetDraft, column: Column) -> str:
    """The yen has no smaller unit, so systems that count in cents count it whole."""
    cell, whole = draft.cell(column), ", ".join(map(draft.sql.literal, words.entries("undivided_currencies")))
    for currency in currency_columns(draft)[:1]:
        code = draft.sql.as_text(draft.cell(currency))
        return f"CASE WHEN LOWER({code}) IN ({whole}) THEN {cell} ELSE {cell} * 0.01 END"
    return f"{cell} * 0.01"


def _note(column: Column) -> Note:
    return basis(
        "scaled-column", f'"{column.name}" is stored in hundredths of its currency, and is given in whole units.'
    )
