"""What of an event a reader would notice, as lines to compare. SQL, timings and token counts are left out."""

import json
from collections.abc import Iterator
from decimal import Decimal

from milliner.agent.events import Decided, Delivered, Event, Executed, Failed
from milliner.evals.replay import sentences_of
from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Artifact, Excerpt, Grid, Line, Unvalidated
from milliner.evidence.text_tables import headings
from milliner.tools.outputs import Asked, Composed, Drafted, Drawn, Found, Output, Refused, Rendered


def facets_of(event: Event) -> Iterator[str]:
    match event:
        case Decided(actor=actor, decision=decision):
            # A model's own words are never shown, and are the same on both sides.
            action = decision.action if actor != "model" else None
            call = f"{action.tool} {json.dumps(action.arguments, sort_keys=True)}" if action else ""
            yield f"the {actor} calls {call}" if call else f"the {actor} is asked"
        case Executed(output=output):
            yield from _of_output(output)
        case Delivered(answer=answer):
            yield "the answer is delivered"
            yield from _of_answer(answer)
        case Failed(message=message):
            yield f"the run fails: {message}"


def fingerprints(event: Event) -> dict[str, str]:
    found = event.output.artifacts if isinstance(event, Executed) and isinstance(event.output, Found) else ()
    origins = (origin for grid in found if isinstance(grid, Grid) for origin in grid.lineage.origins)
    return {origin.origin: origin.fingerprint for origin in origins}


def _of_output(output: Output) -> Iterator[str]:
    yield f"refused by {output.verdict.rule}" if isinstance(output, Refused) else f"ok ({output.kind})"
    match output:
        case Found(artifacts=artifacts):
            yield from (line for artifact in artifacts for line in _of_artifact(artifact))
        case Asked(clarification=asked):
            yield from (asked.question, *asked.options)
        case Drafted(answer=answer):
            yield from _of_answer(answer)
        case Drawn(summary=summary):
            yield summary
        case Composed(pack=pack) | Rendered(pack=pack):
            yield from (f"block {name}" for name in pack.blocks)
            yield from (f"tab {tab.title}: {', '.join(tab.blocks)}" for tab in pack.tabs)
            yield from (sentence.text for sentence in sentences_of(pack))


def _of_answer(answer: Answer) -> Iterator[str]:
    yield from [answer.declined] if answer.declined else (sentence.text for sentence in answer.sentences)
    yield from (f"the note “{note.text}”" for note in answer.notes)


def _of_artifact(artifact: Artifact) -> Iterator[str]:
    match artifact:
        case Grid():
            yield f"{artifact.id} has the columns {', '.join(headings(artifact))}"
            yield from (f"{artifact.id} has the row {_row(line)}" for line in artifact.lines)
            yield f"{artifact.id} has the total {_row(artifact.line(None))}"
        case Excerpt():
            yield from (f"{artifact.id} has the passage “{passage.text}”" for passage in artifact.passages)
        case Unvalidated():
            yield f"{artifact.id} is {json.dumps(artifact.returned)}"


def _row(line: Line) -> str:
    """To fourteen digits, since a parallel sum of floats differs in its last ones."""
    amounts = (f"{float(a):.14g}" if isinstance(a, Decimal) else str(a) for a in line.amounts)
    return ", ".join((*map(str, line.members), *amounts))
