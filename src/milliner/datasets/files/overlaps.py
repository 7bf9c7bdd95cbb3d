"""Decides which rows of an older part give way to a newer one, or else raises a doubt. Rule: every-row-counts-once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from milliner.datasets import columns, words
from milliner.datasets.files.changes import are_descriptive, are_rescaled, direction_of
from milliner.datasets.files.comparison import Comparer, RowMatches, Span, overlap
from milliner.datasets.files.members import is_member
from milliner.datasets.files.names import has_digit, names_an_entity
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import month_end
from milliner.decisions import Doubt
from milliner.sources.tables import Table

MOST = 0.5
_NEARLY_ALL = 0.8
_SEVERAL = 3
_FAR = 2
_MOST_RIVALS = 5
"""More files than this with the same rows, under different names, are entities rather than versions."""
_DAY = timedelta(days=1)


@dataclass
class Overlaps:
    comparer: Comparer
    is_restated: bool
    """Its rows are figures by period or entries of a list, each of which a later file states afresh."""
    neighbours: Sequence[Table]
    """The tables of other datasets, which may show that a word in a name is a department or a shop."""
    doubts: list[Doubt] = field(default_factory=list)
    has_versions: bool = False
    _asked: list[tuple["_Pair", Doubt]] = field(default_factory=list)
    """A doubt lapses if a third file then replaces one of the two."""

    def settle(self, parts: Sequence[PartDraft]) -> None:
        """Each entity's versions come first, so that only what is left of them is set against other entities."""
        ordered = sorted(parts, key=lambda part: part.age, reverse=True)
        sharing = self.comparer.sharing(ordered) if len(ordered) > 1 else set()
        labels = {part.label: part for part in ordered}
        if 1 < len(labels) <= _MOST_RIVALS and not all(map(self._is_entity, labels.values())):
            sharing |= self.comparer.mirroring(ordered)
        for is_same_entity in (True, False):
            for place, older in enumerate(ordered):
                for newer in (part for part in ordered[:place] if (part.label == older.label) == is_same_entity):
                    if frozenset((older, newer)) in sharing or (
                        _may_be_versions(older, newer) and overlap(older, newer)
                    ):
                        self._compare(older, newer)
            self.doubts += [doubt for pair, doubt in self._asked if pair.older.used and pair.newer.used]
            self._asked.clear()

    def _is_entity(self, part: PartDraft) -> bool:
        if not part.label or names_an_entity(part.label) or words.mentions(part.origin, "outlets"):
            return bool(part.label)
        return part.name.is_plan and is_member(part.label, self.neighbours, self.comparer.sql)

    def _compare(self, older: PartDraft, newer: PartDraft) -> None:
        stands = newer.used or (newer.decided != "ignore" and _is_later_version(older, newer))
        if older.used and stands and "adds" not in (older.decided, newer.decided):
            self._settle(self._pair(older, newer))

    def _pair(self, older: PartDraft, newer: PartDraft) -> "_Pair":
        return _Pair(older, newer, self.comparer.compare(older, newer, self._covered(older, newer)))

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
        rows = pair.rows
        decided = pair.newer.decided or (pair.older.decided if pair.older.decided == "overlaps" else None)
        if decided == "replaces" and (pair.older.label == pair.newer.label or pair.rows.matched):
            self._replace(pair)
        elif decided == "overlaps":
            self._merge(pair)
        elif pair.older.label and pair.newer.label and pair.older.label != pair.newer.label:
            self._settle_entities(pair)
        elif not rows.matched or (not rows.same and not rows.is_keyed and rows.share < MOST) or _recur(pair):
            self._settle_unmatched(pair)
        else:
            self._settle_matched(pair)

    def _settle_entities(self, pair: "_Pair") -> None:
        """Two shops may sell the same thing on one day, so equal rows prove nothing while chance explains them."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        equal = rows.share * len(rows.same) / max(len(rows.matched), 1)
        is_numbered = has_digit(older.label) and has_digit(newer.label)
        is_identified = rows.has_ids or (equal >= MOST and self.comparer.has_balances(older, newer))
        by_ids = is_identified and rows.same and (equal >= MOST or not rows.clashes)
        if (by_ids or self._is_extract(pair) or (is_numbered and self._are_pieces(pair, equal))) and not rows.revised:
            self._merge(pair)
        elif self._may_be_copies(pair, equal) or self._may_be_restated(pair) or (is_numbered and _may_be_pieces(pair)):
            self._ask(pair)

    def _is_extract(self, pair: "_Pair") -> bool:
        """All of one's rows are in the other, which is named as the whole or has those of further members too."""
        piece, whole = sorted((pair.older, pair.newer), key=lambda part: part.table.rows)
        if not len(pair.rows.same) == piece.table.rows < whole.table.rows:
            return False
        is_selection = pair.rows.is_beyond_chance and not self.is_restated and self._is_selection(piece, whole)
        return words.is_a(whole.label, "wholes") or is_selection

    def _is_selection(self, piece: PartDraft, whole: PartDraft) -> bool:
        is_small = 2 * piece.table.rows <= whole.table.rows
        return is_small or any(n.one == 1 < n.other for n in self.comparer.members(piece, whole))

    def _may_be_restated(self, pair: "_Pair") -> bool:
        """The same rows with other figures, under words that name no known entity, as in "budget board"."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        if rows.share < _NEARLY_ALL or not rows.revised:
            return False
        entities = sum(map(self._is_entity, (older, newer)))
        if newer.name.is_plan or entities > 1:
            low, high = sorted((abs(older.total), abs(newer.total)))
            return not entities and high <= _FAR * low
        changes, shape = self.comparer.changes(older, newer), self.comparer.shape.columns
        has_members = any(n.shared > 1 for n in self.comparer.members(older, newer))
        is_same_documents = not entities and (
            rows.is_keyed and has_members and all(columns.is_measure(c) for c in shape if c.name in changes)
        )
        return is_same_documents or are_rescaled(changes, shape)

    def _are_pieces(self, pair: "_Pair", equal: float) -> bool:
        """Whether numbered files without ids are overlapping pieces of one export, rather than numbered outlets."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        if equal >= _NEARLY_ALL and len(rows.same) >= _SEVERAL:
            return True
        if words.mentions(newer.origin, "outlets") or not (older.first and older.last and newer.first and newer.last):
            return False
        is_staggered = older.first < newer.first and older.last < newer.last
        return (is_staggered and equal == 1) or (rows.is_beyond_chance and words.mentions(newer.origin, "pieces"))

    def _may_be_copies(self, pair: "_Pair", equal: float) -> bool:
        rows = pair.rows
        is_telling = equal == 1 or (not self.is_restated and (equal >= _NEARLY_ALL or rows.is_beyond_chance))
        return equal >= MOST and (rows.is_keyed or (len(rows.same) > 1 and is_telling))

    def _settle_unmatched(self, pair: "_Pair") -> None:
        """No row is in both. That makes them parts, unless their names call them versions of the same dates."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        is_reworded = rows.reworded > 1 and 2 * rows.reworded >= len(rows.missing) + rows.at_edge
        if not _may_be_versions(older, newer) or not (rows.missing or is_reworded):
            return
        if self.is_restated and _is_later_version(older, newer):
            self._replace(pair)
        elif _differ_in_version(older, newer) or (is_reworded and not rows.has_ids and older.first) or (not rows.has_ids and older.period == newer.period and not self._is_supplement(older, newer)):
            self._ask(pair)

    def _is_supplement(self, one: PartDraft, other: PartDraft) -> bool:
        """It is named as a further piece, or has a few further rows, or each is of one account or region of its own."""
        small, large = sorted((one, other), key=lambda part: part.table.rows)
        if one.label != other.label and not self.is_restated:
            is_few = bool(small.label) and 2 * small.table.rows <= large.table.rows
            if is_few or words.mentions(f"{one.label} {other.label}", "pieces"):
                return True
        return small.table.rows > 1 and any(n.one == n.other == 1 > n.shared for n in self.comparer.members(one, other))

    def _settle_matched(self, pair: "_Pair") -> None:
        older, newer, rows = pair.older, pair.newer, pair.rows
        is_named_later = _is_later_version(older, newer) or _is_later_period(older, newer)
        is_open = bool(rows.revised) and not is_named_later and not newer.name.is_patch
        changes = self.comparer.changes(older, newer) if is_open else {}
        direction = direction_of(changes, self.comparer.shape.columns)
        if direction < 0:
            pair = self._pair(newer, older)
        is_later = is_named_later or bool(direction) or _seems_later(older, newer)
        if not self._are_same_rows(pair, is_named_later or bool(direction)):
            self._ask(pair)
        elif rows.revised and not is_later:
            is_minor = are_descriptive(changes, self.comparer.shape.columns)
            if is_minor and not (rows.missing or rows.at_edge or rows.added):
                self._ask_about_columns(pair, tuple(changes))
            else:
                self._ask(pair)
        else:
            is_continued = self.comparer.has_balances(older, newer) and is_later
            self._settle_lacking(pair, is_named_later or bool(direction) or is_continued)

    def _are_same_rows(self, pair: "_Pair", is_ordered: bool) -> bool:
        rows = pair.rows
        is_identified = rows.has_ids or (bool(rows.same) and self.comparer.has_balances(pair.older, pair.newer))
        return is_identified or (rows.share == 1 and not rows.revised) or self._is_re_export(pair, is_ordered)

    def _settle_lacking(self, pair: "_Pair", is_ordered: bool) -> None:
        """The rows that only the older has may have been deleted since, or lie outside the newer's selection."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        if older.label != newer.label and not rows.revised:
            (self._ask if self._may_be_edited(pair) else self._merge)(pair)
        elif not rows.missing or newer.name.is_patch:
            self._merge(pair)
        elif is_ordered and len(rows.matched) >= len(rows.missing):
            self._replace(pair)
        elif rows.has_ids and rows.share < MOST and not _differ_in_version(older, newer):
            self._merge(pair)
        else:
            self._ask(pair)

    def _may_be_edited(self, pair: "_Pair") -> bool:
        """Beside "sales", "sales_North" has one region's rows. "sales_Anna" may have all but those that she deleted."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        labelled, whole = (newer, older) if newer.label else (older, newer)
        is_subset = len(rows.same) == labelled.table.rows < whole.table.rows
        is_lacking = bool(rows.missing if labelled is newer else rows.added)
        return is_subset and is_lacking and not self._is_selection(labelled, whole)

    def _is_re_export(self, pair: "_Pair", is_named_later: bool) -> bool:
        """With no ids, rows are told by their dates and names, which takes more evidence."""
        rows = pair.rows
        if rows.share < MOST or pair.older.label != pair.newer.label:
            return False
        mostly_same = len(rows.matched) - rows.changed >= max(rows.changed, 2)
        is_version = _differ_in_version(pair.older, pair.newer) or pair.newer.name.is_patch
        is_version |= _is_later_version(pair.older, pair.newer) and rows.share == 1 and len(rows.matched) >= _SEVERAL
        return self.is_restated or is_version or (mostly_same and (is_named_later or rows.share >= _NEARLY_ALL))

    def _merge(self, pair: "_Pair") -> None:
        verb = "revised in" if pair.rows.revised else "also in"
        pair.older.drop(pair.rows.matched, f"{verb} {pair.newer.origin}")
        self.has_versions |= bool(pair.rows.revised)

    def _replace(self, pair: "_Pair") -> None:
        pair.older.drop(pair.rows.matched + pair.rows.missing, f"replaced by {pair.newer.origin}")
        self.has_versions = True

    def _ask_about_columns(self, pair: "_Pair", differing: tuple[str, ...]) -> None:
        """They agree in every total, so only a query that uses a column in which they differ is held up."""
        older, newer = pair.older, pair.newer
        options = {"replaces": f"Use {newer.origin}", "ignore": f"Use {older.origin}"}
        listed = " and ".join(f'"{name}"' for name in differing)
        question = f"{older.origin} and {newer.origin} have the same rows, but differ in {listed}. Which should count?"
        self.doubts.append(newer.doubt(question, options, (None, None)).model_copy(update={"columns": differing}))
        self._merge(pair)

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


def _may_be_pieces(pair: _Pair) -> bool:
    origin, rows = pair.newer.origin, pair.rows
    is_suspect = rows.is_beyond_chance or (bool(rows.same) and words.mentions(origin, "pieces"))
    return is_suspect and not words.mentions(origin, "outlets")


def _recur(pair: _Pair) -> bool:
    """Each month may number its rows from 1, so that last month's rent has this month's id."""
    older, rows = pair.older, pair.rows
    is_redated = 0 < rows.redated == len(rows.matched) and not overlap(older, pair.newer)
    is_usual = bool(rows.clashes) or 2 * rows.redated > older.table.rows
    return is_redated and is_usual and not _differ_in_version(older, pair.newer)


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
