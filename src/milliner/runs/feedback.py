"""A user's opinion of one run. It is untrusted: it changes what is remembered for that user, and for nobody else."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import get_args

from milliner.agent.state import Run, load_run
from milliner.errors import InvalidInput
from milliner.memory import teaching
from milliner.memory.canaries import AcceptedRun, Opinion, cases_of
from milliner.memory.feedback import RunFeedback, feedback_on
from milliner.memory.history import takeaways_of
from milliner.memory.lessons import CORRECTED, Lesson, definition_in, keep, lesson_id, lessons_of
from milliner.memory.personas import persona_of, wish_in
from milliner.memory.recall import open_memories
from milliner.memory.redaction import holds_figure, redacted
from milliner.memory.store import Memory
from milliner.memory.trust import Trust, trust_records
from milliner.registry.definitions import Library
from milliner.runs.admission import pinned_library
from milliner.runs.recall import asking_of
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant

LONGEST_CORRECTION = 600


def give_feedback(tenant: Tenant, run_id: str, opinion: Opinion, text: str = "", user: str | None = None) -> list[str]:
    """Returns what came of it, in sentences. By default, it is from the user who asked."""
    if opinion not in get_args(Opinion):
        raise InvalidInput(f"{opinion!r} is not an opinion. Choose accept, reject or correct.")
    if (opinion == "correct") != bool(text.strip()) or len(text) > LONGEST_CORRECTION:
        raise InvalidInput(f"Only a correction takes words, and it needs them: up to {LONGEST_CORRECTION} characters.")
    run = load_run(Journal(tenant), run_id)
    user, library = user or run.admitted.request.user, pinned_library(run, tenant)
    is_asker = user == run.admitted.request.user
    key = tenant.run_key_id(run.id) if is_asker else tenant.user_key(user).id
    given = RunFeedback(id=user, at=datetime.now(UTC), key=key, opinion=opinion, text=text)
    with tenant.database.transaction():
        before = feedback_on(tenant, run.id).get(user)
        if before and (before.opinion, before.text) == (opinion, text):
            return ["That is already recorded."]
        feedback_on(tenant, run.id).add(given)
        said = [*_on_own_run(run, given, before, tenant, library)] if is_asker else []
        said += _learn(run, given, tenant, library) if text else ()
    return [f"Recorded for {user}, on run {run.id}.", *said]


def _on_own_run(
    run: Run, given: RunFeedback, before: RunFeedback | None, tenant: Tenant, library: Library
) -> Iterator[str]:
    user, opinion = given.id, given.opinion
    trust = trust_records(tenant).get(user) or Trust(id=user, at=given.at, key=tenant.user_key(user).id)
    accepted = trust.accepted + (opinion == "accept") - bool(before and before.opinion == "accept")
    trust_records(tenant).put(trust.model_copy(update={"accepted": accepted}))
    _revise_takeaway(run, given, tenant, library)
    for use in run.admitted.recall.lessons:
        if lesson := teaching.weigh(tenant, use, run.id, user, opinion):
            yield f"Lesson {lesson.id} is {lesson.status}, at confidence {lesson.confidence:.2f}."
    for lesson in lessons_of(tenant, "user", user):
        if lesson.run == run.id and lesson.status == "draft":
            moved = {"status": lesson.first_live_status, "reason": "its run was accepted"}
            keep(
                tenant, lesson.having(**moved) if opinion == "accept" else lesson.weighed(0, "its run was not accepted")
            )


def _revise_takeaway(run: Run, given: RunFeedback, tenant: Tenant, library: Library) -> None:
    """A rejection removes the note, and a correction rewrites it. An accepted one is also a regression case."""
    takeaways = takeaways_of(tenant, given.id)
    note = takeaways.get(run.id)
    cases_of(tenant).remove(run.id)
    if note is None or given.opinion == "reject":
        takeaways.remove(run.id)
    elif given.opinion == "correct":
        takeaways.put(note.model_copy(update={"accepted": False, "correction": redacted(given.text), "query": None}))
    elif run.status == "answered":
        takeaways.put(note.model_copy(update={"accepted": True}))
        memories = open_memories(run.admitted.recall, asking_of(run.admitted.request, tenant), library.organisation)
        read_as = redacted(f"{memories.reworded} {note.scope}")
        cases_of(tenant).add(
            AcceptedRun(id=run.id, at=given.at, key=given.key, user=given.id, question=note.question, read_as=read_as)
        )


def _learn(run: Run, given: RunFeedback, tenant: Tenant, library: Library) -> Iterator[str]:
    """A correction is kept word for word, and applies to its user at once."""
    user, question, may = given.id, run.admitted.request.text, library.agents[run.admitted.agent].memory.propose
    defined = definition_in(given.text, question)
    if not defined and "persona" in may and (trait := wish_in(given.text, given)):
        persona_of(tenant, user).add(trait)
        yield f"Noted: {trait.sentence}"
        return
    if "lessons" not in may:
        return
    say, mean = defined or ("", "")
    origin = Memory(id=lesson_id(say, mean) if defined else lesson_id(given.text), at=given.at, key=given.key)
    words = {"text": given.text, "say": say, "mean": mean, "prompt": "" if defined else redacted(question)}
    sure = {"status": "active", "confidence": CORRECTED, "reason": "its user said so", "user": user, "run": run.id}
    lesson = Lesson(**vars(origin), **words, **sure, kind="term" if defined else "note", origin="correction")
    teaching.adopt(tenant, lesson)
    yield _effect(lesson, library)


def _effect(lesson: Lesson, library: Library) -> str:
    if holds_figure(lesson.text):
        return (
            f"Lesson {lesson.id} is kept, but will not be used: it holds a figure, and figures come only from the data."
        )
    if lesson.say.casefold() in map(str.casefold, library.organisation.terms):
        return f"Lesson {lesson.id} is kept, but the organisation's own meaning of “{lesson.say}” comes first."
    if lesson.kind == "term":
        return f"Lesson {lesson.id}: “{lesson.say}” is now read as “{lesson.mean}”."
    return f"Lesson {lesson.id} is kept for a language model. To teach the built-in planner, write: X means Y."
