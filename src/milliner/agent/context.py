"""What a run works with: its pinned definitions, its sources and its reasoners."""

from dataclasses import dataclass, replace

from milliner.agent import stages
from milliner.agent.state import Run
from milliner.memory.recall import Memories
from milliner.reasoners.interface import Reasoner
from milliner.registry.definitions import Agent, Library, Occasion, Rule, Skill, Stage
from milliner.semantic.session import DataSession
from milliner.store.tenancy import Tenant
from milliner.tools.progress import Progress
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
    blank: Progress | None = None
    """For a report: its progress before any call."""

    def progress(self, run: Run) -> Progress | None:
        return self.blank and replace(self.blank, calls=[call for call in map(stages.call_of, run.steps) if call])

    def tools(self, run: Run, stage: Stage) -> tuple[str, ...]:
        return stages.tools_in(stage, run.admitted.tools) if self.blank else run.admitted.tools

    def skills(self, stage: Stage) -> list[Skill]:
        """Rule: code-picks-the-context. The cross-cutting and domain skills that attach at a stage."""
        skills = (self.library.skills[name] for name in self.agent.skills)
        attaching = (skill for skill in skills if skill.metadata.kind in ("cross-cutting", "domain"))
        return [skill for skill in attaching if skill.metadata.covers(self.occasion.at(stage))]

    def rules(self, stage: Stage) -> dict[str, Rule]:
        occasion = self.occasion.at(stage)
        return {name: rule for name, rule in self.library.rules.items() if rule.scope.covers(occasion)}

    def scope(self, run: Run) -> Scope:
        """For the action that the run has just decided on. A hat that lists tools is held to them."""
        step = run.steps[-1]
        hat = self.library.skills.get(step.decided.hat or "")
        allowed = frozenset(self.tools(run, step.decided.stage))
        progress = self.progress(run)
        notes = (*self.memories.disclosures(), *(run.described.notes if run.described else ()))
        return Scope(
            tenant=self.tenant,
            run_id=run.id,
            library=self.library,
            agent=self.agent,
            rules=self.rules(step.decided.stage),
            allowed=allowed.intersection(hat.tools) if hat and hat.tools else allowed,
            request=run.said,
            session=self.session,
            evidence=run.evidence,
            draft=progress.draft if progress and progress.stage == Stage.QUALITY else run.draft,
            notes=(*notes, stages.UNFINISHED) if progress and stages.model_fell_short(run) else notes,
            assumptions=step.decided.decision.assumptions,
            by_model=step.by_model,
            reasoner=run.reasoner,
            progress=progress,
        )
