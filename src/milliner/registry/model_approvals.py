"""What allowed an agent's pinned models to change."""

from collections.abc import Mapping

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.registry.definitions import Agent
from milliner.store.records import Records
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document


class ModelApproval(Frozen):
    """A stored format: a suite that passed, or a person who did without one."""

    why: str
    by: str | None = None

    def __str__(self) -> str:
        return f"Model changed without a suite by {self.by}: {self.why}" if self.by else f"Model changed: {self.why}"


class ModelApprovals:
    def __init__(self, tenant: Tenant) -> None:
        self._records = Records(tenant, "clearances")

    def record(self, agent: str, version: int, approval: ModelApproval) -> None:
        self._records.put(f"{agent} v{version}", approval.model_dump(mode="json"))

    def of(self, agent: str, version: int) -> ModelApproval | None:
        stored = self._records.get(f"{agent} v{version}")
        return stored and ModelApproval.model_validate(stored)

    def allow(self, model: str, approval: ModelApproval) -> None:
        """Let a server put this model in place of the pinned ones."""
        self._records.put(f"model {model}", approval.model_dump(mode="json"))

    def check(self, model: str, agent: Agent) -> None:
        if agent.model and set(agent.model.values()) != {model} and not self._records.get(f"model {model}"):
            raise InvalidInput(
                f"The agent {agent.name} pins its models, and {model} is not approved in their place. "
                f"An admin can run: milliner registry approve-model {model} --cases FILE"
            )


def repinned(before: Document, after: Document) -> dict[str, Mapping[str, str]]:
    """Each agent whose models differ, with the tiers that have a new one."""
    changes: dict[str, Mapping[str, str]] = {}
    for name in (name for name in after if name.startswith("agent/")):
        old, new = (documents.get(name, {}).get("model") or {} for documents in (before, after))
        if old != new:
            changes[name] = {tier: model for tier, model in new.items() if model != old.get(tier)}
    return changes
