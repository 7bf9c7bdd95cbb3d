"""A dataset while its rows are being studied. Each pass takes a draft and returns one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from milliner.datasets.files.names import FileName
from milliner.datasets.model import Check, Dataset, LeftOut
from milliner.decisions import Decisions, Doubt
from milliner.notes import Note, basis
from milliner.sources.statements import Statements
from milliner.sources.tables import POSITION_COLUMN, ROW_COLUMN, SOURCE_COLUMN, Column
from milliner.sources.workspace import FILES

POSITIONS_IN_PART = 10**12
"""In a combined table, a row's position is this times its part's number, plus its position in the part."""


@dataclass(frozen=True)
class DatasetDraft:
    """Its SQL is written in what all the dialects share, unless a pass is only for `traced` tables, which are files."""

    dataset: Dataset
    relation: str
    """A table's name, or a SELECT in brackets."""
    name: FileName
    decisions: Decisions
    sql: Statements

    @property
    def is_view(self) -> bool:
        return self.relation.startswith("(")

    @property
    def is_stored(self) -> bool:
        """It is a table of a database, whose amounts are given as they are stored."""
        return self.dataset.in_database or self.dataset.connection != FILES

    @property
    def folders(self) -> list[str]:
        return [part.folder for part in self.dataset.parts]

    def decided(self, kind: str, column: str = "") -> str | None:
        """What was decided of it or of a column, under its name or one that it had when it was a single file."""
        names = (self.dataset.name, *(origin.table for origin in self.dataset.columns[0].origins))
        found = (self.decisions.value(kind, f"{name}.{column}" if column else name, self.folders) for name in names)
        return next(filter(None, found), None)

    def cell(self, column: Column | str) -> str:
        return self.sql.name(column if isinstance(column, str) else column.name)

    def select(self, columns: str, rest: str = "") -> list[tuple[Any, ...]]:
        return self.sql.select(f"SELECT {columns} FROM {self.relation} r {rest}")

    def counts(self, *conditions: str) -> list[int]:
        """How many rows meet each condition, from one scan."""
        [counts] = self.select(", ".join(f"COUNT(CASE WHEN {condition} THEN 1 END)" for condition in conditions))
        return list(counts)

    def values(self, column: Column, most: int) -> dict[str, int]:
        """Each value as text, with its number of rows. Nothing, if there are more than `most`."""
        text = self.sql.as_text(self.cell(column))
        found = self.select(f"{text}, COUNT(*)", f"WHERE {text} IS NOT NULL GROUP BY {text} LIMIT {most + 1}")
        return dict(found) if len(found) <= most else {}

    def one_of(self, column: Column, values: Sequence[str]) -> str:
        listed = ", ".join(map(self.sql.literal, values))
        return f"{self.sql.as_text(self.cell(column))} IN ({listed})" if values else "1 = 0"

    def rewritten(self, cells: Mapping[str, str], added: Sequence[Column] = (), where: str = "") -> "DatasetDraft":
        """`cells` holds SQL for the columns that change and for those added. `where` may use window functions."""
        columns = (*self.dataset.columns, *added)
        trace = [SOURCE_COLUMN, ROW_COLUMN, POSITION_COLUMN] if self.dataset.traced else []
        names = [self.cell(column) for column in columns] + trace
        values = [f"{cells[c.name]} AS {self.cell(c)}" if c.name in cells else self.cell(c) for c in columns] + trace
        if where:
            marked = f"SELECT {', '.join(values)}, CASE WHEN {where} THEN 1 ELSE 0 END AS milliner_kept"
            select = f"SELECT {', '.join(names)} FROM ({marked} FROM {self.relation} r) r WHERE milliner_kept = 1"
        else:
            select = f"SELECT {', '.join(values)} FROM {self.relation} r"
        return replace(self, relation=f"({select})").revised(columns=columns)

    def with_working(self, **cells: str) -> "DatasetDraft":
        """With further columns for a pass's own use, which the next `rewritten` drops."""
        added = ", ".join(f"{sql} AS {name}" for name, sql in cells.items())
        return replace(self, relation=f"(SELECT r.*, {added} FROM {self.relation} r)")

    def revised(self, **changes: Any) -> "DatasetDraft":
        return replace(self, dataset=self.dataset.model_copy(update=changes))

    def with_column(self, name: str, *notes: Note, **changes: Any) -> "DatasetDraft":
        def revised(column: Column) -> Column:
            return column.model_copy(update={"notes": (*column.notes, *notes), **changes})

        return self.revised(columns=tuple(revised(c) if c.name == name else c for c in self.dataset.columns))

    def noting(self, *notes: Note) -> "DatasetDraft":
        return self.revised(notes=(*self.dataset.notes, *notes))

    def doubting(self, *doubts: Doubt) -> "DatasetDraft":
        return self.revised(doubts=(*self.dataset.doubts, *doubts))

    def checked(self, label: str, passed: bool, text: str) -> "DatasetDraft":
        return self.revised(checks=(*self.dataset.checks, Check(label=label, passed=passed, text=text)))

    def counting_out(self, code: str, reason: str) -> "DatasetDraft":
        """After rows were dropped: counts them, and says why in every answer. `reason` follows "rows that"."""
        [(rows,)] = self.select("COUNT(*)")
        gone = self.dataset.rows - rows
        left_out = (*self.dataset.left_out, LeftOut(reason=f"Rows that {reason}", rows=gone))
        note = basis(code, f"{self.dataset.origin}: left out rows that {reason} ({gone:,}).")
        return self.revised(rows=rows, left_out=left_out).noting(note)
