"""The one door between a decision and the world."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from milliner.evidence.artifacts import Artifact, Grid, Measure
from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.custom import descending_from, marked, scripts_holding
from milliner.evidence.tool_data import ToolData
from milliner.notes import Note
from milliner.registry.definitions import Library, Rule, Stage
from milliner.registry.handlers import GATES, TOOLS, Tool
from milliner.registry.loading import first_problem
from milliner.registry.proposals import Sample, Violation
from milliner.semantic.query import Filter
from milliner.tools.gates import checked_call, run_gates, verdict_of
from milliner.tools.gates.prose import parts_of
from milliner.tools.outputs import Drafted, Found, Output, Refused
from milliner.tools.scope import Scope


def execute(name: str, arguments: Mapping[str, Any], scope: Scope) -> Output:
    """Rules: every-action-passes-the-executor, agents-never-call-agents. A tool gets a scope, and nothing else."""
    if name not in scope.allowed:
        offered = ", ".join(sorted(scope.allowed))
        return Refused.by("every-action-passes-the-executor", f"That tool is not on offer. Call one of: {offered}.")
    tool = tool_named(name, scope.library)
    try:
        typed = _narrowed(tool.arguments.model_validate(arguments), scope.filters)
    except ValidationError as error:
        return Refused.by("every-action-passes-the-executor", f"The arguments do not fit: {first_problem(error)}.")
    try:
        return _marked(_numbered(_descended(_gated(tool, typed, scope), typed, scope), scope.evidence), scope.evidence)
    except Unfounded as unfounded:
        return Refused.by("claims-cite-evidence", str(unfounded), back_to=Stage.NARRATE)


def _narrowed(arguments: BaseModel, filters: tuple[Filter, ...]) -> BaseModel:
    """Whatever reads rows reads only the run's own member, in each of its stages too."""
    given = dict(arguments)
    if not filters or "filters" not in given:
        return arguments
    stages = {"stages": tuple(_narrowed(stage, filters) for stage in given["stages"])} if "stages" in given else {}
    return arguments.model_copy(update={"filters": (*given["filters"], *filters), **stages})


def tool_named(name: str, library: Library) -> Tool:
    """One written in Python, or one of the tenant's approved scripts."""
    if name in TOOLS:
        return TOOLS[name]
    from milliner.tools.script_tool import tool_of

    return tool_of(library.tools[name].model_dump_json(exclude={"cases"}))


def _gated(tool: Tool, arguments: BaseModel, scope: Scope) -> Output:
    rules = [rule for rule in scope.rules.values() if tool.name in rule.scope.tools]
    _watch(rules, arguments, scope)
    found = run_gates(rules, arguments, scope)
    if isinstance(found, Refused):
        return found
    output = checked_call(f"tool {tool.name}", tool.handler, get_args(Output)[0] | ToolData, arguments, scope)
    if isinstance(output, ToolData):
        output = Found(artifacts=(output.as_grid(tool.name),))
    return _with_notes(_with_synonyms(output, scope), (*scope.assumptions, *found))


def _watch(rules: Iterable[Rule], arguments: BaseModel, scope: Scope) -> None:
    """A prompt rule stops nothing. If it has a check, each breach is noted, as evidence for promoting it."""
    for rule in rules:
        is_watched = scope.by_model and rule.strength == "prompt" and rule.name in GATES
        if is_watched and not verdict_of(rule, arguments, scope).passed:
            sample = Sample(
                run=scope.run_id, given=scope.request, gave=arguments.model_dump_json(exclude_defaults=True)
            )
            scope.submit(Violation(rule=rule.name, sample=sample))


def _with_synonyms(output: Output, scope: Scope) -> Output:
    def named(measure: Measure) -> Measure:
        metrics = (m for m in scope.session.catalog.metrics.values() if m.label == measure.label)
        return measure.model_copy(update={"synonyms": next((m.synonyms for m in metrics), ())})

    def grid(each: Artifact) -> Artifact:
        if isinstance(each, Grid) and each.lineage.query:
            return each.model_copy(update={"measures": tuple(map(named, each.measures))})
        return each

    return (
        output.model_copy(update={"artifacts": tuple(map(grid, output.artifacts))})
        if isinstance(output, Found)
        else output
    )


def _with_notes(output: Output, notes: tuple[Note, ...]) -> Output:
    if isinstance(output, Found):
        artifacts = tuple(each.model_copy(update={"notes": (*notes, *each.notes)}) for each in output.artifacts)
        return output.model_copy(update={"artifacts": artifacts})
    if isinstance(output, Drafted):
        return Drafted(answer=output.answer.with_notes(notes))
    return output


def _descended(output: Output, arguments: BaseModel, scope: Scope) -> Output:
    """A query that filters on what a script picked out descends from that script."""
    if not (isinstance(output, Found) and any(grid.is_custom for grid in scope.evidence.grids)):
        return output
    picked = [value for wanted in parts_of(arguments, Filter) for value in wanted.values]
    sources = scripts_holding([v for v in picked if str(v).casefold() not in scope.request.casefold()], scope.evidence)
    artifacts = (descending_from(each, sources) if isinstance(each, Grid) else each for each in output.artifacts)
    return output.model_copy(update={"artifacts": tuple(artifacts)}) if sources else output


def _numbered(output: Output, evidence: Evidence) -> Output:
    """A validated result keeps the id that it had before."""
    if not isinstance(output, Found):
        return output
    fresh = map(evidence.next_id, count())

    def numbered(artifact: Artifact) -> Artifact:
        is_validated = isinstance(artifact, Grid) and artifact.lineage.calculation and artifact.id in evidence
        return artifact if is_validated else artifact.model_copy(update={"id": next(fresh)})

    return output.model_copy(update={"artifacts": tuple(map(numbered, output.artifacts))})


def _marked(output: Output, evidence: Evidence) -> Output:
    if not isinstance(output, Drafted):
        return output
    sentences = tuple(marked(sentence, evidence) for sentence in output.answer.sentences)
    return output.model_copy(update={"answer": output.answer.model_copy(update={"sentences": sentences})})
