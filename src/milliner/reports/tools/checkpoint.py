"""The checkpoint tool, the only way out of a report's stage. The stage's exit check is a gate on it."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from milliner.evidence.packs import ReportSpec
from milliner.frozen import Frozen
from milliner.notes import Note
from milliner.registry.definitions import Stage
from milliner.registry.handlers import tool
from milliner.reports.stages.progress import ORDER, Progress, ReportScope
from milliner.tools.outputs import Checkpoint

Remarks = Annotated[tuple[Annotated[str, Field(max_length=600)], ...], Field(max_length=12)]


class Handover(Frozen):
    conclusions: Remarks = ()
    open_questions: Remarks = ()
    suspicions: Remarks = ()
    artifacts: tuple[str, ...] = Field((), max_length=200, description="Those that the next stage will need.")
    # Only the built-in planner's are kept: a model never works in the stages that settle these.
    spec: SkipJsonSchema[ReportSpec | None] = None
    sections: SkipJsonSchema[Mapping[str, tuple[str, ...]]] = Field({})
    gaps: SkipJsonSchema[Mapping[str, Note]] = Field({})


@tool
def checkpoint(arguments: Handover, scope: ReportScope) -> Checkpoint:
    """End this stage. The next one may be told nothing but these notes, so write down what it needs."""
    progress = scope.progress
    notes = arguments.model_dump(exclude={"spec", "sections", "gaps"} if scope.by_model else set())
    notes["artifacts"] = [artifact for artifact in arguments.artifacts if artifact in scope.evidence]
    for doubts in ("open_questions", "suspicions"):
        earlier = (doubt for last in progress.checkpoints[-1:] for doubt in getattr(last, doubts))
        notes[doubts] = list(dict.fromkeys((*earlier, *notes[doubts])))
    return Checkpoint(stage=progress.stage, next=_next(progress), **notes)


def _next(progress: Progress) -> Stage:
    if progress.stage != Stage.RECOVER:
        return ORDER[ORDER.index(progress.stage) + 1]
    back_to = progress.failures[-1].back_to or Stage.NARRATE
    if progress.strategy == "plain":
        return Stage.PRESENT
    return min(back_to, Stage.NARRATE, key=ORDER.index) if progress.strategy == "again" else back_to
