"""How the rows of an older part compare with those of a newer one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from milliner.datasets import columns, words
from milliner.datasets.columns import DATES, NUMBERS
from milliner.datasets.files.changes import Changes
from milliner.datasets.files.members import MemberCounts, count_members
from milliner.datasets.files.parts import PartDraft
from milliner.sources.statements import Statements, union
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType, Table

Span = tuple[date | None, date | None]

_UNLIKELY = 0.05
_MOST_CHANGES = 50


@dataclass(frozen=True)
class RowMatches:
    """Rows are the older part's, by position. A row that one part has twice matches two rows of the other."""

    same: list[int]
    revised: list[int]
    """The newer has the same row with other values."""
    changed: int
    """How many of those differ in more than their status or their date."""
    redated: int
    """How many of them differ in their date."""
    missing: list[int]
    """Their dates are among those that the newer covers, and it lacks them."""
    at_edge: int
    """How many more it lacks on its first or last day, which it may hold only some of."""
    added: int
    """How many rows the newer has, within the older's dates, that the older lacks."""
    reworded: int
    """How many of the rows that only one of them has are in the other with the same date and amounts."""
    by_chance: float
    """How many would be the same if each part's rows fell on their shared days at random."""
    is_keyed: bool
    """Each row has an id of its own."""
    has_ids: bool
    """Each row has an id, if only that of the invoice or the order that it is a line of."""
    clashes: int
    """How many ids both have for different rows, as when each till counts its receipts from 1."""

    @property
    def equal_share(self) -> float:
        """As `share`, of the rows that are the same in every cell."""
        return self.share * len(self.same) / max(len(self.matched), 1)

    @property
    def is_beyond_chance(self) -> bool:
        same, mean = len(self.same), self.by_chance
        if not (same and mean) or same < 2 * mean:
            return bool(same) and not mean
        fewer = sum(math.exp(n * math.log(mean) - mean - math.lgamma(n + 1)) for n in range(same))
        return 1 - fewer < _UNLIKELY

    @property
    def matched(self) -> list[int]:
        return self.same + self.revised

    @property
    def share(self) -> float:
        """Of the rows on the dates that both cover, how many match, in the part that has fewer there."""
        matched = len(self.same) + len(self.revised)
        return matched and matched / (matched + min(len(self.missing) + self.at_edge, self.added))


@dataclass(frozen=True)
class Comparer:
    shape: Table
    """The dataset's columns."""
    day: Column | None
    sql: Statements

    def compare(self, older: PartDraft, newer: PartDraft, covered: Span) -> RowMatches:
        """`covered` holds the days that the newer part is known to have in full."""
        whole, spanned = _within("day", covered), _within("day", (newer.first, newer.last))
        in_older = _within("day", (older.first, older.last))
        [(same, revised, changed, redated, missing, at_edge, added, reworded, by_chance, clashes)] = (
            self.sql.select(f"""
            {self._paired(older, newer)},
            lacking AS (FROM a WHERE place NOT IN (SELECT place FROM pairs)),
            extra AS (FROM b WHERE place NOT IN (SELECT other FROM pairs)),
            meeting AS (FROM (SELECT *, true AS is_older FROM a UNION ALL SELECT *, false FROM b)
                WHERE {spanned} AND {in_older}),
            alike AS (SELECT count_if(is_older) * count_if(NOT is_older) AS n FROM meeting GROUP BY substance)
            SELECT (SELECT list(place) FROM same), (SELECT list(place) FROM revised),
                (SELECT count(*) FROM revised WHERE changed), (SELECT count(*) FROM revised WHERE redated),
                (SELECT list(place) FROM lacking WHERE {whole}),
                (SELECT count(*) FROM lacking WHERE {spanned} AND NOT ({whole})),
                (SELECT count(*) FROM extra WHERE {in_older}),
                (SELECT count(*) FROM (SELECT day, figures FROM lacking INTERSECT ALL SELECT day, figures FROM extra)),
                (SELECT sum(n) FROM alike) / (SELECT nullif(count(DISTINCT day), 0) FROM meeting),
                (SELECT count(*) FROM (SELECT document FROM lacking INTERSECT SELECT document FROM extra))
        """)
        )
        is_keyed = self.key_of(older, newer) is not None
        has_ids = is_keyed or self._document_of(older, newer) is not None
        return RowMatches(
            same or [],
            revised or [],
            changed,
            redated,
            missing or [],
            at_edge,
            added,
            reworded,
            by_chance or 0,
            is_keyed,
            has_ids,
            clashes,
        )

    def changes(self, older: PartDraft, newer: PartDraft) -> Changes:
        shared = self._shared(older, newer)
        a, b = (", ".join(f"{p.cells[c.name]} AS c{n}" for n, c in enumerate(shared)) for p in (older, newer))
        lists = (
            f"(list(DISTINCT [x.c{n}::VARCHAR, y.c{n}::VARCHAR]) FILTER ({_comparable(f'x.c{n}', column)} "
            f"IS DISTINCT FROM {_comparable(f'y.c{n}', column)}))[:{_MOST_CHANGES}]"
            for n, column in enumerate(shared)
        )
        [found] = self.sql.select(f"""
            {self._paired(older, newer)} SELECT {", ".join(lists)} FROM revised
            JOIN (SELECT {POSITION_COLUMN} AS place, {a} FROM {older.source}) x USING (place)
            JOIN (SELECT {POSITION_COLUMN} AS other, {b} FROM {newer.source}) y USING (other)
        """)
        return {column.name: pairs for column, pairs in zip(shared, found, strict=True) if pairs}

    def members(self, one: PartDraft, other: PartDraft) -> list[MemberCounts]:
        """For each column of regions, accounts or the like that both have."""
        named = [
            c for c in columns.labels(self.shape) if c in self._shared(one, other) and not columns.names_document(c)
        ]
        named = [c for c in named if not words.mentions(c.name, "progress", "calendar", "export_headers")]
        return count_members(
            one.source, other.source, [(one.cells[c.name], other.cells[c.name]) for c in named], self.sql
        )

    def has_balances(self, *parts: PartDraft) -> bool:
        return self.day is not None and any(map(columns.is_balance, self._shared(*parts)))

    def _paired(self, older: PartDraft, newer: PartDraft) -> str:
        """The start of a SELECT that has the older's rows as `a`, the newer's as `b`, and which of them match."""
        shared, key = self._shared(older, newer), self.key_of(older, newer)
        a, b = (self._rows(part, shared, key, key or self._document_of(older, newer)) for part in (older, newer))
        is_revision = "a.day IS NOT DISTINCT FROM b.day OR a.substance = b.substance" if self.day else "true"
        return f"""
            WITH a AS MATERIALIZED ({a}), b AS MATERIALIZED ({b}),
            same AS MATERIALIZED (SELECT a.place, b.place AS other FROM a JOIN b USING (content, nth)),
            revised AS MATERIALIZED (
                SELECT a.place, b.place AS other, a.substance <> b.substance AS changed, a.day <> b.day AS redated
                FROM ({_rest("a", "place")}) a JOIN ({_rest("b", "other")}) b
                USING (identity, turn) WHERE {is_revision}
            ),
            pairs AS (FROM same UNION ALL SELECT place, other FROM revised)"""

    def _shared(self, *parts: PartDraft) -> list[Column]:
        """A bank may reword a description, but a date, an amount and a balance tell a transaction by themselves."""
        shared = [column for column in self._compared if all(column.name in part.cells for part in parts)]
        is_statement = (
            self.day in shared and any(map(columns.is_balance, shared)) and not columns.names_document_of(self.shape)
        )
        return [column for column in shared if not (is_statement and words.is_a(column.name, "descriptions"))]

    def _document_of(self, *parts: PartDraft) -> Column | None:
        """A bare "Reference" may only say "Rent"."""
        for column in columns.document_ids(self.shape):
            if column in self._shared(*parts) and not words.is_a(column.name, "bare_ids"):
                has_digit = "SELECT bool_and(regexp_matches(coalesce(({})::VARCHAR, ''), '[0-9]')) FROM {}"
                if all(
                    found
                    for (found,) in self.sql.select(
                        union(has_digit.format(p.cells[column.name], p.source) for p in parts)
                    )
                ):
                    return column
        return None

    def key_of(self, *parts: PartDraft) -> Column | None:
        """An id that is on every row of each part, and never twice in one."""
        for column in columns.document_ids(self.shape):
            if column in self._shared(*parts):
                counts = (f"SELECT count(DISTINCT {p.cells[column.name]}) = count(*) FROM {p.source}" for p in parts)
                if all(is_unique for (is_unique,) in self.sql.select(union(counts))):
                    return column
        return None

    def sharing(self, parts: Sequence[PartDraft]) -> set[frozenset[PartDraft]]:
        """The pairs of parts that may have a row in common, found in one pass over all of them."""
        shared = self._shared(*parts)
        ids = [column for column in columns.document_ids(self.shape) if column in shared][:1]
        steady = [column for column in shared if not words.mentions(column.name, "progress")]
        marks = [steady] if _spans_meet(parts) else []
        if ids:
            marks += [[column for column in steady if column.type not in DATES]]
            marks += [[*ids, self.day] if self.day and self.day in shared else ids] if _spans_meet(parts) else []
        found: set[frozenset[PartDraft]] = set()
        for mark in marks:
            rows = union(f"SELECT {n} AS part, {_hash(p, mark)} AS mark FROM {p.source}" for n, p in enumerate(parts))
            sets = f"SELECT list_sort(list(DISTINCT part)) FROM ({rows}) GROUP BY mark HAVING min(part) < max(part)"
            for (numbers,) in self.sql.select(f"SELECT DISTINCT * FROM ({sets})"):
                found.update(frozenset((parts[one], parts[other])) for one, other in combinations(numbers, 2))
        return found

    @property
    def _compared(self) -> list[Column]:
        return [column for column in self.shape.columns if not words.is_a(column.name, "bookkeeping")]

    def _rows(self, part: PartDraft, shared: Sequence[Column], key: Column | None, document: Column | None) -> str:
        steady = [column for column in shared if not words.mentions(column.name, "progress")]
        measures = columns.measures(self.shape)
        identity = [key] if key else [column for column in steady if column not in measures]
        substance = [column for column in steady if column.type not in DATES]
        day = f"{part.cells[self.day.name]}::DATE" if self.day and self.day.name in part.cells else "NULL::DATE"
        hashed = {
            "content": shared,
            "identity": identity,
            "substance": substance,
            "document": [document] if document else [],
        }
        hashed["figures"] = [column for column in steady if column in measures]
        hashes = ", ".join(f"{_hash(part, own)} AS {name}" for name, own in hashed.items())
        rows = f"SELECT {POSITION_COLUMN} AS place, {day} AS day, {hashes} FROM {part.source}"
        return f"SELECT *, row_number() OVER (PARTITION BY content ORDER BY place) AS nth FROM ({rows})"


def _rest(rows: str, column: str) -> str:
    turn = "row_number() OVER (PARTITION BY identity ORDER BY place) AS turn"
    return f"SELECT *, {turn} FROM {rows} WHERE place NOT IN (SELECT {column} FROM same)"


def _within(day: str, span: Span) -> str:
    first, last = span
    return f"coalesce({day} BETWEEN DATE '{first}' AND DATE '{last}', false)" if first and last else "true"


def overlap(one: PartDraft, other: PartDraft) -> bool:
    if not (one.first and one.last and other.first and other.last):
        return True
    return one.first <= other.last and other.first <= one.last


def _spans_meet(parts: Sequence[PartDraft]) -> bool:
    ordered = sorted(parts, key=lambda part: part.first or date.min)
    return any(map(overlap, ordered, ordered[1:]))


def _hash(part: PartDraft, hashed: Sequence[Column]) -> str:
    """As one text, since a hash of several values can lose the difference between them."""
    cells = "".join(f", coalesce({_comparable(part.cells[column.name], column)}::VARCHAR, '')" for column in hashed)
    return f"hash(concat_ws(chr(31), ''{cells}))"


def _comparable(cell: str, column: Column) -> str:
    """Saving a file again can lose the seconds of a time and the leading zeros of a code, and turn a blank into 0."""
    if column.type is ColumnType.TIMESTAMP:
        return f"date_trunc('minute', {cell})"
    if column.type in NUMBERS:
        return f"nullif(round(({cell})::DOUBLE, 4), 0)"
    return f"ltrim(lower({cell}), '0')" if column.type is ColumnType.TEXT else f"({cell})"
