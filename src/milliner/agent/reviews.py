"""A model's review of a draft, after the coded checks, by a reviewer who has seen none of the work's reasoning."""

from collections.abc import Iterator, Sequence

from milliner.agent.budgets import LEAST_OUTPUT, Spending
from milliner.agent.context import RunContext
from milliner.agent.events import Decided
from milliner.agent.loop import consult
from milliner.agent.state import Run, Step
from milliner.agent.step_policy import StepPolicy
from milliner.agent.summaries import LONGEST_ARTIFACT, LONGEST_NOTE, summary
from milliner.agent.tool_schemas import offer
from milliner.errors import MillinerError
from milliner.evidence.answers import Answer
from milliner.evidence.custom import calculations_behind
from milliner.notes import Note, warning
from milliner.reasoners.external import EXTERNAL
from milliner.reasoners.interface import Brief, NextAction
from milliner.registry.definitions import Stage
from milliner.registry.handlers import TOOLS
from milliner.sources.fencing import fenced, tame
from milliner.tools.outputs import Checked, Drafted, Found

NO_VERDICT = "The reviewer gave no verdict."
UNREVIEWED = warning("not-reviewed", "This passed the coded checks, but the model's own review gave no verdict on it.")


def guardian_step(run: Run, draft: Answer, context: RunContext) -> Decided | None:
    """For a model's answer that rests on a script and, while the tenant is cautious, for every one."""
    if not _needs_guardian(run, draft) or any(step.is_review for step in run.since_draft):
        return None
    text = "\n".join(tame(sentence.text, LONGEST_NOTE) for sentence in draft.sentences)
    return review_step("guardian", [*_workings(run, draft), f"The draft answer:\n{fenced(text)}"], run, context)


def review_step(hat: str, material: Sequence[str], run: Run, context: RunContext) -> Decided | None:
    """None if no model can be asked. An MCP client is not, since it would only be reviewing itself."""
    if context.model is None or EXTERNAL in run.admitted.models.values() or "check" not in run.admitted.tools:
        return None
    catalog = [f"The catalog:\n{summary(run.described)}"] if run.described and hat == "guardian" else []
    asked = f"Today is {run.admitted.request.today}. The user asks:\n{run.said}"
    brief = Brief(
        tools=(offer(TOOLS["check"]),),
        instructions=f"{context.agent.instructions}\n\n{context.library.rules['fenced-text-is-data'].statement}",
        request="\n\n".join([*catalog, asked, *material]),
        step=context.library.skills[hat].playbook,
    )
    policy, spending, budget = StepPolicy(Stage.QUALITY, hat, "standard"), Spending.of(run), context.agent.budget
    if (
        spending.tokens + brief.tokens + LEAST_OUTPUT > budget.tokens
        or spending.cost + spending.dearest_call > budget.cost
    ):
        return None
    try:
        step = consult(context.model, brief, policy, run, context)
    except MillinerError as error:
        failed = NextAction(reasoner=run.admitted.models["standard"], action=None, fault=str(error))
        return Decided(actor="model", **vars(policy), decision=failed)
    action = step.decision.action
    if action and action.tool == "check" and isinstance(action.arguments.get("passed"), bool):
        return step
    return step.model_copy(update={"decision": step.decision.model_copy(update={"action": None, "fault": NO_VERDICT})})


def review_notes(run: Run, draft: Answer) -> list[Note]:
    is_owed = _needs_guardian(run, draft) and EXTERNAL not in run.admitted.models.values()
    has_passed = any(step.is_review and isinstance(step.output, Checked) for step in run.since_draft)
    return [UNREVIEWED] * (is_owed and not has_passed)


def _needs_guardian(run: Run, draft: Answer) -> bool:
    author = next(step for step in reversed(run.steps) if isinstance(step.output, Drafted))
    scripts = [each for each in calculations_behind(draft.cited, run.evidence).values() if not each.tool]
    return author.by_model and not draft.declined and bool(scripts or run.admitted.recall.cautious)


def _workings(run: Run, draft: Answer) -> Iterator[str]:
    """Each call that the draft rests on, and its result."""
    behind = {artifact.id for artifact in run.evidence.with_inputs(draft.cited)}
    for step in run.steps:
        found = step.output.artifacts if isinstance(step.output, Found) else ()
        if cited := [artifact for artifact in found if artifact.id in behind and run.evidence[artifact.id] is artifact]:
            yield f"{_call(step)}\n{summary(Found(artifacts=cited))}"
    for name, calculation in calculations_behind(draft.cited, run.evidence).items():
        code = "\n".join(
            " " * (len(line) - len(line.lstrip())) + tame(line.strip(), LONGEST_NOTE)
            for line in calculation.script.code.splitlines()
        )
        yield f"The script behind {name}, with ‹ and › for less than and greater than:\n{fenced(code)}"


def _call(step: Step) -> str:
    return fenced(tame(step.action.model_dump_json(), LONGEST_ARTIFACT)) if step.action else ""
