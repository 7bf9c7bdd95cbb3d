"""A run's state, which is nothing but a fold over its events."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Literal

from milliner.agent.events import Admitted, Decided, Delivered, Event, Executed, Failed, Replied, decode
from milliner.decisions import Decisions
from milliner.evidence.answers import Answer, Clarification
from milliner.evidence.collection import Evidence
from milliner.reasoners.interface import Action, Attempt
from milliner.reasoners.scripts import PLANNER
from milliner.semantic.results import Choice
from milliner.sources.tables import ReadOptions
from milliner.store.journal import Journal
from milliner.tools.outputs import (
    Asked,
    ChildResult,
    ChildRun,
    Described,
    Drafted,
    Found,
    HandedOff,
    Output,
    Refused,
    Rendered,
    Returned,
)

Status = Literal["answered", "failed", "invalid_input", "needs_input", "declined"]
"""How a run stands once nobody is working on it."""


@dataclass(frozen=True)
class Step:
    decided: Decided
    output: Output | None = None
    reply: str | None = None

    @property
    def action(self) -> Action | None:
        return self.decided.decision.action

    @property
    def by_model(self) -> bool:
        return self.decided.actor == "model"

    @property
    def is_review(self) -> bool:
        """A model judged a draft, with a context of its own."""
        is_verdict = self.action is None or self.action.tool == "check"
        return self.by_model and self.decided.hat in ("guardian", "critic") and is_verdict

    @property
    def went_wrong(self) -> bool:
        return (self.action is None and not self.is_review) or isinstance(self.output, Refused)


@dataclass(frozen=True)
class Run:
    id: str
    admitted: Admitted
    steps: tuple[Step, ...] = ()
    ending: Delivered | Failed | None = None
    length: int = 1
    """How many events it has."""

    def after(self, event: Event) -> "Run":
        """Rule: a-run-is-its-journal."""
        steps = self.steps
        match event:
            case Decided():
                steps = (*steps, Step(event))
            case Executed():
                steps = (*steps[:-1], replace(steps[-1], output=event.output))
            case Replied():
                steps = (*steps[:-1], replace(steps[-1], reply=event.text))
        ending = event if isinstance(event, Delivered | Failed) else None
        return Run(self.id, self.admitted, steps, ending, self.length + 1)

    @property
    def last(self) -> Step | None:
        return self.steps[-1] if self.steps else None

    @property
    def pending(self) -> Action | None:
        """An action that was decided on, and has yet to be carried out."""
        return self.last.action if self.last and self.last.output is None else None

    @property
    def awaited(self) -> Clarification | None:
        if not self.ending and self.last and isinstance(self.last.output, Asked) and self.last.reply is None:
            return self.last.output.clarification
        return None

    @property
    def answer(self) -> Answer | None:
        """What was delivered, which may be a refusal."""
        return self.ending.answer if isinstance(self.ending, Delivered) else None

    @property
    def status(self) -> Status | Literal["running"]:
        match self.ending:
            case Delivered(answer=answer):
                return "declined" if answer.declined else "answered"
            case Failed(invalid_input=is_invalid):
                return "invalid_input" if is_invalid else "failed"
        return "needs_input" if self.awaited else "running"

    @property
    def is_cancelled(self) -> bool:
        return isinstance(self.ending, Failed) and self.ending.cancelled

    @property
    def handoff(self) -> HandedOff | None:
        """Work that other runs must do before this one can go on."""
        return self.last.output if self.last and isinstance(self.last.output, HandedOff) else None

    @property
    def parts(self) -> list[ChildResult]:
        return [part for step in self.steps if isinstance(step.output, Returned) for part in step.output.parts]

    @property
    def children(self) -> list[tuple[str, str]]:
        """The id and label of each run that it has handed work to, started or not."""
        started: list[ChildResult | ChildRun] = [*self.parts, *(self.handoff.children if self.handoff else ())]
        return [(child.run, child.label) for child in started]

    @cached_property
    def evidence(self) -> Evidence:
        found = (step.output for step in self.steps if isinstance(step.output, Found))
        return Evidence(artifact for output in found for artifact in output.artifacts)

    @property
    def described(self) -> Described | None:
        """The latest sight of the catalog."""
        return next((step.output for step in reversed(self.steps) if isinstance(step.output, Described)), None)

    @property
    def draft(self) -> Answer | None:
        """The latest worded answer, unless a review has turned it back."""
        for step in reversed(self.steps):
            if isinstance(step.output, Drafted):
                return step.output.answer
            if step.went_wrong:
                return None
        return None

    @property
    def since_draft(self) -> tuple[Step, ...]:
        drafts = [place for place, step in enumerate(self.steps) if isinstance(step.output, Drafted)]
        return self.steps[drafts[-1] + 1 :] if drafts else ()

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        done = ((step.action, step.output, step.reply) for step in self.steps)
        return tuple(Attempt(action=a, output=o, reply=reply) for a, o, reply in done if a and o)

    @property
    def said(self) -> str:
        """All the user's words."""
        return "\n".join([self.admitted.request.text, *(step.reply for step in self.steps if step.reply)])

    @property
    def options(self) -> ReadOptions:
        """How files are read: as requested, and then as replies stored by release 0.1 settled."""
        options = self.admitted.request.options
        for choice in self.chosen:
            options = options.model_copy(update=choice.read)
        return options

    @property
    def decisions(self) -> Decisions:
        """Those that it pinned, and then those that its user's replies made."""
        return Decisions(self.admitted.decisions).then(choice.decision for choice in self.chosen if choice.decision)

    @property
    def chosen(self) -> list[Choice]:
        """The ways out of refusals that the user picked."""
        pairs = ((before.output, step.reply) for before, step in zip(self.steps, self.steps[1:], strict=False))
        refusals = ((output, reply) for output, reply in pairs if isinstance(output, Refused))
        return [choice for refused, reply in refusals for choice in refused.choices if choice.label == reply]

    @property
    def model_steps(self) -> list[Step]:
        return [step for step in self.steps if step.by_model]

    @property
    def reasoner(self) -> str:
        """The models that took a step, or that the run failed to reach; or else the built-in planner."""
        models = [step.decided.decision.reasoner for step in self.model_steps]
        if isinstance(self.ending, Failed):
            models += self.admitted.models.values()
        return ", ".join(dict.fromkeys(models)) or PLANNER

    @property
    def rendered(self) -> Rendered | None:
        return next((step.output for step in reversed(self.steps) if isinstance(step.output, Rendered)), None)


def fold(run_id: str, events: Iterable[Event]) -> Run:
    first, *rest = events
    assert isinstance(first, Admitted)
    return reduce(Run.after, rest, Run(run_id, first))


def load_run(journal: Journal, run_id: str) -> Run:
    return fold(run_id, map(decode, journal.read(run_id)))
