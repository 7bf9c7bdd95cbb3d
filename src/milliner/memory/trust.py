"""A new tenant is treated with caution, until enough answers have been accepted."""

from milliner.memory.store import Memory, MemoryStore
from milliner.registry.definitions import Agent, Skill
from milliner.store.tenancy import Tenant

TRUSTED_AT = 12
MOST_FROM_ANOTHER = 3
"""So that no one user can lift the caution for the rest."""
MOST_USERS = 10_000
ASK_SOONER = "This team is new to you. If a word could mean two things that give different figures, ask first."


class Trust(Memory):
    """Its id is its user's name."""

    accepted: int = 0


def trust_records(tenant: Tenant) -> MemoryStore[Trust]:
    return MemoryStore(tenant, "standing", Trust, MOST_USERS)


def trust_of(tenant: Tenant, user: str) -> int:
    return sum(s.accepted if s.id == user else min(s.accepted, MOST_FROM_ANOTHER) for s in trust_records(tenant))


def cautious(agent: Agent, outcome: Skill) -> tuple[Agent, Skill]:
    """Always the guardian's coded checks. Its review by a model is mandatory too: see `agent.reviews`."""
    review = "guardian" if outcome.metadata.review == "none" else outcome.metadata.review
    header = outcome.metadata.model_copy(update={"review": review})
    careful = agent.model_copy(update={"instructions": f"{agent.instructions} {ASK_SOONER}"})
    return careful, outcome.model_copy(update={"metadata": header})
