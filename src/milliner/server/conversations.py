"""Which runs make up a conversation, and what a follow-up builds on."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from milliner.agent.events import Request
from milliner.agent.state import Run
from milliner.memory.history import thread_of
from milliner.memory.store import Memory, MemoryStore
from milliner.runs.recall import asking_of
from milliner.runs.remember import origin_of, turn_of
from milliner.store.tenancy import Tenant

MOST_RUNS = 500


def conversation_of(tenant: Tenant, run: Run) -> list[str]:
    """The ids of its runs, oldest first. A run that was asked outside any thread stands alone."""
    request = run.admitted.request
    ids = [entry.id for entry in _entries(tenant, request)] if request.thread else []
    return ids if run.id in ids else [run.id]


def thread_after(tenant: Tenant, followed: Run, user: str) -> str:
    """The same thread at the end of one's own conversation. Anywhere else, a new one branches off."""
    request = followed.admitted.request
    is_the_end = request.user == user and conversation_of(tenant, followed)[-1] == followed.id
    return request.thread if is_the_end and request.thread else secrets.token_hex(8)


def carry_over(tenant: Tenant, earlier: Sequence[Run], request: Request) -> None:
    """Make the last answer among `earlier` the latest turn of the request's thread.

    A turn holds a question and no figure, so the follow-up is worked out afresh under the request's own access.
    """
    assert request.thread
    for run in earlier:
        _entries(tenant, request).add(origin_of(run, tenant))
    if answered := [run for run in earlier if run.status == "answered"]:
        latest = {"at": datetime.now(UTC), "sources": asking_of(request, tenant).sources_id}
        thread_of(tenant, request.user, request.thread).add(turn_of(answered[-1], tenant).model_copy(update=latest))


def add_to_conversation(tenant: Tenant, run: Run) -> None:
    if run.admitted.request.thread:
        _entries(tenant, run.admitted.request).add(origin_of(run, tenant))


def _entries(tenant: Tenant, request: Request) -> MemoryStore[Memory]:
    """Each lies under its run's key, so an erased run leaves every conversation that it was in."""
    return MemoryStore(tenant, "conversation", Memory, MOST_RUNS, (request.user, request.thread or ""))
