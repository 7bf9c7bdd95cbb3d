"""write_code, run_code and validate_result: intent, execution and judgement, as three events."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AliasChoices, Field

from milliner.evidence.artifacts import Calculation, Grid, Script, Unvalidated
from milliner.evidence.collection import Evidence
from milliner.frozen import Frozen
from milliner.registry.definitions import Library, ResultUnit
from milliner.registry.handlers import offered_when, tool
from milliner.tools.calculating import run, validated
from milliner.tools.outputs import Checked, Found, Refused
from milliner.tools.scope import Scope

LONGEST_SCRIPT = 12_000
VALIDATED = "only-validated-results-are-cited"


class Writing(Frozen):
    task: str = Field(min_length=1, max_length=500)
    inputs: tuple[str, ...] = Field((), description="Artifact ids.")
    code: str = Field(min_length=1, max_length=LONGEST_SCRIPT)


class Running(Frozen):
    script: str


class Validation(Frozen):
    result: str | None = Field(None, validation_alias=AliasChoices("result", "artifact", "script"))
    units: Mapping[str, ResultUnit] = Field(
        {}, description="By column. Name each ratio, so that it reads as a percentage."
    )
    totals: Mapping[str, Annotated[str, Field(max_length=300)]] = Field(
        {}, description="By column, its overall value as a formula over the inputs' totals: a1.revenue - a2.cost."
    )


def _has_script(library: Library, evidence: Evidence, request: str) -> bool:
    return any(isinstance(artifact, Script) for artifact in evidence.values())


@tool
def write_code(arguments: Writing, scope: Scope) -> Found:
    """Last resort, for what query and derive cannot do: store a Python script. `load_artifact(id)` gives an input's
    rows, as dicts keyed by dimension, metric and, if compared, METRIC_baseline. `lookup(rows, **keys)` gives a row or
    None. `return` such rows, or one dict. For a bridge, return X, X_baseline and X_effect."""
    inputs = tuple(scope.evidence.grid(given).id for given in dict.fromkeys(arguments.inputs))
    return Found(artifacts=(Script(task=arguments.task, inputs=inputs, code=arguments.code),))


@offered_when(_has_script)
@tool
def run_code(arguments: Running, scope: Scope) -> Found | Refused:
    """Run a stored script, by its artifact id. It can reach nothing but its inputs."""
    script = scope.evidence.get(arguments.script)
    if not isinstance(script, Script):
        held = [artifact.id for artifact in scope.evidence.values() if isinstance(artifact, Script)]
        return Refused.by("scripts-are-contained", f"Name a script: {', '.join(held) or 'call write_code first'}.")
    ran = run(script, scope)
    return ran if isinstance(ran, Refused) else Found(artifacts=(ran,))


@offered_when(_has_script)
@tool
def validate_result(arguments: Validation, scope: Scope) -> Found | Checked | Refused:
    """Check what a script returned, by default the latest result. Only then can it be cited, under the same id."""
    named = scope.evidence.get(arguments.result or "")
    if isinstance(named, Grid) and named.is_custom:
        return Checked(rules=(VALIDATED,))
    waiting = [artifact for artifact in scope.evidence.values() if isinstance(artifact, Unvalidated)]
    meant = [result for result in waiting if arguments.result in (None, result.id, result.script.id)]
    if not meant:
        held = ", ".join(result.id for result in waiting) or "call run_code first"
        return Refused.by(VALIDATED, f"Name a result that awaits validation: {held}.")
    result = meant[-1]
    terms = arguments.model_dump(include={"units", "totals"})
    return validated(Calculation(script=result.script, returned=result.returned, **terms), result.id, scope)
