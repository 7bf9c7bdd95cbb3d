"""What part of a whole a member is."""

from collections.abc import Iterator

from milliner.evidence.claims.items import ClaimRenderer, Item, claim
from milliner.evidence.collection import Unfounded
from milliner.evidence.sentences import Sentence


@claim("share")
def share(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    for spot in renderer.spots(item):
        part = spot.figure("share")
        if part.amount is None or (spot.row is None and spot.grid.whole is None):
            raise Unfounded(f"That line of {spot.grid.id} has no share. Name a member with `where`.")
        whole = spot.grid.whole or "the total"
        yield spot.says(f"{spot.subject} {spot.was} ", part, f" of {whole}, at ", spot.figure(), ".")
