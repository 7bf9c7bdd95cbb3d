"""What was learned from use, whom it is for, and how sure it is."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal, Self

from pydantic import model_validator

from milliner.memory.redaction import holds_figure
from milliner.memory.similarity import mentions, nearest, words_of
from milliner.memory.store import Memory, MemoryStore
from milliner.store.tenancy import Tenant

Reach = Literal["user", "workspace", "platform"]
Status = Literal["draft", "canary", "active", "rolled back", "disabled", "expired"]
Origin = Literal["correction", "clarification", "gate", "retry", "visual", "starter"]
LIVE = ("draft", "canary", "active")
MOST_LESSONS = 300
PLATFORM = "(platform)"
"""No tenant can have this name."""
CORRECTED, INFERRED, LEAST_CONFIDENCE = 0.9, 0.5, 0.3
IDLE = timedelta(days=180)
TERM, MEANING = r"(?P<say>[^.,;:]{1,60}?)", r"(?P<mean>[^;]{1,120}?)"
DEFINITIONS = (
    rf"(?:by|when (?:I|we) say) {TERM},? (?:I|we) mean(?:t)? {MEANING}",
    rf"{TERM} (?:means|stands for|is short for|refers to|is (?:our|my|another) (?:word|name|term) for|=) {MEANING}",
    rf"(?:read|treat) {TERM} as {MEANING}",
    rf"use {MEANING} for {TERM}",
    rf"(?:we|I) call {MEANING} \"{TERM}\"",
)
LOOSE = rf"{TERM} (?:is|are|should be) {MEANING}"
"""Taken as a definition only of words that the question had."""


class Lesson(Memory):
    """Rule: access-widens-only-by-approval. It can reword a question or advise a model, and nothing else."""

    kind: Literal["term", "reply", "note", "advice"]
    """A term reads `say` as `mean`. A reply does so only when `say` is in doubt. The others are for a model."""
    text: str
    say: str = ""
    mean: str = ""
    prompt: str = ""
    """For a note, the question that was corrected. For advice, the outcome that it is for."""
    scope: Reach = "user"
    user: str = ""
    status: Status = "draft"
    confidence: float = INFERRED
    origin: Origin
    run: str = ""
    support: int = 1
    """How many runs have given rise to it."""
    matched: int = 0
    used_at: datetime | None = None
    approved_by: str = ""
    reason: str = ""
    """Why it has its status."""

    @model_validator(mode="before")
    @classmethod
    def _only_advice_is_on_canary(cls, stored: Any) -> Any:
        """Release 0.1 put every kind there, so that one question gave two figures in turn."""
        is_misplaced = isinstance(stored, dict) and stored.get("status") == "canary" and stored.get("kind") != "advice"
        return {**stored, "status": "active"} if is_misplaced else stored

    @property
    def changes_meaning(self) -> bool:
        """Whether it can change which figure a question gets. Such a lesson is never tried on only some runs."""
        return self.kind != "advice"

    @property
    def first_live_status(self) -> Status:
        return "active" if self.changes_meaning else "canary"

    @property
    def wording(self) -> str:
        """A definition, without whatever else its author typed."""
        return f"{self.say} means {self.mean}" if self.mean else self.text

    @property
    def meaning(self) -> str:
        """The same for a reply whatever id it was stored under."""
        return lesson_id(self.kind, self.say, self.mean) if self.kind == "reply" else self.id

    def having(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def weighed(self, factor: float, reason: str) -> Self:
        confidence = min(self.confidence * factor, 1)
        lost = {"status": "disabled", "reason": reason} if confidence < LEAST_CONFIDENCE else {}
        return self.having(confidence=confidence, **lost)

    def is_idle(self, now: datetime) -> bool:
        """A meaning that was shared stands until a person turns it off: a year-end term is idle for eleven months."""
        is_lasting = self.changes_meaning and self.scope != "user"
        return not is_lasting and self.status in LIVE and now - (self.used_at or self.at) > IDLE

    def matches(self, question: str, outcome: str) -> bool:
        if self.kind == "advice":
            return self.prompt == outcome
        if holds_figure(self.text):
            return False
        return bool(nearest(question, [self.prompt], 1)) if self.kind == "note" else mentions(question, self.say)


def lesson_id(*meaning: str) -> str:
    """The same lesson, learned twice, is one."""
    return f"l{hashlib.sha256(repr([words_of(part) for part in meaning]).encode()).hexdigest()[:8]}"


def lessons_of(tenant: Tenant, scope: Reach, user: str = "") -> MemoryStore[Lesson]:
    if scope == "platform":
        key = tenant.keyring.obtain(f"tenant/{PLATFORM}", tenant.keyring.master)
        tenant = replace(tenant, name=PLATFORM, key=key)
    return MemoryStore(tenant, "lesson", Lesson, MOST_LESSONS, (scope, user if scope == "user" else ""))


def lessons_for(tenant: Tenant, user: str) -> Iterator[Lesson]:
    """The user's own first. No other user's is ever read."""
    scopes: tuple[Reach, ...] = ("user", "workspace", "platform")
    return (lesson for scope in scopes for lesson in lessons_of(tenant, scope, user))


def all_lessons(tenant: Tenant) -> list[Lesson]:
    """For a reviewer: the shared ones, and then each user's."""
    stores = [lessons_of(tenant, "workspace"), lessons_of(tenant, "platform")]
    stores += [lessons_of(tenant, "user", learner.id) for learner in _learners(tenant)]
    return [lesson for store in stores for lesson in store]


def keep(tenant: Tenant, lesson: Lesson) -> None:
    if lesson.scope == "user" and not _learners(tenant).get(lesson.user):
        _learners(tenant).put(Memory(id=lesson.user, at=lesson.at, key=tenant.user_key(lesson.user).id))
    lessons_of(tenant, lesson.scope, lesson.user).add(lesson)


def _learners(tenant: Tenant) -> MemoryStore[Memory]:
    """Who has lessons. A memory store's name does not give away its owner."""
    return MemoryStore(tenant, "memory", Memory, MOST_LESSONS, ("learners",))


def definition_in(correction: str, question: str) -> tuple[str, str] | None:
    """The words that a correction defines, and their meaning."""
    said = re.sub(
        r"(?i)^(?:no|nope|wrong|actually|sorry|note)\W+|[\s.!]+$", "", re.sub("[“”]", '"', correction.strip())
    )
    for pattern in (*DEFINITIONS, LOOSE):
        if found := re.fullmatch(pattern + r"(?:,? (?:and )?not .*| here| for (?:us|me))?", said, re.IGNORECASE):
            say, mean = (found[part].strip("\"' ") for part in ("say", "mean"))
            if words_of(say) and words_of(mean) and (pattern != LOOSE or mentions(question, say)):
                return say, mean
    return None


def reworded(question: str, terms: dict[str, str]) -> str:
    """In one pass, so that no term's meaning is itself reworded. The longest term wins."""
    by_words = {" ".join(words_of(say)): mean for say, mean in terms.items() if words_of(say)}
    spelled = (r"\W+".join(map(re.escape, say.split())) for say in sorted(by_words, key=len, reverse=True))
    pattern = rf"(?<!\w)(?:{'|'.join(spelled) or '(?!)'})(?!\w)"

    def meaning(found: re.Match[str]) -> str:
        mean = by_words.get(" ".join(words_of(found[0])), found[0])
        return found[0] if mentions(mean, found[0]) and mentions(question, mean) else mean

    return re.sub(pattern, meaning, question, flags=re.IGNORECASE)
