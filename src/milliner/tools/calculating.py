"""Running a script and validating its result, for a model's own scripts and for approved ones."""

from dataclasses import dataclass

from milliner.evidence.artifacts import Calculation, Grid, Lineage, Script, Unvalidated
from milliner.evidence.custom import MARK
from milliner.notes import Note, warning
from milliner.registry.definitions import Stage
from milliner.sandbox.grids import bridges_of
from milliner.sandbox.snapshots import inputs_of, snapshots_of
from milliner.sandbox.tables import Unsound
from milliner.sandbox.validation import validate
from milliner.sandbox.worker import ScriptStopped, run_script
from milliner.store.home import DEFAULT_TENANT
from milliner.tools.executor import run_gates
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope

PROSE_RULES = ("prose-holds-no-quantity", "prose-holds-no-links", "prose-agrees-with-evidence")
BRIDGED = "Validated. Answer with a change item on the first artifact, then a driver item on its bridge."


@dataclass(frozen=True)
class ScriptLabels:
    prose: list[str]


def run(script: Script, scope: Scope) -> Unvalidated | Refused:
    snapshots = snapshots_of(script, scope.evidence)
    for grid in (snapshot.grid for snapshot in snapshots.values()):
        if not grid.is_complete:
            remedy = f"{grid.id} was cut short, so a script would miss rows. Query without a limit, or for fewer rows."
            return Refused.by("scripts-are-contained", remedy, Stage.EXTRACT)
    ran = run_script(script.code, inputs_of(snapshots))
    if isinstance(ran, ScriptStopped):
        columns = (f"{name} has the keys {', '.join(snapshot.columns)}." for name, snapshot in snapshots.items())
        hints = list(columns) if "KeyError" in ran.reason else []
        return Refused.by("scripts-are-contained", " ".join([ran.reason, *hints]), Stage.DERIVE)
    return Unvalidated(script=script, returned=ran.value)


def validated(calculation: Calculation, result_id: str, scope: Scope) -> Found | Refused:
    def censor(words: list[str]) -> str | None:
        found = run_gates((scope.library.rules[name] for name in PROSE_RULES), ScriptLabels(words), scope)
        return found.verdict.remedy if isinstance(found, Refused) else None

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
    tenant = f" --tenant {scope.tenant.name}" * (scope.tenant.name != DEFAULT_TENANT)
    return warning(
        "custom-calculation",
        f"{result_id} is a {MARK} by {maker}. Its code: milliner runs show {scope.run_id} {result_id}{tenant}",
    )
