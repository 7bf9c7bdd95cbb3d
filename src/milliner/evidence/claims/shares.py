"""What part of a whole a member is."""

from collections.abc import Iterator

from milliner.evidence.claims.items import ClaimRenderer, Item, claim
from milliner.evidence.collection import Unfounded
from milliner.evidence.sentences import Sentence


@claim("share")
def share(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    for ref in renderer.refs(item):
        part = ref.figure("share")
        if part.amount is None or (ref.row is None and ref.grid.whole is None):
            raise Unfounded(f"That line of {ref.grid.id} has no share. Name a member with `where`.")
        whole = ref.grid.whole or "the total"
        yield ref.says(f"{ref.subject} {ref.was} ", part, f" of {whole}, at ", ref.figure(), ".")
