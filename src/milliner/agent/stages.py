"""How a report goes through its stages: who may act in each, with which tools, and how it ends."""

from collections.abc import Mapping

from milliner.agent.events import Delivered, Failed
from milliner.agent.state import Run, Step
from milliner.evidence.answers import Answer
from milliner.notes import warning
from milliner.registry.definitions import Stage
from milliner.tools.outputs import Rendered
from milliner.tools.progress import Progress, RecordedCall, is_exit

STAGE_TOOLS: Mapping[Stage, tuple[str, ...]] = {
    Stage.NARRATE: ("compose_pack",),
    Stage.ASSEMBLE: ("render_visual", "propose_layout"),
    Stage.QUALITY: ("check", "validate_result"),
    Stage.PRESENT: ("compose_presentation", "write_code", "run_code"),
    Stage.VERIFY: (),
    Stage.RECOVER: (),
}
"""The stages not named here gather evidence, and have all the other tools."""
REPORT_TOOLS = frozenset({"checkpoint", "compose_pack", "render_visual", "propose_layout", "compose_presentation"})
INTAKE_TOOLS = ("ask_user", "answer")
MODEL_STAGES = (Stage.DERIVE, Stage.NARRATE, Stage.ASSEMBLE)
MOST_MODEL_STEPS = 8
"""In one visit to a stage."""
REVIEW_HATS = {"consistency": "guardian", "output": "critic"}
UNFINISHED = warning(
    "model-did-not-finish", "The model did not finish its part, so the built-in planner completed the report."
)


def tools_in(stage: Stage, admitted: tuple[str, ...]) -> tuple[str, ...]:
    """Rule: stages-cannot-be-skipped. Only intake can ask or decline, so no `answer` can stand in for a report."""
    if stage in STAGE_TOOLS:
        return tuple(tool for tool in admitted if tool in (*STAGE_TOOLS[stage], "checkpoint"))
    barred = (REPORT_TOOLS - {"checkpoint"}) | {"check"} | set(() if stage == Stage.INTAKE else INTAKE_TOOLS)
    return tuple(tool for tool in admitted if tool not in barred)


def visit(run: Run) -> tuple[Step, ...]:
    """The steps since the last exit check."""
    exits = [place for place, step in enumerate(run.steps) if (call := call_of(step)) and is_exit(call)]
    return run.steps[exits[-1] + 1 :] if exits else run.steps


def call_of(step: Step) -> RecordedCall | None:
    return (
        RecordedCall(step.action.tool, step.action.arguments, step.output, step.by_model)
        if step.action and step.output
        else None
    )


def model_steps_left(run: Run, progress: Progress) -> int:
    has_a_say = progress.stage in {"plain": (), "freehand": (Stage.PRESENT,)}.get(progress.strategy, MODEL_STAGES)
    return MOST_MODEL_STEPS - sum(step.by_model for step in visit(run)) if has_a_say else 0


def model_fell_short(run: Run) -> bool:
    closed = (step for step in run.steps if step.action and step.action.tool == "checkpoint")
    return bool(run.admitted.models) and any(not s.by_model and s.decided.stage in MODEL_STAGES for s in closed)


def ending(progress: Progress) -> Delivered | Failed | None:
    """A report that has passed verify is delivered. One with no scope, or that recovery cannot mend, is not."""
    if progress.stage == Stage.DELIVER and progress.painted:
        return Delivered(answer=_covering_note(progress.painted))
    if not progress.failures or (progress.checkpoints and progress.failures[-1].back_to != Stage.RECOVER):
        return None
    failure = progress.failures[-3 if progress.strategy == "freehand" else -2 :][0]
    if failure.back_to == Stage.PRESENT:
        return Failed(message=f"The painted file kept failing the rule {failure.rule}, so none was written.")
    return Delivered(answer=Answer(declined=failure.remedy))


def _covering_note(painted: Rendered) -> Answer:
    """What the first tab says."""
    pack, first = painted.pack, painted.pack.tabs[0]
    said = [sentence for finding in pack.findings if finding.id in first.blocks for sentence in finding.sentences]
    return Answer(sentences=tuple(dict.fromkeys((*first.summary, *said))), notes=pack.notes)
