"""Chooses the memories for a run, by code. The journal pins only their ids, so that erasing one leaves no copy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from milliner.frozen import Frozen
from milliner.memory import canaries
from milliner.memory.history import HistoryEntry, Takeaway, Turn, takeaways_of, thread_of
from milliner.memory.lessons import Lesson, Reach, keep, lessons_for, lessons_of, reworded
from milliner.memory.personas import Trait, persona_of
from milliner.memory.similarity import mentions, nearest, words_of
from milliner.memory.trust import TRUSTED_AT, trust_of
from milliner.notes import Note, basis
from milliner.registry.access import Access
from milliner.registry.definitions import Agent
from milliner.registry.organisation import Length, Organisation
from milliner.store.tenancy import Tenant

MOST_TURNS, MOST_TAKEAWAYS, MOST_LESSONS = 4, 3, 8


class Use(Frozen):
    lesson: str
    scope: Reach
    applied: bool = True
    """False for a run that a canary is judged against."""
    on_trial: bool = False


class Recall(Frozen):
    turns: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    takeaways: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    """The organisation's."""
    lessons: tuple[Use, ...] = ()
    cautious: bool = False


@dataclass(frozen=True)
class MemoryQuery:
    """Who asks what, and of which data."""

    tenant: Tenant
    user: str
    question: str
    thread: str | None
    sources: Sequence[str]
    access: Access

    @property
    def sources_id(self) -> str:
        return self.tenant.key.blind(repr(sorted(self.sources)))

    def may_see(self, note: HistoryEntry) -> bool:
        return note.sources == self.sources_id and self.access.covers(note.access)


@dataclass(frozen=True)
class Memories:
    """A `Recall`, opened."""

    question: str
    turns: Sequence[Turn] = ()
    traits: Sequence[Trait] = ()
    takeaways: Sequence[Takeaway] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    lessons: Sequence[Lesson] = ()
    length: Length | None = None

    @property
    def reworded(self) -> str:
        learned = {lesson.say: lesson.mean for lesson in self.lessons if lesson.kind == "term"}
        return reworded(self.question, {**learned, **self.terms})

    def meaning_of(self, words: str) -> Lesson | None:
        """What the user chose when these words were last in doubt, however the clarification was worded."""
        replies = (lesson for lesson in self.lessons if lesson.kind == "reply")
        return next((lesson for lesson in replies if words_of(lesson.say) == words_of(words)), None)

    def disclosures(self) -> Iterator[Note]:
        yield from (
            basis("definition", f"“{say}” is read as “{mean}”, as the organisation defines it.")
            for say, mean in self.terms.items()
        )
        yield from (lesson_used(lesson) for lesson in self.lessons if lesson.kind == "term")


def lesson_used(lesson: Lesson) -> Note:
    return basis("lesson-used", f"Lesson {lesson.id} was used: “{lesson.wording.rstrip('.')}”.", lesson=lesson.id)


def choose(asking: MemoryQuery, agent: Agent, organisation: Organisation) -> Recall:
    """Rule: code-picks-the-context. Everything but lessons, which depend on where the request is routed."""
    tenant, user, read = asking.tenant, asking.user, agent.memory.read
    turns = thread_of(tenant, user, asking.thread) if asking.thread and "thread" in read else ()
    notes = [note for note in takeaways_of(tenant, user) if asking.may_see(note)] if "takeaways" in read else []
    alike = nearest(asking.question, [note.question for note in notes], MOST_TAKEAWAYS)
    return Recall(
        turns=[turn.id for turn in turns if asking.may_see(turn)][-MOST_TURNS:],
        traits=[trait.id for trait in persona_of(tenant, user)] if "persona" in read else (),
        takeaways=[notes[place].id for place in alike],
        terms=[say for say in organisation.terms if mentions(asking.question, say)] if "organisation" in read else (),
        cautious=trust_of(tenant, user) < TRUSTED_AT,
    )


def choose_lessons(
    asking: MemoryQuery, kinds: Sequence[str], taken: Sequence[str], now: datetime, outcome: str = ""
) -> list[Use]:
    """One meaning for a word: the organisation's, or else the user's own, or else the workspace's.

    A user who has turned a shared lesson off holds a disabled lesson of the same id.
    """
    held = [_aged(asking.tenant, lesson, now) for lesson in lessons_for(asking.tenant, asking.user)]
    muted = {lesson.id for lesson in held if lesson.scope == "user" and lesson.status == "disabled"}
    live = [
        each for each in held if each.status in ("canary", "active") and each.kind in kinds and each.id not in muted
    ]
    live.sort(key=lambda lesson: (lesson.scope != "user", -lesson.confidence, -lesson.at.timestamp()))
    chosen: dict[object, Lesson | None] = {("term", *words_of(say)): None for say in taken}
    for lesson in (lesson for lesson in live if lesson.matches(asking.question, outcome)):
        chosen.setdefault((lesson.kind, *words_of(lesson.say or lesson.text)), lesson)
    return [_use(asking.tenant, lesson, now) for lesson in list(filter(None, chosen.values()))[:MOST_LESSONS]]


def _aged(tenant: Tenant, lesson: Lesson, now: datetime) -> Lesson:
    if lesson.is_idle(now) and lesson.scope != "platform":
        keep(tenant, lesson := lesson.having(status="expired", reason="nothing matched it for half a year"))
    return lesson


def _use(tenant: Tenant, lesson: Lesson, now: datetime) -> Use:
    keep(tenant, lesson.having(matched=lesson.matched + 1, used_at=now))
    on_trial = lesson.status == "canary"
    return Use(lesson=lesson.id, scope=lesson.scope, applied=canaries.is_applied(lesson), on_trial=on_trial)


def open_memories(recall: Recall, asking: MemoryQuery, organisation: Organisation) -> Memories:
    tenant, user = asking.tenant, asking.user
    traits = list(filter(None, map(persona_of(tenant, user).get, recall.traits)))
    lessons = (lessons_of(tenant, use.scope, user).get(use.lesson) for use in recall.lessons if use.applied)
    return Memories(
        question=asking.question,
        turns=list(filter(None, map(thread_of(tenant, user, asking.thread or "").get, recall.turns))),
        traits=traits,
        takeaways=list(filter(None, map(takeaways_of(tenant, user).get, recall.takeaways))),
        terms={say: organisation.terms[say] for say in recall.terms},
        lessons=list(filter(None, lessons)),
        length=organisation.length or next((trait.length for trait in traits if trait.length), None),
    )
