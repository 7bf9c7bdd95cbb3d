"""Reads a question in the light of what is remembered, and shapes the answer to its reader."""

import re
from collections.abc import Callable, Sequence

from milliner.evidence.claims import Item
from milliner.memory.recall import Memories, lesson_used
from milliner.memory.similarity import mentions, words_of
from milliner.notes import Note, basis, warning
from milliner.reasoners.dialogue import Stuck, ask
from milliner.reasoners.planner.following import Cues, Follower
from milliner.reasoners.planner.parser import read_question
from milliner.reasoners.planner.reading import Doubt, Reading
from milliner.reasoners.scripts import Job, Script, call
from milliner.semantic.query import Query
from milliner.tools.outputs import Described

MOST_IN_SHORT = 2


def understand(job: Job) -> Script[Reading]:
    held, replies, notes = job.session, list[str](), list(_unapplied(job.memories))
    while True:
        described = (yield call("describe_data", search=" ".join([job.request, *replies]))).output
        if not isinstance(described, Described):
            raise Stuck.at(described)

        def read(question: str, described: Described = described) -> Reading | Doubt:
            return read_question(question, held.catalog, held.vocabulary, described.matches, held.today, replies)

        reading = _follow_up(job, read) or read(job.request)
        if isinstance(reading, Doubt) and not replies:
            reading = _precedent(job.memories) or reading
        if isinstance(reading, Reading):
            return reading.model_copy(update={"assumptions": (*notes, *reading.assumptions)})
        words = reading.words or next(iter(re.findall(r'"([^"]+)"', reading.message)), "")
        lesson = job.memories.meaning_of(words)
        if lesson and lesson.mean in reading.options and lesson_used(lesson) not in notes:
            replies.append(lesson.mean)
            notes.append(lesson_used(lesson))
        else:
            replies.append((yield from ask(reading.message, reading.options, "unclear-words", words=words)))


def _follow_up(job: Job, read: Callable[[str], Reading | Doubt]) -> Reading | Doubt | None:
    """Of the last turn that was answered."""
    held, last = job.session, next((turn for turn in reversed(job.memories.turns) if turn.scope), None)
    if last is None:
        return None
    cues = Cues.model_validate(held.vocabulary.follow_ups)
    followed = Follower(last, last.query or Query(), read, cues, held.today, held.catalog.calendar).follow(job.request)
    if followed is None and last.period and isinstance(alone := read(job.request), Reading):
        is_of_all_time = alone.query.metrics and not alone.query.period and alone.intent != "why"
        note = warning(
            "period-not-carried-over",
            f'This is not limited to {last.period.label}, as the last answer was. Start with "and" to follow on.',
        )
        return alone.model_copy(update={"assumptions": (note, *alone.assumptions)}) if is_of_all_time else alone
    return followed


def _precedent(memories: Memories) -> Reading | None:
    """The query that answered the very same words to this user's liking, unless it has fixed a period that moves."""
    for note in memories.takeaways:
        if note.accepted and note.query and words_of(note.question) == words_of(memories.question):
            dated = [note.query.period, *(str(v) for each in note.query.filters for v in each.values if "-" in str(v))]
            if all(mentions(note.question, phrase) for phrase in dated if phrase):
                used = basis("precedent", f"This is read as it was in run {note.id}, which you accepted.")
                return Reading(query=note.query, intent=note.intent, versus=note.versus, assumptions=(used,))
    return None


def _unapplied(memories: Memories) -> list[Note]:
    return [
        warning(
            "correction-not-applied",
            f"You corrected an answer to this question (lesson {lesson.id}), "
            "in words that only a language model can apply.",
        )
        for lesson in memories.lessons
        if lesson.kind == "note" and words_of(lesson.prompt) == words_of(memories.question)
    ]


def shaped(items: Sequence[Item], memories: Memories) -> list[Item]:
    """Of like claims, those on the reader's usual metrics come first. A short answer leaves the rest to its table."""
    usual = {trait.metric for trait in memories.traits if trait.metric}
    is_list = all(item.kind in ("level", "change", "table") for item in items)
    ordered = sorted(items, key=lambda item: item.metric not in usual) if is_list else list(items)
    if memories.length != "short" or not any(item.kind in ("table", "driver") for item in items):
        return ordered
    return [item for place, item in enumerate(ordered) if place < MOST_IN_SHORT or item.kind == "table"]
