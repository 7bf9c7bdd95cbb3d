"""Keeps shared lessons and the organisation's terms from showing a name beyond a user's access."""

from collections.abc import Iterable
from dataclasses import replace

from milliner.errors import MillinerError
from milliner.memory.lessons import Lesson
from milliner.memory.recall import Memories
from milliner.semantic.session import DataSession


def visible(lessons: Iterable[Lesson], session: DataSession) -> list[Lesson]:
    """The user's own, and those of others that name nothing out of sight, without their authors' asides."""
    return [
        lesson if lesson.scope == "user" else lesson.having(text=lesson.wording)
        for lesson in lessons
        if lesson.scope == "user"
        or lesson.kind == "advice"
        or _may_show(lesson.say, lesson.mean or f"{lesson.text} {lesson.prompt}", session)
    ]


def within_access(memories: Memories, session: DataSession) -> Memories:
    """Rule: runs-see-only-what-access-allows."""
    terms = {say: mean for say, mean in memories.terms.items() if _may_show("", mean, session)}
    return replace(memories, terms=terms, lessons=visible(memories.lessons, session))


def _may_show(term: str, meaning: str, session: DataSession) -> bool:
    """A term is often a made-up word, so only its meaning must be in words that the user's data explains."""
    try:
        if (view := session.view) is None:
            return True
        from milliner.semantic.access.names import has_unknown_word, names_withheld

        view = replace(view, data=session.data)  # with the books' views, which its catalog names
        if session.access.rows and has_unknown_word(meaning, view, session.vocabulary):
            return False
        return not any(names_withheld(text, view, session.vocabulary) for text in (term, meaning) if text)
    except MillinerError:  # the run's first step will report what is wrong with the sources
        return False
