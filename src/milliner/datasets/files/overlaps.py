"""Decides which rows of an older part give way to a newer one, or else raises a doubt. Rule: every-row-counts-once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from milliner.datasets.files.changes import are_descriptive, direction_of
from milliner.datasets.files.comparison import Comparer, Span, overlap
from milliner.datasets.files.entities import EntityTests
from milliner.datasets.files.pairs import (
    MOST,
    NEARLY_ALL,
    SEVERAL,
    PartPair,
    differ_in_version,
    is_later_period,
    is_later_version,
    may_be_versions,
    seems_later,
)
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import month_end
from milliner.decisions import Doubt


@dataclass
class Overlaps:
    comparer: Comparer
    entities: EntityTests
    doubts: list[Doubt] = field(default_factory=list)
    has_versions: bool = False
    _are_rivals: bool = False
    _asked: list[tuple[PartPair, Doubt]] = field(default_factory=list)
    """A doubt lapses if a third file then replaces one of the two."""

    def settle(self, parts: Sequence[PartDraft]) -> None:
        """Each entity's versions come first, so that only what is left of them is set against other entities."""
        ordered = sorted(parts, key=lambda part: part.age, reverse=True)
        sharing = self.comparer.sharing(ordered) if len(ordered) > 1 else set()
        self._are_rivals = self.entities.may_be_rivals(ordered)
        for is_same_entity in (True, False):
            for place, older in enumerate(ordered):
                for newer in (part for part in ordered[:place] if (part.label == older.label) == is_same_entity):
                    is_suspect = self._are_rivals or may_be_versions(older, newer)
                    if frozenset((older, newer)) in sharing or (is_suspect and overlap(older, newer)):
                        self._compare(older, newer)
            self.doubts += [doubt for pair, doubt in self._asked if pair.older.used and pair.newer.used]
            self._asked.clear()

    def _compare(self, older: PartDraft, newer: PartDraft) -> None:
        stands = newer.used or (newer.decided != "ignore" and is_later_version(older, newer))
        if older.used and stands and "adds" not in (older.decided, newer.decided):
            self._settle(PartPair.of(older, newer, self.comparer))

    def _settle(self, pair: PartPair) -> None:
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

    def _settle_entities(self, pair: PartPair) -> None:
        if self.entities.repeat_rows(pair):
            self._merge(pair)
        elif self.entities.may_repeat_rows(pair, self._are_rivals):
            self._ask(pair)

    def _settle_unmatched(self, pair: PartPair) -> None:
        """No row is in both. That makes them parts, unless their names call them versions of the same dates."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        is_reworded = bool(older.first) and rows.reworded > 1 and 2 * rows.reworded >= len(rows.missing) + rows.at_edge
        if not may_be_versions(older, newer) or not (rows.missing or is_reworded):
            return
        is_suspect = is_reworded or (older.period == newer.period and not self.entities.is_supplement(pair))
        if self.entities.is_restated and is_later_version(older, newer):
            self._replace(pair)
        elif differ_in_version(older, newer) or (is_suspect and not rows.has_ids):
            self._ask(pair)

    def _settle_matched(self, pair: PartPair) -> None:
        older, newer, rows = pair.older, pair.newer, pair.rows
        is_named_later = is_later_version(older, newer) or is_later_period(older, newer)
        is_open = bool(rows.revised) and not is_named_later and not newer.name.is_patch
        changes = self.comparer.changes(older, newer) if is_open else {}
        direction = direction_of(changes, self.comparer.shape.columns)
        if direction < 0:
            pair = PartPair.of(newer, older, self.comparer)
        is_later = is_named_later or bool(direction) or seems_later(older, newer)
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

    def _are_same_rows(self, pair: PartPair, is_ordered: bool) -> bool:
        rows = pair.rows
        is_identified = rows.has_ids or (bool(rows.same) and self.comparer.has_balances(pair.older, pair.newer))
        return is_identified or (rows.share == 1 and not rows.revised) or self._is_re_export(pair, is_ordered)

    def _settle_lacking(self, pair: PartPair, is_ordered: bool) -> None:
        """The rows that only the older has may have been deleted since, or lie outside the newer's selection."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        if older.label != newer.label and not rows.revised:
            (self._ask if self._may_be_edited(pair) else self._merge)(pair)
        elif not rows.missing or newer.name.is_patch:
            self._merge(pair)
        elif is_ordered and len(rows.matched) >= len(rows.missing):
            self._replace(pair)
        elif rows.has_ids and rows.share < MOST and not differ_in_version(older, newer):
            self._merge(pair)
        else:
            self._ask(pair)

    def _may_be_edited(self, pair: PartPair) -> bool:
        """Beside "sales", "sales_North" has one region's rows. "sales_Anna" may have all but those that she deleted."""
        small = pair.by_size[0]
        is_lacking = pair.rows.missing if small is pair.newer else pair.rows.added
        return bool(small.label and pair.is_subset and is_lacking) and not self.entities.is_selection(pair)

    def _is_re_export(self, pair: PartPair, is_named_later: bool) -> bool:
        """With no ids, rows are told by their dates and names, which takes more evidence."""
        rows = pair.rows
        if rows.share < MOST or pair.older.label != pair.newer.label:
            return False
        mostly_same = len(rows.matched) - rows.changed >= max(rows.changed, 2)
        is_version = differ_in_version(pair.older, pair.newer) or pair.newer.name.is_patch
        is_version |= is_later_version(pair.older, pair.newer) and rows.share == 1 and len(rows.matched) >= SEVERAL
        return self.entities.is_restated or is_version or (mostly_same and (is_named_later or rows.share >= NEARLY_ALL))

    def _merge(self, pair: PartPair) -> None:
        verb = "revised in" if pair.rows.revised else "also in"
        pair.older.drop(pair.rows.matched, f"{verb} {pair.newer.origin}")
        self.has_versions |= bool(pair.rows.revised)

    def _replace(self, pair: PartPair) -> None:
        pair.older.drop(pair.rows.matched + pair.rows.missing, f"replaced by {pair.newer.origin}")
        self.has_versions = True

    def _ask_about_columns(self, pair: PartPair, differing: tuple[str, ...]) -> None:
        """They agree in every total, so only a query that uses a column in which they differ is held up."""
        older, newer = pair.older, pair.newer
        options = {"replaces": f"Use {newer.origin}", "ignore": f"Use {older.origin}"}
        listed = " and ".join(f'"{name}"' for name in differing)
        question = f"{older.origin} and {newer.origin} have the same rows, but differ in {listed}. Which should count?"
        self.doubts.append(newer.doubt(question, options, (None, None)).model_copy(update={"columns": differing}))
        self._merge(pair)

    def _ask(self, pair: PartPair) -> None:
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


def _recur(pair: PartPair) -> bool:
    """Each month may number its rows from 1, so that last month's rent has this month's id."""
    older, rows = pair.older, pair.rows
    is_redated = 0 < rows.redated == len(rows.matched) and not overlap(older, pair.newer)
    is_usual = bool(rows.clashes) or 2 * rows.redated > older.table.rows
    return is_redated and is_usual and not differ_in_version(older, pair.newer)


def _span_in_doubt(pair: PartPair) -> Span:
    """Leaving the newer part out is one of the replies, so all of its months are in doubt."""
    first, last = pair.newer.first, pair.newer.last
    return (
        (first.replace(day=1), month_end(last)) if first and last and overlap(pair.older, pair.newer) else (None, None)
    )
