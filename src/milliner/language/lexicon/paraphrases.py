"""The words that define a phrase are laid beside it, as another way from its start to its end."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from milliner.language.chart import Leaf
from milliner.language.lexicon.names import OMITTED, STAND_IN
from milliner.language.lexicon.senses import UNUSUAL
from milliner.language.lexicon.spans import WORD, Span
from milliner.language.schema import Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.language.words import Paraphrase
from milliner.notes import basis

NEXT_MEANING = 0.7
FURTHEST_PART = 1.2
"""A meaning is of no use if the data has one of its words only by a stretch."""
_DECADES = {
    word: 10 * tens
    for tens, name in enumerate(("twenties", "thirties", "forties", "fifties", "sixties", "seventies"), 2)
    for word in (name, f"{tens}0s")
}


def paraphrased(
    spans: Sequence[Span], leaves: Sequence[Leaf], schema: Schema, leaves_of: Callable[[str], list[Leaf]]
) -> Iterator[Leaf]:
    lanes, named = count(1), {leaf.table for leaf in leaves if leaf.category == "Noun"}
    for span in spans:
        paraphrases = schema.language.defined.get(span.words, ()) or _opposite(span, leaves, schema) or _aged(span)
        own = [leaf for leaf in leaves if (leaf.start, leaf.end) == (span.start, span.end)] if paraphrases else []
        if any(leaf.category == "idle" for leaf in own):
            continue  # "us" is not the US
        nearest = min((leaf.cost - WORD for leaf in own if leaf.table and leaf.category != "Verb"), default=UNUSUAL)
        for paraphrase in paraphrases:
            after = tuple(token.word for token in span.question[span.end :])
            if any(after[: len(words)] == words for words in map(phrase_of, paraphrase.unless)):
                continue
            if paraphrase.assumed and _is_in_the_data(span, paraphrase, leaves):
                continue
            tables = named if paraphrase.describes else set()
            if paraphrase.assumed and not named:  # the "current" stock has nothing to do with cancelled orders
                tables = {leaf.table for leaf in leaves if leaf.category == "Figure" and leaf.start == span.end}
            meanings = ((m, parts) for m in paraphrase.mean if (parts := _parts(m, leaves_of(m), tables, schema)))
            for place, (meaning, parts) in enumerate(meanings):
                note = basis("reading", f'"{span.text}" was read as {meaning}.') if paraphrase.assumed else None
                parts = [part._replace(unsure=_is_weak(part, meaning, paraphrase, schema)) for part in parts]
                laid = _laid(parts, span, next(lanes), NEXT_MEANING * (place + (nearest < UNUSUAL)))
                yield from (leaf._replace(note=note) for leaf in laid)


def _is_in_the_data(span: Span, paraphrase: Paraphrase, leaves: Sequence[Leaf]) -> bool:
    """The data has the thing itself, or a word that the meaning would lose, as "marketing spend" may."""
    kept = {word for meaning in paraphrase.mean for word in phrase_of(meaning)}
    inside = (leaf for leaf in leaves if span.start <= leaf.start and leaf.end <= span.end and leaf.cost < 2 * WORD)
    for leaf in inside:
        if leaf[:2] == span[:2]:
            is_its_own = leaf.category == "Figure"
        else:
            is_named = leaf.category == "Value" or (leaf.category == "Figure" and leaf.end < span.end)
            is_its_own = is_named and leaf.text.casefold() not in kept
        if is_its_own:
            return True
    return False


def _is_weak(part: Leaf, meaning: str, paraphrase: Paraphrase, schema: Schema) -> bool:
    """Costs may be the operating expenses, but not the rows of one kind that happens to be called so."""
    is_a_kind = part.category == "Value" and paraphrase.assumed and " " in part.text and part.text == meaning
    if meaning == paraphrase.mean[0]:  # any other is one weak step already
        is_far = part.category == "Figure" and not paraphrase.describes and part.cost >= WORD + OMITTED["modifier"]
        return is_far and not _is_named_in(meaning, part, schema)
    return is_a_kind or (part.category in ("Figure", "Noun") and part.cost >= WORD + STAND_IN)


def _is_named_in(meaning: str, figure: Leaf, schema: Schema) -> bool:
    """A "discount amount" leaves out no word of Discounts."""
    metric, root = schema.metric(figure.node), schema.language.root
    return metric is not None and set(map(root, phrase_of(metric.label))) <= set(map(root, phrase_of(meaning)))


def _laid(parts: Sequence[Leaf], span: Span, lane: int, extra: float) -> Iterator[Leaf]:
    ends = {0: span.start, max(part.end for part in parts): span.end}
    for part in parts:
        first, last = (ends.get(at, span.start + lane / 1000 + at / 100_000) for at in (part.start, part.end))
        cost = part.cost / 2 + extra * (part.start == 0)
        yield part._replace(start=first, end=last, text=span.text, cost=cost)


def _opposite(span: Span, leaves: Sequence[Leaf], schema: Schema) -> list[Paraphrase]:
    """ "Undisputed" is "not disputed", and "off contract" is "not on contract"."""
    flags = (leaf.node.field for leaf in leaves if leaf.category == "Flag" and leaf.end == span.end)
    if span.words[0] == "off" and any(flag.endswith(f".on_{'_'.join(span.words[1:])}") for flag in flags):
        return [Paraphrase(say=span.words, mean=(" ".join(("not", *span.words[1:])),))]
    stripped = span.word.removeprefix("un").removeprefix("non")
    if stripped == span.word or any(leaf.start == span.start and leaf.category == "Value" for leaf in leaves):
        return []
    return [Paraphrase(say=span.words, mean=(f"not {stripped}",))] if schema.language.is_participle(stripped) else []


def _aged(span: Span) -> list[Paraphrase]:
    """ "Under 30s" are people of that age, and so are those "in their forties"."""
    if span.words[:2] == ("in", "their") and span.words[2:] and (decade := _DECADES.get(" ".join(span.words[2:]))):
        return [Paraphrase(say=span.words, mean=(f"with age between {decade} and {decade + 9}",))]
    found = re.fullmatch(r"(under|over) (\d\d)s", " ".join(span.words))
    return [Paraphrase(say=span.words, mean=(f"records with age {found[1]} {found[2]}",))] if found else []


def _is_misused(part: Leaf, words: Phrase, schema: Schema) -> bool:
    """In a meaning, "spending" and "total pay" are nouns, "times" is no column, and "order items" are not orders."""
    is_a = schema.language.is_a
    is_a_noun = part.end == len(words) and is_a(part.text, "Trade") and not part.text.endswith(("ed", "aid"))
    is_a_row = part.category == "rows" and part.start > 0
    is_a_row |= part.category == "Periodic"  # a "monthly fee" is no fee by month
    return is_a_row or (part.category == "Verb" and is_a_noun) or (bool(part.table) and part.text == "times")


def _parts(meaning: str, leaves: Sequence[Leaf], tables: set[str], schema: Schema) -> list[Leaf]:
    """Its leaves, if every word has one that says something. With `tables`, only of what those look up."""
    words = phrase_of(meaning)
    parts = [
        p
        for p in leaves
        if p.category not in ("Text", "link", "relate", "ask") and p.cost < FURTHEST_PART and not p.unsure
    ]
    parts = [part for part in parts if not _is_misused(part, words, schema)]
    plans = {part.start for part in parts if part.category == "Scenario"}
    parts = [part for part in parts if not (part.category == "Noun" and part.start in plans)]
    if tables:
        parts = [part for part in parts if part.category != "Function"]  # "the dearest book" is no price
        parts = [p for p in parts if not p.table or any(schema.looks_up(table, p.table) for table in tables)]
    covered = {place for part in parts for place in range(int(part.start), int(part.end))}
    # What can follow a noun after "with" can stand before one too: "underwater regions".
    leading = [Leaf(0, 1, "attributive")] * (words[:1] == ("with",))
    return parts + leading if len(covered) == len(words) else []
