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
        return ref.says(f"{ref.subject} has no value.")
    is_overall = ref.row is None and ref.grid.dimensions
    ending = " overall." if is_overall else "."
    if things := ref.counted:
        opening, noun = ("There was ", singular(things)) if figure.amount == 1 else ("There were ", things)
        return ref.says(opening, figure, f" {noun}{proviso(ref.grid, ref.when, ref.members, things)}{ending}")
    return ref.says(f"{ref.subject} {ref.was} ", figure, ending)


@claim("breakdown")
def breakdown(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    """Each line of a short result, in one sentence."""
    grid = renderer.evidence.grid(item.artifact)
    total = CellRef(grid, None, find_metric(grid, item.metric), renderer.rounded)  # only for its words: it may be empty
    if len(grid.dimensions) != 1 or not 1 < len(grid.lines) <= MOST_IN_A_SENTENCE:
        raise Unfounded(f"A breakdown is for two or three members of one dimension. Show {grid.id} as a table.")
    lines = [replace(total, row=row) for row in range(len(grid.lines))]
    heading, things = grid.dimensions[0], total.counted or ""
    limits = proviso(grid, "" if heading.captions else total.when, things=things, of_lines=True)
    parts: list[str | Figure] = [
        f"The number of {things}{limits} was " if things else f"{total.label}{limits} {total.was} "
    ]
    for line, ending in zip(lines, [*[", "] * (len(lines) - 2), " and ", "."], strict=True):
        parts += line.figure(), (line.when if heading.captions else f" for {line.members}") + ending
    yield total.says(*parts)
