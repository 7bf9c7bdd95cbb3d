"""The write_code tool."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from milliner.evidence.artifacts import Script
from milliner.frozen import Frozen
from milliner.registry.definitions import ResultUnit
from milliner.registry.handlers import tool
from milliner.tools.outputs import Found
from milliner.tools.scope import Scope

LONGEST_SCRIPT = 12_000


class ResultTerms(Frozen):
    units: Mapping[str, ResultUnit] = Field(
        {}, description="By column. Name each ratio, so that it reads as a percentage."
    )
    totals: Mapping[str, Annotated[str, Field(max_length=300)]] = Field(
        {}, description="By column, its overall value as a formula over the inputs' totals: a1.revenue - a2.cost."
    )
    what_if: bool = Field(False, description="It is a what-if or a projection, and not what happened.")


class ScriptDraft(ResultTerms):
    task: str = Field(min_length=1, max_length=500)
    inputs: tuple[str, ...] = Field((), description="Artifact ids.")
    code: str = Field(min_length=1, max_length=LONGEST_SCRIPT)


@tool
def write_code(arguments: ScriptDraft, scope: Scope) -> Found:
    """Last resort, for what query cannot do: a Python script, which is run and checked at once. `load_artifact(id)`
    gives an input's rows, as dicts keyed by dimension, metric and, if compared, METRIC_baseline; amounts are floats or
    None, and periods are their first day in ISO. `lookup(rows, **keys)` gives a row or None. `return` such rows, one
    dict, or a list of names. Type no figure, do not round, and add no total row. A bridge has X, X_baseline and
    X_effect."""
    inputs = tuple(scope.evidence.grid(given).id for given in dict.fromkeys(arguments.inputs))
    return Found(artifacts=(Script(task=arguments.task, inputs=inputs, code=arguments.code),))
