"""The loop: fold the journal, decide one thing, write it down, do it, write that down."""

from collections.abc import Callable
from dataclasses import replace

from milliner.agent import duties, stages
from milliner.agent.assignments import Assignment
from milliner.agent.briefs import build_brief, room_for, tokens_in
from milliner.agent.budgets import Spending
from milliner.agent.events import Decided, Event, Executed, Failed, encode
from milliner.agent.postures import posture_of, stage_of
from milliner.agent.runs import Run
from milliner.errors import InvalidInput, MillinerError
from milliner.reasoners.interface import Brief, Decision, Reasoner, WindowFull
from milliner.registry.definitions import Stage
from milliner.store.journal import Journal
from milliner.tools.executor import execute
from milliner.tools.progress import Progress

Watcher = Callable[[Run], None]
STAGES = {
    "describe_data": Stage.DISCOVERY,
    "query": Stage.EXTRACT,
    "search_documents": Stage.EXTRACT,
    "explain_change": Stage.DERIVE,
    "derive": Stage.DERIVE,
    "answer": Stage.NARRATE,
}
"""The stage of a step of the built-in planner, which follows from what it does."""
FOR_THE_MODEL = ("answer", "ask_user")


def drive(run: Run, assignment: Assignment, watch: Watcher) -> Run:
    """Carry a run on from wherever its journal stops, until it ends, or waits for the user or for other runs."""
    journal = Journal(assignment.tenant)
    while True:
        try:
            event = next_event(run, assignment)
        except MillinerError as error:
            event = Failed(message=str(error), invalid_input=isinstance(error, InvalidInput))
        journal.append(run.id, run.length, encode(event))
        run = run.after(event)
        watch(run)
        if run.ending or run.awaited or run.handoff:
            return run


def next_event(run: Run, assignment: Assignment) -> Event:
    if action := run.pending:
        return Executed(output=execute(action.tool, action.arguments, assignment.scope(run)))
    if draft := run.draft:
        return duties.review_or_deliver(run, draft, assignment)
    if progress := assignment.progress(run):
        return stages.ending(progress) or _report_step(run, assignment, progress)
    if budget := Spending.of(run).exhausted(assignment.agent.budget, assignment.outcome):
        return duties.reflect(run, assignment, budget)
    if question := duties.question_about_files(run):
        return question
    if assignment.model is None:
        return _planner_step(run, assignment)
    step = _seed_step(run, assignment) or _model_step(run, assignment, assignment.model)
    return step if isinstance(step, Decided) else duties.reflect(run, assignment, step)


def _report_step(run: Run, assignment: Assignment, progress: Progress) -> Event:
    """The built-in planner does a stage's standing work. A model may then add to it, while its budget lasts."""
    if Spending.of(run).steps_left(assignment.agent.budget, assignment.outcome) <= 0:
        return duties.give_up(run, "steps")
    if progress.stage == Stage.INTAKE and (question := duties.question_about_files(run)):
        return question.model_copy(update={"stage": Stage.INTAKE})
    step = _planner_step(run, assignment)
    assert step.decision.action
    tool, arguments = step.decision.action.tool, step.decision.action.arguments
    has_a_say = tool == "checkpoint" and stages.model_steps_left(run, progress) > 0
    if assignment.model and has_a_say and isinstance(own := _model_step(run, assignment, assignment.model), Decided):
        return own
    hat = stages.REVIEW_HATS[arguments["kind"]] if tool == "check" else None
    return step.model_copy(update={"stage": progress.stage, "hat": hat})


def _planner_step(run: Run, assignment: Assignment) -> Decided:
    decision = assignment.planner.decide(Brief(request=run.admitted.request.text, attempts=run.attempts))
    stage = STAGES.get(decision.action.tool) if decision.action else None
    return Decided(actor="planner", stage=stage or stage_of(run), decision=decision)


def _seed_step(run: Run, assignment: Assignment) -> Decided | None:
    """Before a model's first step, the planner fetches what is already known to be needed."""
    if run.model_steps or (run.steps and assignment.outcome.metadata.seed == "none"):
        return None
    step = _planner_step(run, assignment)
    return step if step.decision.action and step.decision.action.tool not in FOR_THE_MODEL else None


def _model_step(run: Run, assignment: Assignment, model: Reasoner) -> Decided | str:
    """Or else the name of the budget that it would break."""
    posture = posture_of(run, assignment)
    brief = build_brief(run, assignment, posture)
    size = tokens_in(brief)
    if budget := Spending.of(run).exhausted(
        assignment.agent.budget, assignment.outcome, size + brief.max_output_tokens
    ):
        return budget
    overflowed = False
    try:
        decision = model.decide(brief)
    except WindowFull:
        if run.last and run.last.decided.overflowed and size >= run.last.decided.brief_tokens:
            raise
        decision, overflowed = Decision(reasoner=run.admitted.models[brief.tier], action=None), True
    if decision.action and decision.action.tool == "validate_result":
        posture = replace(posture, stage=Stage.QUALITY, hat="guardian")
    sizes = {"brief_tokens": size, "window_tokens": room_for(run, assignment)}
    return Decided(actor="model", **vars(posture), **sizes, overflowed=overflowed, decision=decision)
