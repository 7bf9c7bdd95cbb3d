"""What a model is told of the memories that were chosen for its run."""

from collections.abc import Iterator

from milliner.agent.summaries import LONGEST_NOTE
from milliner.memory.history import HistoryEntry
from milliner.memory.recall import Memories
from milliner.memory.redaction import holds_figure
from milliner.registry.definitions import Library
from milliner.sources.fencing import fenced, tame


def reminders(memories: Memories, library: Library) -> Iterator[str]:
    """Rule: data-is-not-instruction. All but the platform's own advice came from a user, and is fenced as data."""
    taught = [lesson.text for lesson in memories.lessons if lesson.kind != "advice"]
    length = [f"Prefers {memories.length} answers."] if memories.length else []
    parts = {
        "The organisation's terms": [f"{say} means {mean}" for say, mean in memories.terms.items()],
        "What this user has said of their own words and of earlier answers": taught,
        "This user": [*(trait.sentence for trait in memories.traits if not trait.length), *length],
        "Like questions from before (query again: no figure is kept)": [
            _told(note) + f" Corrected: {note.correction}" * bool(note.correction and not holds_figure(note.correction))
            for note in memories.takeaways
        ],
        "This conversation so far": list(map(_told, memories.turns)),
    }
    for title, lines in parts.items():
        if lines:
            yield f"{title}:\n" + fenced("\n".join(tame(line, LONGEST_NOTE) for line in lines))
    for lesson in (lesson for lesson in memories.lessons if lesson.kind == "advice"):
        yield f"{lesson.text} {library.rules[lesson.say].statement if lesson.say in library.rules else ''}".strip()


def _told(note: HistoryEntry) -> str:
    query = f" {note.query.model_dump_json(exclude_defaults=True)}" if note.query else ""
    return f"Asked: {note.question} Answered with: {note.scope or 'nothing'}{query}"
