"""The validate_result tool."""

import re

from pydantic import AliasChoices, Field

from milliner.evidence.artifacts import Calculation, Grid, Lineage, Unvalidated
from milliner.evidence.custom import MARK
from milliner.evidence.prose.words import keys_of
from milliner.notes import Note, warning
from milliner.registry.definitions import Stage
from milliner.registry.handlers import offered_when, tool
from milliner.sandbox.grids import bridges_of
from milliner.sandbox.snapshots import snapshots_of
from milliner.sandbox.tables import Unsound
from milliner.sandbox.validation import validate
from milliner.store.home import DEFAULT_TENANT
from milliner.tools.gates.prose import prose_refusal
from milliner.tools.outputs import Checked, Found, Refused
from milliner.tools.run_code import results_of
from milliner.tools.scope import Scope
from milliner.tools.write_code import ResultTerms

VALIDATED = "only-validated-results-are-cited"
PERCENTILE = re.compile(r"(?<![a-z])p(\d\d)(?!\d)", re.IGNORECASE)
BRIDGED = "Say how the first artifact changed, then add a driver item on its bridge."


class Validation(ResultTerms):
    result: str | None = Field(None, validation_alias=AliasChoices("result", "artifact", "script"))


@offered_when(lambda library, evidence, request: any(isinstance(each, Unvalidated) for each in evidence.values()))
@tool
def validate_result(arguments: Validation, scope: Scope) -> Found | Checked | Refused:
    """Check a script's result again, with other `units` or `totals`. By default, the latest result."""
    results = results_of(scope.evidence)
    meant = [name for name, each in results.items() if arguments.result in (None, name, each.script.id)]
    if not meant:
        return Refused.by(VALIDATED, f"Name a script's result: {', '.join(results) or 'call write_code first'}.")
    name, result = meant[-1], results[meant[-1]]
    is_built_on = any(name in grid.lineage.inputs for grid in scope.evidence.grids)
    if isinstance(result, Calculation) and (is_built_on or not (arguments.units or arguments.totals)):
        return Checked(rules=(VALIDATED,))
    terms = arguments.model_dump(include={"units", "totals", "what_if"})
    return validated(Calculation(script=result.script, returned=result.returned, **terms), name, scope)


def validated(calculation: Calculation, result_id: str, scope: Scope) -> Found | Refused:
    def censor(words: list[str]) -> str | None:
        words = [PERCENTILE.sub(lambda found: found[0] * (found[1] not in scope.request), each) for each in words]
        return refused.verdict.remedy if (refused := prose_refusal(words, scope)) else None

    is_supposed = "conditional" in scope.terms.kinds_in(keys_of(scope.request))
    try:
        grid = validate(
            calculation, snapshots_of(calculation.script, scope.evidence), scope.request, censor, is_supposed
        )
    except Unsound as unsound:
        return Refused.by("only-validated-results-are-cited", str(unsound), Stage.DERIVE)
    bridges = [_drawn_from(bridge, result_id) for bridge in bridges_of(grid)]
    result = grid.model_copy(update={"id": result_id, "notes": (_notice(calculation, result_id, scope), *grid.notes)})
    return Found(artifacts=(result, *bridges), advice=BRIDGED * bool(bridges))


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
