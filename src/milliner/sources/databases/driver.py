"""What each kind of server must provide."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from sqlglot import exp

from milliner.sources.tables import ColumnType, Dialect

CONNECT_SECONDS = 5


class QueryLimits(NamedTuple):
    seconds: float = 60
    rows: int = 1_000_000
    grace: float = 5
    """How many seconds longer to wait for a server to report its own time-out."""


class TypeMapping(NamedTuple):
    """How a server's type is read."""

    type: ColumnType
    cast: str | None = None
    """SQL around `{}`, for a type that ordinary functions and comparisons refuse or get wrong."""
    zoned: bool = False
    ordinary: str | None = None
    """A test around `{}`, for a type that has values with which nothing can be worked out, such as infinity."""


class Driver(Protocol):
    dialect: Dialect
    password: str
    columns_query: str
    """In column order: schema, table, column, type."""
    keys_query: str | None
    """Schema, table, constraint, column; then the schema, table and column referred to, or nulls for a primary key."""

    def reading(self, type_name: str) -> TypeMapping | None: ...

    def checksum(self, columns: Sequence[str]) -> str:
        """An aggregate, as text, that changes with any value of the columns and not with the order of rows."""

    def connect(self) -> Any: ...

    def fetch(self, session: Any, sql: str, count: int) -> Sequence[Sequence[Any]]:
        """Up to `count` rows, in a read-only transaction and within the time limit. Rule: sources-are-read-only."""

    def interrupt(self, session: Any) -> None:
        """From another thread, make a `fetch` that is waiting on the server fail."""

    def disconnect(self, session: Any) -> None: ...

    def timed_out(self, error: Exception) -> bool: ...

    def reason(self, error: Exception) -> str: ...


def quoted(dialect: Dialect, *names: str) -> str:
    return ".".join(exp.Identifier(this=name, quoted=True).sql(dialect) for name in names)
