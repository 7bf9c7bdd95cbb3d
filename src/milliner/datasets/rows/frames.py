"""Rows of a statement that are not transactions: its opening and closing balances, and its own totals."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import net_flow
from milliner.sources.tables import POSITION_COLUMN, Column

_BEYOND_CHANCE = 4


@dataclass(frozen=True)
class PrintedBalance:
    amount: Decimal
    is_opening: bool


def drop_frame(draft: DatasetDraft, day: Column) -> tuple[DatasetDraft, list[PrintedBalance]]:
    """Such a row says that it is a balance, or has no amount. The balances that they give are returned, by date."""
    dataset = draft.dataset
    if not (dataset.traced and dataset.direction):
        return draft, []
    labelled = [exclusion for exclusion in dataset.exclusions if exclusion.reason == "balance"]
    balances = [c for c in columns.measures(dataset) if columns.is_balance(c) or _names_an_edge(c)]
    sources = next(column.made_from for column in dataset.columns if column.name == dataset.direction.money_out)
    is_bare = " OR ".join([f"{draft.cell(day)} IS NULL", *(f"{draft.cell(c)} IS NOT NULL" for c in balances)])
    is_empty = " AND ".join([*(f"{draft.cell(name)} IS NULL" for name in sources), f"({is_bare})"])
    is_frame = " OR ".join([f"({is_empty})", *(exclusion.marks(draft.sql) for exclusion in labelled)])
    is_frame += "".join(f" OR {POSITION_COLUMN} = {place}" for place in _totals(draft, is_frame))
    frames, *held = draft.counts(is_frame, *(f"NOT ({is_frame}) AND {draft.cell(c)} IS NOT NULL" for c in balances))
    if not 0 < frames < dataset.rows:
        return draft, []
    printed = _printed(draft, day, is_frame, balances)
    emptied = {column.name for column, count in zip(balances, held, strict=True) if not count}
    kept = draft.revised(
        columns=tuple(column for column in dataset.columns if column.name not in emptied),
        exclusions=tuple(exclusion for exclusion in dataset.exclusions if exclusion not in labelled),
    )
    dropped = kept.rewritten({}, where=f"NOT ({is_frame})")
    return dropped.counting_out("frame-rows", "are balances or totals, or have no amount"), printed


def _totals(draft: DatasetDraft, is_frame: str) -> list[int]:
    """The positions of last rows that are the sum of all other money out, or in, whatever they are called."""
    net = net_flow(draft)
    side = f"OVER (PARTITION BY sign({net}))"
    cells = f"{POSITION_COLUMN}, 2 * {net} = sum({net}) {side} AND {net} <> 0, count(*) {side} - 1"
    last = draft.select(cells, f"WHERE NOT ({is_frame}) ORDER BY {POSITION_COLUMN} DESC LIMIT 2")
    sums = list(takewhile(lambda row: row[1], last))
    return [place for place, *_ in sums] if any(others >= _BEYOND_CHANCE for *_, others in sums) else []


def _names_an_edge(column: Column) -> bool:
    return words.mentions(column.name, "opening_balances", "closing_balances")


def _printed(draft: DatasetDraft, day: Column, is_frame: str, balances: list[Column]) -> list[PrintedBalance]:
    texts = ", ".join(map(draft.cell, columns.texts(draft.dataset))) or "NULL"
    cells = ", ".join([f"concat_ws(' ', {texts})", net_flow(draft), *map(draft.cell, balances)])
    found = []
    for text, amount, *stated in draft.select(cells, f"WHERE {is_frame} ORDER BY {draft.cell(day)}, {POSITION_COLUMN}"):
        given = [(column.name, value) for column, value in zip(balances, stated, strict=True) if value is not None]
        for header, value in given or [("", amount)] * (amount != 0):
            is_opening = words.mentions(f"{header} {text}", "opening_balances")
            if is_opening or words.mentions(f"{header} {text}", "closing_balances"):
                found.append(PrintedBalance(Decimal(value), is_opening))
    return found
