"""All that a tool or a gate can reach. There is no calling one without it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from milliner.evidence.answers import Answer
from milliner.evidence.collection import Evidence
from milliner.notes import Note
from milliner.registry.definitions import Agent, Library, Rule
from milliner.semantic.session import DataSession
from milliner.store.tenancy import Tenant


@dataclass(frozen=True)
class Scope:
    tenant: Tenant
    run_id: str
    library: Library
    agent: Agent
    rules: Mapping[str, Rule]
    """Those attached to the run at this stage."""
    allowed: frozenset[str]
    request: str
    """Everything that the user has said in this run."""
    session: DataSession
    evidence: Evidence
    draft: Answer | None = None
    notes: tuple[Note, ...] = ()
    """Those of the whole run, rather than of one artifact."""
    assumptions: tuple[Note, ...] = ()
    """What the built-in planner took for granted in reading the request."""
    by_model: bool = False
    """A language model wrote this call, so none of its words may be trusted."""
    reasoner: str = ""
    """Which have worked on the run."""

    @property
    def told(self) -> Collection[str]:
        """The artifacts that the draft is expected to speak of."""
        return self.evidence

    @property
    def may_speak(self) -> bool:
        """Whether this call's own words may reach the user."""
        return self.library.policy.commentary or not self.by_model
