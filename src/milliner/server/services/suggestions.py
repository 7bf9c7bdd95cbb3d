"""Questions that are known to work on the caller's view of the data."""

from contextlib import suppress

from milliner.errors import MillinerError
from milliner.frozen import Frozen
from milliner.language import suggestions
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of


class Completions(Frozen):
    completions: list[str]


def starters(service: RunService) -> list[str]:
    with session_of(service) as session:
        return suggestions.starter_questions(session)


def completions(service: RunService, text: str) -> Completions:
    """For no text, the questions to start with."""
    if not text.strip():
        return Completions(completions=starters(service))
    with session_of(service) as session:
        return Completions(completions=suggestions.complete(text, session))


def after(service: RunService, run_id: str) -> list[str]:
    answer = service.load(run_id).answer
    with session_of(service) as session:
        return suggestions.next_questions(answer.reading, session) if answer and answer.reading else []


def unknown_words(service: RunService, text: str) -> list[str]:
    """None while the data cannot be opened."""
    with suppress(MillinerError), session_of(service) as session:
        return suggestions.unknown_words(text, session)
    return []
