"""What a run leaves behind: a turn, a takeaway, a sentence of persona, lessons, and trials of the lessons on canary."""

from collections.abc import Iterator
from typing import Any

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
from milliner.tools.outputs import Asked, Found, Refused

QUERIES = ("query", "explain_change")
ORIGINS: dict[str, Origin] = {"charts-are-never-empty": "visual", "every-action-passes-the-executor": "retry"}


def distil(run: Run, agent: Agent, tenant: Tenant) -> None:
    """A run that is paused is only counted in its canaries."""
    with tenant.database.transaction():
        _count_trials(run, tenant)
        if run.answer is None:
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


def _count_trials(run: Run, tenant: Tenant) -> None:
    troubles = sum(isinstance(s.output, Asked) or (s.by_model and s.went_wrong) for s in run.steps)
    facts = {"troubles": troubles + (run.status != "answered"), "answered": run.status == "answered"}
    for use in (use for use in run.admitted.recall.lessons if use.on_trial):
        trial = Trial(**vars(origin_of(run, tenant)), user=run.admitted.request.user, applied=use.applied, **facts)
        teaching.count(tenant, use, trial)


def _take_away(note: Takeaway, run: Run, tenant: Tenant, *, grows_persona: bool) -> None:
    """One query of a model's several is not what answered the question, so it is not kept to be run again."""
    user = run.admitted.request.user
    queries = sum(isinstance(s.output, Found) and s.action is not None for s in run.model_steps)
    takeaways = takeaways_of(tenant, user)
    takeaways.add(note if queries <= 1 else note.model_copy(update={"query": None, "versus": None}))
    if (
        grows_persona
        and (trait := interest_in(list(takeaways)))
        and trait.metric not in (held.metric for held in persona_of(tenant, user))
    ):
        persona_of(tenant, user).add(trait)


def turn_of(run: Run, tenant: Tenant) -> Turn:
    return Turn(**vars(_note(run, tenant)))


def _note(run: Run, tenant: Tenant) -> HistoryEntry:
    asking = asking_of(run.admitted.request, tenant)
    asked = {"question": redacted(asking.question), "sources": asking.sources_id, "access": asking.access}
    reading = (run.answer and run.answer.reading) or ""
    analysis = {"scope": reading, "reading": reading} if redacted(reading) == reading else {}
    return HistoryEntry(**vars(origin_of(run, tenant)), **asked, **analysis | _analysis(run))


def _analysis(run: Run) -> dict[str, Any]:
    """The queries that the answer rests on. If they name a person or a secret, only their redacted caption is kept."""
    cited = run.evidence.with_inputs(run.answer.cited) if run.answer else []
    grids = [artifact for artifact in cited if isinstance(artifact, Grid) and not run.rendered]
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
    """Answers to the planner's clarifications of a word. A choice of period holds for one run only."""
    request = run.admitted.request
    for step in run.steps if run.status == "answered" else ():
        if isinstance(step.output, Asked) and step.reply and step.reply in step.output.clarification.options:
            say = step.output.clarification.fields.get("words", "")
            text = f"{say} means {step.reply}"
            if say and mentions(request.text, say) and redacted(text) == text:
                origin = {**vars(origin_of(run, tenant)), "id": lesson_id("reply", say, step.reply), "run": run.id}
                meaning = {"say": say, "mean": step.reply, "text": text}
                yield Lesson(**origin, **meaning, user=request.user, kind="reply", origin="clarification")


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
