"""Rows that frame the data: headers printed again on each page, and footers."""

import itertools
from dataclasses import replace

from milliner.sources.files import words
from milliner.sources.files.layout.cells import is_figure, is_number
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.files.shapes import is_placeholder
from milliner.sources.files.sheets import SheetRow

_CELLS_IN_FOOTER = 2
_SENTENCE_WORDS = 6


def drop_repeated_headers(layout: SheetLayout) -> SheetLayout:
    headers = {row.text.casefold() for row in layout.header.rows}
    repeats = [row.number for row in layout.odd if row.text.casefold() in headers]
    if not repeats:
        return layout
    titles = {row.text for row in layout.header.titles}
    above = {number - step for number in repeats for step in range(1, layout.header.last_row)}
    page_titles = [row.number for row in layout.odd if row.number in above and row.text in titles]
    note = f"Left out {words.counted(len(repeats), 'repeated header')}."
    return layout.without(repeats + page_titles).noting("repeated-headers", note)


def drop_footers(layout: SheetLayout) -> SheetLayout:
    """A footer starts at a row that is surely not data, when no row after it is data either."""
    tail = [row for row in layout.odd if row.number >= layout.tail_start]
    pairs = reversed(list(itertools.pairwise(tail)))
    closing = reversed(list(itertools.takewhile(lambda pair: _could_be_footer(pair[1], layout), pairs)))
    footers = [row for _, row in itertools.dropwhile(lambda pair: not _starts_footer(*pair, layout), closing)]
    if not footers:
        return layout
    texts = [row.text for row in footers]
    trimmed = layout.without([row.number for row in footers]).noting(
        "footer", f"Left out the footer {words.quoted(texts)}."
    )
    return trimmed.changed(replace(trimmed.draft, titles=trimmed.draft.titles + tuple(texts)))


def _has_footer_word(row: SheetRow) -> bool:
    return words.pattern("footers").match(row.text) is not None


def _could_be_footer(row: SheetRow, layout: SheetLayout) -> bool:
    if len(row.filled) > _CELLS_IN_FOOTER:
        return False
    if any(is_number(cell) or is_placeholder(cell) for cell in row.cells):
        return _has_footer_word(row) and row.cells[row.filled[0]].endswith(":")
    return len(row.filled) == 1 or _has_footer_word(row) or row.cells[row.filled[0]].endswith(":")


def _starts_footer(above: SheetRow, row: SheetRow, layout: SheetLayout) -> bool:
    first, set_apart = row.filled[0], row.number > above.number + 1
    if is_figure(row.cells[first]) or len(layout.kinds.labels | layout.kinds.figures) == 1:
        return _has_footer_word(row) and set_apart
    if _has_footer_word(row) or first in layout.kinds.figures or set_apart:
        return True
    after_total = any(words.is_word(cell, "totals") for cell in above.cells)
    return bool(layout.kinds.numbers) and (after_total or len(row.text.split()) >= _SENTENCE_WORDS)
