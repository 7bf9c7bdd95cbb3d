"""The store as a schema in PostgreSQL, which many machines may use at once."""

import atexit
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool

from milliner.errors import InvalidInput, MillinerError
from milliner.store.database import PATIENCE_SECONDS, WHOLE_STORE, Database, StoreUnavailable

CONNECT_SECONDS = 10
ANSWER_SECONDS: float = 4 * PATIENCE_SECONDS
MOST_CONNECTIONS = 64
UNREADABLE_URL = "MILLINER_DATABASE_URL cannot be read. Write postgresql://USER:PASSWORD@HOST/NAME"
# A process that freezes inside a transaction must not keep its lock, or nobody could take its runs over.
SESSION = f"""
SET search_path = milliner;
SET default_transaction_isolation = 'read committed';
SET idle_in_transaction_session_timeout = '{PATIENCE_SECONDS}s'
"""

logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())  # its faults reach the user as our own errors


class _TimedConnection(psycopg.Connection):
    """A frozen server enforces no time limit of its own."""

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or ANSWER_SECONDS)
        except psycopg.Error as error:
            if self.info.transaction_status != TransactionStatus.ACTIVE:
                raise
            self.pgconn.finish()
            raise psycopg.OperationalError(f"the server gave no answer within {ANSWER_SECONDS:g} seconds") from error


class PostgresStore(Database):
    dialect = "postgres"

    def __init__(self, url: str, own_lock: str = WHOLE_STORE) -> None:
        self._own_lock = own_lock
        try:
            self._connection = _pool(url).getconn()
        except psycopg.ProgrammingError:  # its message may quote the password
            raise InvalidInput(UNREADABLE_URL) from None
        except psycopg.Error as error:
            raise StoreUnavailable(f"Cannot open the store in MILLINER_DATABASE_URL: {_reason(error)}.") from error
        try:
            self.migrate()
        except psycopg.Error as error:
            self.close()
            raise MillinerError(f"Cannot set up the store in PostgreSQL: {_reason(error)}.") from error
        except MillinerError:
            self.close()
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
        self._connection.close()  # hands it back to the pool
        del self._connection  # another thread may have it by now


@cache
def _pool(url: str) -> ConnectionPool:
    """A server opens the store for every request."""

    def check(connection: psycopg.Connection) -> None:
        try:
            pool.check_connection(connection)
        except psycopg.Error:
            pool.drain()  # after a restart the others are dead too, and the pool would pause after each
            raise

    options: dict[str, Any] = {"autocommit": True, "connect_timeout": CONNECT_SECONDS, "application_name": "milliner"}
    psycopg.connect(url, **options).close()  # a pool retries in silence, so a wrong URL would get no reason
    limits: dict[str, Any] = dict.fromkeys(("timeout", "reconnect_timeout", "max_idle"), CONNECT_SECONDS)
    limits |= {"min_size": 0, "max_size": MOST_CONNECTIONS, "connection_class": _TimedConnection}
    pool = ConnectionPool(url, kwargs=options, configure=_set_up, check=check, close_returns=True, open=True, **limits)
    atexit.register(pool.close)
    return pool


def _set_up(connection: psycopg.Connection) -> None:
    connection.execute(SESSION)


def _reason(error: psycopg.Error) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
