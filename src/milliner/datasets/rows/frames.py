"""Rows of a statement that are not transactions: its opening and closing balances, and its own totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import net_flow
from milliner.datasets.rows.unread import unread_doubt
from milliner.sources.tables import POSITION_COLUMN, ROW_COLUMN, SOURCE_COLUMN, Column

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
    is_empty = " AND ".join(f"{draft.cell(name)} IS NULL" for name in sources)
    is_frame = " OR ".join([f"({is_empty} AND {draft.cell(day)} IS NULL)", *(e.marks(draft.sql) for e in labelled)])
    stated, lost = _without_amounts(draft, f"{is_empty} AND NOT ({is_frame})", balances)
    draft = _doubting_lost(draft, sources[0], lost)
    notes = (note for column in dataset.columns if column.name in sources for note in column.notes)
    is_frame += "" if any(note.code == "unread-cells" for note in notes) else _or_at(stated)
    ends = _tied_ends(draft, is_frame)
    is_frame += _or_at(list(ends))
    is_frame += _or_at(_totals(draft, is_frame))
    frames, *held = draft.counts(is_frame, *(f"NOT ({is_frame}) AND {draft.cell(c)} IS NOT NULL" for c in balances))
    if not 0 < frames < dataset.rows:
        return draft, []
    printed = list(ends.values()) or _printed(draft, day, is_frame, balances)
    emptied = {column.name for column, count in zip(balances, held, strict=True) if not count}
    kept = draft.revised(
        columns=tuple(column for column in dataset.columns if column.name not in emptied),
        exclusions=tuple(exclusion for exclusion in dataset.exclusions if exclusion not in labelled),
    )
    dropped = kept.rewritten({}, where=f"NOT ({is_frame})")
    return dropped.counting_out("frame-rows", "are balances or totals, or have no amount"), printed


def _or_at(positions: Sequence[int]) -> str:
    return f" OR {POSITION_COLUMN} IN ({', '.join(map(str, positions))})" if positions else ""


def _without_amounts(draft: DatasetDraft, is_empty: str, balances: Sequence[Column]) -> tuple[list[int], list[int]]:
    """The positions of rows that only state a balance, and the numbers of those whose balance shows a lost amount."""
    if not balances or not draft.counts(is_empty)[0]:
        return [], []
    cell, source = f"coalesce({', '.join(map(draft.cell, balances))})", f"PARTITION BY {SOURCE_COLUMN}"
    around = (f"{way}({cell} IGNORE NULLS) OVER ({source} ORDER BY {POSITION_COLUMN})" for way in ("lag", "lead"))
    moves = " AND ".join(f"coalesce({cell} <> {other}, false)" for other in around)
    rows = draft.with_working(milliner_moves=moves).select(
        f"{POSITION_COLUMN}, {ROW_COLUMN}, milliner_moves", f"WHERE {is_empty} AND {cell} IS NOT NULL"
    )
    return [place for place, _, is_lost in rows if not is_lost], [number for _, number, is_lost in rows if is_lost]


def _doubting_lost(draft: DatasetDraft, amount: str, numbers: Sequence[int]) -> DatasetDraft:
    if not numbers or draft.decided("unread", amount):
        return draft
    fault = f"{draft.dataset.origin}, row {numbers[0]}: the balance moves, but no amount is given."
    made = [column.name for column in draft.dataset.columns if amount in column.made_from]
    return draft.doubting(unread_doubt(draft, amount, fault).model_copy(update={"columns": (amount, *made)}))


def _tied_ends(draft: DatasetDraft, is_frame: str) -> dict[int, PrintedBalance]:
    """A first and a last row with a word of their own, between whose amounts the other rows lead, in any language."""
    cells, rest = f"{POSITION_COLUMN}, {net_flow(draft)}, {_text(draft)}", f"WHERE NOT ({is_frame})"
    [(count, net)] = draft.select(f"count(*), sum({net_flow(draft)})", rest)
    if count <= _BEYOND_CHANCE:
        return {}
    (first, *below), (last, *above) = (
        draft.select(cells, f"{rest} ORDER BY 1 {end} LIMIT {_BEYOND_CHANCE}") for end in ("ASC", "DESC")
    )
    ends, between = ([set(words.plain(row[2]).split()) for row in rows] for rows in ((first, last), below + above))
    for opening, closing in ((first, last), (last, first)) if set.intersection(*ends).difference(*between) else ():
        if opening[1] != closing[1] != 0 and net == 2 * closing[1]:
            return {row[0]: PrintedBalance(Decimal(row[1]), row is opening) for row in (opening, closing)}
    return {}


def _totals(draft: DatasetDraft, is_frame: str) -> list[int]:
    """The positions of last rows that are the sum of all other money out, or in. One round amount may be by chance."""
    net = net_flow(draft)
    side = f"OVER (PARTITION BY sign({net}))"
    cells = f"{POSITION_COLUMN}, 2 * {net} = sum({net}) {side} AND {net} <> 0, count(*) {side} - 1, {net} % 1 <> 0"
    last = draft.select(cells, f"WHERE NOT ({is_frame}) ORDER BY {POSITION_COLUMN} DESC LIMIT 2")
    sums = list(takewhile(lambda row: row[1], last))
    is_sure = any(others >= _BEYOND_CHANCE and (has_cents or sums[1:]) for *_, others, has_cents in sums)
    return [place for place, *_ in sums] if is_sure else []


def _text(draft: DatasetDraft) -> str:
    return f"concat_ws(' ', {', '.join(map(draft.cell, columns.texts(draft.dataset))) or 'NULL'})"


def _names_an_edge(column: Column) -> bool:
    return words.mentions(column.name, "opening_balances", "closing_balances")


def _printed(draft: DatasetDraft, day: Column, is_frame: str, balances: list[Column]) -> list[PrintedBalance]:
    cells = ", ".join([_text(draft), net_flow(draft), *map(draft.cell, balances)])
    found = []
    for text, amount, *stated in draft.select(cells, f"WHERE {is_frame} ORDER BY {draft.cell(day)}, {POSITION_COLUMN}"):
        given = [(column.name, value) for column, value in zip(balances, stated, strict=True) if value is not None]
        for header, value in given or [("", amount)] * (amount != 0):
            is_opening = words.mentions(f"{header} {text}", "opening_balances")
            if is_opening or words.mentions(f"{header} {text}", "closing_balances"):
                found.append(PrintedBalance(Decimal(value), is_opening))
    return found
