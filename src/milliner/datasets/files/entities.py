"""Whether files that are named apart, as sales_North and sales_South are, hold different rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from milliner.datasets import columns, words
from milliner.datasets.files.changes import are_rescaled, have_drifted
from milliner.datasets.files.comparison import Comparer
from milliner.datasets.files.members import is_in_a_name, is_member
from milliner.datasets.files.names import has_digit, names_an_entity
from milliner.datasets.files.pairs import MOST, NEARLY_ALL, SEVERAL, PartPair
from milliner.datasets.files.parts import PartDraft
from milliner.sources.tables import Table

_MOST_RIVALS = 5
"""More files than this with the same rows, under different names, are entities rather than versions."""
_FAR = 2
"""One version of a table is not this many times another."""


@dataclass(frozen=True)
class EntityTests:
    """Two shops may sell the same thing on one day, so equal rows prove nothing while chance explains them."""

    comparer: Comparer
    is_restated: bool
    """Its rows are figures by period or entries of a list, each of which a later file states afresh."""
    neighbours: Sequence[Table]
    """The tables of other datasets, which may show that a word in a name is a department or a shop."""

    def may_be_rivals(self, parts: Sequence[PartDraft]) -> bool:
        labelled = {part.label: part for part in parts}.values()
        return 1 < len(labelled) <= _MOST_RIVALS and not all(map(self._is_entity, labelled))

    def repeat_rows(self, pair: PartPair) -> bool:
        """Whether their equal rows are surely the same rows."""
        rows, equal = pair.rows, pair.rows.equal_share
        is_identified = rows.has_ids or (equal >= MOST and self.comparer.has_balances(pair.older, pair.newer))
        by_ids = is_identified and bool(rows.same) and (equal >= MOST or not rows.clashes)
        return not rows.revised and (by_ids or self._is_extract(pair) or _are_pieces(pair))

    def may_repeat_rows(self, pair: PartPair, are_rivals: bool) -> bool:
        """`are_rivals` is what `may_be_rivals` says of all the parts."""
        return self._may_be_copies(pair) or (are_rivals and self._may_be_restated(pair)) or _may_be_pieces(pair)

    def is_selection(self, pair: PartPair) -> bool:
        """Whether the smaller is one region's rows or the like, and not the larger less some that were deleted."""
        small, large = pair.by_size
        is_few = 2 * small.table.rows <= large.table.rows
        return is_few or any(count.one == 1 < count.other for count in self.comparer.members(small, large))

    def is_supplement(self, pair: PartPair) -> bool:
        """One is named as a further piece, or has a few further rows, or each is of an account or region of its own."""
        small, large = pair.by_size
        if small.label != large.label and not self.is_restated and small.columns.keys() >= large.columns.keys():
            is_few = bool(small.label) and 2 * small.table.rows <= large.table.rows
            is_derived = words.mentions(small.origin, "summaries", "levels_of_detail")
            if (is_few and not is_derived) or words.mentions(f"{small.label} {large.label}", "pieces"):
                return True
        counts = self.comparer.members(small, large) if small.table.rows > 1 else []
        return any(count.one == count.other == 1 and not count.shared for count in counts)

    def _is_entity(self, part: PartDraft) -> bool:
        if not part.label or names_an_entity(part.label) or words.mentions(part.origin, "outlets"):
            return bool(part.label)
        has_actuals = part.name.is_plan and is_in_a_name(part.label, self.neighbours)
        return has_actuals or is_member(part.label, self.neighbours, self.comparer.sql)

    def _is_extract(self, pair: PartPair) -> bool:
        if not pair.is_subset:
            return False
        is_named = words.is_a(pair.by_size[1].label, "wholes")
        return is_named or (pair.rows.is_beyond_chance and not self.is_restated and self.is_selection(pair))

    def _may_be_copies(self, pair: PartPair) -> bool:
        rows, equal = pair.rows, pair.rows.equal_share
        is_telling = equal == 1 or (not self.is_restated and (equal >= NEARLY_ALL or rows.is_beyond_chance))
        return equal >= MOST and (rows.is_keyed or (len(rows.same) > 1 and is_telling))

    def _may_be_restated(self, pair: PartPair) -> bool:
        """The same rows with other figures, under words that name no known entity, as in "budget board"."""
        older, newer, rows = pair.older, pair.newer, pair.rows
        if rows.share < MOST or not rows.revised:
            return False
        entities = sum(map(self._is_entity, (older, newer)))
        low, high = sorted((abs(older.total), abs(newer.total)))
        are_rivals = not entities and high <= _FAR * low
        if newer.name.is_plan or entities > 1:
            return are_rivals
        changes, shape = self.comparer.changes(older, newer), self.comparer.shape
        if are_rescaled(changes, shape.columns):
            return True
        if rows.is_keyed:
            has_members = any(count.shared > 1 for count in self.comparer.members(older, newer))
            in_figures_only = all(columns.is_measure(column) for column in shape.columns if column.name in changes)
            return has_members and in_figures_only and not entities
        if _are_numbered(pair):
            return are_rivals and have_drifted(changes, columns.amounts(shape))
        return are_rivals and bool(columns.amounts(shape))


def _are_numbered(pair: PartPair) -> bool:
    return has_digit(pair.older.label) and has_digit(pair.newer.label)


def _are_pieces(pair: PartPair) -> bool:
    """Whether numbered files without ids are overlapping pieces of one export, rather than numbered outlets."""
    older, newer, rows = pair.older, pair.newer, pair.rows
    if not _are_numbered(pair):
        return False
    if rows.equal_share >= NEARLY_ALL and len(rows.same) >= SEVERAL:
        return True
    if words.mentions(newer.origin, "outlets") or not (older.first and older.last and newer.first and newer.last):
        return False
    is_staggered = older.first < newer.first and older.last < newer.last
    is_named = words.mentions(newer.origin, "pieces")
    return (is_staggered and rows.equal_share == 1) or (is_named and rows.is_beyond_chance)


def _may_be_pieces(pair: PartPair) -> bool:
    origin, rows = pair.newer.origin, pair.rows
    is_suspect = rows.is_beyond_chance or (bool(rows.same) and words.mentions(origin, "pieces"))
    return _are_numbered(pair) and is_suspect and not words.mentions(origin, "outlets")
