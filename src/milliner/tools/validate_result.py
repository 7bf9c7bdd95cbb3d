"""The validate_result tool."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AliasChoices, Field

from milliner.evidence.artifacts import Calculation, Grid, Lineage, Unvalidated
from milliner.evidence.custom import MARK
from milliner.frozen import Frozen
from milliner.notes import Note, warning
from milliner.registry.definitions import ResultUnit, Stage
from milliner.registry.handlers import offered_when, tool
from milliner.sandbox.grids import bridges_of
from milliner.sandbox.snapshots import snapshots_of
from milliner.sandbox.tables import Unsound
from milliner.sandbox.validation import validate
from milliner.store.home import DEFAULT_TENANT
from milliner.tools.gates.prose import prose_refusal
from milliner.tools.outputs import Checked, Found, Refused
from milliner.tools.run_code import has_script
from milliner.tools.scope import Scope

VALIDATED = "only-validated-results-are-cited"
BRIDGED = "Validated. Answer with a change item on the first artifact, then a driver item on its bridge."


class Validation(Frozen):
    result: str | None = Field(None, validation_alias=AliasChoices("result", "artifact", "script"))
    units: Mapping[str, ResultUnit] = Field(
        {}, description="By column. Name each ratio, so that it reads as a percentage."
    )
    totals: Mapping[str, Annotated[str, Field(max_length=300)]] = Field(
        {}, description="By column, its overall value as a formula over the inputs' totals: a1.revenue - a2.cost."
    )


@offered_when(has_script)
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


def validated(calculation: Calculation, result_id: str, scope: Scope) -> Found | Refused:
    def censor(words: list[str]) -> str | None:
        return refused.verdict.remedy if (refused := prose_refusal(words, scope)) else None

    try:
        grid = validate(calculation, snapshots_of(calculation.script, scope.evidence), scope.request, censor)
    except Unsound as unsound:
        return Refused.by("only-validated-results-are-cited", str(unsound), Stage.DERIVE)
    bridges = [_drawn_from(bridge, result_id) for bridge in bridges_of(grid)]
    result = grid.model_copy(update={"id": result_id, "notes": (_notice(calculation, result_id, scope), *grid.notes)})
    return Found(artifacts=(result, *bridges), advice=BRIDGED if bridges else "Validated.")


def _drawn_from(bridge: Grid, result_id: str) -> Grid:
    lineage = Lineage(formula=f"the largest effects of {result_id}", inputs=(result_id,), is_custom=True)
    return bridge.model_copy(update={"lineage": lineage, "notes": ()})


def _notice(calculation: Calculation, result_id: str, scope: Scope) -> Note:
    maker = (
        f"the tool {calculation.tool}, a script approved by {calculation.approved_by}"
        if calculation.tool
        else "a script that the model wrote and no person has reviewed"
    )
    tenant = f" --tenant {scope.tenant_name}" * (scope.tenant_name != DEFAULT_TENANT)
    return warning(
        "custom-calculation",
        f"{result_id} is a {MARK} by {maker}. Its code: milliner runs show {scope.run_id} {result_id}{tenant}",
    )
