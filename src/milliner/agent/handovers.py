"""What a stage of a report is told of the stages before it."""

from collections.abc import Iterator

from milliner.tools.outputs import Found
from milliner.tools.progress import Progress
from milliner.tools.summaries import LONGEST_NOTE, fenced, headline, summary, tame

NOTES = {"conclusions": "Concluded", "open_questions": "Open question", "suspicions": "Suspicion"}


def handover(progress: Progress, whole: bool) -> Iterator[str]:
    """The last checkpoint. Its notes may repeat a source's words, so they are fenced as data too."""
    commission, last = progress.commission, progress.checkpoints[-1]
    notes = [f"{label}: {note}" for name, label in NOTES.items() for note in getattr(last, name)]
    lines = (tame(line, LONGEST_NOTE) for line in (f"{commission.title}: {commission.subtitle}", *notes))
    yield "The last checkpoint:\n" + fenced("\n".join(lines))
    if last.artifacts:
        found = Found(artifacts=[progress.evidence[name] for name in last.artifacts])
        yield summary(bare(found)) if whole else headline(found)
    for failure in progress.failures[-1:]:
        yield f"The report was sent back by rule {failure.rule}:\n" + fenced(tame(failure.remedy, LONGEST_NOTE))


def bare(found: Found) -> Found:
    """A report's results repeat the same gaps, which it discloses anyway, and their advice is for an answer."""
    return Found(artifacts=[artifact.model_copy(update={"notes": ()}) for artifact in found.artifacts])
