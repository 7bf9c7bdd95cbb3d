"""A script as a named tool: the inputs that it takes, and the recorded cases that are its tests."""

import json
import math
from collections.abc import Iterator

from pydantic import JsonValue

from milliner.evidence.artifacts import Calculation
from milliner.evidence.collection import Evidence
from milliner.evidence.formats import listed
from milliner.registry.definitions import Library, Parameter, ScriptCase, ScriptTool
from milliner.registry.proposals import ToolDraft
from milliner.sandbox.snapshots import Snapshot, as_number, inputs_of, snapshots_of
from milliner.sandbox.worker import ScriptStopped, run_script

WORKED_OUT = ("change", "growth")
NOISE = 1e-9
LONGEST_SAMPLE = 300


def parameters_of(calculation: Calculation, evidence: Evidence) -> tuple[Parameter, ...]:
    snapshots = snapshots_of(calculation.script, evidence).items()
    return tuple(
        Parameter(name=name, dimensions=tuple(each.headings), metrics=_metrics(each)) for name, each in snapshots
    )


def case_of(calculation: Calculation, evidence: Evidence) -> ScriptCase:
    inputs = inputs_of(snapshots_of(calculation.script, evidence))
    return ScriptCase.model_validate({"inputs": list(inputs.values()), "returns": calculation.returned})


def own_calculations(evidence: Evidence) -> dict[str, Calculation]:
    """Those that a model wrote in this run, by the id of each one's result."""
    return {grid.id: each for grid in evidence.grids if (each := grid.lineage.calculation) and not each.tool}


def tool_draft(name: str, description: str, calculation: Calculation, evidence: Evidence) -> ToolDraft:
    return ToolDraft(
        name=name,
        description=description or calculation.script.task,
        inputs=parameters_of(calculation, evidence),
        code=calculation.script.code,
        units=calculation.units,
        totals=calculation.totals,
        cases=(case_of(calculation, evidence),),
    )


def sample_of(calculation: Calculation) -> str:
    whole = json.dumps(calculation.returned, ensure_ascii=False)
    return whole if len(whole) <= LONGEST_SAMPLE else f"{whole[:LONGEST_SAMPLE]}…"


def described(parameter: Parameter) -> str:
    metrics = [name for name in parameter.metrics if name.removesuffix("_baseline") == name]
    what = " by ".join(filter(None, (listed(metrics), listed(parameter.dimensions))))
    return what + ", with `compare`" * (len(metrics) < len(parameter.metrics))


def fits(snapshot: Snapshot, parameter: Parameter) -> bool:
    """A further dimension would change what a row is. A further metric does no harm."""
    return (
        set(snapshot.headings) == set(parameter.dimensions) and parameter.metrics.items() <= _metrics(snapshot).items()
    )


def unproven_tools(library: Library) -> Iterator[str]:
    for tool in library.tools.values():
        if not tool.approved_by.strip():
            yield f"tool {tool.name}: name the person who answers for it in approved_by."
        yield from (f"tool {tool.name}: {failure}." for failure in failures(tool))


def failures(tool: ScriptTool) -> Iterator[str]:
    names = [parameter.name for parameter in tool.inputs]
    if not tool.cases:
        yield "it needs at least one case"
    for number, case in enumerate(tool.cases, 1):
        ran = run_script(tool.code, dict(zip(names, case.inputs, strict=False)))
        if isinstance(ran, ScriptStopped):
            yield f"case {number} fails. {ran.reason.rstrip('.')}"
        elif not _agree(ran.value, case.returns):
            yield f"case {number} fails. The script no longer returns what the case records"


def _metrics(snapshot: Snapshot) -> dict[str, str]:
    return {name: each.unit.kind for name, each in snapshot.measures.items() if each.role not in WORKED_OUT}


def _agree(one: JsonValue, other: JsonValue) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_agree(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_agree, one, other))
    if (first := as_number(one)) is not None and (second := as_number(other)) is not None:
        return math.isclose(first, second, rel_tol=NOISE, abs_tol=NOISE)
    return one == other
