"""Total and subtotal rows of an ordinary table: checked against the rows, then left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from milliner.sources.files import words
from milliner.sources.files.layout.cells import is_number
from milliner.sources.files.layout.checks import Amounts, Measures, Sum, first_few, plain, totalled
from milliner.sources.files.layout.state import Layout
from milliner.sources.files.shapes import with_shapes
from milliner.sources.files.sheets import Row, among


@dataclass(frozen=True)
class Suspect:
    """A row that may be a total."""

    row: Row
    position: int
    subject: str | None
    """What its label says it totals. None if it has no label, or is an average or the like."""
    sparse: bool
    """It leaves blank a label or date that the data rows fill."""

    @property
    def label(self) -> str:
        return self.row.cells[self.position] or f"row {self.row.number}"


@dataclass(frozen=True)
class Stretch:
    """A suspect's amounts, and the plain rows between it and the suspect before."""

    suspect: Suspect
    amounts: Amounts
    above: Sum
    labels_above: tuple[str, ...]


@dataclass
class Audit:
    """A walk down the table that keeps a running sum of the rows taken as data."""

    layout: Layout
    measures: Measures
    plain_rows: Sum
    running: Sum
    starts: dict[object, Sum] = field(default_factory=dict)
    """The running sum at each place where the rows of a later total could begin."""
    totals: list[Suspect] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    def judge(self, stretch: Stretch, following: Sum) -> None:
        self.running += stretch.above
        spans = [self.running.since(start) for start in (*self.starts.values(), self.measures.nothing)]
        options = [*spans, self.plain_rows, following] if stretch.suspect.subject == "" else spans
        covered = max(options, key=lambda rows: self.measures.agreeing(stretch.amounts, rows))
        matched = self.measures.agreeing(stretch.amounts, covered) > 0
        if self._is_total(stretch, covered.rows if matched else 0):
            nearest = next((span for span in spans if span.rows), self.plain_rows)
            self._accept(stretch, covered if matched else nearest if stretch.above.rows else spans[-1])
        else:
            self._keep(stretch)

    def _is_total(self, stretch: Stretch, rows_matched: int) -> bool:
        suspect = stretch.suspect
        alone = len(self.layout.kinds.labels | self.layout.kinds.dates) <= 1
        if suspect.subject == "":
            return bool(rows_matched) or suspect.sparse or alone
        if suspect.subject is None:
            return rows_matched > 1 if _is_unlabelled(suspect) else suspect.sparse or self._follows_total(stretch)
        if self._names_its_rows(stretch) and (suspect.sparse or alone):
            return True
        if rows_matched > 1 and alone:
            self.gaps.append(f'"{suspect.label}" equals the rows above it, so it was taken for their total.')
            return True
        return suspect.sparse and (rows_matched > 0 or self._has_only_its_label(suspect))

    def _follows_total(self, stretch: Stretch) -> bool:
        return bool(self.totals) and self.totals[-1].row.number >= stretch.suspect.row.number - 1

    def _names_its_rows(self, stretch: Stretch) -> bool:
        """Such as "North Total" below rows for North, or "Total revenue" under the header Revenue."""
        above = stretch.labels_above if stretch.suspect.sparse else ()
        return stretch.suspect.subject in map(plain, (*above, *self.layout.header.names))

    def _has_only_its_label(self, suspect: Suspect) -> bool:
        others = (self.layout.kinds.labels | self.layout.kinds.dates) - {suspect.position}
        return len(others) > 1 and not others.intersection(suspect.row.filled)

    def _accept(self, stretch: Stretch, covered: Sum) -> None:
        suspect = stretch.suspect
        if suspect.subject is not None:
            self.gaps += self.measures.mismatches(suspect.label, stretch.amounts, covered)
        self.starts = {"last total": self.running} | self.starts | {"last total": self.running}
        self.starts[suspect.position] = self.running
        if not stretch.above.rows:
            self.starts["last total of totals"] = self.running
        self.totals.append(suspect)

    def _keep(self, stretch: Stretch) -> None:
        self.running += Sum.of(stretch.amounts)
        if stretch.suspect.subject == "":
            self.gaps.append(f'rows labelled "{stretch.suspect.label}" are not sums of other rows, and count as data.')


def drop_totals(layout: Layout) -> Layout:
    suspects = list(_suspects(layout)) if layout.kinds.numbers and not layout.draft.total_flag else []
    measures = Measures.among(layout.readings()) if suspects else Measures(())
    if not measures.readings:
        return layout
    audit = _audit(layout, measures, suspects)
    disclosed = layout.disclosing(*first_few(list(dict.fromkeys(audit.gaps))))
    if not audit.totals:
        return disclosed
    labels = words.quoted([suspect.label for suspect in audit.totals])
    note = f"Checked and left out {words.counted(len(audit.totals), 'total row')}: {labels}."
    return _with_groups_filled(
        disclosed.without([suspect.row.number for suspect in audit.totals]), audit.totals
    ).noting(note)


def _audit(layout: Layout, measures: Measures, suspects: Sequence[Suspect]) -> Audit:
    stretches, last = _stretches(layout, measures, suspects)
    plain_rows = sum((stretch.above for stretch in stretches), last)
    audit = Audit(layout, measures, plain_rows, measures.nothing)
    bare = [stretch for stretch in stretches if stretch.suspect.subject == ""]
    together = sum((Sum.of(stretch.amounts) for stretch in bare), measures.nothing)
    # "Total" as one more member of a dimension, wherever its rows stand.
    if len(bare) > 1 and measures.adds_up(together.amounts, plain_rows) and len(bare) == len(stretches):
        audit.totals += [stretch.suspect for stretch in bare]
        return audit
    for stretch, following in zip(stretches, [*(later.above for later in stretches[1:]), last], strict=True):
        audit.judge(stretch, following)
    return audit


def _suspects(layout: Layout) -> Iterator[Suspect]:
    describing = layout.kinds.labels | layout.kinds.dates
    usual = {p for p in describing if 2 * sum(bool(row.cells[p]) for row in layout.head) > len(layout.head)}
    for row in layout.odd:
        sparse = not usual.issubset(row.filled)
        subjects = {position: totalled(row.cells[position]) for position in row.filled}
        labelled = [position for position, subject in subjects.items() if subject is not None]
        if labelled:
            position = min(labelled, key=lambda position: len(subjects[position] or ""))
            yield Suspect(row, position, subjects[position], sparse or position not in usual)
        elif words.is_word(plain(row.cells[row.filled[0]]), "statistics"):
            yield Suspect(row, row.filled[0], None, sparse or row.filled[0] not in usual)
        elif row is layout.odd[-1] and usual and all(is_number(row.cells[position]) for position in row.filled):
            yield Suspect(row, min(usual), None, sparse)


def _is_unlabelled(suspect: Suspect) -> bool:
    return not words.is_word(plain(suspect.label), "statistics")


def _stretches(layout: Layout, measures: Measures, suspects: Sequence[Suspect]) -> tuple[list[Stretch], Sum]:
    """One pass in DuckDB. Also returns the rows after the last suspect."""
    sums = ", ".join(f"sum({reading.sql})" for reading in measures.readings)
    labels = ", ".join(f"arg_max(c{position}, row_number)" for position in sorted(layout.kinds.labels))
    rows = with_shapes(layout.draft.relation, layout.draft.fields)
    found = layout.sheet.workspace.run(
        f"""SELECT passed, suspect, count(*), row({sums}), [{labels}] FROM (
                SELECT *, sum(suspect::INTEGER) OVER (ORDER BY row_number) AS passed
                FROM (SELECT *, {among([suspect.row.number for suspect in suspects])} AS suspect FROM {rows})
            ) GROUP BY passed, suspect"""
    )
    own = {passed - 1: amounts for passed, suspect, _, amounts, _ in found if suspect}
    above = {passed: Sum.of(amounts, count) for passed, suspect, count, amounts, _ in found if not suspect}
    stretches, labels_above = (
        [],
        {passed: tuple(filter(None, last)) for passed, suspect, *_, last in found if not suspect},
    )
    latest: tuple[str, ...] = ()
    for index, suspect in enumerate(suspects):
        latest = labels_above.get(index, latest)
        stretches.append(Stretch(suspect, own[index], above.get(index, measures.nothing), latest))
    return stretches, above.get(len(suspects), measures.nothing)


def _with_groups_filled(layout: Layout, totals: Sequence[Suspect]) -> Layout:
    """A pivot table names each group on its first row only; its "North Total" rows give that away."""
    first = layout.head[0] if layout.head else None
    grouping = sorted({t.position for t in totals if first and t.subject == plain(first.cells[t.position]) != ""})
    blanks = [position for position in grouping if not all(row.cells[position] for row in layout.head)]
    if not blanks:
        return layout
    filled = ", ".join(f"last_value(c{p} IGNORE NULLS) OVER (ORDER BY row_number) AS c{p}" for p in blanks)
    names = words.quoted([layout.draft.fields[position].name for position in blanks])
    draft = replace(layout.draft, relation=f"(SELECT * REPLACE ({filled}) FROM {layout.draft.relation})")
    return layout.changed(draft).noting(f"Blank cells under {names} take the group above them.")
