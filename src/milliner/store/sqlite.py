"""The store as one file, which several processes on one machine may use at once."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from milliner.errors import MillinerError
from milliner.store.database import PATIENCE_SECONDS, Database, StoreUnavailable

PASSING_FAULTS = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR")


class SqliteStore(Database):
    dialect = "sqlite"

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
            self._configure()
        except (OSError, sqlite3.DatabaseError) as error:
            raise StoreUnavailable(
                f"Cannot open the store at {path}: {error}. Set MILLINER_HOME to move it."
            ) from error

    def _configure(self) -> None:
        self._use_write_ahead_log()
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("PRAGMA secure_delete = ON")
        self.migrate()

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
    def transaction(self, lock: str | None = None) -> Iterator[None]:
        """SQLite has one write lock, which stands for every name."""
        if self._connection.in_transaction:
            yield
            return
        self.write("BEGIN IMMEDIATE")
        try:
            yield
            self.write("COMMIT")
        finally:
            self._connection.rollback()

    def _execute(self, sql: str, parameters: Sequence[object]) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, parameters)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith(PASSING_FAULTS):
                raise StoreUnavailable(f"The store cannot be used just now: {error}. Try again.") from error
            raise

    def schema_version(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def _set_schema_version(self, version: int) -> None:
        self.write(f"PRAGMA user_version = {version}")

    def purge_log(self) -> None:
        [(is_busy, _, _)] = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise MillinerError("Another process is holding the store, so erased data may still be on disk. Try again.")

    def close(self) -> None:
        self._connection.close()
