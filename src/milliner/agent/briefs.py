"""Builds what a model is sent, from the journal alone: stable text first, and compacted to fit."""

from collections.abc import Iterator, Sequence

from milliner.agent.budgets import Spending
from milliner.agent.context import RunContext
from milliner.agent.memory_prompt import last_answer, reminders
from milliner.agent.state import Run, Step
from milliner.agent.step_policy import StepPolicy
from milliner.agent.summaries import headline, summary
from milliner.agent.tool_schemas import offered
from milliner.reasoners.interface import Brief, ModelTurn
from milliner.registry.definitions import Stage, Tier, TierSettings
from milliner.tools.outputs import Asked, Described, Found, Refused

SEEDED = "Already run for you, on the built-in planner's reading:"


def build_brief(run: Run, context: RunContext, policy: StepPolicy) -> Brief:
    """The fullest brief that fits."""
    room = room_for(run, context, policy.tier)
    for brief in _ever_shorter(run, context, policy):
        if brief.tokens <= room:
            break
    return brief


def room_for(run: Run, context: RunContext, tier: Tier) -> int:
    """Each time that the model's window has overflowed, the room shrinks."""
    overflows = (step.decided.brief_tokens * 3 // 4 for step in run.steps if step.decided.overflowed)
    own = context.agent.tiers.get(tier, TierSettings()).window_tokens
    return min([own or context.agent.context.window_tokens, *overflows])


def _ever_shorter(run: Run, context: RunContext, policy: StepPolicy) -> Iterator[Brief]:
    """Compaction keeps what each old step produced, by id and title, and drops its rows."""
    seeds, later = context.procedure.transcript(run, context)
    for whole, seeds_whole in ((len(later), True), (context.agent.context.whole_turns, True), (1, not later)):
        yield Brief(
            tools=offered(run, context, policy.stage, policy.hat),
            instructions=_instructions(context, policy.stage),
            request=_request(run, context, seeds, seeds_whole),
            turns=_turns(later, whole),
            step=_step(run, context, policy),
            tier=policy.tier,
        )


def _instructions(context: RunContext, stage: Stage) -> str:
    playbooks = [skill.playbook for skill in context.skills(stage) if not skill.metadata.stages]
    rules = [r.statement for r in context.rules(stage).values() if r.strength == "prompt" and not r.scope.stages]
    parts = [context.agent.instructions, *playbooks, context.outcome.playbook, _bullets("# Rules", rules)]
    about = context.library.organisation.description
    parts.append(about and f"# This organisation\n\n{about}")
    parts.append(_bullets("# This organisation's standing instructions", context.library.organisation.instructions))
    return "\n\n".join(filter(None, parts))


def _request(run: Run, context: RunContext, seeds: Sequence[Step], whole: bool) -> str:
    described = [step.output for step in run.steps if isinstance(step.output, Described) and not step.by_model]
    parts = [f"The catalog:\n{summary(output)}" for output in described[-1:]]
    parts += [*reminders(context.memories, context.library), *last_answer(run, context)]
    parts.append(f"Today is {run.admitted.request.today}. The user asks:\n{run.admitted.request.text}")
    return "\n\n".join([*parts, *context.procedure.background(run, seeds, whole)])


def _turns(steps: Sequence[Step], whole: int) -> tuple[ModelTurn, ...]:
    """A reply that held no call leaves no turn. What the platform or a reviewer did next joins the turn before."""
    turns: list[ModelTurn] = []
    first_whole = sum(bool(step.by_model and step.action and not step.is_review) for step in steps) - whole
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        if step.by_model and step.action and not step.is_review:
            outcome = step_result(step, len(turns) >= first_whole)
            turns.append(ModelTurn(action=step.action, outcome=outcome, reply=step.reply))
        elif turns and isinstance(step.output, Found | Refused | Asked) and not _is_superseded(step, following):
            outcome = f"{turns[-1].outcome}\n{step_result(step, len(turns) > first_whole)}"
            turns[-1] = ModelTurn(action=turns[-1].action, outcome=outcome, reply=step.reply)
    return tuple(turns)


def _is_superseded(step: Step, following: Step | None) -> bool:
    """What a script returned need not be shown twice."""
    is_run = step.action is not None and step.action.tool == "run_code"
    return is_run and following is not None and not following.by_model and isinstance(following.output, Found)


def step_result(step: Step, whole: bool) -> str:
    return "" if step.output is None else summary(step.output) if whole else headline(step.output)


def _step(run: Run, context: RunContext, policy: StepPolicy) -> str:
    stage, agent = policy.stage, context.agent
    hat = context.library.skills[policy.hat].playbook if policy.hat else ""
    playbooks = [skill.playbook for skill in context.skills(stage) if skill.metadata.stages]
    rules = [r.statement for r in context.rules(stage).values() if r.strength == "prompt" and r.scope.stages]
    fault = run.last.decided.decision.fault if run.last else None
    found = run.last.output if run.last and run.model_steps else None
    advice = found.advice if isinstance(found, Found) else ""
    calls = context.procedure.steps_left(run, Spending.of(run).calls_left(agent.budget, context.outcome))
    left = f"Calls left: {max(calls, 1)}."
    return "\n\n".join(filter(None, [fault, advice, hat, *playbooks, _bullets("# Rules for this step", rules), left]))


def _bullets(title: str, statements: Sequence[str]) -> str:
    return "\n".join([title, *(f"- {statement}" for statement in statements)]) if statements else ""
