"""What a run leaves behind: a turn, a takeaway, a sentence of persona, lessons, and trials of the lessons on canary."""

import re
from collections.abc import Iterator
from typing import Any

from milliner.agent.events import Delivered
from milliner.agent.state import Run, Step
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.tables import caption
from milliner.memory import teaching
from milliner.memory.canaries import Trial
from milliner.memory.history import HistoryEntry, Takeaway, Turn, takeaways_of, thread_of
from milliner.memory.lessons import Lesson, Origin, lesson_id
from milliner.memory.personas import interest_in, persona_of
from milliner.memory.redaction import redacted
from milliner.memory.similarity import mentions
from milliner.memory.store import Memory
from milliner.registry.definitions import Agent
from milliner.runs.recall import asking_of
from milliner.semantic.query import Query
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import Asked, Described, Found, Refused

QUERIES = ("query", "explain_change")
ORIGINS: dict[str, Origin] = {"charts-are-never-empty": "visual", "every-action-passes-the-executor": "retry"}


def distil(run: Run, agent: Agent, tenant: Tenant) -> None:
    """A run that is paused is only counted in its canaries."""
    with tenant.database.transaction():
        _count_trials(run, tenant)
        if not isinstance(run.ending, Delivered):
            return
        user, thread, may = run.admitted.request.user, run.admitted.request.thread, agent.memory.propose
        note = vars(_note(run, tenant))
        if thread and "thread" in may:
            thread_of(tenant, user, thread).add(Turn(**note))
        if note["scope"] and "takeaways" in may:
            _take_away(Takeaway(**note), run, tenant, grows_persona="persona" in may)
        for lesson in (*_replies(run, tenant), *_advice(run, tenant)) if "lessons" in may else ():
            teaching.observe(tenant, lesson)


def origin_of(run: Run, tenant: Tenant) -> Memory:
    return Memory(id=run.id, at=run.admitted.at, key=tenant.run_key_id(run.id))


def is_answered(run: Run) -> bool:
    return isinstance(run.ending, Delivered) and not run.ending.answer.declined


def _count_trials(run: Run, tenant: Tenant) -> None:
    troubles = sum(isinstance(s.output, Asked) or (s.by_model and s.went_wrong) for s in run.steps)
    facts = {"troubles": troubles + (not is_answered(run)), "answered": is_answered(run)}
    for use in (use for use in run.admitted.recall.lessons if use.on_trial):
        trial = Trial(**vars(origin_of(run, tenant)), user=run.admitted.request.user, applied=use.applied, **facts)
        teaching.count(tenant, use, trial)


def _take_away(note: Takeaway, run: Run, tenant: Tenant, *, grows_persona: bool) -> None:
    """One query of a model's several is not what answered the question, so it is not kept to be run again."""
    user = run.admitted.request.user
    queries = sum(isinstance(s.output, Found) and s.action is not None for s in run.model_steps)
    shelf = takeaways_of(tenant, user)
    shelf.add(note if queries <= 1 else note.model_copy(update={"query": None, "versus": None}))
    if (
        grows_persona
        and (trait := interest_in(list(shelf)))
        and trait.metric not in (held.metric for held in persona_of(tenant, user))
    ):
        persona_of(tenant, user).add(trait)


def _note(run: Run, tenant: Tenant) -> HistoryEntry:
    asking = asking_of(run.admitted.request, tenant)
    asked = {"question": redacted(asking.question), "sources": asking.sources_id, "access": asking.access}
    return HistoryEntry(**vars(origin_of(run, tenant)), **asked, **_analysis(run))


def _analysis(run: Run) -> dict[str, Any]:
    """The queries that the answer rests on. If they name a person or a secret, only their redacted caption is kept."""
    cited = run.evidence.with_inputs(run.ending.answer.cited) if isinstance(run.ending, Delivered) else []
    grids = [artifact for artifact in cited if isinstance(artifact, Grid) and not run.painted]
    steps = [
        s
        for s in run.steps
        if isinstance(s.output, Found) and s.output.artifacts[:1] and s.output.artifacts[0] in grids
    ]
    asked = [step for step in steps if step.action and step.action.tool in QUERIES]
    if not asked:
        return {}
    grid = _first_grid(asked[0])
    scope = redacted(caption(grid))
    queries = list(map(_query, asked))
    derived = [step.action.arguments.get("operation") for step in steps if step.action and step not in asked]
    is_plain = (derived, len(queries)) in (([], 1), (["share"], 1), (["share"], 2), (["ratio"], 2))
    if not is_plain or scope != caption(grid):
        return {"scope": scope}
    is_why = asked[0].action and asked[0].action.tool == "explain_change"
    return {
        "scope": scope,
        "query": queries[0],
        "versus": queries[1] if len(queries) > 1 else None,
        "intent": "why" if is_why else next(iter(derived), "show"),
        "metric": grid.measures[0].label if grid.measures else "",
        "period": grid.period,
    }


def _first_grid(step: Step) -> Grid:
    assert isinstance(step.output, Found) and isinstance(step.output.artifacts[0], Grid)
    return step.output.artifacts[0]


def _query(step: Step) -> Query:
    query = _first_grid(step).lineage.query
    assert query and step.action
    return query.model_copy(update={"period": step.action.arguments.get("period") or query.period})


def _replies(run: Run, tenant: Tenant) -> Iterator[Lesson]:
    """Answers to the planner's questions about a word. A choice of period or of file format holds for one run only."""
    request = run.admitted.request
    for before, step in zip(run.steps, run.steps[1:], strict=False) if is_answered(run) else ():
        if isinstance(before.output, Described) and isinstance(step.output, Asked) and not step.by_model:
            asked = step.output.clarification
            quoted = [say for say in re.findall(r'"([^"]+)"', asked.question) if mentions(request.text, say)]
            if quoted and step.reply in asked.options and redacted(asked.question) == asked.question:
                assert step.reply
                words = {"say": quoted[0], "mean": step.reply, "prompt": asked.question, "user": request.user}
                origin = {**vars(origin_of(run, tenant)), "id": lesson_id(asked.question, step.reply), "run": run.id}
                text = f"{quoted[0]} means {step.reply}"
                yield Lesson(**origin, **words, kind="reply", text=text, origin="clarification")


def _advice(run: Run, tenant: Tenant) -> Iterator[Lesson]:
    """Worded here, from a rule's name alone, so that nothing a model or a user wrote can reach another user."""
    outcome = run.admitted.outcome
    broken = (step.output.verdict.rule for step in run.steps if isinstance(step.output, Refused) and _is_a_slip(step))
    uncalled = ("every-action-passes-the-executor" for step in run.model_steps if step.decided.decision.fault)
    for rule in filter(None, dict.fromkeys((*broken, *uncalled))):
        origin = {**vars(origin_of(run, tenant)), "id": lesson_id(outcome, rule), "run": run.id}
        text = f"Runs like this one have often had to try again under the rule {rule}."
        advice = {"text": text, "say": rule, "prompt": outcome, "origin": ORIGINS.get(rule, "gate")}
        yield Lesson(**origin, **advice, kind="advice", scope="workspace")


def _is_a_slip(step: Step) -> bool:
    """The planner's own refusals are how it learns what the data lacks."""
    return step.decided.actor != "planner" or (step.action is not None and step.action.tool == "propose_layout")
