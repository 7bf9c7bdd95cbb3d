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
    if _is_last_call(run, context, stage):
        stage, hat = Stage.DELIVER, "reflector"
    else:
        hat = _summoned_hat(run, context) or (hat != "recovery" and _own_hat(context, stage)) or hat
    return StepPolicy(stage, hat, _tier(run, context, stage, hat))


def stage_of(run: Run) -> Stage:
    if run.last is None:
        return Stage.DISCOVERY
    if run.last.went_wrong:
        return Stage.RECOVER
    if isinstance(run.last.output, Found):
        return Stage.NARRATE
    return Stage.EXTRACT if run.evidence or run.model_steps else Stage.PLAN


def _is_last_call(run: Run, context: RunContext, stage: Stage) -> bool:
    """It is kept for the answer."""
    is_last = Spending.of(run).calls_left(context.agent.budget, context.outcome) <= 1
    return is_last and bool(run.evidence) and "answer" in context.procedure.tools(run, stage)


def _own_hat(context: RunContext, stage: Stage) -> str | None:
    """A team's, whose triggers and stages say when it is worn in place of the usual one."""
    hats = (context.library.skills[name] for name in context.agent.skills)
    worn = (
        hat for hat in hats if hat.metadata.kind == "behavioural" and (hat.metadata.triggers or hat.metadata.stages)
    )
    return next((hat.name for hat in worn if context.attaches(hat, stage) and not hat.metadata.after), None)


def _summoned_hat(run: Run, context: RunContext) -> str | None:
    last = next((step for step in reversed(run.steps) if step.decided.actor != "platform"), None)
    tool = last.action.tool if last and last.action and not last.went_wrong else None
    return next((name for name in context.agent.skills if tool in context.library.skills[name].metadata.after), None)


def _tier(run: Run, context: RunContext, stage: Stage, hat: str | None) -> Tier:
    is_synthesis = stage == Stage.NARRATE and (context.outcome.metadata.review == "critic" or len(run.evidence) > 2)
    is_involved = len(run.admitted.request.text.split()) > LONG_REQUEST_WORDS
    if hat in ("recovery", "reflector") or is_synthesis or (hat == "planner" and is_involved):
        wanted = 2
    else:
        wanted = 0 if hat == "communicator" and not run.model_steps and not is_involved else 1
    return TIERS[max(wanted - _is_pressed(run, context), 0)]


def _is_pressed(run: Run, context: RunContext) -> bool:
    sizes = (step.decided for step in run.steps[-1:] if step.decided.window_tokens)
    is_full = any(size.brief_tokens > NEARLY_FULL * size.window_tokens for size in sizes)
    return is_full or Spending.of(run).is_pressed(context.agent.budget)
