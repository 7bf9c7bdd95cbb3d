"""The run_code tool."""

from milliner.evidence.artifacts import Calculation, Grid, Script, Unvalidated
from milliner.evidence.collection import Evidence
from milliner.frozen import Frozen
from milliner.registry.definitions import Stage
from milliner.registry.handlers import offered_when, tool
from milliner.sandbox.snapshots import inputs_of, snapshots_of
from milliner.sandbox.worker import ScriptStopped, run_script
from milliner.tools.outputs import Checked, Found, Refused
from milliner.tools.scope import Scope


class Running(Frozen):
    script: str


@offered_when(lambda library, evidence, request: False)
@tool
def run_code(arguments: Running, scope: Scope) -> Found | Checked | Refused:
    """Run a stored script, by its artifact id. write_code does so by itself."""
    script = scope.evidence.get(arguments.script)
    if not isinstance(script, Script):
        held = [artifact.id for artifact in scope.evidence.values() if isinstance(artifact, Script)]
        return Refused.by("scripts-are-contained", f"Name a script: {', '.join(held) or 'call write_code first'}.")
    if any(each.script.id == script.id for each in results_of(scope.evidence).values()):
        return Checked(rules=("scripts-are-contained",))
    ran = run(script, scope)
    return ran if isinstance(ran, Refused) else Found(artifacts=(ran,))


def results_of(evidence: Evidence) -> dict[str, Unvalidated | Calculation]:
    """What each script returned, validated or not, by its result's id."""
    found = {name: each.lineage.calculation if isinstance(each, Grid) else each for name, each in evidence.items()}
    return {
        name: each for name, each in found.items() if isinstance(each, Unvalidated | Calculation) and each.script.id
    }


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
