"""A run as the API and the pages show it. What a model wrote and a gate refused is never shown, only the rule."""

from datetime import datetime
from typing import Literal

from milliner.agent.state import Run, Status, Step
from milliner.frozen import Frozen
from milliner.registry.definitions import Stage
from milliner.registry.handlers import TOOLS
from milliner.runs.results import Outcome, outcome_of
from milliner.tools.outputs import Found, Refused

RunStatus = Status | Literal["running"]


class RunState(Outcome):
    """What `--json` prints, with one more status: `running`."""

    status: RunStatus  # type: ignore[assignment]


class RunSummary(Frozen):
    run_id: str
    status: RunStatus
    title: str
    """The question, or a finished pack's own title."""
    outcome: str
    """The skill that it was routed to, such as `question` or `pack`."""
    user: str
    started: datetime


class RunPage(Frozen):
    runs: tuple[RunSummary, ...]
    next: str | None
    """Pass as `before` for older runs. A page may be short, or empty, and still have one."""


class StepSummary(Frozen):
    number: int
    stage: Stage
    reasoner: str
    tool: str | None
    result: str | None
    """The kind of output, such as `found` or `refused`; null while the tool works."""
    rule: str | None
    artifacts: tuple[str, ...]


def state_of(run: Run) -> RunState:
    outcome = outcome_of(run)
    pathless = {"file": None, "children": [child.model_copy(update={"file": None}) for child in outcome.children]}
    going = (
        {"status": "running", "text": "The run has not ended yet.", "reasoner": None} if run.status == "running" else {}
    )
    return RunState.model_validate(dict(outcome) | pathless | going)


def summary_of(run: Run) -> RunSummary:
    admitted, request = run.admitted, run.admitted.request
    title = (
        ": ".join(filter(None, (run.rendered.pack.title, run.rendered.pack.subtitle))) if run.rendered else request.text
    )
    about = {"title": title, "outcome": admitted.outcome, "user": request.user}
    return RunSummary(run_id=run.id, status=run.status, started=admitted.at, **about)


def steps_of(run: Run) -> list[StepSummary]:
    return [_step(number, step) for number, step in enumerate(run.steps, 1)]


def _step(number: int, step: Step) -> StepSummary:
    output = step.output
    return StepSummary(
        number=number,
        stage=step.decided.stage,
        reasoner=step.decided.decision.reasoner,
        tool=step.action.tool if step.action and step.action.tool in TOOLS else None,
        result=output.kind if output else None if step.action else "unusable",
        rule=output.verdict.rule if isinstance(output, Refused) else None,
        artifacts=tuple(artifact.id for artifact in output.artifacts) if isinstance(output, Found) else (),
    )
