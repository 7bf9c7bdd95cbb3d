"""The write_code tool."""

from pydantic import Field

from milliner.evidence.artifacts import Script
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.tools.outputs import Found
from milliner.tools.scope import Scope

LONGEST_SCRIPT = 12_000


class Writing(Frozen):
    task: str = Field(min_length=1, max_length=500)
    inputs: tuple[str, ...] = Field((), description="Artifact ids.")
    code: str = Field(min_length=1, max_length=LONGEST_SCRIPT)


@tool
def write_code(arguments: Writing, scope: Scope) -> Found:
    """Last resort, for what query and derive cannot do: store a Python script. `load_artifact(id)` gives an input's
    rows, as dicts keyed by dimension, metric and, if compared, METRIC_baseline. `lookup(rows, **keys)` gives a row or
    None. `return` such rows, or one dict. For a bridge, return X, X_baseline and X_effect."""
    inputs = tuple(scope.evidence.grid(given).id for given in dict.fromkeys(arguments.inputs))
    return Found(artifacts=(Script(task=arguments.task, inputs=inputs, code=arguments.code),))
