"""What part of a whole a member is."""

from collections.abc import Iterator

from milliner.evidence.claims.items import ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import inline
from milliner.evidence.sentences import Sentence
from milliner.naming import capitalised


@claim("share")
def share(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    for ref in renderer.refs(item):
        part = ref.figure("share")
        if part.amount is None or (ref.row is None and ref.grid.whole is None):
            raise Unfounded(f"That line of {ref.grid.id} has no share. Name a member with `where`.")
        whole, subject = ref.grid.whole or "the total", f"{ref.opening} {ref.was} "
        if things := ref.counted:
            whole = whole.replace(inline(ref.label), things, 1)
            subject = f"{capitalised(things)}{proviso(ref.grid, ref.when, ref.members, things)} were "
        yield ref.says(subject, part, f" of {whole}, at ", ref.figure(), ".")
