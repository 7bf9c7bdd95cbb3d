"""Reads a question in the light of what is remembered, and shapes the answer to its reader."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.evidence.claims import Item
from milliner.language.follow_ups import follow
from milliner.language.lexicon.guesses import GUESSED
from milliner.language.parser import Parser, ParseResult
from milliner.language.reading import Reading, Unresolved
from milliner.language.tree import QuestionTree
from milliner.memory.history import Turn
from milliner.memory.lessons import Lesson
from milliner.memory.recall import Memories, lesson_used
from milliner.memory.similarity import mentions, words_of
from milliner.notes import Note, basis, warning
from milliner.semantic.catalog import Match

MOST_IN_SHORT = 2


def read_in_context(text: str, parser: Parser, matches: Sequence[Match], memories: Memories) -> ParseResult:
    last = next((turn for turn in reversed(memories.turns) if turn.scope), None)
    if last is None:
        return parser.read(text, matches)
    if (followed := follow(text, _tree_of(last, parser), parser, matches)) is not None:
        return _noted(
            followed, basis("follow-up", f"This follows on from the last answer, which was of: {last.scope}.")
        )
    alone = parser.read(text, matches)
    if (
        last.period
        and isinstance(alone, list)
        and alone[0].intent == "show"
        and alone[0].query.metrics
        and not alone[0].query.period
    ):
        lapsed = f'This is not limited to {last.period.label}, as the last answer was. Start with "and" to follow on.'
        return _noted(alone, warning("period-not-carried-over", lapsed))
    return alone


def _tree_of(turn: Turn, parser: Parser) -> QuestionTree | None:
    """Its reading is read again, so that the tree holds nothing that this user's catalog lacks."""
    filters = (wanted for query in (turn.query, turn.versus) if query for wanted in query.every_filter())
    named = (
        (f.field, v)
        for f in filters
        if f.field in parser.schema.catalog.fields and f.op in ("is", "is_not")
        for v in f.values
    )
    matches = [Match(phrase=value, field=field, value=value) for field, value in named if isinstance(value, str)]
    outcome = parser.read(turn.reading or turn.scope, matches, guessing=False) if turn.reading or turn.query else None
    if not isinstance(outcome, list):
        return None
    same = [reading for reading in outcome if reading.text == turn.reading]
    is_whole = turn.intent != "share" and not outcome[1:]
    return same[0].question if same else outcome[0].question if is_whole else None


def _noted(outcome: ParseResult, note: Note) -> ParseResult:
    if isinstance(outcome, Unresolved):
        return replace(outcome, readings=tuple(reading.noting(note) for reading in outcome.readings))
    return [reading.noting(note) for reading in outcome]


def confirmed(doubt: Unresolved, text: str, memories: Memories) -> Reading | None:
    """The reading that the user chose when they last asked this very question."""
    lesson = memories.meaning_of(text)
    return next((r.noting(lesson_used(lesson)) for r in doubt.readings if lesson and r.text == lesson.mean), None)


def taught(doubt: Unresolved, text: str, memories: Memories) -> Reading | None:
    """The reading that holds what the user chose, when these words were last in doubt."""
    lesson = memories.meaning_of(doubt.words) if doubt.words else None
    whole = [reading for reading in doubt.readings if not reading.is_partial]
    if lesson is None or not whole:  # a lesson on one word does not say that another may be left out
        return None
    if doubt.code == GUESSED:
        return _as_guessed(whole, lesson)
    said = [set(words_of(reading.text)) for reading in whole]
    common = set.intersection(*said) if said[1:] else set(words_of(text))
    fits = [len((words - common).intersection(words_of(lesson.mean))) - len(words - common) / 100 for words in said]
    is_clear = max(fits) > 0 and fits.count(max(fits)) == 1
    return whole[fits.index(max(fits))].noting(lesson_used(lesson)) if is_clear else None


def _as_guessed(readings: Sequence[Reading], lesson: Lesson) -> Reading | None:
    """The one reading that takes an unknown word for something that the chosen reading had."""
    chosen = set(words_of(lesson.mean))
    meanings = ((r, note.fields["meaning"]) for r in readings for note in r.notes if note.code == GUESSED)
    fitting = [reading for reading, meaning in meanings if chosen.issuperset(words_of(meaning))]
    return fitting[0].noting(lesson_used(lesson)) if len(fitting) == 1 else None


def precedent(memories: Memories) -> Reading | None:
    """The query that answered the very same words to this user's liking, unless it has fixed a period that moves."""
    for note in memories.takeaways:
        if note.accepted and note.query and words_of(note.question) == words_of(memories.question):
            dated = [note.query.period, *(str(v) for each in note.query.filters for v in each.values if "-" in str(v))]
            if all(mentions(note.question, phrase) for phrase in dated if phrase):
                used = basis("precedent", f"This is read as it was in run {note.id}, which you accepted.")
                return Reading(note.query, note.intent, note.versus, text=note.reading or note.scope, notes=(used,))
    return None


def unapplied(memories: Memories) -> list[Note]:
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
    is_list = all(item.kind in ("level", "breakdown", "change", "table") for item in items)
    ordered = sorted(items, key=lambda item: item.metric not in usual) if is_list else list(items)
    if memories.length != "short" or not any(item.kind in ("table", "driver") for item in items):
        return ordered
    return [item for place, item in enumerate(ordered) if place < MOST_IN_SHORT or item.kind == "table"]
