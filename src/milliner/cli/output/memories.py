"""Memories and lessons on a terminal."""

from collections.abc import Iterator, Sequence

import yaml
from rich.console import RenderableType

from milliner.agent.state import Run
from milliner.cli.output.console import say, table, text
from milliner.memory.history import HistoryEntry, takeaways_of, thread_of
from milliner.memory.lessons import Lesson, lessons_for
from milliner.memory.personas import persona_of
from milliner.memory.trust import TRUSTED_AT, trust_of
from milliner.registry.registry import Registry
from milliner.store.tenancy import Tenant

CAUTION = "half the budget of tokens and cost, the guardian's review always, and a model told to ask sooner"


def show_layers(tenant: Tenant, user: str, thread: str | None) -> None:
    page = Registry(tenant).current()[0].organisation.model_dump(mode="json", exclude_defaults=True)
    trust = trust_of(tenant, user)
    caution = f"Cautious: {CAUTION}. It has {trust} of the {TRUSTED_AT} accepted answers that lift this."
    layers: dict[str, list[RenderableType]] = {
        "Profile": [caution if trust < TRUSTED_AT else "Standard."],
        "Organisation": [yaml.safe_dump(page, allow_unicode=True).rstrip()] if page else [],
        "Persona": [f"{trait.id}  {trait.sentence}" for trait in persona_of(tenant, user)],
        "Takeaways": [
            _note(note) + " (accepted)" * note.accepted + f" (corrected: {note.correction})" * bool(note.correction)
            for note in takeaways_of(tenant, user)
        ],
        **({"Thread": [_note(turn) for turn in thread_of(tenant, user, thread)]} if thread else {}),
        "Lessons": [lesson_table(list(lessons_for(tenant, user)))],
    }
    for title, lines in layers.items():
        say(text(title, "bold"), *(lines or ["Nothing yet."]), "")


def _note(note: HistoryEntry) -> str:
    return f"{note.id}  {note.question} → {note.scope or 'no answer'}"


def lesson_table(lessons: Sequence[Lesson]) -> RenderableType:
    rows = [
        [
            each.id,
            f"user {each.user}" if each.scope == "user" else each.scope,
            each.status + f": {each.reason}" * bool(each.reason),
            f"{each.confidence:.2f}",
            f"{each.origin} {each.run}",
            each.text,
        ]
        for each in lessons
    ]
    return table(["Lesson", "Scope", "Status", "Confidence", "Origin", "Words"], rows) if rows else "No lessons yet."


def memories_used(run: Run) -> Iterator[str]:
    recall = run.admitted.recall
    lessons = [
        f"{use.lesson} ({use.scope}{'' if use.applied else ', held back for its canary'})" for use in recall.lessons
    ]
    used = {
        "turns of the thread": recall.turns,
        "persona": recall.traits,
        "takeaways": recall.takeaways,
        "organisation's terms": recall.terms,
        "lessons": lessons,
    }
    layers = [f"{layer} {', '.join(ids)}" for layer, ids in used.items() if ids]
    yield f"Memories: {'; '.join(layers) or 'none'}."
    yield from [f"Profile: cautious ({CAUTION})."] * recall.cautious
