"""What a sentence may say of a result that lists rows and has no figure."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import format_member
from milliner.evidence.prose.clauses import ParsedSentence
from milliner.evidence.prose.words import Keys, keys_of


def borne_out_by(listing: Grid, sentence: ParsedSentence) -> Iterator[int]:
    """The places of its members, of its number of rows, and of a superlative that its order bears out."""
    rows = [_names(listing, row) for row in range(len(listing.lines))]
    limits = set(keys_of(" ".join(listing.conditions)))
    members = sentence.places("member")
    named = [n for n, names in enumerate(rows) if any(sentence[place].keys in names for place in members)]
    yield from (n for n in members if any(sentence[n].keys in row for row in rows) or limits >= {*sentence[n].keys})
    yield from (n for n, word in enumerate(sentence.mentions) if word.number in (len(rows), listing.groups))
    order = listing.lineage.query.order if listing.lineage.query else ()
    if order and named[:1] in ([], [0]):
        yield from sentence.places("highest" if order[0].descending else "lowest")
    sides = sentence.terms.kinds_in(keys_of(" ".join(listing.conditions))) & {"above", "below"}
    yield from sentence.places(*sides)


def _names(listing: Grid, row: int) -> set[Keys]:
    pairs = zip(listing.lines[row].members, listing.dimensions, strict=True)
    return {keys_of(format_member(member, heading)) for member, heading in pairs}
