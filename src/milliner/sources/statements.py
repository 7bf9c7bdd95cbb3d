"""The pieces from which profiling and searching write their SELECTs, in each connection's dialect."""

from collections.abc import Iterable
from typing import Any

from sqlglot import Dialect, exp

from milliner.sources.tables import Connection


class Syntax:
    """Everything outside these pieces is SQL that all four dialects share, which saves building a tree per column."""

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self._generator = Dialect.get_or_raise(dialect).generator()
        self._text_type = "CHAR" if dialect == "mysql" else "VARCHAR"

    def name(self, *path: str) -> str:
        return ".".join(self._generator.sql(exp.to_identifier(part, quoted=True)) for part in path)

    def literal(self, text: str) -> str:
        return self._generator.sql(exp.Literal.string(text))

    def as_text(self, sql: str) -> str:
        return f"CAST({sql} AS {self._text_type})"


class Statements(Syntax):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection.dialect)
        self._connection = connection

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.select(sql)


def union(selects: Iterable[str]) -> str:
    return " UNION ALL ".join(selects)
