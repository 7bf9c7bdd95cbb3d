"""Marks whatever descends from a script. No check can prove a script honest, so the reader is always told."""

from collections.abc import Iterable

from milliner.evidence.artifacts import Calculation, Grid
from milliner.evidence.collection import Evidence
from milliner.evidence.sentences import Sentence
from milliner.semantic.results import Member

MARK = "custom calculation"
SHORT_MARK = " (custom)"


def marked(sentence: Sentence, evidence: Evidence) -> Sentence:
    """Rule: custom-figures-are-marked."""
    ending = f" ({MARK})."
    cited = [sentence.artifact or "", *(figure.cell.artifact for figure in sentence.figures)]
    if not any(is_custom(name, evidence) for name in cited) or sentence.text.endswith(ending):
        return sentence
    *parts, last = sentence.parts
    closing = (last.removesuffix(".") + ending,) if isinstance(last, str) else (last, ending)
    return sentence.model_copy(update={"parts": (*parts, *closing)})


def is_custom(artifact_id: str, evidence: Evidence) -> bool:
    artifact = evidence.get(artifact_id)
    return isinstance(artifact, Grid) and artifact.is_custom


def scripts_holding(members: Iterable[Member], evidence: Evidence) -> list[str]:
    """The custom results that hold any of these."""
    wanted = {str(member).casefold() for member in members}
    custom = (grid for grid in evidence.grids if grid.is_custom)
    return [grid.id for grid in custom if wanted & {str(m).casefold() for line in grid.lines for m in line.members}]


def descending_from(grid: Grid, custom_ids: Iterable[str]) -> Grid:
    lineage = grid.lineage.model_copy(update={"inputs": (*grid.lineage.inputs, *custom_ids), "is_custom": True})
    return grid.model_copy(update={"lineage": lineage})


def calculations_behind(artifact_ids: Iterable[str], evidence: Evidence) -> dict[str, Calculation]:
    """By the id of each one's result."""
    grids = (artifact for artifact in evidence.with_inputs(artifact_ids) if isinstance(artifact, Grid))
    return {grid.id: grid.lineage.calculation for grid in grids if grid.lineage.calculation}


def workings(calculation: Calculation) -> list[str]:
    """What a reader needs beside the code."""
    script = calculation.script
    pairs = zip(script.names, script.inputs, strict=True)
    renamed = [f"{name} is {given}" for name, given in pairs if name != given]
    return [
        f"Tool {calculation.tool}, approved by {calculation.approved_by}: {script.task}"
        if calculation.tool
        else f"Task, in the model's words: {script.task}",
        *[f"In the code, {', '.join(renamed)}."] * bool(renamed),
        *(f"Reconciled: {name} with {formula}" for name, formula in calculation.totals.items()),
    ]
