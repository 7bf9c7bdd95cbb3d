"""A connection to a server: one SELECT at a time, within limits, with errors that hold no password."""

import textwrap
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from milliner.errors import MillinerError
from milliner.sources.databases.address import HIDDEN
from milliner.sources.databases.driver import CONNECT_SECONDS, Driver, QueryLimits
from milliner.sources.databases.statements import Path, prepare

LONGEST_REASON = 240
LOGIN_SECONDS = 3 * CONNECT_SECONDS
Result = TypeVar("Result")


class QueryFailed(MillinerError):
    """The server was reached, but one statement failed or ran too long."""


class ServerConnection:
    """Rule: sources-are-read-only."""

    def __init__(self, origin: str, driver: Driver, limits: QueryLimits) -> None:
        self.origin = origin
        self.dialect = driver.dialect
        self.stand_ins: dict[Path, str] = {}
        """For each table with columns that need a cast, a SELECT that does it."""
        self._driver = driver
        self._limits = limits
        self._session: Any = None
        self._lock = threading.RLock()

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        rows = self._fetch(prepare(sql, self.dialect, self.stand_ins))
        if len(rows) > self._limits.rows:
            raise QueryFailed(f"{self.origin}: the query returned over {self._limits.rows:,} rows. Add a filter.")
        return [tuple(map(_plain, row)) for row in rows]

    def close(self) -> None:
        with self._lock:
            session, self._session = self._session, None
            if session is not None:
                self._disconnect(session)

    def _disconnect(self, session: Any) -> None:
        with suppress(Exception):  # a broken session may refuse to be closed
            self._driver.disconnect(session)

    def _fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        """A frozen server enforces no limit, so the wait for it has one too."""
        with self._lock:
            # After a failure its state is unknown, so the session is kept only if the query succeeds.
            session, self._session = self._session or self._connect(), None
            query = _started(lambda: self._driver.fetch(session, sql, self._limits.rows + 1))
            try:
                rows = query.result(self._limits.seconds + self._limits.grace)
            except BaseException as error:
                self._abandon(session, query)
                raise (self._failure(error) if isinstance(error, Exception) else error) from None
            self._session = session
            return rows

    def _abandon(self, session: Any, query: Future[Any]) -> None:
        """No driver may be closed while another thread is inside it."""
        if not query.done():
            with suppress(Exception):
                self._driver.interrupt(session)
        query.add_done_callback(lambda _: self._disconnect(session))

    def _connect(self) -> Any:
        try:
            return _started(self._driver.connect).result(LOGIN_SECONDS)
        except Exception as error:  # drivers let socket, TLS and codec errors through
            reason = self._reason(error) or "it did not answer"
            advice = "Check the address and the login, and that the server is running."
            raise MillinerError(f"Cannot connect to {self.origin}: {reason}. {advice}") from None

    def _failure(self, error: Exception) -> QueryFailed:
        seconds = f"{self._limits.seconds:g} seconds"
        if isinstance(error, TimeoutError):
            return QueryFailed(f"{self.origin}: the server gave no answer within {seconds}. Check it, and try again.")
        if self._driver.timed_out(error):
            return QueryFailed(f"{self.origin}: the query ran past {seconds}. Add a filter.")
        return QueryFailed(f"{self.origin}: the query failed: {self._reason(error)}.")

    def _reason(self, error: Exception) -> str:
        reason = self._driver.reason(error)
        if self._driver.password:
            reason = reason.replace(self._driver.password, HIDDEN)
        return textwrap.shorten(reason, LONGEST_REASON).rstrip(".")


def _started(work: Callable[[], Result]) -> Future[Result]:
    """On a daemon thread: an executor's would keep the process from ever exiting."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="milliner-database", daemon=True).start()
    return future


def _plain(value: Any) -> Any:
    """The value as a file would give it: text for MySQL's binary strings, and instants as plain UTC."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value
