"""What the cells that differ between two exports of the same rows say: which is later, and what they could change."""

import math
from collections.abc import Iterator, Mapping, Sequence

from milliner.datasets import columns, words
from milliner.sources.tables import Column, ColumnType

Changes = Mapping[str, Sequence[Sequence[str | None]]]
"""For each column that differs, some pairs of the older part's value and the newer's, as text."""

_FEWEST_RATIOS, _ROUNDING = 4, 0.002
_DRIFT = 0.1


def direction_of(changes: Changes, shape: Sequence[Column]) -> int:
    """1 if the rows have only moved on, as from open to paid; -1 if they have only moved back; otherwise 0."""
    steps = {step for column in shape for step in _steps(column, changes.get(column.name, ()))} - {0}
    return steps.pop() if len(steps) == 1 else 0


def _steps(column: Column, pairs: Sequence[Sequence[str | None]]) -> Iterator[int]:
    is_stamp = column.type in columns.DATES and words.mentions(column.name, "revision_dates", "later_dates")
    for old, new in pairs:
        if is_stamp and (not (old and new) or words.mentions(column.name, "revision_dates")):
            yield 1 if (old or "") < (new or "") else -1
        elif column.type is ColumnType.TEXT and old and new and _stage(old) and _stage(new):
            yield (_stage(new) - _stage(old)) // 2


def _stage(status: str) -> int:
    return -1 if words.is_a(status, "early_states") else int(words.is_a(status, "late_states"))


def are_rescaled(changes: Changes, shape: Sequence[Column]) -> bool:
    """Whether an amount is a fixed multiple of what it was, as it is with tax added or in another currency."""
    for column in (column for column in shape if columns.is_measure(column)):
        pairs = [(float(old), float(new)) for old, new in changes.get(column.name, ()) if old and new]
        ratios = [new / old for old, new in pairs if old]
        if len(ratios) >= _FEWEST_RATIOS and math.isclose(min(ratios), max(ratios), rel_tol=_ROUNDING):
            return True
    return False


def have_drifted(changes: Changes, measures: Sequence[Column]) -> bool:
    """Whether most of the figures that differ do so only a little."""
    pairs = [(float(old), float(new)) for c in measures for old, new in changes.get(c.name, ()) if old and new]
    return 2 * sum(abs(new - old) <= _DRIFT * abs(old) for old, new in pairs) > len(pairs)


def are_descriptive(changes: Changes, shape: Sequence[Column]) -> bool:
    """Whether only names, notes or steps of progress differ, so that no total depends on which part is used."""
    return all(
        column.type is ColumnType.TEXT
        and (
            words.mentions(column.name, "descriptive_headers", "remarks")
            or all(value and _stage(value) for pair in changes[column.name] for value in pair)
        )
        for column in shape
        if column.name in changes
    )
