"""A table on its way from text to types."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from milliner.errors import InvalidInput
from milliner.notes import Note
from milliner.sources.tables import Column, ColumnType, ForeignKey, ReadOptions


class OwnOutput(InvalidInput):
    """A file that Milliner wrote. Its figures came from the data, and must not be added to it."""


@dataclass(frozen=True)
class TextColumn:
    """A column whose cells are still text."""

    name: str
    position: int
    kind: Literal["any", "text", "number", "year", "unnamed", "overflow"] = "any"
    """What the layout knows of it. An unnamed or overflow column is kept only if it holds something."""
    if_empty: ColumnType = ColumnType.TEXT
    typed: Column | None = None
    """Set where the file has given it a type already, so that its cells are not text."""
    notes: tuple[Note, ...] = ()

    @property
    def cell(self) -> str:
        return f"c{self.position}"


@dataclass(frozen=True)
class Conventions:
    """What is known of how a file writes numbers and dates, before its cells are looked at."""

    options: ReadOptions
    usual_mark: str | None = None
    """The decimal mark that its format implies."""
    stored_numbers: bool = False
    """Its plain numbers were stored as numbers, so they say nothing of those typed as text."""


@dataclass(frozen=True)
class TableDraft:
    name: str
    origin: str
    relation: str
    """SQL for its rows, with `row_number` and a text column for each field."""
    fields: tuple[TextColumn, ...]
    conventions: Conventions
    in_place: bool = False
    """Its rows stay in the file, behind a view."""
    from_database: bool = False
    encoding: str = ""
    hidden: bool = False
    sheet: str = ""
    titles: tuple[str, ...] = ()
    layout: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    total_flag: str | None = None
    line_column: str | None = None
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()

    def new_field(self, name: str, kind: Literal["any", "text", "number", "year"] = "any") -> TextColumn:
        position = max(field.position for field in self.fields) + 1
        return TextColumn(free_name(name, (field.name for field in self.fields)), position, kind)


@dataclass(frozen=True)
class TypedColumn:
    """A field's type, and the SQL that turns its text into values of that type."""

    field: TextColumn
    column: Column
    sql: str
    places: int = 0
    currency_sql: str | None = None
    """Each cell's currency, where they differ."""
    other_sql: str | None = None
    """See `Column.other_reading`."""
    layout: tuple[Note, ...] = ()

    @property
    def numeric(self) -> bool:
        return self.column.type in (ColumnType.INTEGER, ColumnType.DECIMAL)

    @property
    def dated(self) -> bool:
        return self.column.type in (ColumnType.DATE, ColumnType.TIMESTAMP)


def free_name(name: str, taken: Iterable[str]) -> str:
    folded = {other.casefold() for other in taken}
    candidates = (name if number == 1 else f"{name}_{number}" for number in range(1, len(folded) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in folded)
