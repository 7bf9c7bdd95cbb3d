"""The run_code tool."""

from milliner.evidence.artifacts import Script, Unvalidated
from milliner.evidence.collection import Evidence
from milliner.frozen import Frozen
from milliner.registry.definitions import Library, Stage
from milliner.registry.handlers import offered_when, tool
from milliner.sandbox.snapshots import inputs_of, snapshots_of
from milliner.sandbox.worker import ScriptStopped, run_script
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope


class Running(Frozen):
    script: str


def has_script(library: Library, evidence: Evidence, request: str) -> bool:
    return any(isinstance(artifact, Script) for artifact in evidence.values())


@offered_when(has_script)
@tool
def run_code(arguments: Running, scope: Scope) -> Found | Refused:
    """Run a stored script, by its artifact id. It can reach nothing but its inputs."""
    script = scope.evidence.get(arguments.script)
    if not isinstance(script, Script):
        held = [artifact.id for artifact in scope.evidence.values() if isinstance(artifact, Script)]
        return Refused.by("scripts-are-contained", f"Name a script: {', '.join(held) or 'call write_code first'}.")
    ran = run(script, scope)
    return ran if isinstance(ran, Refused) else Found(artifacts=(ran,))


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
