"""A connection to a server: one SELECT at a time, within limits, with errors that hold no password."""

import textwrap
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from milliner.errors import MillinerError
from milliner.sources.databases.address import HIDDEN
from milliner.sources.databases.driver import Driver, QueryLimits
from milliner.sources.databases.statements import Path, prepare

LONGEST_REASON = 240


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
        with self._lock, suppress(Exception):  # a broken session may refuse to be closed
            session, self._session = self._session, None
            if session is not None:
                self._driver.disconnect(session)

    def _fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        with self._lock:
            if self._session is None:
                self._session = self._connect()
            try:
                return self._driver.fetch(self._session, sql, self._limits.rows + 1)
            except Exception as error:
                self.close()  # its state is unknown, so the next query starts a new one
                raise self._failure(error) from None

    def _connect(self) -> Any:
        try:
            return self._driver.connect()
        except Exception as error:  # drivers let socket, TLS and codec errors through
            advice = "Check the address and the login, and that the server is running."
            raise MillinerError(f"Cannot connect to {self.origin}: {self._reason(error)}. {advice}") from None

    def _failure(self, error: Exception) -> QueryFailed:
        if self._driver.timed_out(error):
            return QueryFailed(f"{self.origin}: the query ran past {self._limits.seconds:g} seconds. Add a filter.")
        return QueryFailed(f"{self.origin}: the query failed: {self._reason(error)}.")

    def _reason(self, error: Exception) -> str:
        reason = self._driver.reason(error)
        if self._driver.password:
            reason = reason.replace(self._driver.password, HIDDEN)
        return textwrap.shorten(reason, LONGEST_REASON).rstrip(".")


def _plain(value: Any) -> Any:
    """The value as a file would give it: text for MySQL's binary strings, and instants as plain UTC."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value
