"""Tables that stand side by side on a sheet, as a pivot table does beside its data."""

import itertools
from collections.abc import Sequence

from milliner.sources.files import words
from milliner.sources.files.layout.cells import is_label
from milliner.sources.files.layout.headers import HEAD_ROWS, Kinds
from milliner.sources.files.sheets import Sheet, SheetRow

_FEWEST_ROWS = 2


def side_by_side(sheet: Sheet) -> list[Sheet]:
    """The sheet, cut at each blank column that has a table of its own on either side."""
    head = sheet.rows(sheet.filled_rows(), limit=HEAD_ROWS)
    used = sorted({position for row in head for position in row.filled})
    for before, start in itertools.pairwise(used):
        if start > before + 1 and _are_two_tables(sheet, head, before + 1, start):
            return [sheet.columns(0, before + 1), *side_by_side(sheet.columns(start, sheet.width))]
    return [sheet]


def _are_two_tables(sheet: Sheet, head: Sequence[SheetRow], gap: int, start: int) -> bool:
    """One table with a blank column in it has one set of rows, and one column of names."""
    left, right = _cut(head, 0, gap), _cut(head, start, sheet.width)
    if not (_is_table(left) and _is_table(right)):
        return False
    beyond = " OR ".join(f"{cell} IS NOT NULL" for cell in sheet.cells[start:])
    within = " OR ".join(f"{cell} IS NOT NULL" for cell in sheet.cells[:gap])
    [(strays, left_end, right_start, right_end, right_rows)] = sheet.workspace.run(
        f"SELECT count(c{gap}), max(row_number) FILTER ({within}), min(row_number) FILTER ({beyond}), "
        f"max(row_number) FILTER ({beyond}), count_if({beyond}) FROM {sheet.table}"
    )
    if strays:
        return False
    heading = [cell for cell in right[0].cells if cell]
    is_pivot = any(words.is_word(cell, "pivot_headers") for row in right[:_FEWEST_ROWS] for cell in row.cells)
    is_repeat = any(heading == [cell for cell in row.cells if cell] for row in left[:_FEWEST_ROWS])
    is_solid = right_rows == right_end - right_start + 1
    return is_pivot or is_repeat or (is_solid and left_end != right_end)


def _cut(head: Sequence[SheetRow], start: int, stop: int) -> list[SheetRow]:
    rows = (SheetRow(row.number, 0, row.cells[start:stop]) for row in head)
    return [row for row in rows if len(row.filled) > 1]


def _is_table(rows: Sequence[SheetRow]) -> bool:
    """It starts with names or dates, and has figures beside them."""
    if len(rows) < _FEWEST_ROWS:
        return False
    kinds, first = Kinds.of(rows[1:]), min(row.filled[0] for row in rows)
    is_named = first in kinds.dates or any(is_label(row.cells[first]) for row in rows[1:]) or bool(kinds.labels)
    return is_named and bool(kinds.numbers - {first})
