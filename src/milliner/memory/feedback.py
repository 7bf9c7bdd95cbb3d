"""Each user's latest feedback on a run."""

from milliner.memory.canaries import Opinion
from milliner.memory.store import Memory, MemoryStore
from milliner.store.tenancy import Tenant

MOST_OPINIONS = 100


class RunFeedback(Memory):
    """Its id is its user's name."""

    opinion: Opinion
    text: str = ""


def feedback_on(tenant: Tenant, run_id: str) -> MemoryStore[RunFeedback]:
    return MemoryStore(tenant, "feedback", RunFeedback, MOST_OPINIONS, (run_id,))
