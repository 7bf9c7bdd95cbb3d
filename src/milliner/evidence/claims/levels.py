"""What a metric was."""

from collections.abc import Iterator
from dataclasses import replace

from milliner.evidence.claims.items import CellRef, ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import Unfounded, find_metric
from milliner.evidence.sentences import Figure, Sentence
from milliner.naming import singular

MOST_IN_A_SENTENCE = 3


@claim("level")
def level(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    return map(word_level, renderer.refs(item))


def word_level(ref: CellRef) -> Sentence:
    figure = ref.figure()
    if figure.amount is None:
        return ref.says(f"{ref.opening} has no value.")
    things = ref.counted or ""
    limits = proviso(ref.grid, ref.when, ref.members, things)
    start, end = f"{ref.opening} {ref.was} ", ""
    if things:
        start, noun = ("There was ", singular(things)) if figure.amount == 1 else ("There were ", things)
        end = f" {noun}{limits}".removesuffix(".")
    if ref.row is not None or not ref.grid.dimensions:
        return ref.says(start, figure, f"{end}.")
    if not limits:
        return ref.says(start, figure, f"{end} overall.")
    return ref.says(f"Overall, {start[0].lower() if start[1].islower() else start[0]}{start[1:]}", figure, f"{end}.")


@claim("breakdown")
def breakdown(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    """Each line of a short result, or the two ends of a longer trend, in one sentence."""
    grid = renderer.evidence.grid(item.artifact)
    total = CellRef(grid, None, find_metric(grid, item.metric), renderer.rounded)  # only for its words: it may be empty
    lines, things = [replace(total, row=row) for row in range(len(grid.lines))], total.counted or ""
    is_trend = any(heading.captions for heading in grid.dimensions)
    if len(grid.dimensions) != 1 or not lines[1:] or (lines[MOST_IN_A_SENTENCE:] and not is_trend):
        raise Unfounded(f"A breakdown is for a trend, or for two or three members. Show {grid.id} as a table.")
    limits = proviso(grid, "" if is_trend else total.when, things=things, of_lines=True)
    subject, was = (f"The number of {things}{limits}", "was") if things else (total.name + limits, total.was)
    if lines[MOST_IN_A_SENTENCE:]:
        dated = (line for line in lines if line.has("value") and grid.line(line.row).members[0])
        in_order = sorted(dated, key=lambda line: str(grid.line(line.row).members[0])) or lines
        first, last = in_order[0], in_order[-1]
        went = "would go" if total.was == "would be" else "went"
        yield total.says(f"{subject} {went} from ", first.figure(), f"{first.when} to ", last.figure(), f"{last.when}.")
        return
    parts: list[str | Figure] = [f"{subject} {was} "]
    for line, ending in zip(lines, [*[", "] * (len(lines) - 2), " and ", "."], strict=True):
        parts += line.figure(), (line.when if is_trend else f" for {line.members}") + ending
    yield total.says(*parts)
