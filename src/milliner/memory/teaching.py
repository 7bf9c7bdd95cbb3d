"""How a lesson comes to be, gains and loses confidence, and reaches more people."""

from datetime import datetime

from milliner.errors import InvalidInput
from milliner.memory.canaries import QUORUM, Opinion, Trial, cases_of, judged, trials_of
from milliner.memory.lessons import CORRECTED, Lesson, Reach, keep, lessons_of
from milliner.memory.recall import Use
from milliner.memory.redaction import MARK, holds_figure, redacted
from milliner.memory.similarity import words_of
from milliner.registry.files import SHIPPED, read_folder
from milliner.store.tenancy import Tenant

SUPPORT_NEEDED = {"user": 2, "workspace": 3}
STRENGTHENED, WEAKENED, CONTRADICTED = 1.2, 0.5, 0.3
COPY = "(shared)"
"""The text of a user's own copy of a shared lesson."""


def observe(tenant: Tenant, lesson: Lesson) -> None:
    """A lesson from a run starts as a draft, and is used once enough runs have given rise to it."""
    held = next(
        (each for each in lessons_of(tenant, lesson.scope, lesson.user) if each.meaning == lesson.meaning), None
    )
    if held and held.status != "expired":
        lesson = held.having(support=held.support + 1, used_at=lesson.at)
    if lesson.status == "draft" and lesson.support >= SUPPORT_NEEDED[lesson.scope]:
        lesson = lesson.having(status=lesson.first_live_status, reason="it came up again")
    adopt(tenant, lesson)


def adopt(tenant: Tenant, lesson: Lesson) -> None:
    """Whatever gave its words another meaning fades."""
    for other in lessons_of(tenant, lesson.scope, lesson.user) if lesson.kind in ("term", "reply") else ():
        if other.id != lesson.id and (other.kind, words_of(other.say)) == (lesson.kind, words_of(lesson.say)):
            keep(tenant, other.weighed(CONTRADICTED, f"lesson {lesson.id} contradicts it"))
    keep(tenant, lesson)


def count(tenant: Tenant, use: Use, trial: Trial) -> None:
    if lesson := lessons_of(tenant, use.scope, trial.user).get(use.lesson):
        trials_of(tenant, lesson).add(trial)
        if lesson.status in ("canary", "active") and not lesson.changes_meaning:
            keep(tenant, judged(lesson, list(trials_of(tenant, lesson))))


def weigh(tenant: Tenant, use: Use, run_id: str, user: str, opinion: Opinion) -> Lesson | None:
    """A user's opinion of a run moves only their own lessons, or their own copy of shared advice."""
    lesson = lessons_of(tenant, use.scope, user).get(use.lesson)
    if lesson and (trial := trials_of(tenant, lesson).get(run_id)):
        count(tenant, use, trial.model_copy(update={"opinion": opinion}))
    if not (lesson and use.applied) or opinion == "correct":
        return None
    if lesson.scope != "user" and (opinion == "accept" or lesson.changes_meaning):
        return None
    factor = STRENGTHENED if opinion == "accept" else WEAKENED
    own = _own_copy(tenant, lesson, user).weighed(factor, "its user rejected the answers")
    keep(tenant, own)
    return own


def disable(tenant: Tenant, lesson: Lesson, user: str | None = None) -> None:
    """For everyone whom it reaches, or for one user."""
    off = lesson if user is None else _own_copy(tenant, lesson, user)
    keep(tenant, off.having(status="disabled", reason="it was turned off"))


def enable(tenant: Tenant, lesson: Lesson, now: datetime) -> Lesson:
    """A user's own lesson, or their copy of a shared one, after it was turned off or lost its confidence."""
    status = "draft" if lesson.text == COPY else lesson.first_live_status
    confidence = max(lesson.confidence, CORRECTED)
    adopt(
        tenant, on := lesson.having(status=status, confidence=confidence, used_at=now, reason="it was turned back on")
    )
    return on


def _own_copy(tenant: Tenant, lesson: Lesson, user: str) -> Lesson:
    """Of a shared lesson, it has the id and the confidence but not the words, which are another's to erase."""
    blank = {"text": COPY, "say": "", "mean": "", "prompt": "", "run": "", "key": tenant.user_key(user).id}
    return lessons_of(tenant, "user", user).get(lesson.id) or lesson.having(
        scope="user", user=user, status="draft", **blank
    )


def approve(tenant: Tenant, lesson: Lesson, by: str, scope: Reach, now: datetime) -> Lesson:
    """Rule: access-widens-only-by-approval. A named person sends a lesson beyond its user."""
    if not by.strip():
        raise InvalidInput("Approval needs the name of the person who gives it.")
    if holds_figure(lesson.text) or MARK in lesson.prompt or redacted(lesson.text) != " ".join(lesson.text.split()):
        raise InvalidInput(f"Lesson {lesson.id} holds a figure, a secret or an identifier, so it cannot be shared.")
    fresh = {"user": "", "matched": 0, "used_at": now, "approved_by": by, "reason": f"{by} approved it"}
    shared = lesson.having(scope=scope, status=lesson.first_live_status, **fresh)
    if scope == "platform":
        shared = _for_every_tenant(shared, lesson, tenant)
    trials_of(tenant, shared).clear()
    if len({case.user for case in cases_of(tenant) if case.is_changed_by(shared)}) >= QUORUM:
        keep(tenant, shared := shared.having(status="rolled back", reason="it would change answers that were accepted"))
    else:
        adopt(tenant, shared)
    return shared


def _for_every_tenant(shared: Lesson, lesson: Lesson, tenant: Tenant) -> Lesson:
    shipped = read_folder(SHIPPED)
    if lesson.kind != "advice" or not {f"rule/{lesson.say}", f"skill/{lesson.prompt}"} <= shipped.keys():
        raise InvalidInput(f"Lesson {lesson.id} holds this tenant's own words, so it cannot go to the platform.")
    if lesson.status != "active":
        raise InvalidInput(f"Lesson {lesson.id} must pass its canary here before it goes to the platform.")
    return shared.having(status="active", run="", key=lessons_of(tenant, "platform").tenant.key.id)
