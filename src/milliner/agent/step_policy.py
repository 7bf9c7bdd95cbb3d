"""The stage, hat and tier of the next step, each a function of the run so far."""

from dataclasses import dataclass

from milliner.agent.budgets import NEARLY_FULL, Spending
from milliner.agent.context import RunContext
from milliner.agent.state import Run
from milliner.registry.definitions import Stage, Tier
from milliner.tools.outputs import Found

TIERS: tuple[Tier, ...] = ("light", "standard", "frontier")
LONG_REQUEST_WORDS = 30


@dataclass(frozen=True)
class StepPolicy:
    stage: Stage
    hat: str | None
    tier: Tier


def step_policy_of(run: Run, context: RunContext) -> StepPolicy:
    """Rule: code-picks-the-context."""
    stage, hat = context.procedure.stage_and_hat(run)
    hat = _summoned_hat(run, context) or hat
    return StepPolicy(stage, hat, _tier(run, context, stage, hat))


def stage_of(run: Run) -> Stage:
    if run.last is None:
        return Stage.DISCOVERY
    if run.last.went_wrong:
        return Stage.RECOVER
    if isinstance(run.last.output, Found):
        return Stage.NARRATE
    return Stage.EXTRACT if run.evidence or run.model_steps else Stage.PLAN


def _summoned_hat(run: Run, context: RunContext) -> str | None:
    tool = run.last.action.tool if run.last and run.last.action and not run.last.went_wrong else None
    return next((name for name in context.agent.skills if tool in context.library.skills[name].metadata.after), None)


def _tier(run: Run, context: RunContext, stage: Stage, hat: str | None) -> Tier:
    is_synthesis = stage == Stage.NARRATE and (context.outcome.metadata.review == "critic" or len(run.evidence) > 2)
    is_involved = len(run.admitted.request.text.split()) > LONG_REQUEST_WORDS
    if hat == "recovery" or is_synthesis or (hat == "planner" and is_involved):
        wanted = 2
    else:
        wanted = 0 if hat == "communicator" and not run.model_steps and not is_involved else 1
    return TIERS[max(wanted - _is_pressed(run, context), 0)]


def _is_pressed(run: Run, context: RunContext) -> bool:
    agent = context.agent
    is_full = any(step.decided.brief_tokens > NEARLY_FULL * agent.context.window_tokens for step in run.steps[-1:])
    return is_full or Spending.of(run).is_pressed(agent.budget)
