"""Feedback on runs, the lessons that come of it, and proposals."""

from datetime import UTC, datetime

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.learning import approval, mining
from milliner.learning.diffs import diff_of, visible
from milliner.memory import teaching
from milliner.memory.canaries import Opinion
from milliner.memory.feedback import RunFeedback, feedback_on
from milliner.memory.lessons import Lesson, Reach, Status, all_lessons, lessons_of
from milliner.registry.definitions import Library
from milliner.registry.proposals import Proposal, Ruling, Sample
from milliner.registry.registry import Registry
from milliner.runs.feedback import give_feedback
from milliner.server.errors import Conflict, NotFound
from milliner.server.services.runs import RunService, visible_run
from milliner.store.tenancy import Tenant


class LessonSummary(Frozen):
    id: str
    user: str | None
    """Whose it is, or null for a shared one. The same lesson has the same id for each user."""
    scope: Reach
    kind: str
    text: str
    say: str
    mean: str
    status: Status
    reason: str
    confidence: float
    run_id: str | None


class ProposalSummary(Frozen):
    id: str
    kind: str
    name: str
    why: str
    status: str
    diff: str
    runs: tuple[str, ...]
    samples: tuple[Sample, ...]
    ruling: Ruling | None


def record_feedback(service: RunService, run_id: str, opinion: Opinion, text: str) -> list[str]:
    with service.open("ask") as (tenant, caller):
        if visible_run(tenant, caller, run_id).ending is None:
            raise Conflict(f"Run {run_id} has not ended yet.")
        return give_feedback(tenant, run_id, opinion, text, caller.user.name)


def own_feedback(service: RunService, run_id: str) -> RunFeedback | None:
    with service.open() as (tenant, caller):
        return feedback_on(tenant, run_id).get(caller.user.name)


def lessons(service: RunService) -> list[LessonSummary]:
    """Only a reviewer sees more than their own: a lesson's words may name what a narrower view hides."""
    with service.open("ask") as (tenant, caller):
        held = all_lessons(tenant) if caller.may("review") else lessons_of(tenant, "user", caller.user.name)
        return [_lesson(lesson) for lesson in held if lesson.scope != "platform"]


def share_lesson(service: RunService, lesson_id: str, user: str | None) -> LessonSummary:
    """With the tenant, and no further."""
    with service.open("review") as (tenant, caller), tenant.database.transaction():
        lesson = _find_lesson(tenant, lesson_id, user)
        if lesson.user and lessons_of(tenant, "workspace").get(lesson.id) and not (lesson.say or lesson.prompt):
            raise Conflict("That is one user's standing with a lesson that is already shared.")
        return _lesson(teaching.approve(tenant, lesson, caller.user.name, "workspace", datetime.now(UTC)))


def disable_lesson(service: RunService, lesson_id: str, user: str | None) -> LessonSummary:
    is_own = user == service.identity.user
    with service.open("ask" if is_own else "review") as (tenant, _), tenant.database.transaction():
        teaching.disable(tenant, _find_lesson(tenant, lesson_id, user))
        return _lesson(_find_lesson(tenant, lesson_id, user))


def proposals(service: RunService) -> list[ProposalSummary]:
    with service.open("review") as (tenant, _):
        library = Registry(tenant).current()[0]
        return [_proposal(proposal, library) for proposal in mining.proposals_of(tenant)]


def reject_proposal(service: RunService, proposal_id: str, why: str) -> ProposalSummary:
    with service.open("review") as (tenant, caller):
        try:
            proposal = mining.find(tenant, proposal_id)
        except InvalidInput as error:
            raise NotFound("There is no such proposal.") from error
        if proposal.ruling:
            raise Conflict(f"Proposal {proposal.id} was already {proposal.status} by {proposal.ruling.by}.")
        approval.reject(proposal, caller.user.name, why, tenant)
        return _proposal(mining.find(tenant, proposal.id), Registry(tenant).current()[0])


def _find_lesson(tenant: Tenant, lesson_id: str, user: str | None) -> Lesson:
    if lesson := lessons_of(tenant, "user" if user else "workspace", user or "").get(lesson_id):
        return lesson
    raise NotFound("There is no such lesson.")


def _lesson(lesson: Lesson) -> LessonSummary:
    same = lesson.model_dump(include={"id", "scope", "kind", "status", "reason", "confidence"})
    words = {"text": visible(lesson.text), "say": visible(lesson.say), "mean": visible(lesson.mean)}
    return LessonSummary(user=lesson.user or None, run_id=lesson.run or None, **same, **words)


def _proposal(proposal: Proposal, library: Library) -> ProposalSummary:
    draft, same = proposal.draft, proposal.model_dump(include={"why", "runs", "samples", "ruling"})
    diff = diff_of(draft, library)
    return ProposalSummary(id=proposal.id, kind=draft.kind, name=draft.name, status=proposal.status, diff=diff, **same)
