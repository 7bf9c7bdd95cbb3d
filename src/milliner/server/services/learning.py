"""Feedback on runs, the lessons that come of it, and proposals."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.formats import listed
from milliner.frozen import Frozen
from milliner.learning import approval, mining
from milliner.learning.diffs import diff_of, visible
from milliner.memory import teaching, visibility
from milliner.memory.canaries import Opinion
from milliner.memory.feedback import RunFeedback, feedback_on
from milliner.memory.lessons import Lesson, Reach, Status, all_lessons, lessons_of
from milliner.memory.redaction import holds_figure
from milliner.memory.similarity import words_of
from milliner.registry.definitions import Library
from milliner.registry.proposals import Proposal, Ruling, Sample
from milliner.registry.registry import Registry
from milliner.runs.feedback import give_feedback
from milliner.server.errors import Conflict, NotFound
from milliner.server.services import suggestions
from milliner.server.services.runs import RunService, visible_run
from milliner.server.services.sessions import session_of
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
    problem: str | None = None
    """Why it changes no answer, whatever its status."""
    is_muted: bool = False
    """It is shared, and the caller has turned it off for themselves."""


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


@dataclass(frozen=True)
class Taught:
    """What came of one piece of feedback."""

    text: str
    effects: list[str]
    is_unused: bool = False
    changes_the_reading: bool = False


def teach(service: RunService, run_id: str, opinion: Opinion, text: str) -> Taught:
    with service.open("ask") as (tenant, caller):
        run = visible_run(tenant, caller, run_id)
        if run.ending is None and not (run.awaited and opinion == "correct"):
            raise Conflict(f"Run {run_id} has not ended yet.")
        effects = give_feedback(tenant, run_id, opinion, text, caller.user.name)
        drawn = [each for each in lessons_of(tenant, "user", caller.user.name) if text and each.text == text]
    if not drawn:
        return Taught(effects[-1] if text else "Thank you. That is recorded.", effects)
    [lesson] = _summaries(service, drawn[-1:])
    if lesson.problem:
        said = f"That is kept, but will not be used. {lesson.problem}"
        return Taught(said, [*effects[: max(1, len(effects) - 1)], said], is_unused=True)
    if lesson.kind == "term":
        return Taught(f"From now on, “{lesson.say}” is read as “{lesson.mean}”.", effects, changes_the_reading=True)
    return Taught("That is kept, and goes to the model with questions like this one.", effects)


def own_feedback(service: RunService, run_id: str) -> RunFeedback | None:
    with service.open() as (tenant, caller):
        return feedback_on(tenant, run_id).get(caller.user.name)


def lessons(service: RunService, *, shared: bool = False) -> list[LessonSummary]:
    """A reviewer gets everyone's. Anyone else gets their own and, with `shared`, the tenant's that they may see."""
    with service.open("ask") as (tenant, caller):
        held = all_lessons(tenant) if caller.may("review") else list(lessons_of(tenant, "user", caller.user.name))
        common = list(lessons_of(tenant, "workspace")) if shared and not caller.may("review") else []
    if common:
        with suppress(MillinerError), session_of(service) as session:
            held += [each for each in visibility.visible(common, session) if each.status in ("canary", "active")]
    return _summaries(service, [lesson for lesson in held if lesson.scope != "platform"])


def share_lesson(service: RunService, lesson_id: str, user: str | None) -> LessonSummary:
    """With the tenant, and no further."""
    with service.open("review") as (tenant, caller), tenant.database.transaction():
        lesson = _find_lesson(tenant, lesson_id, user)
        if lesson.text == teaching.COPY:
            raise Conflict("That is one user's standing with a lesson that is already shared.")
        return _lesson(teaching.approve(tenant, lesson, caller.user.name, "workspace", datetime.now(UTC)))


def disable_lesson(service: RunService, lesson_id: str, user: str | None) -> LessonSummary:
    with service.open("ask" if user == service.identity.user else "review") as (tenant, _):
        with tenant.database.transaction():
            teaching.disable(tenant, _find_lesson(tenant, lesson_id, user))
        return _lesson(_find_lesson(tenant, lesson_id, user))


def enable_lesson(service: RunService, lesson_id: str, user: str | None) -> LessonSummary:
    """A shared lesson is approved afresh."""
    if user is None:
        return share_lesson(service, lesson_id, None)
    with (
        service.open("ask" if user == service.identity.user else "review") as (tenant, _),
        tenant.database.transaction(),
    ):
        return _lesson(teaching.enable(tenant, _find_lesson(tenant, lesson_id, user), datetime.now(UTC)))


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


def _summaries(service: RunService, held: Sequence[Lesson]) -> list[LessonSummary]:
    with service.open() as (tenant, caller):
        library, own = Registry(tenant).current()[0], list(lessons_of(tenant, "user", caller.user.name))
    muted = {lesson.id for lesson in own if lesson.status == "disabled"}
    return [
        _lesson(lesson, _problem(lesson, own, library, service), is_muted=not lesson.user and lesson.id in muted)
        for lesson in held
    ]


def _problem(lesson: Lesson, own: Iterable[Lesson], library: Library, service: RunService) -> str | None:
    has_model = service.model or any(agent.model for agent in library.agents.values())
    if lesson.kind != "advice" and holds_figure(lesson.text):
        return "It holds a figure, and figures come only from the data."
    if lesson.kind in ("note", "advice"):
        return None if has_model else "Only a language model can follow it, and none is connected. Write: X means Y."
    if words_of(lesson.say) in map(words_of, library.organisation.terms):
        return f"Your organisation's own meaning of “{lesson.say}” comes first."
    rivals = (each for each in own if each.status == "active" and each.id != lesson.id and not lesson.user)
    if any((each.kind, words_of(each.say)) == (lesson.kind, words_of(lesson.say)) for each in rivals):
        return f"Your own meaning of “{lesson.say}” comes first."
    if lesson.kind == "term" and not has_model and (unknown := suggestions.unknown_words(service, lesson.mean)):
        return f"Nothing in the data is called {listed([f'“{word}”' for word in unknown], 'or')}."
    return None


def _lesson(lesson: Lesson, problem: str | None = None, *, is_muted: bool = False) -> LessonSummary:
    same = lesson.model_dump(include={"id", "scope", "kind", "status", "reason", "confidence"})
    words = {"text": visible(lesson.text), "say": visible(lesson.say), "mean": visible(lesson.mean)}
    about = {"user": lesson.user or None, "run_id": lesson.run or None, "problem": problem, "is_muted": is_muted}
    return LessonSummary(**about, **same, **words)


def _proposal(proposal: Proposal, library: Library) -> ProposalSummary:
    draft, same = proposal.draft, proposal.model_dump(include={"why", "runs", "samples", "ruling"})
    diff = diff_of(draft, library)
    return ProposalSummary(id=proposal.id, kind=draft.kind, name=draft.name, status=proposal.status, diff=diff, **same)
