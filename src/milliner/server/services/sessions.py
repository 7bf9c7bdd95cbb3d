"""A tenant's data, opened outside any run and held for a few minutes, so that a page need not read it at each key."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from milliner.agent.state import Run
from milliner.datasets.decision_log import DecisionLog
from milliner.registry.access import Access
from milliner.registry.registry import Registry
from milliner.runs.recall import under
from milliner.runs.requests import prepare
from milliner.semantic.cache import SourceCache
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.server.services.runs import RunService
from milliner.store.tenancy import Tenant

MOST_HELD = 4
HELD_SECONDS = 180
"""A database does not say when it has changed, and uploads lie unpacked for as long as their session is held."""


@dataclass
class _Held:
    session: DataSession
    timer: threading.Timer
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_closed: bool = False


_Key = tuple[Hashable, ...]
"""The tenant's name, and then all that the session depends on."""
_held: dict[_Key, _Held] = {}
_holding = threading.Lock()


def new_session(
    tenant: Tenant, sources: tuple[str, ...], access: Access, user: str, today: date | None = None
) -> DataSession:
    """As that user's run would see the sources."""
    library = Registry(tenant).current()[0]
    request = under(library.organisation, prepare(tenant, "", sources, user=user, access=access, today=today))
    vocabulary = Vocabulary.of(library.vocabulary)
    view = (request.catalog, request.today, request.access, SourceCache(tenant), DecisionLog(tenant).current(user))
    return DataSession(sources, request.options, vocabulary, *view)


@contextmanager
def session_of(service: RunService, run: Run | None = None) -> Iterator[DataSession]:
    """The data as it is now, in the caller's view or that of a run which they may see. One thread has it at a time."""
    with service.open("ask") as (tenant, caller):
        sources = service.required_sources(tenant)
        if run:
            asked = run.admitted.request
            fresh = new_session(tenant, sources, asked.access, caller.user.name, asked.today)
        else:
            fresh = new_session(tenant, sources, caller.access, caller.user.name, service.today)
        view = (fresh.access.model_dump_json(), fresh.authored, fresh.today, fresh.vocabulary.model_dump_json())
        key = (tenant.name, sources, service.sources(tenant).changed_at(), fresh.decisions, *view)
        with _hold(key, fresh) as session:
            session.cache = SourceCache(tenant)  # Its last user's connection to the store is closed.
            yield session


def close_sessions(tenant_name: str | None = None) -> None:
    for key in [key for key in list(_held) if tenant_name in (None, key[0])]:
        _release(key)


@contextmanager
def _hold(key: _Key, fresh: DataSession) -> Iterator[DataSession]:
    while True:
        with _holding:
            if (held := _held.get(key)) is None:
                held = _held[key] = _Held(fresh, threading.Timer(HELD_SECONDS, _release, [key]))
                held.timer.daemon = True
                held.timer.start()
            surplus = [other for other in _held if other != key][: max(0, len(_held) - MOST_HELD)]
        for other in surplus:
            _release(other)
        with held.lock:
            if not held.is_closed:
                yield held.session
                return


def _release(key: _Key) -> None:
    with _holding:
        held = _held.pop(key, None)
    if held:
        held.timer.cancel()
        with held.lock:
            held.is_closed = True
            held.session.close()
