"""How a report goes through its stages: who may act in each, with which tools, and how it ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from milliner.agent import system_steps
from milliner.agent.budgets import Spending
from milliner.agent.context import RunContext
from milliner.agent.events import Decided, Delivered, Event, Failed, Request
from milliner.agent.loop import model_step, planner_step
from milliner.agent.reviews import review_step
from milliner.agent.state import Run, Step
from milliner.evidence.answers import Answer
from milliner.evidence.packs import PackOptions
from milliner.notes import warning
from milliner.reasoners.scripts import Job
from milliner.registry.definitions import Library, Skill, Stage
from milliner.reports.issues import Issues
from milliner.reports.stages.briefing import briefing, outline
from milliner.reports.stages.intake import ReportRequest
from milliner.reports.stages.planner import Reporter
from milliner.reports.stages.progress import Progress, RecordedCall, ReportScope, is_exit
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import Rendered
from milliner.tools.scope import Scope

STAGE_TOOLS: Mapping[Stage, tuple[str, ...]] = {
    Stage.NARRATE: ("compose_pack",),
    Stage.ASSEMBLE: ("render_visual", "propose_layout"),
    Stage.QUALITY: ("check", "validate_result"),
    Stage.PRESENT: ("compose_presentation", "write_code", "run_code"),
    Stage.VERIFY: (),
    Stage.RECOVER: (),
}
"""The stages not named here gather evidence, and have all the other tools."""
LATER_TOOLS = ("compose_pack", "render_visual", "propose_layout", "compose_presentation", "check")
INTAKE_TOOLS = ("ask_user", "answer")
MODEL_STAGES = (Stage.DERIVE, Stage.NARRATE, Stage.ASSEMBLE)
MOST_MODEL_STEPS = 8
"""In one visit to a stage."""
UNFINISHED = warning(
    "model-did-not-finish", "The model did not finish its part, so the built-in planner completed the report."
)


@dataclass(frozen=True)
class ReportProcedure:
    start: Progress
    """Its progress before any call."""
    options: PackOptions
    issues: Issues

    def progress(self, run: Run) -> Progress:
        return replace(self.start, calls=[call for call in map(call_of, run.steps) if call])

    def next_event(self, run: Run, context: RunContext) -> Event:
        """The built-in planner does a stage's standing work. A model may then add to it, while its budget lasts."""
        if draft := run.draft:
            return system_steps.review_or_deliver(run, draft, context)
        if end := ending(progress := self.progress(run)):
            return end
        if Spending.of(run).steps_left(context.agent.budget, context.outcome) <= 0:
            return system_steps.give_up(run, "steps")
        if progress.stage == Stage.INTAKE and (question := system_steps.question_about_files(run)):
            return question.model_copy(update={"stage": Stage.INTAKE})
        step = planner_step(run, context)
        assert step.decision.action
        tool = step.decision.action.tool
        has_a_say = tool == "checkpoint" and self.steps_left(run, 1) > 0
        if context.model and has_a_say and isinstance(own := model_step(run, context, context.model), Decided):
            return own
        if tool == "checkpoint" and _is_for_the_critic(run, progress):
            material = [f"The report is for this audience: {progress.spec.audience}.", outline(progress)]
            if review := review_step("critic", material, run, context):
                return review
        return step.model_copy(update={"stage": progress.stage})

    def stage_and_hat(self, run: Run) -> tuple[Stage, str | None]:
        """Each stage has a playbook of its own, in place of a hat."""
        return self.progress(run).stage, "recovery" if run.last and run.last.by_model and run.last.went_wrong else None

    def tools(self, run: Run, stage: Stage) -> tuple[str, ...]:
        """Rule: stages-cannot-be-skipped. Only intake can ask or decline, so no `answer` can stand in for a report."""
        if stage in STAGE_TOOLS:
            return tuple(tool for tool in run.admitted.tools if tool in (*STAGE_TOOLS[stage], "checkpoint"))
        barred = LATER_TOOLS + (() if stage == Stage.INTAKE else INTAKE_TOOLS)
        return tuple(tool for tool in run.admitted.tools if tool not in barred)

    def scope(self, run: Run, scope: Scope) -> Scope:
        progress = self.progress(run)
        draft = progress.draft if progress.stage == Stage.QUALITY else scope.draft
        notes = (*scope.notes, UNFINISHED) if model_fell_short(run) else scope.notes
        return ReportScope(
            **vars(replace(scope, draft=draft, notes=notes)),
            progress=progress,
            options=self.options,
            last_issue=partial(self.issues.before, run),
        )

    def transcript(self, run: Run, context: RunContext) -> tuple[Sequence[Step], Sequence[Step]]:
        """With fresh context, a stage sees only its own steps."""
        steps = visit(run) if context.agent.context.stages == "fresh" else run.steps
        return [s for s in steps if s.decided.actor == "planner"], [s for s in steps if s.decided.actor != "planner"]

    def background(self, run: Run, seeds: Sequence[Step], whole: bool) -> list[str]:
        return list(briefing(self.progress(run), seeds, whole))

    def steps_left(self, run: Run, budgeted: int) -> int:
        progress = self.progress(run)
        has_a_say = progress.stage in {"plain": (), "freehand": (Stage.PRESENT,)}.get(progress.strategy, MODEL_STAGES)
        return min(budgeted, MOST_MODEL_STEPS - sum(step.by_model for step in visit(run))) if has_a_say else 0


def set_up(
    request: Request, outcome: Skill, job: Job, library: Library, tenant: Tenant
) -> tuple[Reporter, ReportProcedure]:
    order = ReportRequest.of(request, outcome, library)
    return Reporter(job, order), ReportProcedure(Progress(order.template, order.format), order.options, Issues(tenant))


def _is_for_the_critic(run: Run, progress: Progress) -> bool:
    """Once, after the coded checks have passed."""
    is_sound = progress.stage == Stage.QUALITY and not any(step.went_wrong for step in visit(run))
    return is_sound and progress.strategy == "first" and not any(step.is_review for step in run.steps)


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


def model_fell_short(run: Run) -> bool:
    closed = (step for step in run.steps if step.action and step.action.tool == "checkpoint")
    return bool(run.admitted.models) and any(not s.by_model and s.decided.stage in MODEL_STAGES for s in closed)


def ending(progress: Progress) -> Delivered | Failed | None:
    """A report that has passed verify is delivered. One with no scope, or that recovery cannot mend, is not."""
    if progress.stage == Stage.DELIVER and progress.rendered:
        return Delivered(answer=_covering_note(progress.rendered))
    if not progress.failures or (progress.checkpoints and progress.failures[-1].back_to != Stage.RECOVER):
        return None
    failure = progress.failures[-3 if progress.strategy == "freehand" else -2 :][0]
    if failure.back_to == Stage.PRESENT:
        return Failed(message=f"The rendered file kept failing the rule {failure.rule}, so none was written.")
    return Delivered(answer=Answer(declined=failure.remedy))


def _covering_note(rendered: Rendered) -> Answer:
    """What the first tab says."""
    pack, first = rendered.pack, rendered.pack.tabs[0]
    said = [
        sentence
        for finding in pack.findings
        if finding.id in first.blocks and not finding.author
        for sentence in finding.sentences
    ]
    return Answer(sentences=tuple(dict.fromkeys((*first.summary, *said))), notes=pack.notes)
