"""Each user's latest feedback on a run."""

from milliner.memory.canaries import Opinion
from milliner.memory.shelves import Memory, Shelf
from milliner.store.tenancy import Tenant

MOST_OPINIONS = 100


class Feedback(Memory):
    """Its id is its user's name."""

    opinion: Opinion
    text: str = ""


def feedback_on(tenant: Tenant, run_id: str) -> Shelf[Feedback]:
    return Shelf(tenant, Feedback, MOST_OPINIONS, (run_id,))
