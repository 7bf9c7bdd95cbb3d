"""The one in-memory DuckDB database in which every file lands."""

import itertools
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb

from milliner.errors import MillinerError
from milliner.sources.tables import Dialect

FILES = "files"
"""The name of this connection in `Data.connections`."""

TIME_LIMIT_SECONDS = 60.0
ROW_LIMIT = 1_000_000

_STAGING = "milliner_staging"
_SETTINGS: dict[str, Any] = {
    "temp_directory": "",  # a spill would leave cell values on disk in the clear
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


class Workspace:
    """Loaded through `run`, then sealed; from then on it only answers `select`. Rule: sources-are-read-only."""

    dialect: Dialect = "duckdb"

    def __init__(self, time_limit: float = TIME_LIMIT_SECONDS, row_limit: int = ROW_LIMIT) -> None:
        self._database = duckdb.connect(":memory:", config=_SETTINGS)
        self._database.execute("SET GLOBAL TimeZone = 'UTC'")
        self._database.execute(f"SET enable_progress_bar = false; CREATE SCHEMA {_STAGING}")
        self._scratch_numbers = itertools.count(1)
        self._time_limit = time_limit
        self._row_limit = row_limit
        self._readable: list[str] = []
        self._names: set[str] = set()
        self._cursor_lock = threading.Lock()
        self.history: list[str] | None = []
        """The statements that made it what it is. None once one of them has been handed cells."""

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        rows = self._database.execute(sql, parameters).fetchall()
        if self.history is not None and not sql.lstrip().startswith(("SELECT", "DESCRIBE")):
            self.history = None if parameters else [*self.history, sql]
        return rows

    def claim_name(self, *preferred: str) -> str:
        """The first of these table names that is free, or else the last with a number."""
        numbered = (f"{preferred[-1]}_{number}" for number in range(2, len(self._names) + 3))
        name = next(name for name in (*preferred, *numbered) if name.casefold() not in self._names)
        self._names.add(name.casefold())
        return name

    def scratch_table(self) -> str:
        """A name for a table that lasts until the workspace is sealed."""
        return f"{_STAGING}.cells_{next(self._scratch_numbers)}"

    def attach(self, path: Path) -> str:
        alias = f"milliner_attached_{next(self._scratch_numbers)}"
        self.run(f"ATTACH {literal(str(path))} AS {alias} (TYPE duckdb, READ_ONLY)")
        return alias

    def keep_readable(self, *paths: str) -> None:
        self._readable += paths

    def seal(self) -> None:
        self.run(f"DROP SCHEMA {_STAGING} CASCADE")
        self.run(f"SET allowed_paths = [{', '.join(map(literal, self._readable))}]")
        self.run("SET enable_external_access = false")
        self.run("SET lock_configuration = true")

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        try:
            with self._cursor() as cursor:
                rows = self._fetch(cursor, _only_select(cursor, sql))
        except duckdb.InterruptException as error:
            raise MillinerError(f"The query ran past {self._time_limit:g} seconds. Narrow it with a filter.") from error
        except duckdb.Error as error:
            raise MillinerError(f"The query on the files failed: {first_line(error)}") from error
        if len(rows) > self._row_limit:
            raise MillinerError(f"The query returned over {self._row_limit:,} rows. Narrow it with a filter.")
        return rows

    def close(self) -> None:
        self._database.close()

    def _cursor(self) -> duckdb.DuckDBPyConnection:
        with self._cursor_lock:
            return self._database.cursor()

    def _fetch(self, cursor: duckdb.DuckDBPyConnection, statement: duckdb.Statement) -> list[tuple[Any, ...]]:
        timer = threading.Timer(self._time_limit, cursor.interrupt)
        timer.daemon = True
        timer.start()
        try:
            return cursor.execute(statement).fetchmany(self._row_limit + 1)
        finally:
            timer.cancel()


def _only_select(cursor: duckdb.DuckDBPyConnection, sql: str) -> duckdb.Statement:
    statements = cursor.extract_statements(sql)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise MillinerError("Sources are read-only: only a single SELECT may run.")
    return statements[0]
