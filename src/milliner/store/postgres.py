"""The store as a schema in PostgreSQL, which many machines may use at once."""

import atexit
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from milliner.errors import InvalidInput, MillinerError
from milliner.store.database import PATIENCE_SECONDS, WHOLE_STORE, Database, StoreUnavailable

CONNECT_SECONDS = 10
MOST_SPARE = 8
# A process that freezes inside a transaction must not keep its lock, or nobody could take its runs over.
SESSION = f"""
SET search_path = milliner;
SET default_transaction_isolation = 'read committed';
SET idle_in_transaction_session_timeout = '{PATIENCE_SECONDS}s'
"""

_spare: deque[tuple[str, psycopg.Connection]] = deque()
"""Connections that were handed back, with their URLs: a server opens the store for every request."""


class PostgresStore(Database):
    dialect = "postgres"

    def __init__(self, url: str, own_lock: str = WHOLE_STORE) -> None:
        self._url, self._own_lock = url, own_lock
        self._connection = _reused(url) or _connect(url)
        try:
            self.migrate()
        except psycopg.Error as error:
            self._connection.close()
            raise MillinerError(f"Cannot set up the store in PostgreSQL: {_reason(error)}.") from error
        except MillinerError:
            self._connection.close()
            raise

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[None]:
        is_outermost = self._connection.info.transaction_status == TransactionStatus.IDLE
        if is_outermost:
            self.write("BEGIN")
        try:
            self.rows("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", f"milliner/{lock or self._own_lock}")
            yield
            if is_outermost:
                self._commit()
        finally:
            if is_outermost:
                with suppress(psycopg.Error):
                    self._connection.rollback()

    def _commit(self) -> None:
        if self._execute("COMMIT", ()).statusmessage != "COMMIT":
            raise MillinerError("Nothing was stored, because a statement of the transaction failed.")

    def _execute(self, sql: str, parameters: Sequence[object]) -> psycopg.Cursor[Any]:
        try:
            return self._connection.execute(sql.replace("%", "%%").replace("?", "%s"), parameters)
        except psycopg.Error as error:
            if self._connection.closed or isinstance(error, psycopg.OperationalError):
                raise StoreUnavailable(f"The store cannot be used just now: {_reason(error)}. Try again.") from error
            raise

    def schema_version(self) -> int:
        if not self.rows("SELECT 1 FROM pg_tables WHERE schemaname = 'milliner' AND tablename = 'schema_version'"):
            return 0
        return int(self.rows("SELECT version FROM schema_version")[0][0])

    def _set_schema_version(self, version: int) -> None:
        self.write("UPDATE schema_version SET version = ?", version)

    def purge_log(self) -> None:
        """The server's own log and its backups are beyond reach."""
        self.write("VACUUM keys, records")

    def close(self) -> None:
        if self._connection.info.transaction_status == TransactionStatus.IDLE and len(_spare) < MOST_SPARE:
            _spare.append((self._url, self._connection))
        else:
            self._connection.close()
        del self._connection  # another thread may have it by now


def _reused(url: str) -> psycopg.Connection | None:
    with suppress(IndexError):
        while True:
            its_url, connection = _spare.pop()
            with suppress(psycopg.Error):
                if its_url == url and connection.execute("SELECT 1").fetchone():
                    return connection
            connection.close()
    return None


def _connect(url: str) -> psycopg.Connection:
    try:
        connection = psycopg.connect(url, autocommit=True, connect_timeout=CONNECT_SECONDS, application_name="milliner")
        connection.execute(SESSION)
    except psycopg.ProgrammingError:  # its message may quote the password
        raise InvalidInput("MILLINER_DATABASE_URL cannot be read. Write postgresql://USER:PASSWORD@HOST/NAME") from None
    except psycopg.Error as error:
        raise StoreUnavailable(f"Cannot open the store in MILLINER_DATABASE_URL: {_reason(error)}.") from error
    return connection


def _reason(error: psycopg.Error) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop()[1].close()
