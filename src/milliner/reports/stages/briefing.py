"""What a stage of a report is told of the stages before it."""

from collections.abc import Iterator, Sequence

from milliner.agent.briefs import SEEDED
from milliner.agent.state import Step
from milliner.agent.summaries import LONGEST_NOTE, headline, summary
from milliner.evidence.packs import Finding, Kpi
from milliner.reports.stages.progress import Progress
from milliner.sources.fencing import fenced, tame
from milliner.tools.outputs import Asked, Composed, Found, Refused

NOTES = {"conclusions": "Concluded", "open_questions": "Open question", "suspicions": "Suspicion"}


def briefing(progress: Progress, seeds: Sequence[Step], whole: bool) -> Iterator[str]:
    """A report's seeds are many, so only those of this stage are given whole."""
    yield from _handover(progress, whole)
    yield from [outline(progress)] * bool(whole and progress.pack.tabs)
    told = Found | Refused | Asked | Composed if whole else Found | Composed
    results = [(step.output, step.decided.stage) for step in seeds if isinstance(step.output, told)]
    yield from [SEEDED] * bool(results)
    for output, stage in results:
        is_whole = isinstance(output, Composed) or (whole and stage == progress.stage)
        yield (summary if is_whole else headline)(bare(output) if isinstance(output, Found) else output)


def outline(progress: Progress) -> str:
    """The draft as a reader will meet it."""
    pack, lines = progress.pack, []
    for tab in pack.tabs:
        lines += [f"Tab {tab.title}", *(f"  {sentence.text}" for sentence in tab.summary)]
        for block in (pack.blocks[name] for name in tab.blocks if name in pack.blocks):
            lines.append(f"{type(block).__name__} {block.id}: {block.label if isinstance(block, Kpi) else block.title}")
            lines += [f"- {sentence.text}" for sentence in block.sentences] if isinstance(block, Finding) else []
    return "The draft, as it is laid out:\n" + fenced("\n".join(tame(line, LONGEST_NOTE) for line in lines))


def _handover(progress: Progress, whole: bool) -> Iterator[str]:
    """The last checkpoint. Its notes may repeat a source's words, so they are fenced as data too."""
    spec, last = progress.spec, progress.checkpoints[-1]
    notes = [f"{label}: {note}" for name, label in NOTES.items() for note in getattr(last, name)]
    lines = (tame(line, LONGEST_NOTE) for line in (f"{spec.title}: {spec.subtitle}", *notes))
    yield "The last checkpoint:\n" + fenced("\n".join(lines))
    if last.artifacts:
        found = Found(artifacts=[progress.evidence[name] for name in last.artifacts])
        yield summary(bare(found)) if whole else headline(found)
    for failure in progress.failures[-1:]:
        yield f"The report was sent back by rule {failure.rule}:\n" + fenced(tame(failure.remedy, LONGEST_NOTE))


def bare(found: Found) -> Found:
    """A report's results repeat the same gaps, which it discloses anyway, and their advice is for an answer."""
    return Found(artifacts=[artifact.model_copy(update={"notes": ()}) for artifact in found.artifacts])
