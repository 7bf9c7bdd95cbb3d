"""What a run works with: its pinned definitions, its sources and its reasoners."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from milliner.agent.events import Event
from milliner.agent.state import Run, Step
from milliner.memory.recall import Memories
from milliner.reasoners.interface import Reasoner
from milliner.registry.definitions import Agent, Applicability, Library, Occasion, Rule, Skill, Stage
from milliner.registry.proposals import Proposals
from milliner.semantic.session import DataSession
from milliner.sources.schema_history import SchemaHistory
from milliner.store.tenancy import Tenant
from milliner.tools.scope import Scope


@dataclass(frozen=True)
class RunContext:
    tenant: Tenant
    library: Library
    agent: Agent
    outcome: Skill
    occasion: Occasion
    session: DataSession
    planner: Reasoner
    model: Reasoner | None
    memories: Memories
    procedure: "Procedure"

    def skills(self, stage: Stage) -> list[Skill]:
        """Rule: code-picks-the-context. The cross-cutting and domain skills that attach at a stage."""
        skills = (self.library.skills[name] for name in self.agent.skills)
        attaching = (skill for skill in skills if skill.metadata.kind in ("cross-cutting", "domain"))
        return [skill for skill in attaching if self.attaches(skill, stage)]

    def attaches(self, skill: Skill, stage: Stage) -> bool:
        """A standing instruction that names a skill, or holds one of its triggers, counts as the user's words."""
        standing, header = "\n".join(self.library.organisation.instructions), skill.metadata
        if Applicability(triggers=(skill.name, *header.triggers)).trigger_in(standing):
            header = header.model_copy(update={"triggers": ()})
        return header.covers(self.occasion.at(stage))

    def tools(self, run: Run, stage: Stage, hat: str | None) -> tuple[str, ...]:
        """A hat that lists tools is held to them."""
        held_to = self.library.skills[hat].tools if hat else ()
        return tuple(tool for tool in self.procedure.tools(run, stage) if not held_to or tool in held_to)

    def rules(self, stage: Stage) -> dict[str, Rule]:
        occasion = self.occasion.at(stage)
        return {name: rule for name, rule in self.library.rules.items() if rule.scope.covers(occasion)}

    def scope(self, run: Run) -> Scope:
        """For the action that the run has just decided on."""
        step = run.steps[-1]
        notes = (*self.memories.disclosures(), *(run.described.notes if run.described else ()))
        limits = [sorted(self.session.access.rows), sorted(self.session.access.hidden)]
        scope = Scope(
            tenant_name=self.tenant.name,
            run_id=run.id,
            library=self.library,
            agent=self.agent,
            rules=self.rules(step.decided.stage),
            allowed=frozenset(self.tools(run, step.decided.stage, step.decided.hat)),
            request=run.said,
            session=self.session,
            evidence=run.evidence,
            schemas=SchemaHistory(self.tenant, run.id, self.session.sources, limits),
            submit=Proposals(self.tenant).submit,
            draft=run.draft,
            notes=notes,
            assumptions=step.decided.decision.assumptions,
            by_model=step.by_model,
            reasoner=run.reasoner,
        )
        return self.procedure.scope(run, scope)


class Procedure(Protocol):
    """All that differs between kinds of run, such as answering a question and building a report."""

    def next_event(self, run: Run, context: RunContext) -> Event:
        """The next decision, or the ending."""

    def stage_and_hat(self, run: Run) -> tuple[Stage, str | None]:
        """For a model's next step."""

    def tools(self, run: Run, stage: Stage) -> tuple[str, ...]: ...

    def scope(self, run: Run, scope: Scope) -> Scope:
        """The general scope, with whatever this kind's own tools need."""

    def transcript(self, run: Run, context: RunContext) -> tuple[Sequence[Step], Sequence[Step]]:
        """The steps that were run for a model, and those that it is shown as its own turns."""

    def background(self, run: Run, seeds: Sequence[Step], whole: bool) -> list[str]:
        """What a model is told of the work so far, after the request."""

    def steps_left(self, run: Run, budgeted: int) -> int: ...
