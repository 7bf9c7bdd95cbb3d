"""Steps that the platform takes itself, whoever is reasoning: reviews, questions about files, and winding up."""

from collections.abc import Iterator
from statistics import mode

from pydantic import ValidationError

from milliner.agent.context import RunContext
from milliner.agent.events import Decided, Delivered
from milliner.agent.state import Run
from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Script, Unvalidated
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.collection import Unfounded
from milliner.notes import Cause
from milliner.reasoners.interface import Brief, NextAction
from milliner.reasoners.scripts import call, fields
from milliner.registry.definitions import Stage
from milliner.tools.outputs import Checked, Found, Refused

REVIEWS = {"none": (), "guardian": ("consistency",), "critic": ("consistency", "output")}
"""The coded checks at each level of review."""
SHORTFALLS = {
    "retries": "The model kept making calls that were refused",
    "output_tokens": "The model's replies kept being cut off at its tier's output_tokens, which its reasoning shares",
    "tool_calls": "The model kept replying without calling a tool",
    "steps": "The run used all its steps",
    "tokens": "The run reached its limit on tokens",
    "cost": "The run reached its limit on cost",
}
NARROW = "Try a narrower question."
ADVICE = {"output_tokens": "Raise that, or lower the tier's effort.", "tool_calls": "Try --no-tool-calls."}


def review_or_deliver(run: Run, draft: Answer, context: RunContext) -> Decided | Delivered:
    """Rule: reviews-precede-delivery."""
    passed = [step.output for step in run.since_draft if isinstance(step.output, Checked) and not step.by_model]
    remaining = () if draft.declined else REVIEWS[context.outcome.metadata.review][len(passed) :]
    if remaining:
        return _by_code(Stage.QUALITY, call("check", kind=remaining[0]))
    return Delivered(answer=draft.with_notes(note for review in passed for note in review.notes))


def script_step(run: Run, context: RunContext) -> Decided | None:
    """A script is run, and its result validated, as soon as it is written. A page of HTML has checks of its own."""
    last = run.last
    if not (last and last.action and isinstance(last.output, Found) and last.action.tool in ("write_code", "run_code")):
        return None
    [made], stage = last.output.artifacts, last.decided.stage
    if isinstance(made, Script):
        decision = call("run_code", script=made.id)
    elif isinstance(made, Unvalidated) and not last.by_model and (written := run.steps[-2].action):
        terms = {name: written.arguments[name] for name in ("units", "totals", "what_if") if name in written.arguments}
        decision = call("validate_result", result=made.id, **terms)
    else:
        return None
    is_allowed = decision.action and decision.action.tool in context.procedure.tools(run, stage)
    return _by_code(stage, decision) if is_allowed else None


def question_about_files(run: Run) -> Decided | None:
    """Rule: ask-before-guessing. Only the user can say how an ambiguous file is to be read."""
    refused = run.last.output if run.last else None
    if not (isinstance(refused, Refused) and any(choice.decision or choice.read for choice in refused.choices)):
        return None
    options = [choice.label for choice in refused.choices]
    asking = call("ask_user", question=refused.verdict.remedy, options=options, cause=Cause(code="ambiguous-data"))
    return _by_code(Stage.RECOVER, asking)


def reflect(run: Run, context: RunContext, budget: str) -> Decided | Delivered:
    """Out of budget: list the gaps, then deliver what was verified, or else decline."""
    reflected = sum(step.decided.stage == Stage.DELIVER and not step.by_model for step in run.steps)
    budget = _true_cause(run) if budget == "retries" else budget
    if reflected == 0:
        return _by_code(Stage.DELIVER, call("check", kind="gaps"))
    planned = _planned_claims(run, context)
    if reflected == 1 and (claims := planned or _sound_claims(run)):
        whose = "the built-in planner's reading of the question" if planned else "only the part that was verified"
        gap = Item(kind="gap", text=f"{SHORTFALLS[budget]}, so this is {whose}.")
        return _by_code(Stage.DELIVER, call("answer", items=[fields(item) for item in (*claims, gap)]))
    return give_up(run, budget)


def give_up(run: Run, budget: str) -> Delivered:
    reason = f"{SHORTFALLS[budget]} before any answer was verified{_last_rule(run)}. {ADVICE.get(budget, NARROW)}"
    return Delivered(answer=Answer(declined=reason, refusal=Cause(code="budget-spent", fields={"budget": budget})))


def _true_cause(run: Run) -> str:
    """What most of the failed calls came to."""
    failed = (step for step in run.model_steps if step.went_wrong)
    causes = (
        "retries" if s.action else "output_tokens" if s.decided.decision.was_cut_off else "tool_calls" for s in failed
    )
    return mode([*causes, "retries"])


def _by_code(stage: Stage, decision: NextAction) -> Decided:
    """It has no hat, since no playbook was sent to anyone."""
    return Decided(actor="platform", stage=stage, decision=decision.model_copy(update={"reasoner": "code"}))


def _planned_claims(run: Run, context: RunContext) -> list[Item]:
    """Unless the user has since told the model something that the planner has not read."""
    action = context.planner.decide(Brief(request=run.admitted.request.text, attempts=run.attempts)).action
    if (
        action is None
        or action.tool != "answer"
        or any(s.reply or (s.is_review and s.went_wrong) for s in run.model_steps)
    ):
        return []
    return list(_claims(action.arguments["items"], run))


def _sound_claims(run: Run) -> list[Item]:
    """Nothing is sound once a reviewer has found that the evidence does not fit the question."""
    if any(step.is_review and step.went_wrong for step in run.steps):
        return []
    drafts = [step.action for step in run.model_steps if step.action and step.action.tool == "answer"]
    return list(_claims(drafts[-1].arguments.get("items"), run)) if drafts else []


def _claims(items: object, run: Run) -> Iterator[Item]:
    """Those that the evidence bears out. None of a draft's own words survive."""
    for given in items if isinstance(items, list) else ():
        try:
            item = Item.model_validate(given)
            item = item.model_copy(update={"text": ""}) if item.kind == "sentence" else item
            if not item.is_prose and ClaimRenderer(run.evidence).word(item):
                yield item
        except (ValidationError, Unfounded):
            continue


def _last_rule(run: Run) -> str:
    rules = [step.output.verdict.rule for step in run.steps if isinstance(step.output, Refused)]
    return f" (last refused by the rule {rules[-1]})" if rules else ""
