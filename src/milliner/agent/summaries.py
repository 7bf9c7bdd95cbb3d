"""What a model is told of a tool's output: short, and with everything from a source fenced off as data."""

import json
from collections.abc import Iterator

from milliner.evidence.artifacts import Artifact, Excerpt, Grid, Line, Script, Unvalidated
from milliner.evidence.claims.quotations import attribution
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import short_name
from milliner.evidence.formats import format_amount, format_member
from milliner.notes import Note
from milliner.sources.fencing import fenced, tame
from milliner.tools.outputs import Asked, Checked, Described, Found, Output, Refused

MOST_LINES = 12
MOST_GAPS = 6
LONGEST_NOTE = 600
LONGEST_PASSAGE = 1200
LONGEST_RESULT = 2000
LONGEST_ARTIFACT = 6000


def summary(output: Output) -> str:
    match output:
        case Found():
            return "\n".join(filter(None, [*_artifacts(output.artifacts), output.advice]))
        case Described():
            return fenced(output.description)
        case Refused():
            ways_out = "".join(f"\nOption: {tame(choice.label)}" for choice in output.choices)
            return f"Refused by rule {output.verdict.rule}:\n" + fenced(
                tame(output.verdict.remedy, LONGEST_NOTE) + ways_out
            )
        case Checked() if output.notes:
            return fenced("\n".join(_notes(output.notes)))
    return headline(output)


def headline(output: Output) -> str:
    """What is left of an output when a brief is compacted."""
    match output:
        case Found():
            return fenced("\n".join(f"{artifact.id}: {_title(artifact)}" for artifact in output.artifacts))
        case Refused():
            return f"Refused by rule {output.verdict.rule}."
        case Asked():
            return f"Asked: {tame(output.clarification.question, LONGEST_NOTE)}"
    return _own_summary(output) or "Done."


def _own_summary(output: Output) -> str:
    """Any other kind of output may say what it came to in a `summary` field."""
    lines = [tame(line, LONGEST_PASSAGE) for line in getattr(output, "summary", "").splitlines()]
    return fenced("\n".join(lines)[:LONGEST_ARTIFACT]) if lines else ""


def _title(artifact: Artifact) -> str:
    if isinstance(artifact, Excerpt):
        return f"{len(artifact.passages)} passages"
    if isinstance(artifact, Script):
        return f"a script, stored but not run by this call: {tame(artifact.task)}"
    if isinstance(artifact, Unvalidated):
        return f"what {artifact.script.id} returned, which cannot be cited until it is validated"
    bridge = f"; a bridge by {artifact.bridge.by}, {artifact.bridge.spread}" if artifact.bridge else ""
    rows = "1 row" if len(artifact.lines) == 1 else f"{len(artifact.lines):,} rows"
    return f"{tame(caption(artifact), LONGEST_NOTE)}; {rows}{bridge}"


def _artifacts(artifacts: tuple[Artifact, ...]) -> Iterator[str]:
    """A gap that several share is told under the first."""
    told: set[Note] = set()
    for artifact in artifacts:
        notes = tuple(note for note in artifact.notes if note not in told)[:MOST_GAPS]
        told.update(notes)
        text = "\n".join([_title(artifact), *_body(artifact), *_notes(notes)])
        yield f"Artifact {artifact.id}:\n{fenced(text[:LONGEST_ARTIFACT])}"


def _body(artifact: Artifact) -> Iterator[str]:
    match artifact:
        case Grid():
            yield from _lines(artifact)
        case Excerpt():
            yield from _passages(artifact)
        case Unvalidated(returned=returned):
            whole = json.dumps(returned, ensure_ascii=False)
            yield tame(whole, LONGEST_RESULT)
            if len(whole) > LONGEST_RESULT and isinstance(returned, list | dict):
                yield f"It has {len(returned):,} items in all, and is stored whole."


def _passages(excerpt: Excerpt) -> Iterator[str]:
    for passage in excerpt.passages:
        yield f"{tame(attribution(passage), LONGEST_NOTE)} #{passage.number}: {tame(passage.text, LONGEST_PASSAGE)}"


def _lines(grid: Grid) -> Iterator[str]:
    names = [short_name(heading.name) for heading in grid.dimensions]
    names += [measure.metric if measure.role == "value" else measure.role for measure in grid.measures]
    yield " | ".join(map(tame, names))
    yield from (_cells(grid, line) for line in grid.lines[:MOST_LINES])
    if len(grid.lines) > MOST_LINES:
        yield f"… and {len(grid.lines) - MOST_LINES:,} more, which a table item shows"
    if grid.dimensions and grid.total:
        yield f"(total) | {_cells(grid, grid.total)}"


def _cells(grid: Grid, line: Line) -> str:
    members = (format_member(m, heading) for m, heading in zip(line.members, grid.dimensions, strict=False))
    amounts = (format_amount(a, measure.unit) for a, measure in zip(line.amounts, grid.measures, strict=True))
    return " | ".join(map(tame, [*members, *amounts]))


def _notes(notes: tuple[Note, ...]) -> Iterator[str]:
    return (f"Gap, disclosed for you: {tame(note.text, LONGEST_NOTE)}" for note in notes[:MOST_GAPS])
