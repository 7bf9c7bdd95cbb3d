"""The one in-memory DuckDB database in which every file lands."""

import glob
import hashlib
import itertools
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from milliner.errors import MillinerError
from milliner.sources.tables import Dialect

FILES = "files"
"""The name of this connection in `Data.connections`."""

TIME_LIMIT_SECONDS = 60.0
ROW_LIMIT = 1_000_000

_STAGING, _KEPT = "milliner_staging", "milliner_files"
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
        self._database.execute(f"SET enable_progress_bar = false; CREATE SCHEMA {_STAGING}; CREATE SCHEMA {_KEPT}")
        self._scratch_numbers = itertools.count(1)
        self._time_limit = time_limit
        self._row_limit = row_limit
        self._readable: list[str] = []
        self._names: set[str] = set()
        self._cursor_lock = threading.Lock()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        return self._database.execute(sql, parameters).fetchall()

    def claim_name(self, *preferred: str) -> str:
        """The first of these table names that is free, or else the last with a number."""
        numbered = (f"{preferred[-1]}_{number}" for number in range(2, len(self._names) + 3))
        name = next(name for name in (*preferred, *numbered) if name.casefold() not in self._names)
        self._names.add(name.casefold())
        return name

    def scratch_table(self) -> str:
        """A name for a table that lasts until the workspace is sealed."""
        return f"{_STAGING}.cells_{next(self._scratch_numbers)}"

    def keep(self, select: str) -> str:
        """Store these rows for good, and return the name of their table."""
        table = f"{_KEPT}.rows_{next(self._scratch_numbers)}"
        self.run(f"CREATE TABLE {table} AS {select}")
        return table

    def export(self, table: str) -> bytes:
        with self._memory_file() as (memory, path):
            self.run(f"COPY {table} TO {literal(path)} (FORMAT parquet, USE_TMP_FILE false)")
            return bytes(memory.cat_file(path))

    def restore(self, exported: bytes) -> str:
        with self._memory_file() as (memory, path):
            memory.pipe_file(path, exported)
            return self.keep(f"FROM read_parquet({literal(path)})")

    def open_in_place(self, path: str, *, attach: bool) -> str:
        """Let queries read a Parquet file, or attach a DuckDB file. Returns its name in SQL."""
        if not attach:
            self._readable += [path, glob.escape(path)]
            return f"read_parquet({literal(glob.escape(path))})"
        alias = f"milliner_attached_{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}"
        self.run(f"ATTACH IF NOT EXISTS {literal(path)} AS {alias} (TYPE duckdb, READ_ONLY)")
        return alias

    def seal(self) -> None:
        self.run(f"DROP SCHEMA {_STAGING} CASCADE")
        if self._database.filesystem_is_registered("memory"):
            self._database.unregister_filesystem("memory")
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

    @contextmanager
    def _memory_file(self) -> Iterator[tuple[Any, str]]:
        """DuckDB reads and writes Parquet only by path, and cells must not reach the disk in the clear."""
        from fsspec.implementations.memory import MemoryFileSystem  # type: ignore[import-untyped]

        memory, path = MemoryFileSystem(), f"memory://{os.urandom(16).hex()}.parquet"
        if not self._database.filesystem_is_registered("memory"):
            self._database.register_filesystem(memory)
        try:
            yield memory, path
        finally:
            if memory.exists(path):
                memory.rm_file(path)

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
