"""The procedure for a question: seed, let the reasoner work until it has a draft, review that, and deliver."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from milliner.agent import system_steps
from milliner.agent.briefs import SEEDED, step_result
from milliner.agent.budgets import Spending
from milliner.agent.context import RunContext
from milliner.agent.events import Decided, Delivered, Event
from milliner.agent.loop import model_step, planner_step
from milliner.agent.reviews import guardian_step, review_notes
from milliner.agent.state import Run, Step
from milliner.agent.step_policy import stage_of
from milliner.errors import MillinerError
from milliner.evidence.answers import Answer
from milliner.registry.definitions import Stage
from milliner.sources.fencing import fenced, tame
from milliner.tools.outputs import Asked, Found, Refused
from milliner.tools.scope import Scope

FOR_THE_MODEL = ("answer", "ask_user")
LONGEST_CALL = 1500


class QuestionProcedure:
    def next_event(self, run: Run, context: RunContext) -> Event:
        if draft := run.draft:
            return _review_or_deliver(run, draft, context)
        if budget := Spending.of(run).exhausted(context.agent.budget, context.outcome):
            return system_steps.reflect(run, context, budget)
        if question := system_steps.question_about_files(run):
            return question
        if context.model is None:
            return planner_step(run, context)
        step = _seed_step(run, context) or model_step(run, context, context.model)
        return step if isinstance(step, Decided) else system_steps.reflect(run, context, step)

    def stage_and_hat(self, run: Run) -> tuple[Stage, str | None]:
        """Plain data work needs no hat. A seed that was refused is not the model's to recover from."""
        stage, recovering = stage_of(run), "recovery" if run.model_steps else "planner"
        return stage, {Stage.RECOVER: recovering, Stage.PLAN: "planner", Stage.NARRATE: "communicator"}.get(stage)

    def tools(self, run: Run, stage: Stage) -> tuple[str, ...]:
        return run.admitted.tools

    def scope(self, run: Run, scope: Scope) -> Scope:
        return replace(scope, filters=run.admitted.request.filters)

    def transcript(self, run: Run, context: RunContext) -> tuple[Sequence[Step], Sequence[Step]]:
        seeds = list(takewhile(lambda step: not step.by_model, run.steps))
        return seeds, run.steps[len(seeds) :]

    def background(self, run: Run, seeds: Sequence[Step], whole: bool) -> list[str]:
        results = [_seed(step, whole) for step in seeds if isinstance(step.output, Found | Refused | Asked)]
        return [SEEDED, *results] if results else []

    def steps_left(self, run: Run, budgeted: int) -> int:
        return budgeted


def _review_or_deliver(run: Run, draft: Answer, context: RunContext) -> Event:
    """The coded checks come first, so that no call is spent on a draft that fails them."""
    event = system_steps.review_or_deliver(run, draft, context)
    if not isinstance(event, Delivered):
        return event
    return guardian_step(run, draft, context) or Delivered(answer=event.answer.with_notes(review_notes(run, draft)))


def _seed_step(run: Run, context: RunContext) -> Decided | None:
    """Before a model's first step, the planner fetches what is already known to be needed."""
    if run.model_steps or (run.steps and context.outcome.metadata.seed == "none"):
        return None
    try:
        step = planner_step(run, context)
    except MillinerError:
        raise
    except Exception:  # The seed only saves a call, so the model can do without it.
        logging.getLogger(__name__).exception("The planner failed on run %s", run.id)
        return None
    return step if step.decision.action and step.decision.action.tool not in FOR_THE_MODEL else None


def _seed(step: Step, whole: bool) -> str:
    call = f"{fenced(tame(step.action.model_dump_json(), LONGEST_CALL))}\n" if step.action and whole else ""
    advice = f"\nIf this fits: {step.output.advice}" if isinstance(step.output, Found) and step.output.advice else ""
    return call + step_result(step, whole) + advice * whole + f"\nThe user replies: {step.reply}" * bool(step.reply)
