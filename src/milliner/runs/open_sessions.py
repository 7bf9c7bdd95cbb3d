"""Keeps a run's sources open between the calls of a client that reasons for it."""

import threading
from dataclasses import dataclass, field

from milliner.agent.state import Run
from milliner.semantic.cache import SourceCache
from milliner.semantic.session import DataSession
from milliner.store.tenancy import Tenant

MOST_OPEN = 8
IDLE_SECONDS = 600


@dataclass
class OpenSessions:
    """A session is either here or with the one call that took it, so none is closed while in use."""

    _held: dict[tuple[str, str], tuple[DataSession, threading.Timer]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def take(self, run: Run, tenant: Tenant) -> DataSession | None:
        session = self._pop((tenant.name, run.id))
        if session is not None and (session.options, session.decisions) != (run.options, run.decisions):
            session.close()
            return None
        if session is not None:
            session.cache = SourceCache(tenant)  # Each call opens the store afresh.
        return session

    def keep(self, run: Run, tenant: Tenant, session: DataSession) -> None:
        timer = threading.Timer(IDLE_SECONDS, self._close, [(tenant.name, run.id)])
        timer.daemon = True
        with self._lock:
            self._held[tenant.name, run.id] = session, timer
            oldest = list(self._held)[:-MOST_OPEN]
        timer.start()
        for key in oldest:
            self._close(key)

    def _close(self, key: tuple[str, str]) -> None:
        if session := self._pop(key):
            session.close()

    def _pop(self, key: tuple[str, str]) -> DataSession | None:
        with self._lock:
            session, timer = self._held.pop(key, (None, None))
        if timer:
            timer.cancel()
        return session


OPEN_SESSIONS = OpenSessions()
