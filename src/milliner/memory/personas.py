"""A short sketch of each user, grown a sentence at a time. It shapes emphasis and length, and never a figure."""

import re
from collections import Counter
from collections.abc import Sequence

from milliner.memory.history import Takeaway
from milliner.memory.store import Memory, MemoryStore
from milliner.registry.organisation import Length
from milliner.store.tenancy import Tenant

MOST_TRAITS = 6
OFTEN = 3
"""Of a user's last ten questions."""
WISHES: dict[Length, re.Pattern[str]] = {
    "short": re.compile(r"\b(too (long|wordy|much detail)|shorter|briefer|be brief|less detail)\b", re.IGNORECASE),
    "full": re.compile(r"\b(too (short|brief|terse)|longer|more detail)\b", re.IGNORECASE),
}


class Trait(Memory):
    sentence: str
    metric: str | None = None
    length: Length | None = None


def persona_of(tenant: Tenant, user: str) -> MemoryStore[Trait]:
    return MemoryStore(tenant, "trait", Trait, MOST_TRAITS, (user,))


def interest_in(notes: Sequence[Takeaway]) -> Trait | None:
    """A sentence, once the latest question's metric has come up often."""
    latest = notes[-1]
    if not (latest.query and latest.query.metrics) or Counter(n.metric for n in notes[-10:])[latest.metric] < OFTEN:
        return None
    sentence = f"Often asks about {latest.metric}."
    return Trait(id=f"p{latest.id}", at=latest.at, key=latest.key, sentence=sentence, metric=latest.query.metrics[0])


def wish_in(correction: str, origin: Memory) -> Trait | None:
    length = next((length for length, pattern in WISHES.items() if pattern.search(correction)), None)
    sentence = f"Prefers {length} answers."
    return Trait(id="length", at=origin.at, key=origin.key, sentence=sentence, length=length) if length else None
