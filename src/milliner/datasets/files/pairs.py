"""Two parts that may hold the same rows, and what their names and dates say of which is the later."""

from dataclasses import dataclass
from datetime import date, timedelta

from milliner.datasets.files.comparison import Comparer, RowMatches, Span
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import month_end

MOST, NEARLY_ALL, SEVERAL = 0.5, 0.8, 3
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class PartPair:
    older: PartDraft
    newer: PartDraft
    rows: RowMatches

    @classmethod
    def of(cls, older: PartDraft, newer: PartDraft, comparer: Comparer) -> "PartPair":
        is_by_period = bool(comparer.day and comparer.day.grain)
        return cls(older, newer, comparer.compare(older, newer, _covered(older, newer, is_by_period)))

    @property
    def by_size(self) -> list[PartDraft]:
        return sorted((self.older, self.newer), key=lambda part: part.table.rows)

    @property
    def is_subset(self) -> bool:
        """Whether the larger has every row of the smaller."""
        small, large = self.by_size
        return len(self.rows.same) == small.table.rows < large.table.rows


def _covered(older: PartDraft, newer: PartDraft, is_by_period: bool) -> Span:
    """An export may start or end in the middle of a day, unless its name or the older's dates show otherwise."""
    if not (newer.first and newer.last and older.first and older.last):
        return None, None
    period = newer.period
    is_named = period and period.grain != "day" and period.first <= newer.first and newer.last <= period.last
    if newer.decided == "replaces" or (is_later_version(older, newer) and newer.last <= month_end(older.last)):
        is_whole_months = newer.last <= older.last or older.first >= newer.first
        return newer.first.replace(day=1) if is_whole_months else newer.first, month_end(newer.last)
    if is_by_period or (is_named and older.period == period):
        return newer.first, newer.last
    return newer.first + _DAY * (older.first < newer.first), newer.last - _DAY * (older.last > newer.last)


def may_be_versions(older: PartDraft, newer: PartDraft) -> bool:
    return older.label == newer.label or not (older.label and newer.label) or newer.decided == "replaces"


def _version(part: PartDraft) -> tuple[float, int]:
    return part.name.version or 1, part.name.stage


def differ_in_version(older: PartDraft, newer: PartDraft) -> bool:
    marked = older.name.is_alternative or newer.name.is_alternative or older.table.hidden != newer.table.hidden
    return marked or _version(older) != _version(newer)


def is_later_version(older: PartDraft, newer: PartDraft) -> bool:
    """By its version, its stage or the day of its export, where these do not contradict one another."""
    if older.name.is_alternative or newer.name.is_alternative or older.label != newer.label:
        return False
    marks = list(zip(_version(older), _version(newer), strict=True))
    if older.period and newer.period and older.period.grain == newer.period.grain == "day":
        is_later = (older.period.last, older.period.time) < (newer.period.last, newer.period.time)
        marks.append((0, is_later))
    if older.name.stage < -1 <= newer.name.stage:
        return True
    return any(a < b for a, b in marks) and all(a <= b for a, b in marks)


def is_later_period(older: PartDraft, newer: PartDraft) -> bool:
    if older.label != newer.label or not (older.period and newer.period):
        return False
    return older.period.last < newer.period.last and (newer.last or date.max) >= (older.last or date.min)


def seems_later(older: PartDraft, newer: PartDraft) -> bool:
    """It has later rows, or is a later download or a list of corrections, and no name says otherwise."""
    if newer.name.is_patch:
        return True
    if differ_in_version(older, newer) and not (older.name.is_alternative or older.table.hidden):
        return False
    if older.last and newer.last and older.last != newer.last:
        return older.last < newer.last
    return older.label == newer.label and not older.name.is_alternative and older.name.download < newer.name.download
