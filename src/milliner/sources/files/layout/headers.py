"""Find the header among the first rows of a table, and name the columns."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from milliner.sources.files.drafts import TextColumn, free_name
from milliner.sources.files.layout.cells import is_date, is_figure, is_label, is_number, is_year
from milliner.sources.files.layout.period_headers import read_period_header
from milliner.sources.files.sheets import SheetRow

HEAD_ROWS = 50
_MOST_PREAMBLE_ROWS = 12
_MOST_ROWS_OF_FIGURES = 2
_KEY_AND_VALUE = 2


@dataclass(frozen=True)
class Kinds:
    """Which columns seem to hold what, judged by the first rows. Types are decided later, from all of them."""

    numbers: frozenset[int]
    dates: frozenset[int]
    labels: frozenset[int]

    @classmethod
    def of(cls, rows: Sequence[SheetRow]) -> "Kinds":
        numbers: set[int] = set()
        dates: set[int] = set()
        labels: set[int] = set()
        for position, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
            worded = sum(map(is_label, cells))
            numbered, dated = sum(map(is_number, cells)), sum(map(is_date, cells))
            if numbered + dated and numbered + dated >= worded - 1:
                (numbers if numbered >= dated or is_number(cells[-1]) else dates).add(position)
            elif worded:
                labels.add(position)
        return cls(frozenset(numbers), frozenset(dates), frozenset(labels))

    @property
    def figures(self) -> frozenset[int]:
        return self.numbers | self.dates


@dataclass(frozen=True)
class Header:
    rows: tuple[SheetRow, ...]
    """None, if the data starts at once."""
    names: tuple[str, ...]
    titles: tuple[SheetRow, ...]

    @property
    def last_row(self) -> int:
        return max((row.number for row in self.titles + self.rows), default=0)

    def fields(self, delimited: bool) -> tuple[TextColumn, ...]:
        last_named = max((position for position, name in enumerate(self.names) if name), default=len(self.names))
        fields: list[TextColumn] = []
        for position, name in enumerate(self.names):
            unique = free_name(name or f"column_{position + 1}", (field.name for field in fields))
            nameless = TextColumn(unique, position, "overflow" if delimited and position > last_named else "unnamed")
            fields.append(TextColumn(unique, position) if name else nameless)
        return tuple(fields)


def find_header(head: Sequence[SheetRow]) -> Header:
    kinds = Kinds.of(head)
    start = _first_row_below_captions(head) or _first_row_of_table(head, kinds)
    if (later := _header_of_dated_rows(head)) and later != start and not _is_upper_row(head, start, later):
        start, kinds = later, Kinds.of(head[later:])
    titles, row, below = tuple(head[:start]), head[start], head[start + 1 :]
    if not is_heading(row, kinds) and not _counts_up(row):
        return Header((), ("",) * len(row.cells), titles)
    if below[1:] and _continues(row, below[0], kinds):
        return _of_two_rows(row, below[0], titles, kinds)
    if titles and titles[-1].number == row.number - 1 and _groups(titles[-1], row):
        return _of_two_rows(titles[-1], row, titles[:-1], kinds)
    return Header((row,), _names(row), titles)


def is_heading(row: SheetRow, kinds: Kinds) -> bool:
    """Whether it has words or periods where the other rows have figures."""
    over_numbers = [row.cells[position] for position in row.filled if position in kinds.numbers]
    over_dates = [row.cells[position] for position in row.filled if position in kinds.dates]
    headings = sum(not is_number(cell) or is_year(cell) for cell in over_numbers) + sum(map(is_label, over_dates))
    named_dates = not any(map(is_date, over_dates))
    return not kinds.figures or (named_dates and headings > 0 and 2 * headings >= len(over_numbers + over_dates))


def _counts_up(row: SheetRow) -> bool:
    """A header such as "Product, 1, 2, 3"."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    return len(numbers) > _KEY_AND_VALUE and numbers == [str(index + 1) for index in range(len(numbers))]


def _first_row_below_captions(head: Sequence[SheetRow]) -> int:
    """A printed report may open with rows such as "Date: | 5 May | Page: | 1", as wide as the table below them."""
    for index, row in enumerate(head[:_MOST_PREAMBLE_ROWS]):
        cells = [row.cells[position] for position in row.filled]
        if len(cells) > 1 and not any(cell.endswith(":") for cell in cells):
            has_captions = sum(cell.endswith(":") for above in head[:index] for cell in above.cells) > index
            return index if has_captions and len(cells) > _KEY_AND_VALUE and all(map(is_label, cells)) else 0
    return 0


def _header_of_dated_rows(head: Sequence[SheetRow]) -> int | None:
    """Names alone, more of them than in any row above, and then a date. What is above describes the account."""
    widest = figured = 0
    for index, (row, below) in enumerate(itertools.pairwise(head)):
        is_names = all(is_label(row.cells[position]) for position in row.filled)
        is_wide = len(row.filled) > max(widest, _KEY_AND_VALUE) and 2 * len(below.filled) > len(row.filled)
        if is_names and is_wide and any(is_date(below.cells[position]) for position in row.filled):
            return index
        widest = max(widest, len(row.filled))
        figured += len(row.filled) > _KEY_AND_VALUE and any(is_figure(cell) for cell in row.cells)
        if figured > _MOST_ROWS_OF_FIGURES:
            break
    return None


def _is_upper_row(head: Sequence[SheetRow], start: int, later: int) -> bool:
    """It may be the first row of a header of two."""
    return start == later - 1 and not any(is_figure(cell) or cell.endswith(":") for cell in head[start].cells)


def _first_row_of_table(head: Sequence[SheetRow], kinds: Kinds) -> int:
    wide = _wide_rows(head, kinds)
    first = wide[0] if wide else 0
    for index in wide[1:]:
        if index > _MOST_PREAMBLE_ROWS or not kinds.figures:
            break
        set_apart = head[index].number > head[index - 1].number + 1 or head[first].text.partition(" ")[0].endswith(":")
        if set_apart and _is_surely_heading(head[index], kinds) and not _is_table(head[first:index], kinds):
            return index
    return first


def _wide_rows(head: Sequence[SheetRow], kinds: Kinds) -> list[int]:
    """The rows that span the table, as titles and lines such as "Exported, 5 May" do not."""
    lower = head[len(head) // 2 :]
    left = min(row.filled[0] for row in head)
    reach = min(statistics.median_high(row.filled[-1] for row in lower), left + _KEY_AND_VALUE)
    usual = statistics.median_high(len(row.filled) for row in lower)
    spanning = [index for index, row in enumerate(head) if row.filled[-1] >= reach and _covers(row, kinds, usual)]
    if spanning and is_heading(head[spanning[0]], kinds):
        return spanning
    # A header may be shorter than rows that spill over it.
    short = spanning and spanning[0] and len(head[spanning[0] - 1].filled) > 1
    return [spanning[0] - 1, *spanning] if short and _is_surely_heading(head[spanning[0] - 1], kinds) else spanning


def _covers(row: SheetRow, kinds: Kinds, usual: int) -> bool:
    if 2 * len(row.filled) > usual:
        return True
    return bool(kinds.figures) and 2 * len(kinds.figures.intersection(row.filled)) > len(kinds.figures)


def _is_surely_heading(row: SheetRow, kinds: Kinds) -> bool:
    return is_heading(row, kinds) and (any(is_label(row.cells[p]) for p in kinds.figures) or _lists_periods(row))


def _is_table(rows: Sequence[SheetRow], kinds: Kinds) -> bool:
    return is_heading(rows[0], kinds) and any(not is_heading(row, kinds) and row.filled[1:] for row in rows[1:])


def _lists_periods(row: SheetRow) -> bool:
    """Whether it holds a run of periods. Numbers count as years only where they follow one another."""
    if any(is_number(cell) and not is_year(cell) for cell in row.cells):
        return False
    years = sorted({int(cell) for cell in row.cells if is_year(cell)})
    if years:
        return len(years) > 1 and years[-1] - years[0] < len(years)
    return sum(read_period_header(cell) is not None for cell in row.cells) > 1


def _continues(upper: SheetRow, lower: SheetRow, kinds: Kinds) -> bool:
    """Whether the row below the header is more header: names under a group, or units."""
    if any(is_number(cell) or is_date(cell) for cell in lower.cells):
        return _is_incomplete(upper, lower) and _lists_periods(lower) and is_heading(lower, kinds)
    named = [position for position in kinds.figures if is_label(lower.cells[position])]
    if not named or lower.filled == [min(kinds.labels | kinds.figures)]:
        return False
    describes_a_row = any(is_label(lower.cells[position]) for position in kinds.labels)
    return _is_incomplete(upper, lower) or not describes_a_row or not kinds.dates.isdisjoint(named)


def _is_incomplete(upper: SheetRow, lower: SheetRow) -> bool:
    above = [upper.cells[position] for position in lower.filled]
    return "" in above[1:] or len(set(above)) < len(above)


def _groups(upper: SheetRow, lower: SheetRow) -> bool:
    """Whether the row above the header is needed to tell its columns apart, or gives them their periods."""
    if upper.filled[-1] <= min(upper.filled[0], lower.filled[0]):
        return False
    names = [cell for cell in lower.cells if cell]
    return len(set(names)) < len(names) or (_lists_periods(lower) and is_year(upper.cells[upper.filled[-1]]))


def _of_two_rows(upper: SheetRow, lower: SheetRow, titles: tuple[SheetRow, ...], kinds: Kinds) -> Header:
    groups, names = _spread(upper, lower), _names(lower)
    if not _is_incomplete(upper, lower) and not _lists_periods(lower):
        return Header((upper, lower), _names(upper), (*titles, lower))
    repeated = {name for name in names if names.count(name) > 1}
    joined = tuple(
        f"{group} {name}".strip()
        if not name or name in repeated or _adds_period(group, name, position, kinds)
        else name
        for position, (group, name) in enumerate(zip(groups, names, strict=True))
    )
    return Header((upper, lower), joined, titles)


def _adds_period(group: str, name: str, position: int, kinds: Kinds) -> bool:
    alone, together = read_period_header(name), read_period_header(f"{group} {name}")
    return position in kinds.numbers and together is not None and (alone is None or not alone.stem)


def _spread(upper: SheetRow, lower: SheetRow) -> list[str]:
    """A group's name stands over its first column only."""
    groups, current = [], ""
    for above, below in zip(_names(upper), lower.cells, strict=True):
        current = (above or current) if below else ""
        groups.append(above or current)
    return groups


def _names(row: SheetRow) -> tuple[str, ...]:
    """A sign before every name only marks the row as the header."""
    is_marked = len(row.filled) > 1 and all(row.cells[position].startswith("#") for position in row.filled)
    return tuple(" ".join(cell[is_marked:].replace("\0", "").split()) for cell in row.cells)
