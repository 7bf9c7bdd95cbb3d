"""What each layout pass takes and returns."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from milliner.notes import Level, Note, basis
from milliner.sources.files.columns import read_columns
from milliner.sources.files.drafts import TableDraft, TypedColumn
from milliner.sources.files.layout.headers import Header, Kinds
from milliner.sources.files.sheets import Sheet, SheetRow, among


@dataclass(frozen=True)
class SheetLayout:
    sheet: Sheet
    draft: TableDraft
    header: Header
    kinds: Kinds
    head: tuple[SheetRow, ...]
    """The first rows below the header."""
    odd: tuple[SheetRow, ...]
    """The rows that may be something other than data, and the last few. The rest never leave DuckDB."""
    tail_start: int
    """The row number from which every row is among the odd ones."""
    beside: tuple[TableDraft, ...] = ()
    """Tables made of columns that did not fit this one."""

    def changed(self, draft: TableDraft) -> "SheetLayout":
        return replace(self, draft=draft)

    def noting(self, code: str, *texts: str) -> "SheetLayout":
        """Say how the layout was understood, for whoever looks at the data."""
        return self.changed(replace(self.draft, layout=(*self.draft.layout, *(basis(code, text) for text in texts))))

    def disclosing(self, code: str, *texts: str, level: Level = "warning") -> "SheetLayout":
        """Say something in every answer from the table."""
        notes = (Note(code=code, level=level, text=f"{self.draft.origin}: {text}") for text in texts)
        return self.changed(replace(self.draft, notes=(*self.draft.notes, *notes)))

    def without(self, numbers: Collection[int]) -> "SheetLayout":
        if not numbers:
            return self
        gone = set(numbers)
        return replace(
            self,
            draft=replace(self.draft, relation=f"(FROM {self.draft.relation} WHERE NOT {among(gone)})"),
            head=tuple(row for row in self.head if row.number not in gone),
            odd=tuple(row for row in self.odd if row.number not in gone),
        )

    def readings(self) -> list[TypedColumn]:
        """Types for the columns as they now stand. Those that seem to hold numbers are read as numbers."""
        fields = tuple(
            replace(field, kind="number") if field.position in self.kinds.numbers else field
            for field in self.draft.fields
        )
        return read_columns(self.sheet.workspace, replace(self.draft, fields=fields))
