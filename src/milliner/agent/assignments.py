"""What a run works with: its pinned definitions, its sources and its reasoners."""

from dataclasses import dataclass

from milliner.agent.runs import Run
from milliner.reasoners.interface import Reasoner
from milliner.registry.definitions import Agent, Library, Occasion, Rule, Skill, Stage
from milliner.store.tenancy import Tenant
from milliner.tools.holdings import Holdings
from milliner.tools.scope import Scope


@dataclass(frozen=True)
class Assignment:
    tenant: Tenant
    library: Library
    agent: Agent
    outcome: Skill
    occasion: Occasion
    holdings: Holdings
    planner: Reasoner
    model: Reasoner | None

    def skills(self, stage: Stage) -> list[Skill]:
        """Rule: code-picks-the-context. The cross-cutting and domain skills that attach at a stage."""
        skills = (self.library.skills[name] for name in self.agent.skills)
        attaching = (skill for skill in skills if skill.metadata.kind in ("cross-cutting", "domain"))
        return [skill for skill in attaching if skill.metadata.covers(self.occasion.at(stage))]

    def rules(self, stage: Stage) -> dict[str, Rule]:
        return {name: rule for name, rule in self.library.rules.items() if rule.scope.covers(self.occasion.at(stage))}

    def scope(self, run: Run) -> Scope:
        """For the action that the run has just decided on. A hat that lists tools is held to them."""
        step = run.steps[-1]
        hat = self.library.skills.get(step.decided.hat or "")
        allowed = frozenset(run.admitted.tools)
        return Scope(
            tenant=self.tenant,
            run_id=run.id,
            library=self.library,
            agent=self.agent,
            rules=self.rules(step.decided.stage),
            allowed=allowed.intersection(hat.tools) if hat and hat.tools else allowed,
            request=run.said,
            holdings=self.holdings,
            evidence=run.evidence,
            draft=run.draft,
            gaps=run.described.gaps if run.described else (),
            assumptions=step.decided.decision.assumptions,
            by_model=step.by_model,
        )
