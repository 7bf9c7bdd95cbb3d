"""Builds what a model is sent, from the journal alone: stable text first, and compacted to fit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from milliner.agent import stages
from milliner.agent.assignments import Assignment
from milliner.agent.budgets import Spending
from milliner.agent.handovers import bare, handover
from milliner.agent.offers import offered
from milliner.agent.postures import Posture
from milliner.agent.reminders import reminders
from milliner.agent.runs import Run, Step
from milliner.reasoners.interface import Brief, Turn
from milliner.registry.definitions import Stage
from milliner.tools.outputs import Asked, Composed, Described, Found, Refused
from milliner.tools.progress import Progress
from milliner.tools.summaries import CHARACTERS_PER_TOKEN, fenced, headline, summary, tame

LONGEST_REPLY = 600


def build_brief(run: Run, assignment: Assignment, posture: Posture) -> Brief:
    """The fullest brief that fits."""
    room = room_for(run, assignment)
    for brief in _ever_shorter(run, assignment, posture):
        if tokens_in(brief) <= room:
            break
    return brief


def room_for(run: Run, assignment: Assignment) -> int:
    """Each time that the model's window has overflowed, the room shrinks."""
    overflows = (step.decided.brief_tokens * 3 // 4 for step in run.steps if step.decided.overflowed)
    return min([assignment.agent.context.window_tokens, *overflows])


def tokens_in(brief: Brief) -> int:
    """An estimate: providers count differently, and each reports its own figure afterwards."""
    return len(brief.model_dump_json(exclude={"attempts"}).encode()) // CHARACTERS_PER_TOKEN


def _ever_shorter(run: Run, assignment: Assignment, posture: Posture) -> Iterator[Brief]:
    """Compaction keeps what each old step produced, by id and title, and drops its rows."""
    seeds, later = _transcript(run, assignment)
    for whole, seeds_whole in ((len(later), True), (assignment.agent.context.whole_turns, True), (1, not later)):
        yield Brief(
            tools=offered(run, assignment, posture.stage),
            instructions=_instructions(assignment, posture.stage),
            request=_request(run, assignment, seeds, seeds_whole),
            turns=_turns(later, whole),
            step=_step(run, assignment, posture),
            tier=posture.tier,
        )


def _transcript(run: Run, assignment: Assignment) -> tuple[Sequence[Step], Sequence[Step]]:
    """What was run for the model, and what followed. With fresh context, a report's stage sees only its own steps."""
    if assignment.blank is None:
        seeds = list(takewhile(lambda step: not step.by_model, run.steps))
        return seeds, run.steps[len(seeds) :]
    steps = stages.visit(run) if assignment.agent.context.stages == "fresh" else run.steps
    return [step for step in steps if not step.by_model], [step for step in steps if step.by_model]


def _instructions(assignment: Assignment, stage: Stage) -> str:
    playbooks = [skill.playbook for skill in assignment.skills(stage) if not skill.metadata.stages]
    rules = [r.statement for r in assignment.rules(stage).values() if r.strength == "prompt" and not r.scope.stages]
    parts = [assignment.agent.instructions, *playbooks, assignment.outcome.playbook, _bullets("# Rules", rules)]
    parts.append(_bullets("# This organisation's standing instructions", assignment.library.organisation.instructions))
    return "\n\n".join(filter(None, parts))


def _request(run: Run, assignment: Assignment, seeds: Sequence[Step], whole: bool) -> str:
    progress = assignment.progress(run)
    sights = (step.output for step in (run.steps if progress else seeds) if not step.by_model)
    described = [output for output in sights if isinstance(output, Described)]
    needs_catalog = progress is None or progress.stage not in stages.STAGE_TOOLS
    parts = [f"The catalog:\n{summary(output)}" for output in described[-1:] if needs_catalog]
    parts += reminders(assignment.memories, assignment.library)
    parts.append(f"Today is {run.admitted.request.today}. The user asks:\n{run.admitted.request.text}")
    parts += handover(progress, whole) if progress else ()
    told = Found | Refused | Asked | Composed if progress is None or whole else Found | Composed
    if results := [_seed(step, whole, progress) for step in seeds if isinstance(step.output, told)]:
        parts += ["Already run for you, on the built-in planner's reading:", *results]
    return "\n\n".join(parts)


def _seed(step: Step, whole: bool, progress: Progress | None) -> str:
    """A report's seeds are many, so only those of this stage are given whole."""
    if progress and step.output:
        is_whole = isinstance(step.output, Composed) or (whole and step.decided.stage == progress.stage)
        return (summary if is_whole else headline)(bare(step.output) if isinstance(step.output, Found) else step.output)
    call = f"{fenced(tame(step.action.model_dump_json(), LONGEST_REPLY))}\n" if step.action and whole else ""
    if isinstance(step.output, Found) and step.output.advice:
        step = replace(step, output=step.output.model_copy(update={"advice": f"If this fits: {step.output.advice}"}))
    return call + _outcome(step, whole)


def _turns(steps: Sequence[Step], whole: int) -> tuple[Turn, ...]:
    """A reply that held no call leaves no turn. What the platform did next joins the outcome of the turn before."""
    turns: list[Turn] = []
    first_whole = sum(bool(step.by_model and step.action) for step in steps) - whole
    for step in steps:
        if step.by_model and step.action:
            turns.append(Turn(action=step.action, outcome=_outcome(step, len(turns) >= first_whole)))
        elif turns and isinstance(step.output, Refused | Asked):
            turns[-1] = Turn(action=turns[-1].action, outcome=f"{turns[-1].outcome}\n{_outcome(step, True)}")
    return tuple(turns)


def _outcome(step: Step, whole: bool) -> str:
    told = "" if step.output is None else summary(step.output) if whole else headline(step.output)
    return told if step.reply is None else f"{told}\nThe user replies: {step.reply}"


def _step(run: Run, assignment: Assignment, posture: Posture) -> str:
    stage, agent = posture.stage, assignment.agent
    hat = assignment.library.skills[posture.hat].playbook if posture.hat else ""
    playbooks = [skill.playbook for skill in assignment.skills(stage) if skill.metadata.stages]
    rules = [r.statement for r in assignment.rules(stage).values() if r.strength == "prompt" and r.scope.stages]
    fault = run.last.decided.decision.fault if run.last else None
    progress, steps = assignment.progress(run), Spending.of(run).steps_left(agent.budget, assignment.outcome)
    left = f"Steps left: {min(steps, stages.model_steps_left(run, progress)) if progress else steps}."
    return "\n\n".join(filter(None, [fault, hat, *playbooks, _bullets("# Rules for this step", rules), left]))


def _bullets(title: str, statements: Sequence[str]) -> str:
    return "\n".join([title, *(f"- {statement}" for statement in statements)]) if statements else ""
