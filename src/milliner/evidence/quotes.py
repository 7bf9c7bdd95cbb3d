"""Finds the sentence of a document that speaks of a movement's cause."""

import re
from collections.abc import Iterator, Sequence

from milliner.evidence.artifacts import Excerpt, Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.quotations import sentences_of
from milliner.semantic.calendars import MONTHS, Period

LONGEST_QUOTATION = 1000


def leading_member(grids: Sequence[Grid]) -> str | None:
    for grid in grids:
        if grid.bridge and grid.bridge.by == "member" and grid.bridge.spread == "concentrated" and grid.lines:
            member = grid.lines[0].members[0]
            return member if isinstance(member, str) else None
    return None


def quote(excerpt: Excerpt, cause: str, overall: Grid, also: Period | None = None) -> list[Item]:
    """The sentence that says most about the cause, from a passage that also speaks of the period, or of `also`."""
    names = [name for period in (overall.period, also) if period for name in _names(period)]
    for passage in excerpt.passages:
        about = [s for s in sentences_of(passage) if _mentions(s, cause) and len(s) <= LONGEST_QUOTATION]
        if about and any(_mentions(passage.text, name) for name in names):
            return [Item(kind="quotation", artifact=excerpt.id, text=max(about, key=len))]
    return []


def _names(period: Period) -> Iterator[str]:
    first, last = (day.year * 12 + day.month - 1 for day in (period.start, period.last))
    yield period.label
    yield from (f"{MONTHS[month % 12]} {month // 12}" for month in range(first, last + 1))


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE))
