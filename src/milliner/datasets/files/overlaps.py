"""Decides which rows of an older part give way to a newer one, or else raises a doubt. Rule: every-row-counts-once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from milliner.datasets import words
from milliner.datasets.files.comparison import Comparer, RowMatches, Span, overlap
from milliner.datasets.files.names import has_digit
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import month_end
from milliner.decisions import Doubt

MOST = 0.5
_NEARLY_ALL = 0.8
_BEYOND_CHANCE = 3
_DAY = timedelta(days=1)


@dataclass
class Overlaps:
    comparer: Comparer
    is_restated: bool
    """Its rows are figures by period or entries of a list, each of which a later file states afresh."""
    doubts: list[Doubt] = field(default_factory=list)
    has_versions: bool = False
    _asked: list[tuple["_Pair", Doubt]] = field(default_factory=list)
    """A doubt lapses if a third file then replaces one of the two."""

    def settle(self, parts: Sequence[PartDraft]) -> None:
        """Each entity's versions come first, so that only what is left of them is set against other entities."""
        ordered = sorted(parts, key=lambda part: part.age, reverse=True)
        sharing = self.comparer.sharing(ordered) if len(ordered) > 1 else set()
        for is_same_entity in (True, False):
            for place, older in enumerate(ordered):
                for newer in (part for part in ordered[:place] if (part.label == older.label) == is_same_entity):
                    if frozenset((older, newer)) in sharing or (
                        _may_be_versions(older, newer) and overlap(older, newer)
                    ):
                        self._compare(older, newer)
            self.doubts += [doubt for pair, doubt in self._asked if pair.older.used and pair.newer.used]
            self._asked.clear()

    def _compare(self, older: PartDraft, newer: PartDraft) -> None:
        stands = newer.used or (newer.decided != "ignore" and _is_later_version(older, newer))
        if older.used and stands and "adds" not in (older.decided, newer.decided):
            self._settle(_Pair(older, newer, self.comparer.compare(older, newer, self._covered(older, newer))))

    def _covered(self, older: PartDraft, newer: PartDraft) -> Span:
        """An export may start or end in the middle of a day, unless its name or the older's dates show otherwise."""
        if not (newer.first and newer.last and older.first and older.last):
            return None, None
        period, day = newer.period, self.comparer.day
        is_named = period and period.grain != "day" and period.first <= newer.first and newer.last <= period.last
        if newer.decided == "replaces" or (_is_later_version(older, newer) and newer.last <= month_end(older.last)):
            first = (
                newer.first.replace(day=1) if newer.last <= older.last or older.first >= newer.first else newer.first
            )
            return first, month_end(newer.last)
        if (day and day.grain) or (is_named and older.period == period):
            return newer.first, newer.last
        return newer.first + _DAY * (older.first < newer.first), newer.last - _DAY * (older.last > newer.last)

    def _settle(self, pair: "_Pair") -> None:
        decided = pair.newer.decided or (pair.older.decided if pair.older.decided == "overlaps" else None)
        if decided == "replaces" and (pair.older.label == pair.newer.label or pair.rows.matched):
            self._replace(pair)
        elif decided == "overlaps":
            self._merge(pair)
        elif pair.older.label and pair.newer.label and pair.older.label != pair.newer.label:
            self._settle_entities(pair)
        elif not pair.rows.matched or (not pair.rows.same and not pair.rows.is_keyed and pair.rows.share < MOST):
            self._settle_unmatched(pair)
        else:
            self._settle_matched(pair)

    def _settle_entities(self, pair: "_Pair") -> None:
        """Two shops may sell the same thing on one day, so a few equal rows prove nothing unless they have ids."""
        rows, same = pair.rows, len(pair.rows.same)
        is_numbered = has_digit(pair.older.label) and has_digit(pair.newer.label)
        equal = rows.share * same / max(len(rows.matched), 1)
        by_ids = rows.is_keyed and same and (equal >= MOST or not self._share_numbering(pair))
        by_rows = is_numbered and equal >= _NEARLY_ALL and same >= _BEYOND_CHANCE
        is_alike = equal >= MOST and (rows.is_keyed or (same > 1 and (equal == 1 or not self.is_restated)))
        if (by_ids or by_rows) and not rows.revised:
            self._merge(pair)
        elif is_alike or (is_numbered and same and not words.mentions(pair.newer.origin, "outlets")):
            self._ask(pair)

    def _share_numbering(self, pair: "_Pair") -> bool:
        """Whether the same ids stand for different rows, as when each till counts its receipts from 1."""
        key = self.comparer.key_of(pair.older, pair.newer)
        assert key is not None
        ids = (f"SELECT {part.cells[key.name]} FROM {part.source}" for part in (pair.older, pair.newer))
        [(shared,)] = self.comparer.sql.select(f"SELECT count(*) FROM ({' INTERSECT '.join(ids)})")
        return bool(shared > len(pair.rows.matched))

    def _settle_unmatched(self, pair: "_Pair") -> None:
        """No row is in both. That makes them parts, unless their names call them versions of the same dates."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        if not _may_be_versions(older, newer) or not rows.missing:
            return
        if self.is_restated and _is_later_version(older, newer):
            self._replace(pair)
        elif _differ_in_version(older, newer) or (not rows.is_keyed and older.period == newer.period):
            self._ask(pair)

    def _settle_matched(self, pair: "_Pair") -> None:
        older, newer, rows = pair.older, pair.newer, pair.rows
        is_named_later = _is_later_version(older, newer) or _is_later_period(older, newer)
        is_later = is_named_later or _seems_later(older, newer)
        is_sure = rows.is_keyed or (rows.share == 1 and not rows.revised) or self._is_re_export(pair, is_named_later)
        if not is_sure or (rows.revised and not is_later):
            self._ask(pair)
        elif not rows.missing or newer.name.is_patch or (older.label != newer.label and not rows.revised):
            self._merge(pair)
        elif is_named_later and len(rows.matched) >= len(rows.missing):
            self._replace(pair)
        elif rows.is_keyed and rows.share < MOST and not _differ_in_version(older, newer):
            self._merge(pair)
        else:
            self._ask(pair)

    def _is_re_export(self, pair: "_Pair", is_named_later: bool) -> bool:
        """With no ids, rows are told by their dates and names, which takes more evidence."""
        rows = pair.rows
        if rows.share < MOST or pair.older.label != pair.newer.label:
            return False
        mostly_same = len(rows.matched) - rows.changed >= max(rows.changed, 2)
        is_version = _differ_in_version(pair.older, pair.newer) or pair.newer.name.is_patch
        is_version |= (
            _is_later_version(pair.older, pair.newer) and rows.share == 1 and len(rows.matched) >= _BEYOND_CHANCE
        )
        return self.is_restated or is_version or (mostly_same and (is_named_later or rows.share >= _NEARLY_ALL))

    def _merge(self, pair: "_Pair") -> None:
        verb = "revised in" if pair.rows.revised else "also in"
        pair.older.drop(pair.rows.matched, f"{verb} {pair.newer.origin}")
        self.has_versions |= bool(pair.rows.revised)

    def _replace(self, pair: "_Pair") -> None:
        pair.older.drop(pair.rows.matched + pair.rows.missing, f"replaced by {pair.newer.origin}")
        self.has_versions = True

    def _ask(self, pair: "_Pair") -> None:
        """Until there is a reply, both parts stay whole, and no figure that they could change is given."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        options = {"replaces": f"Use {newer.origin}", "ignore": f"Use {older.origin}"}
        if rows.same and (rows.missing or rows.at_edge or not rows.revised):
            options["overlaps"] = "Use both, and count repeated rows once"
        options["adds"] = "Add all the rows of both"
        how = "have rows in common" if rows.same else "hold different figures"
        how = "have rows in common, but some differ" if rows.same and rows.revised else how
        question = f"{older.origin} and {newer.origin} cover the same {'dates' if older.first else 'ground'} and {how}."
        self._asked.append((pair, newer.doubt(f"{question} Which should count?", options, _span_in_doubt(pair))))


@dataclass(frozen=True)
class _Pair:
    older: PartDraft
    newer: PartDraft
    rows: RowMatches


def _span_in_doubt(pair: _Pair) -> Span:
    """Leaving the newer part out is one of the replies, so all of its months are in doubt."""
    first, last = pair.newer.first, pair.newer.last
    return (
        (first.replace(day=1), month_end(last)) if first and last and overlap(pair.older, pair.newer) else (None, None)
    )


def _may_be_versions(older: PartDraft, newer: PartDraft) -> bool:
    return older.label == newer.label or not (older.label and newer.label) or newer.decided == "replaces"


def _version(part: PartDraft) -> tuple[float, int]:
    return part.name.version or 1, part.name.stage


def _differ_in_version(older: PartDraft, newer: PartDraft) -> bool:
    marked = older.name.is_alternative or newer.name.is_alternative or older.table.hidden != newer.table.hidden
    return marked or _version(older) != _version(newer)


def _is_later_version(older: PartDraft, newer: PartDraft) -> bool:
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


def _is_later_period(older: PartDraft, newer: PartDraft) -> bool:
    if older.label != newer.label or not (older.period and newer.period):
        return False
    return older.period.last < newer.period.last and (newer.last or date.max) >= (older.last or date.min)


def _seems_later(older: PartDraft, newer: PartDraft) -> bool:
    """It has later rows, or is a later download or a list of corrections, and no name says otherwise."""
    if newer.name.is_patch:
        return True
    if _differ_in_version(older, newer) and not (older.name.is_alternative or older.table.hidden):
        return False
    if older.last and newer.last and older.last != newer.last:
        return older.last < newer.last
    return older.label == newer.label and not older.name.is_alternative and older.name.download < newer.name.download
