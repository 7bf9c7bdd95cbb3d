"""Words that are nearly the data's: slips of the keyboard, and parts of longer names."""

from collections.abc import Iterable, Iterator, Sequence

from milliner.language.chart import Leaf
from milliner.language.lexicon.senses import UNUSUAL, Sense, Senses
from milliner.language.lexicon.spans import EDGES, Span
from milliner.language.lexicon.values import ValueMatch, is_slip, plain
from milliner.language.schema import Schema
from milliner.notes import basis
from milliner.semantic.catalog import Match, Role


def spellings(word: str, schema: Schema, senses: Senses) -> list[str]:
    """What a word may be a slip for: a word of the data, or a long one of the grammar's. Never a little word."""
    language = schema.language
    if language.is_common(word) or (word,) in language.phrases or word.removesuffix("s") in schema.concept_words:
        return []
    if language.is_participle(word) and any(map(language.is_common, (word[:-1], word[:-2], word[:-3]))):
        return []  # "failed" is a word, and no slip for "filed"
    held = sorted(senses.names.words | senses.values.words)
    near = [each for each in held if not language.is_grammar((each,)) and is_slip(word, each)]
    near = near or [f"{each}s" for each in held if word.endswith("s") and is_slip(word[:-1], each)]
    long = (words[0] for words in language.phrases if len(words[0]) > len("than") and not words[1:])
    own = (each for each in (*language.names["correctable"], *long) if not language.is_a(each, "Negation", "relate"))
    # With another letter in it, a light verb is more often another word: "rained" is not "raised".
    own = (e for e in own if not language.is_a(e, "link", "Move") or len(e) != len(word) or set(e) == set(word))
    near = near or [each for each in own if is_slip(word, each) and each != word[1:]]  # a funder is not "under"
    near = near or [each for each in language.thesaurus if is_slip(word, each) and senses.of_name((each,))]
    near = [each for each in near if not language.is_a(each, "link")] or near  # a link would say nothing
    return list({language.root(each): each for each in reversed(near)}.values())


def phrase_spellings(word: str, following: str, schema: Schema) -> list[str]:
    """A word that is too short to mend by itself may be one slip from a set phrase, such as "how much"."""
    pairs = (words for words in schema.language.phrases if words[1:] == (following,) and words[0] != word)
    is_open = not schema.is_word(word) and (word,) not in schema.language.phrases and len(word) > 1
    return [first for first, _ in pairs if is_open and is_slip(word + following, first + following)]


def near_values(spans: Iterable[Span], matches: Sequence[Match], schema: Schema, senses: Senses) -> Iterator[Leaf]:
    """A slip, or a part of a name, is taken. Any other likeness must be confirmed."""
    for span in spans:
        is_ordinary = span.words[0] in EDGES or (span.text.islower() and schema.language.is_common(span.text))
        for found in () if is_ordinary else senses.values.near(plain(span.text), matches):
            unsure, field = not _is_sure(span, found, schema), schema.catalog.fields[found.test.field]
            leaf = span.leaf(Sense("Value", found.test, found.cost + UNUSUAL * unsure, unsure), field.table)
            note = basis("spelling", f'"{span.text}" was read as "{found.test.values[0]}".', words=span.text)
            yield leaf._replace(note=note)


def _is_sure(span: Span, found: ValueMatch, schema: Schema) -> bool:
    typed, meant = plain(span.text), plain(str(found.test.values[0]))
    if span.text.islower() and schema.is_called(found.test.field.partition(".")[2], "surnames"):
        return False  # among thousands of surnames, any word has one like it
    is_marked = not span.text.islower() or len(typed) > 1 or schema.catalog.fields[found.test.field].role is Role.NAME
    return (set(typed) < set(meant) and is_marked) or is_slip("".join(typed), "".join(meant))
