"""The SQLite file behind the store, which several processes may use at once."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from milliner.errors import MillinerError
from milliner.store.migrations import STEPS, migrate, schema_version

PATIENCE_SECONDS = 30


class Database:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
            self._configure()
        except (OSError, sqlite3.DatabaseError) as error:
            raise MillinerError(f"Cannot open the store at {path}: {error}. Set MILLINER_HOME to move it.") from error

    def _configure(self) -> None:
        self._use_write_ahead_log()
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("PRAGMA secure_delete = ON")
        if schema_version(self._connection) != len(STEPS):
            with self.transaction():
                migrate(self._connection)

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for this one lock, so two processes that create a store together must take turns.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock. One transaction inside another joins it."""
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def write(self, sql: str, *parameters: object) -> int:
        return self._connection.execute(sql, parameters).rowcount

    def purge_log(self) -> None:
        """Until the write-ahead log is emptied, deleted rows still lie on disk."""
        [(is_busy, _, _)] = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise MillinerError("Another process is holding the store, so erased data may still be on disk. Try again.")

    def close(self) -> None:
        self._connection.close()
