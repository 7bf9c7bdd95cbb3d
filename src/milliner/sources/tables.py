"""What a source turned out to hold, and how to read from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal, Protocol

from milliner.decisions import Decisions, Doubt
from milliner.frozen import Frozen
from milliner.notes import Note

Grain = Literal["day", "week", "month", "quarter", "year"]
Dialect = Literal["duckdb", "postgres", "mysql", "trino"]

SOURCE_COLUMN, ROW_COLUMN = "milliner_source", "milliner_row"
"""Where `Table.traced`, SQL has these too: the file and sheet that each row came from, and its number there."""
POSITION_COLUMN = "milliner_position"
"""In a file's own table, a number that is unique to each row and rises down the file."""


class ColumnType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    DECIMAL = "decimal"
    DATE = "date"
    TIMESTAMP = "timestamp"
    BOOLEAN = "boolean"


class ReadOptions(Frozen):
    """What the user has settled about files that could be read in two ways."""

    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None


class Ambiguity(Frozen):
    """A column that reads in two ways. No query may use it until `option` is set to one of `choices`."""

    message: str
    option: Literal["dates", "decimal"]
    choices: tuple[str, ...]


class ColumnOrigin(Frozen):
    file: str
    sheet: str = ""
    header: str
    table: str
    """The name that the file's table would have by itself."""


class Column(Frozen):
    name: str
    type: ColumnType
    currency: str | None = None
    """The sign or code that its cells carried."""
    percent: bool = False
    """Its cells were percentages, and are now fractions."""
    zoned: bool = False
    """Its timestamps are instants, held in UTC, rather than wall-clock times."""
    grain: Grain | None = None
    """Set when the cells named whole periods ("Jan 2025"). Each is held as its first day."""
    ambiguity: Ambiguity | None = None
    shown: str | None = None
    """The order of day and month, or the decimal mark, that its own cells prove."""
    chosen: str | None = None
    """Which of an ambiguity's choices was taken."""
    local: bool = False
    """Its timestamps were written with offsets. They are held as the wall-clock times that were written."""
    notes: tuple[Note, ...] = ()
    """What any answer that uses the column must disclose, such as cells that could not be read."""
    origins: tuple[ColumnOrigin, ...] = ()
    """The columns that it was made from, in every file of its dataset, superseded copies too."""
    balance_of: tuple[str, ...] | None = None
    """Set on a running balance: the columns that tell its accounts apart, if there are several."""
    dated_by: str | None = None
    """For a balance: the column of dates along which it runs, which may be the day of booking."""
    is_rescaled: bool = False
    """Its files stated it in different scales or currencies, so what its header says of those does not hold."""
    made_from: tuple[str, ...] = ()
    """For a column that is in no file: the columns that it is worked out from."""
    meaning: str | None = None
    """The concept that it measures, where its rows or a decision say so. "" is none, whatever its header says."""

    @property
    def other_reading(self) -> str:
        """In a file's own table, the SQL column for its ambiguity's second choice, or for local times as instants."""
        return f"milliner_other_{self.name}"


class ForeignKey(Frozen):
    column: str
    table: str
    references: str


class Table(Frozen):
    name: str
    """Unique among everything opened together; also its name in SQL unless `path` is set."""
    path: tuple[str, ...] = ()
    """Its qualified name on a database server."""
    connection: str
    origin: str
    """Where it came from, as a person would say it. Never holds a credential."""
    file: str = ""
    """Its file's path within the source."""
    sheet: str = ""
    folder: str = ""
    """Where that file lies, to tell it from a namesake elsewhere."""
    encoding: str = ""
    hidden: bool = False
    """It is on a hidden sheet."""
    in_database: bool = False
    fingerprint: str
    modified: datetime | None = None
    rows: int
    columns: tuple[Column, ...]
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    titles: tuple[str, ...] = ()
    """Lines above the header and below the data, which may say "in thousands" or name the report."""
    total_flag: str | None = None
    """A boolean column, true on a report's own subtotal and result lines, which no sum may include."""
    line_column: str | None = None
    """The column that names each line of such a report."""
    traced: bool = False
    layout: tuple[Note, ...] = ()
    """How the layout was understood. Answers do not repeat it."""
    notes: tuple[Note, ...] = ()
    """What any answer from the table must disclose, such as a total row that the rows do not add up to."""
    doubts: tuple[Doubt, ...] = ()


class LoadedTable(Frozen):
    """A file's table that is in the workspace, and has yet to be given a name that is free."""

    table: Table
    relation: str
    """SQL for its rows."""
    path: str = ""
    """Set if the rows stay in their file."""


class Connection(Protocol):
    @property
    def dialect(self) -> Dialect: ...

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        """Run one SELECT, read-only and within the time and row limits, or raise `MillinerError`."""

    def close(self) -> None: ...


class Unavailable(Frozen):
    """A source, or a file in a folder, that could not be opened."""

    origin: str
    reason: str


@dataclass(frozen=True)
class Data:
    """Everything that one run may read. All files share one connection; each server has its own."""

    tables: tuple[Table, ...]
    connections: Mapping[str, Connection]
    documents: tuple[str, ...] = ()
    """Paths of the Markdown, text, PDF and Word files among the sources."""
    unavailable: tuple[Unavailable, ...] = ()
    release: Callable[[], None] = lambda: None
    """Removes whatever was unpacked to be read."""
    passed_over: tuple[Unavailable, ...] = ()
    """What could be read but is not data, or was left out by a decision."""
    decisions: Decisions = field(default_factory=Decisions)

    def close(self) -> None:
        for connection in self.connections.values():
            connection.close()
        self.release()
