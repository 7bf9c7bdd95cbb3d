"""Advice on trial is applied in every other run that it matches, and judged against the runs in between."""

from collections.abc import Sequence
from statistics import mean
from typing import Literal

from milliner.memory.lessons import Lesson
from milliner.memory.similarity import mentions
from milliner.memory.store import Memory, MemoryStore
from milliner.store.tenancy import Tenant

Opinion = Literal["accept", "reject", "correct"]
LEAST_SAMPLE = 4
"""Runs with the lesson, and as many without."""
QUORUM = 2
"""No one user can undo a shared lesson."""
MOST_TRIALS = 100
MOST_CASES = 500


class Trial(Memory):
    """Its id is its run's."""

    user: str
    applied: bool
    troubles: int
    """Refusals by gates, retries, clarifications, and not answering."""
    answered: bool
    opinion: Opinion | None = None


class AcceptedRun(Memory):
    """An accepted run, which no lesson may give another meaning."""

    user: str
    question: str
    read_as: str
    """The question as reworded, and the scope of its answer."""

    def is_changed_by(self, lesson: Lesson) -> bool:
        is_about = lesson.kind == "term" and mentions(self.question, lesson.say)
        return is_about and not mentions(self.read_as, lesson.mean)


def trials_of(tenant: Tenant, lesson: Lesson) -> MemoryStore[Trial]:
    return MemoryStore(tenant, "trial", Trial, MOST_TRIALS, (lesson.scope, lesson.user, lesson.id))


def cases_of(tenant: Tenant) -> MemoryStore[AcceptedRun]:
    return MemoryStore(tenant, "case", AcceptedRun, MOST_CASES)


def is_applied(lesson: Lesson) -> bool:
    return lesson.status == "active" or lesson.matched % 2 == 0


def judged(lesson: Lesson, trials: Sequence[Trial]) -> Lesson:
    """Judging goes on after it is active, since opinions come late."""
    with_it, without = ([trial for trial in trials if trial.applied is arm] for arm in (True, False))
    if min(len(with_it), len(without)) < LEAST_SAMPLE:
        return lesson
    objectors = {trial.user for trial in with_it if _is_rejected(trial)}
    if len(objectors) >= QUORUM and mean(map(_is_rejected, with_it)) > mean(map(_is_rejected, without)):
        return lesson.having(status="rolled back", reason="answers were rejected more often with it than without")
    if lesson.status == "canary" and mean(t.troubles for t in with_it) > mean(t.troubles for t in without):
        return lesson.having(status="rolled back", reason="runs had more refusals and retries with it than without")
    return lesson.having(status="active", reason="it passed its canary")


def _is_rejected(trial: Trial) -> bool:
    """Rejecting a run that gave no answer only says that one was wanted."""
    return trial.opinion in ("reject", "correct") and trial.answered
