"""Builds what a model is sent, from the journal alone: stable text first, and compacted to fit."""

from collections.abc import Iterator, Sequence

from milliner.agent.budgets import Spending
from milliner.agent.context import RunContext
from milliner.agent.memory_prompt import reminders
from milliner.agent.state import Run, Step
from milliner.agent.step_policy import StepPolicy
from milliner.agent.summaries import headline, summary
from milliner.agent.tool_schemas import offered
from milliner.reasoners.interface import Brief, ModelTurn
from milliner.registry.definitions import Stage
from milliner.sources.fencing import CHARACTERS_PER_TOKEN
from milliner.tools.outputs import Asked, Described, Refused

SEEDED = "Already run for you, on the built-in planner's reading:"


def build_brief(run: Run, context: RunContext, policy: StepPolicy) -> Brief:
    """The fullest brief that fits."""
    room = room_for(run, context)
    for brief in _ever_shorter(run, context, policy):
        if tokens_in(brief) <= room:
            break
    return brief


def room_for(run: Run, context: RunContext) -> int:
    """Each time that the model's window has overflowed, the room shrinks."""
    overflows = (step.decided.brief_tokens * 3 // 4 for step in run.steps if step.decided.overflowed)
    return min([context.agent.context.window_tokens, *overflows])


def tokens_in(brief: Brief) -> int:
    """An estimate: providers count differently, and each reports its own figure afterwards."""
    return len(brief.model_dump_json(exclude={"attempts"}).encode()) // CHARACTERS_PER_TOKEN


def _ever_shorter(run: Run, context: RunContext, policy: StepPolicy) -> Iterator[Brief]:
    """Compaction keeps what each old step produced, by id and title, and drops its rows."""
    seeds, later = context.procedure.transcript(run, context)
    for whole, seeds_whole in ((len(later), True), (context.agent.context.whole_turns, True), (1, not later)):
        yield Brief(
            tools=offered(run, context, policy.stage),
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
    parts.append(_bullets("# This organisation's standing instructions", context.library.organisation.instructions))
    return "\n\n".join(filter(None, parts))


def _request(run: Run, context: RunContext, seeds: Sequence[Step], whole: bool) -> str:
    described = [step.output for step in run.steps if isinstance(step.output, Described) and not step.by_model]
    parts = [f"The catalog:\n{summary(output)}" for output in described[-1:]]
    parts += reminders(context.memories, context.library)
    parts.append(f"Today is {run.admitted.request.today}. The user asks:\n{run.admitted.request.text}")
    return "\n\n".join([*parts, *context.procedure.background(run, seeds, whole)])


def _turns(steps: Sequence[Step], whole: int) -> tuple[ModelTurn, ...]:
    """A reply that held no call leaves no turn. What the platform did next joins the outcome of the turn before."""
    turns: list[ModelTurn] = []
    first_whole = sum(bool(step.by_model and step.action) for step in steps) - whole
    for step in steps:
        if step.by_model and step.action:
            turns.append(ModelTurn(action=step.action, outcome=step_result(step, len(turns) >= first_whole)))
        elif turns and isinstance(step.output, Refused | Asked):
            turns[-1] = ModelTurn(action=turns[-1].action, outcome=f"{turns[-1].outcome}\n{step_result(step, True)}")
    return tuple(turns)


def step_result(step: Step, whole: bool) -> str:
    told = "" if step.output is None else summary(step.output) if whole else headline(step.output)
    return told if step.reply is None else f"{told}\nThe user replies: {step.reply}"


def _step(run: Run, context: RunContext, policy: StepPolicy) -> str:
    stage, agent = policy.stage, context.agent
    hat = context.library.skills[policy.hat].playbook if policy.hat else ""
    playbooks = [skill.playbook for skill in context.skills(stage) if skill.metadata.stages]
    rules = [r.statement for r in context.rules(stage).values() if r.strength == "prompt" and r.scope.stages]
    fault = run.last.decided.decision.fault if run.last else None
    steps = Spending.of(run).steps_left(agent.budget, context.outcome)
    left = f"Steps left: {context.procedure.steps_left(run, steps)}."
    return "\n\n".join(filter(None, [fault, hat, *playbooks, _bullets("# Rules for this step", rules), left]))


def _bullets(title: str, statements: Sequence[str]) -> str:
    return "\n".join([title, *(f"- {statement}" for statement in statements)]) if statements else ""
