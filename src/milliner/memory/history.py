"""Turns of a thread and takeaways: what was asked, and the query that answered it. The figures are never kept."""

from typing import Literal

from milliner.memory.store import Memory, MemoryStore
from milliner.registry.access import Access
from milliner.semantic.calendars import Period
from milliner.semantic.query import Query
from milliner.store.tenancy import Tenant

MOST_TURNS = 8
MOST_TAKEAWAYS = 200


class HistoryEntry(Memory):
    """Its id is its run's."""

    question: str
    sources: str
    """A stand-in for the sources asked of. It is recalled only for the same ones."""
    access: Access = Access.model_construct()
    scope: str = ""
    """What the answer was of, in words. Empty if there was none."""
    reading: str = ""
    """The question as the built-in planner read it."""
    query: Query | None = None
    intent: Literal["show", "why", "share", "ratio"] = "show"
    versus: Query | None = None
    metric: str = ""
    """The label of its first metric."""
    period: Period | None = None


class Turn(HistoryEntry):
    pass


class Takeaway(HistoryEntry):
    accepted: bool = False
    correction: str = ""


def thread_of(tenant: Tenant, user: str, thread: str) -> MemoryStore[Turn]:
    return MemoryStore(tenant, "turn", Turn, MOST_TURNS, (user, thread))


def takeaways_of(tenant: Tenant, user: str) -> MemoryStore[Takeaway]:
    return MemoryStore(tenant, "takeaway", Takeaway, MOST_TAKEAWAYS, (user,))
