"""Dated entries under headings, with debits and credits or a running balance. Only the undated rows leave DuckDB."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from milliner.sources.files import limits, words
from milliner.sources.files.drafts import TextColumn
from milliner.sources.files.layout.cells import is_number
from milliner.sources.files.layout.checks import plain, totalled
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.files.sheets import SheetRow, stage_rows
from milliner.sources.workspace import literal

OPENING = "Opening balance"
_CELLS_IN_HEADING = 2
_DATE = r"^(\d{1,4}[-/. ]+\pL*\d{0,2}[-/., ]+\d{2,4}|\pL{3,9}\.? \d{1,2},? \d{2,4})([ T].*)?$"
_SIDE = re.compile(r"(?i)(?:debit|credit|dr|cr|soll|haben)s?\b")
_AFTER_BALANCES = re.compile(r"(?i)(?:net (?:movement|change)|\w+ balance)\W*")
_WITH_CHILDREN = re.compile(r" with sub-?\w+$")


@dataclass(frozen=True)
class _Mark:
    """An undated row."""

    number: int
    label: str
    is_heading: bool
    has_figures: bool

    @property
    def subject(self) -> str | None:
        """What it is the total of."""
        found = totalled(self.label)
        return found and _WITH_CHILDREN.sub("", found)


def read_grouped_ledger(layout: SheetLayout) -> SheetLayout | None:
    fields = layout.draft.fields
    has_sides = sum(bool(_SIDE.match(field.name)) for field in fields) > 1
    dates = [
        field for field in fields if field.position in layout.kinds.dates or words.is_word(field.name, "date_headers")
    ]
    if not dates or not (has_sides or any(words.is_word(field.name, "balance_headers") for field in fields)):
        return None
    undated = f"NOT regexp_matches(coalesce({dates[0].cell}, ''), {literal(_DATE)})"
    above = [
        row for row in layout.header.titles[-1:] if _is_captioned(row) and row.number + 1 == layout.header.last_row
    ]
    first = f"(FROM {layout.draft.relation} WHERE row_number = {layout.head[0].number if layout.head else 0})"
    if not any(mark.is_heading for mark in _marks(layout, above or layout.sheet.rows(first, undated))):
        return None
    marks = list(_marks(layout, [*above, *layout.sheet.rows(layout.draft.relation, undated, limits.REPORT_ROWS)]))
    layout = layout.changed(
        replace(layout.draft, titles=tuple(t for t in layout.draft.titles if t not in [r.text for r in above]))
    )
    if sum(mark.is_heading for mark in marks) <= 1 and not any(mark.subject for mark in marks):
        return None
    return _under_headings(layout, marks).noting("report", "Read as a ledger under account headings.")


def _marks(layout: SheetLayout, rows: Sequence[SheetRow]) -> Iterator[_Mark]:
    """An entry that merely lacks its date is not one."""
    fields = layout.draft.fields
    balances = {field.position for field in fields if words.is_word(field.name, "balance_headers")}
    for row in rows:
        figures = {n for n in row.filled if n > row.filled[0] and is_number(row.cells[n])} | (
            {row.filled[0]} & balances
        )
        texts = [row.cells[n] for n in row.filled if n not in figures]
        label = texts[0] if texts else ""
        if own := next((text for text in texts if words.is_word(plain(text), "opening_balances")), None):
            yield _Mark(row.number, own, is_heading=False, has_figures=True)
        elif (
            totalled(label) is not None or _AFTER_BALANCES.fullmatch(label) or (all(map(is_number, texts)) and figures)
        ):
            yield _Mark(row.number, label or "Total", is_heading=False, has_figures=True)
        elif _is_captioned(row):
            yield _Mark(row.number, _captioned(row), is_heading=True, has_figures=False)
        elif figures <= balances and len(texts) <= _CELLS_IN_HEADING:
            yield _Mark(row.number, " ".join(texts), is_heading=True, has_figures=bool(figures))


def _is_captioned(row: SheetRow) -> bool:
    return len(row.filled) > 1 and row.cells[row.filled[0]].endswith(":")


def _captioned(row: SheetRow) -> str:
    """The code and the name in a heading such as "Code: | 4000 | Name: | Sales | Balance: | 900"."""
    cells = [row.cells[position] for position in row.filled]
    pairs = [(one, other) for one, other in pairwise(cells) if one.endswith(":") and not other.endswith(":")]
    return " ".join(value for caption, value in pairs[:2] if "balance" not in caption.lower())


def _paths(marks: Sequence[_Mark]) -> Iterator[list[str]]:
    """For each mark: its row, its label if it stays, its headings, and those of the entries that follow it."""
    ends: dict[str, int] = {}
    closes_at = {}
    for mark in reversed(marks):
        if mark.is_heading:
            closes_at[mark.number] = ends.pop(plain(mark.label), 0)
        elif mark.subject:
            ends.setdefault(mark.subject, mark.number)
    headings: list[_Mark] = []
    for mark in marks:
        if mark.is_heading:
            headings = [*(one for one in headings if closes_at[one.number] > mark.number), mark]
        elif mark.subject:
            named = [n for n, one in enumerate(headings) if plain(one.label) == mark.subject]
            headings = headings[: named[-1] + 1] if named else headings
        own = [one.label for one in headings]
        headings = [one for one in headings if closes_at[one.number] != mark.number]
        label = OPENING if mark.is_heading and mark.has_figures else mark.label if mark.has_figures else ""
        yield [str(mark.number), label, *_columns(own), *_columns([one.label for one in headings])]


def _columns(headings: Sequence[str]) -> tuple[str, str]:
    return "".join(headings[:1]), " / ".join(headings[1:])


def _is_figure(layout: SheetLayout, field: TextColumn) -> bool:
    is_amount = field.position in layout.kinds.numbers - {0} and not words.names_identifier(field.name)
    return is_amount or bool(_SIDE.match(field.name))


def _under_headings(layout: SheetLayout, marks: Sequence[_Mark]) -> SheetLayout:
    """Totals and opening balances stay, flagged, with their figures alone."""
    draft, paths = layout.draft, list(_paths(marks))
    staged = stage_rows(layout.sheet.workspace, paths, width=6)
    added = [
        replace(draft.new_field(name, "text"), position=len(draft.fields) + n)
        for n, name in enumerate(("section", "subsection", "line"))
    ]
    flag = replace(draft.new_field("is_total"), position=len(draft.fields) + len(added))
    marked = "cells.row_number = marks.at_row"
    kept = ", ".join(
        f"cells.{field.cell}"
        if _is_figure(layout, field)
        else f"if({marked}, NULL, cells.{field.cell}) AS {field.cell}"
        for field in draft.fields
    )
    relation = (
        f"(SELECT cells.row_number, {kept}, if({marked}, marks.c2, marks.c4) AS {added[0].cell}, "
        f"if({marked}, marks.c3, marks.c5) AS {added[1].cell}, if({marked}, marks.c1, NULL) AS {added[2].cell}, "
        f"if({marked}, 'True', 'False') AS {flag.cell} FROM {draft.relation} AS cells "
        f"ASOF JOIN (SELECT *, c0::BIGINT AS at_row FROM {staged.table}) AS marks ON cells.row_number >= marks.at_row "
        f"WHERE NOT {marked} OR marks.c1 IS NOT NULL ORDER BY cells.row_number)"
    )
    sections = added[: 1 + any(path[3] for path in paths)]
    fields = (*sections, *draft.fields, added[2], flag)
    return layout.changed(
        replace(draft, relation=relation, fields=fields, line_column=added[2].name, total_flag=flag.name)
    )
