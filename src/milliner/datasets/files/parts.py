"""A file's table while its place in a dataset is being worked out."""

import hashlib
from dataclasses import dataclass, field
from datetime import date

from milliner.datasets.decision_kinds import options_of
from milliner.datasets.files.names import FileName
from milliner.datasets.files.periods import NamedPeriod, month_end
from milliner.datasets.model import Part
from milliner.decisions import Decisions, Doubt, Option
from milliner.sources.tables import POSITION_COLUMN, Column, Table
from milliner.sources.workspace import identifier, literal


@dataclass(eq=False)
class PartDraft:
    table: Table
    name: FileName
    period: NamedPeriod | None
    decided: str | None = None
    """What a person has said of how it relates to the others."""
    columns: dict[str, Column] = field(default_factory=dict)
    """Its own columns, by their names in the dataset."""
    cells: dict[str, str] = field(default_factory=dict)
    """SQL for each of them, in the dataset's type."""
    label: str = ""
    first: date | None = None
    last: date | None = None
    total: float = 0
    """Of the dataset's first amount."""
    dropped: set[int] = field(default_factory=set)
    """The positions of its rows that count elsewhere, or not at all."""
    is_dropped: bool = False
    reasons: list[str] = field(default_factory=list)
    is_loose: bool = False
    """Only some of its headers tie it to the others, so it is in doubt if it covers their dates."""
    is_unsure: bool = False
    """Its name may be of another subject than theirs."""

    @classmethod
    def of(cls, table: Table, name: FileName, decisions: Decisions) -> "PartDraft":
        decided = decisions.value("file", table.origin, [table.folder], _evidence(table))
        return cls(table, name, name.period, decided)

    @property
    def origin(self) -> str:
        return self.table.origin

    @property
    def source(self) -> str:
        return f"main.{identifier(self.table.name)}"

    @property
    def used(self) -> int:
        return 0 if self.is_dropped else self.table.rows - len(self.dropped)

    @property
    def kept(self) -> str:
        """SQL that is true of its rows that count."""
        listed = literal(",".join(map(str, sorted(self.dropped))))
        return (
            f"{POSITION_COLUMN} NOT IN (SELECT unnest(string_split({listed}, ','))::BIGINT)" if self.dropped else "true"
        )

    @property
    def age(self) -> tuple[object, ...]:
        """Sorts the parts from the oldest. File times are no guide, as copying a folder changes them."""
        name = self.name
        reach = self.period.last if self.period else month_end(self.last) if self.last else date.min
        version = (name.stage < -1) * -1, name.version or 1, name.stage
        stamp = reach, self.period.time if self.period else ""
        order = self.last or date.min, name.download, name.is_alternative, self.origin
        return self.decided == "replaces", not self.table.hidden, name.is_patch, stamp, version, order

    def drop(self, positions: list[int] | None, reason: str) -> None:
        """With no positions, all of its rows."""
        before = self.used
        self.dropped.update(positions or ())
        self.is_dropped = self.is_dropped or positions is None or self.used == 0
        if self.used < before:
            self.reasons.append(reason)

    def doubt(self, question: str, options: dict[str, str], span: tuple[date | None, date | None]) -> Doubt:
        """`options` are labels, by the values of a `file` decision."""
        return Doubt(
            kind="file",
            subject=self.origin,
            question=question,
            options=tuple(Option(label=label, value=value) for value, label in options.items()) or options_of("file"),
            folder=self.table.folder,
            evidence=_evidence(self.table),
            first=span[0],
            last=span[1],
        )

    def finished(self) -> Part:
        table = self.table
        return Part(
            origin=table.origin,
            file=table.file,
            sheet=table.sheet,
            folder=table.folder,
            encoding=table.encoding,
            rows=table.rows,
            used=self.used,
            reason="; ".join(self.reasons),
            first=self.first,
            last=self.last,
            as_at=self.period.last if self.period and self.period.has_year else None,
            label=self.label,
            titles=table.titles,
        )


def _evidence(table: Table) -> str:
    """What was decided of a file holds until its content changes."""
    return hashlib.sha256(table.fingerprint.partition(" ")[0].encode()).hexdigest()[:16]
