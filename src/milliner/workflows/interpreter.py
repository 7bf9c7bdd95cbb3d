"""Follows a workflow's steps, as a script of the built-in planner: so each is journalled, and passes the executor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from milliner.agent.events import Request
from milliner.agent.questions import QuestionProcedure
from milliner.evidence.packs import ReportSpec
from milliner.notes import Note, texts
from milliner.reasoners.dialogue import Stuck
from milliner.reasoners.interface import NextAction
from milliner.reasoners.scripts import BuiltInPlanner, Job, Script, call, decline, fields
from milliner.registry.definitions import Library, Skill
from milliner.registry.workflows import REFERENCE, WorkflowStep, workflow_of
from milliner.reports.stages.intake import ReportRequest, settle
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import ChildResult, Found, Output, Refused, Returned

Values = Mapping[str, object]


def report_request(request: Request, skill: Skill, library: Library) -> ReportRequest:
    """Every workflow shares the pack's way of reading a period and an audience."""
    return ReportRequest.of(request, library.skills["pack"], library)


def set_up(
    request: Request, skill: Skill, job: Job, library: Library, tenant: Tenant
) -> tuple[BuiltInPlanner, QuestionProcedure]:
    script = partial(follow, skill, library, report_request(request, skill, library))
    return BuiltInPlanner(script, job), QuestionProcedure()


def follow(skill: Skill, library: Library, order: ReportRequest, job: Job) -> Script[None]:
    workflow = workflow_of(skill)
    phrases = (*order.triggers, *skill.metadata.triggers, *workflow.fillers, skill.name)
    try:
        spec, assumed = yield from settle(job, replace(order, triggers=phrases, split=workflow.is_split))
        if spec.filters or spec.has or bool(spec.dimensions) != workflow.is_split:
            split = " and what to split by, such as region," * workflow.is_split
            reason = f"The workflow {skill.name} takes a period{split} and cannot be narrowed in any other way."
            raise Stuck(reason, "not-a-report")
        values: dict[str, object] = {
            "lead": spec.metrics[0],
            "by": list(spec.dimensions),
            "period": spec.period.dates,
        }
        for steps in workflow.batches:
            first = steps[0]
            action = _runs(steps, spec, values, library) if first.run else _call(first, values, assumed)
            values |= _named(steps, (yield action).output)
    except Stuck as stuck:
        yield decline(str(stuck), stuck.cause)


def _call(step: WorkflowStep, values: Values, assumed: tuple[Note, ...]) -> NextAction:
    assert step.tool
    assumptions = assumed if step.tool == "answer" else ()
    return call(step.tool, **_filled(step.arguments, values)).model_copy(update={"assumptions": assumptions})


def _runs(steps: Sequence[WorkflowStep], spec: ReportSpec, values: Values, library: Library) -> NextAction:
    first, *others = (_order(step, spec, library) for step in steps)
    if others:
        first["alongside"] = others
    return call("start_runs", **first, each=steps[0].each and values.get(steps[0].each))


def _order(step: WorkflowStep, spec: ReportSpec, library: Library) -> dict[str, Any]:
    assert step.run
    skill = library.skills[step.run]
    order = {"outcome": step.run, "text": step.ask.replace("$period", spec.period.label), "agent": step.agent}
    if skill.metadata.seed == "sections":
        order["period"] = spec.period.dates
    if spec.audience in skill.resources.get("sections", {}).get("audiences", ()):
        order["audience"] = spec.audience
    return {name: value for name, value in order.items() if value}


def _filled(part: Any, values: Values) -> Any:
    """A reference to a list, inside a list, stands for its items."""
    if isinstance(part, Mapping):
        return {key: _filled(value, values) for key, value in part.items()}
    if isinstance(part, list):
        filled = ((item, _filled(item, values)) for item in part)
        return [one for item, value in filled for one in (value if _is_spliced(item, value) else [value])]
    reference = REFERENCE.fullmatch(part) if isinstance(part, str) else None
    return values[reference[1]] if reference else part


def _is_spliced(item: object, value: object) -> bool:
    return isinstance(item, str) and isinstance(value, list)


def _named(steps: Sequence[WorkflowStep], output: Output) -> Values:
    """What later steps may refer to."""
    match output:
        case Refused():
            raise Stuck.at(output)
        case Returned(parts=parts) if len(steps) > 1:
            named = (_returned(step, part.table, [part], output) for step, part in zip(steps, parts, strict=True))
            return {name: value for values in named for name, value in values.items()}
        case Returned():
            return _returned(steps[0], output.table, output.parts, output)
        case Found(artifacts=[first, *_]):
            return {steps[0].name: first.id}
    return {steps[0].name: None}


def _returned(step: WorkflowStep, table: str | None, parts: Sequence[ChildResult], output: Returned) -> Values:
    if table is None:
        raise Stuck(" ".join(texts(output.notes[:1])) or "There is nothing to report on.", "nothing-to-report")
    return {step.name: table, f"{step.name}.findings": [fields(claim) for part in parts for claim in part.claims]}
