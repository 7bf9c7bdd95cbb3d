"""What a metric was."""

from collections.abc import Iterator

from milliner.evidence.claims.items import CellRef, ClaimRenderer, Item, claim, proviso
from milliner.evidence.sentences import Sentence


@claim("level")
def level(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    return map(word_level, renderer.spots(item))


def word_level(spot: CellRef) -> Sentence:
    figure = spot.figure()
    if figure.amount is None:
        return spot.says(f"{spot.subject} has no value.")
    is_overall = spot.row is None and spot.grid.dimensions
    ending = " overall." if is_overall else "."
    if spot.counted and figure.amount != 1:
        return spot.says("There were ", figure, f" {spot.counted}{proviso(spot.grid, spot.when, spot.members)}{ending}")
    return spot.says(f"{spot.subject} {spot.was} ", figure, ending)
