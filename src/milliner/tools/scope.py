"""All that a tool or a gate can reach. There is no calling one without it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from milliner.evidence.answers import Answer
from milliner.evidence.collection import Evidence
from milliner.notes import Note
from milliner.registry.definitions import Agent, Library, Rule
from milliner.registry.proposals import Draft, Proposal, Sample, Violation
from milliner.semantic.query import Filter
from milliner.semantic.session import DataSession
from milliner.sources.schema_history import SchemaHistory
from milliner.tools.outputs import Proposed

if TYPE_CHECKING:
    from milliner.evidence.prose.mentions import Terms


@dataclass(frozen=True)
class Scope:
    tenant_name: str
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
    schemas: SchemaHistory
    submit: Callable[[Proposal | Violation], None]
    """Leaves something for a person to review. With `schemas`, it is all that a tool can store."""
    draft: Answer | None = None
    notes: tuple[Note, ...] = ()
    """Those of the whole run, rather than of one artifact."""
    assumptions: tuple[Note, ...] = ()
    """What the built-in planner took for granted in reading the request."""
    filters: tuple[Filter, ...] = ()
    """The member that a workflow has narrowed a question to."""
    by_model: bool = False
    """A language model wrote this call, so none of its words may be trusted."""
    reasoner: str = ""
    """Which have worked on the run."""

    @property
    def told(self) -> Collection[str]:
        """The artifacts that the draft is expected to speak of."""
        return self.evidence

    @property
    def terms(self) -> "Terms":
        """What a model's words are read with. It opens no source, so that a replay reads them alike."""
        from milliner.evidence.prose.mentions import Terms

        words = self.library.rules["prose-agrees-with-evidence"].words
        return Terms(self.evidence, words, self.session.vocabulary.concepts, self.session.today, self.request)

    @property
    def may_speak(self) -> bool:
        """Whether this call's own words may reach the user."""
        return self.library.policy.commentary or not self.by_model

    def propose(self, draft: Draft, why: str, gave: str = "") -> Proposed:
        sample = Sample(run=self.run_id, given=self.request, gave=gave)
        self.submit(Proposal(draft=draft, why=why, runs=(self.run_id,), samples=(sample,)))
        return Proposed(summary=f"Drafted for a person to review. It has no effect until then. Kind: {draft.kind}.")
