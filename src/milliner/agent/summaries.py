"""What a model is told of a tool's output: short, and with everything from a source fenced off as data."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal

from milliner.evidence.artifacts import Artifact, Excerpt, Grid, Line, Script, Unvalidated
from milliner.evidence.claims.quotations import attribution
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import row_name, short_name
from milliner.evidence.formats import format_amount, format_member
from milliner.evidence.prose.definitions import self_evident
from milliner.notes import Note
from milliner.semantic.results import Choice
from milliner.sources.fencing import PAGE_ROWS, fenced, tame
from milliner.tools.outputs import Asked, Checked, Described, Found, Output, Refused

HEAD, TAIL = 15, 5
LONGEST_REMEDY = 1600
MOST_GAPS = 6
LONGEST_NOTE = 600
LONGEST_PASSAGE = 1200
LONGEST_RESULT = 2000
LONGEST_ARTIFACT = 9000


def summary(output: Output) -> str:
    match output:
        case Found():
            return "\n".join(_artifacts(output.artifacts))
        case Described():
            return fenced(output.description)
        case Refused():
            ways_out = "".join(f"\nOption: {tame(_option(choice))}" for choice in output.choices)
            return f"Refused by rule {output.verdict.rule}:\n" + fenced(
                tame(output.verdict.remedy, LONGEST_REMEDY) + ways_out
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
        return f"a script: {tame(artifact.task)}"
    if isinstance(artifact, Unvalidated):
        return f"what {artifact.script.id} returned, which cannot be cited until it is validated"
    bridge = f"; a bridge by {artifact.bridge.by}, {artifact.bridge.spread}" if artifact.bridge else ""
    rows = "1 row" if len(artifact.lines) == 1 else f"{len(artifact.lines):,} rows"
    whole = f" of {artifact.groups:,}" * (artifact.groups > len(artifact.lines))
    return f"{tame(caption(artifact), LONGEST_NOTE)}; {rows}{whole}{bridge}"


def _option(choice: Choice) -> str:
    """With the names to write, where its label is in a person's words."""
    names = re.search(r'[^"]* via [\w.]+', json.dumps(dict(choice.query), ensure_ascii=False))
    return f"{choice.label}: {names[0]}" if names else choice.label


def _artifacts(artifacts: tuple[Artifact, ...]) -> Iterator[str]:
    """A gap that several share is told under the first."""
    told: set[Note] = set()
    for artifact in artifacts:
        notes = tuple(note for note in artifact.notes if note not in told)[:MOST_GAPS]
        told.update(notes)
        untold = self_evident(artifact) if isinstance(artifact, Grid) else []
        text = "\n".join([_title(artifact), *_body(artifact), *_notes(tuple(n for n in notes if n not in untold))])
        yield f"Artifact {artifact.id}:\n{fenced(text[:LONGEST_ARTIFACT])}"


def _body(artifact: Artifact) -> Iterator[str]:
    match artifact:
        case Grid():
            yield from rows_of(artifact)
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


def rows_of(grid: Grid) -> Iterator[str]:
    """A small result whole. Of a large one, its first and last rows, and the highest and lowest of each column."""
    names = [short_name(heading.name) for heading in grid.dimensions]
    names += [measure.metric + f" ({measure.role})" * (measure.role != "value") for measure in grid.measures]
    yield " | ".join(map(tame, names))
    rows = [_cells(grid, line) for line in grid.lines[: PAGE_ROWS + 1]]
    if len(grid.lines) <= HEAD + TAIL or (len(rows) <= PAGE_ROWS and sum(map(len, rows)) < LONGEST_ARTIFACT * 2 // 3):
        yield from rows
    else:
        yield from rows[:HEAD]
        yield f"… rows {HEAD + 1} to {len(grid.lines) - TAIL:,} are left out here; read_rows and a table item show them"
        yield from (_cells(grid, line) for line in grid.lines[-TAIL:])
        yield from _extremes(grid, names[len(grid.dimensions) :])
    if grid.dimensions and grid.total:
        yield f"(total) | {_cells(grid, grid.total)}"


def _extremes(grid: Grid, names: list[str]) -> Iterator[str]:
    shown = {*range(HEAD), *range(len(grid.lines) - TAIL, len(grid.lines))}
    for column, name in enumerate(names):
        amounts = {row: a for row, line in enumerate(grid.lines) if isinstance(a := line.amounts[column], Decimal)}
        for word, pick in (("highest", max), ("lowest", min)) if amounts else ():
            row = pick(amounts, key=amounts.__getitem__)
            yield f"({word} {tame(name)}) " + (
                tame(row_name(grid, row)) if row in shown else _cells(grid, grid.lines[row])
            )


def _cells(grid: Grid, line: Line) -> str:
    members = (format_member(m, heading) for m, heading in zip(line.members, grid.dimensions, strict=False))
    amounts = (format_amount(a, measure.unit) for a, measure in zip(line.amounts, grid.measures, strict=True))
    return " | ".join(map(tame, [*members, *amounts]))


def _notes(notes: tuple[Note, ...]) -> Iterator[str]:
    return (f"Told to the user for you: {tame(note.text, LONGEST_NOTE)}" for note in notes[:MOST_GAPS])
