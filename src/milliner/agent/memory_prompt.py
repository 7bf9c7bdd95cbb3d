"""What a model is told of the memories that were chosen for its run."""

from collections.abc import Iterator

from milliner.agent.context import RunContext
from milliner.agent.state import Run, load_run
from milliner.agent.summaries import LONGEST_NOTE, rows_of
from milliner.errors import MillinerError
from milliner.memory.history import HistoryEntry
from milliner.memory.recall import Memories
from milliner.memory.redaction import holds_figure
from milliner.registry.definitions import Library
from milliner.sources.fencing import fenced, tame
from milliner.store.journal import Journal

LONGEST_QUERY = 2000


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


def last_answer(run: Run, context: RunContext) -> Iterator[str]:
    """What a follow-up's "those" and "the second one" mean. It is read from that run, so it is erased with it."""
    for turn in context.memories.turns[-1:]:
        try:
            before = load_run(Journal(context.tenant), turn.id)
        except MillinerError:
            return
        answer = before.answer
        if answer and not answer.declined and run.admitted.request.access.covers(before.admitted.request.access):
            lines = [tame(sentence.text, LONGEST_NOTE) for sentence in answer.sentences]
            lines += [row for grid in map(before.evidence.grid, answer.tables[:1]) for row in rows_of(grid)]
            queries = (grid.lineage.query for grid in before.evidence.grids if grid.id in answer.cited)
            texts = dict.fromkeys(query.model_dump_json(exclude_defaults=True) for query in queries if query)
            lines += [f"From the query {tame(text, LONGEST_QUERY)}" for text in texts]
            yield "The last answer (query again for any figure of it that you need):\n" + fenced("\n".join(lines))
