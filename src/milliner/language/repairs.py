"""What a question that cannot be read may have meant. Such a reading is only ever offered, for the user to confirm."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from milliner.evidence.formats import listed
from milliner.language.chart import Leaf
from milliner.language.lexicon import Scan
from milliner.language.lexicon.guesses import GUESSED, akin_values, flags, guesses, is_lacking, within_headers
from milliner.language.offers import Offers
from milliner.language.reading import Reading, Unresolved
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tokens import Token, phrase_of

MOST_NAMED = 3
SHORTEST_WITH_A_STAND_IN, SHORTEST_WITH_A_SKIP, LONGEST_WITH_A_SKIP = 2, 4, 28
"""In words. Skipping in a longer question gives too many readings to be of use."""
NOT_SURE = "I am not sure that I follow."
STRAINED_READING = "strained-reading"
_COLUMNS = ("Noun", "Figure", "Flag")
UNREAD = Unresolved("unread", "I know those words, but cannot tell how they fit together.")
VITAL = ("idle", "Negation", "aside", "without", "none", "only", "neither", "share")
"""A reading without one of these would be the opposite of the question."""
SLIGHT = (
    "relate",
    "classifier",
    "prep",
    "be",
    "aux",
    "have",
    "rel",
    "link",
    "by",
    "as",
    "with",
    "ask",
    "request",
    "and",
    "comma",
    "perform",
)
NOT_NAMED = ("be", "aux", "have", "rel", "ask", "what", "which", "request", "of", "in")
"""To say that one of these was left out would not help anyone."""
UNKNOWN_WORD, SLIGHT_WORD, GRAMMAR_WORD, DATA_WORD = 0.3, 0.35, 1.1, 2.2
"""What it costs to leave out each."""
NEGATIVE = 0.2
"""What it costs to take "failed" for "not", beside a column that says what passed."""
WELL_BOUND, WEAK_WORD = 0.7, 0.3
"""A word whose every sense costs more than the first is doubted too. To do without those senses costs the second."""


class Repair:
    def __init__(self, text: str, tokens: Sequence[Token], scan: Scan, schema: Schema) -> None:
        self._text, self._tokens, self._schema, self._language = text, tokens, schema, schema.language
        self._named = [leaf for leaf in scan.leaves if leaf.table and leaf.cost < 1]
        valued = {leaf.start for leaf in scan.leaves if leaf.table}
        quoted = [token for at, token in enumerate(tokens) if token.quoted and at not in valued]
        self.unknown = [token for token in scan.unknown if not token.is_sign] or quoted
        sure = _places(leaf for leaf in scan.leaves if leaf.table and not leaf.unsure and leaf.cost < WELL_BOUND)
        sure |= _places(
            leaf for leaf in scan.leaves if not leaf.table and (" " in leaf.text or leaf.category == "Period")
        )
        self._numbers = [leaf for leaf in scan.leaves if leaf.category == "Number" and leaf.end - leaf.start > 1]
        sure |= _places(self._numbers)  # the "k" of 25k
        plain = (token for at, token in enumerate(tokens) if at not in sure and token.word.isalpha())
        self._weak = [token for token in plain if token not in self.unknown and self._may_be_named(token.word)]

    def leaves(self) -> Iterator[list[Leaf]]:
        """Ways to pass over words, and then those with guesses at the doubted ones. Each is parsed by itself, since a
        great many guesses would crowd out the readings that need none."""
        if any(token.quoted for token in self.unknown) or (self.unknown[1:] and not self._named):
            return
        is_fixed = any(map(self._is_vital, self.unknown)) or len(self._tokens) > LONGEST_WITH_A_SKIP
        if skips := [*self._sentences(), *(() if is_fixed else self._skips())]:
            yield skips
        if not is_fixed and (guessed := self.guesses()):
            yield skips + guessed

    @property
    def may_be_sketched(self) -> bool:
        return not any(token.quoted or self._is_vital(token) for token in self.unknown) and bool(self._named)

    def guesses(self) -> list[Leaf]:
        return [*self._stand_ins(), *self._loose()]

    def outcome(self, readings: Sequence[Reading], doubt: Unresolved, restater: Restater) -> Unresolved:
        """The likeliest of the readings that keep most of the question, or else what stood in the way."""
        size, said = len(self._tokens), self._runs(self.unknown)
        kept = [r for r in readings if len(self._left_out(r)) <= max(min(0.6 * size, size - 3), 0)]
        kept = [replace(reading, is_partial=bool(self._left_out(reading))) for reading in kept]
        options = Offers(self._text, doubt.readings, self._schema).best([*doubt.readings, *kept], restater)
        lack = f"I cannot find {_quoted(said, 'or')} in this data."
        if not options:
            return Unresolved("unknown-words", lack, said[0]) if said and doubt is UNREAD else doubt
        if doubt.words or (doubt.readings and options[0] in doubt.readings):
            return replace(doubt, readings=options, is_a_guess=True)
        unused = [t for t in self._tokens if t in self.unknown or t in self._left_out(options[0])]
        words = self._runs([t for t in unused if not self._language.is_a(t.word, *NOT_NAMED)] or unused)
        cause = lack if said else f"I cannot tell what {_quoted(words)} would change." if words else NOT_SURE
        is_guessed = len(self.unknown) == 1 and any(note.code == GUESSED for r in options for note in r.notes)
        code = GUESSED if is_guessed else "unused-words" if words else STRAINED_READING
        return Unresolved(code, cause, next(iter(said or words), ""), options, is_a_guess=True)

    def _may_be_named(self, word: str) -> bool:
        """Of the grammar's own words, only those such as "money" and "sold" may stand for a column."""
        return not self._language.is_grammar((word,)) or self._schema.is_called(word, "monetary")

    def _is_vital(self, token: Token) -> bool:
        """A capital in mid-sentence marks a member that the data lacks, and nothing else will do for profit."""
        is_a_name = self._text[token.start].isupper() and self._before(token) not in ".?!:"
        return is_a_name or is_lacking(token.word, self._schema)

    def _before(self, token: Token) -> str:
        return next((other.word for other in reversed(self._tokens) if other.start < token.start), "")

    def _after(self, at: int) -> str:
        return next((token.word for token in self._tokens[at + 1 :]), "")

    def _is_a_breakdown(self, token: Token) -> bool:
        return self._language.is_a(self._before(token), "by", "each")

    def _sentences(self) -> Iterator[Leaf]:
        """A sentence or a bracket may only explain the rest. So may what stands between commas, at a higher price."""
        for breaks, price in ((".?!:—-()", 0.5), (".?!:—-(),;", 0.9)):
            ends = [at + (t.word != "(") for at, t in enumerate(self._tokens[:-1]) if t.is_sign and t.word in breaks]
            for start, end in pairwise(dict.fromkeys((0, *ends, len(self._tokens)))) if ends else ():
                named = {leaf.start for leaf in self._named if start <= leaf.start < end}
                yield Leaf(start, end, "idle", cost=price + 0.6 * len(named))

    def _skips(self) -> Iterator[Leaf]:
        named = _places((*self._named, *self._numbers))
        is_short = len(self._tokens) - len(self.unknown) < SHORTEST_WITH_A_SKIP
        for at, token in enumerate(self._tokens):
            if token in self.unknown or token in self._weak:
                cost = UNKNOWN_WORD + WEAK_WORD * (token in self._weak)
                yield from [Leaf(at, at + 1, "idle", cost=cost)] * (not (is_short or self._is_a_breakdown(token)))
            elif (
                token.number is None
                and token.word != "many"
                and not (is_short or self._language.is_a(token.word, *VITAL))
            ):
                is_slight = self._language.is_a(token.word, *SLIGHT) and not self._language.is_a(token.word, "rate")
                slight = SLIGHT_WORD if is_slight else GRAMMAR_WORD
                yield Leaf(at, at + 1, "idle", cost=DATA_WORD if at in named else slight)

    def _stand_ins(self) -> Iterator[Leaf]:
        """An unknown word may be something in the data, or a verb that links."""
        doubted = (*self.unknown, *self._weak)
        for at, token in enumerate(self._tokens):
            if token in doubted and len(self._tokens) - len(self.unknown) >= SHORTEST_WITH_A_STAND_IN:
                is_a_breakdown = self._is_a_breakdown(token)
                leaves = (
                    *[Leaf(at, at + 1, "link", cost=UNKNOWN_WORD, text=token.word)] * (not is_a_breakdown),
                    *[Leaf(at, at + 1, "Negation", "not", NEGATIVE, token.word)]
                    * self._schema.is_called(token.word, "ills"),
                    *guesses(token.word, at, self._named, self._schema, is_a_breakdown=is_a_breakdown),
                    *akin_values(token.word, at, self._schema),
                )
                yield from (leaf._replace(cost=leaf.cost + WEAK_WORD * (token in self._weak)) for leaf in leaves)
            if self._after(at) == "rate" and not self._language.is_grammar((token.word,)):
                rated = flags(token.word, at, self._schema)
                yield from (leaf._replace(cost=leaf.cost + WEAK_WORD * (token not in self.unknown)) for leaf in rated)

    def _loose(self) -> Iterator[Leaf]:
        """A word that names no column may be any whose header has it."""
        named = _places(leaf for leaf in self._named if leaf.category in _COLUMNS and leaf.cost < WELL_BOUND)
        for at, token in enumerate(self._tokens):
            if at not in named and token.word[2:] and not self._language.is_a(token.word, *SLIGHT[2:], *VITAL):
                yield from within_headers(token.word, at, self._schema)

    def _left_out(self, reading: Reading) -> list[Token]:
        used = {word for leaf in reading.leaves for word in phrase_of(leaf.text)}
        return [t for t in self._tokens if not (t.word in used or t.is_sign or self._language.is_a(t.word, "idle"))]

    def _runs(self, chosen: Sequence[Token]) -> list[str]:
        """The chosen words, with neighbours together."""
        spans: list[list[int]] = []
        for at, token in enumerate(self._tokens):
            if token in chosen and spans and self._tokens[at - 1] in chosen:
                spans[-1][1] = token.end
            elif token in chosen:
                spans.append([token.start, token.end])
        return list(dict.fromkeys(self._text[start:end].strip("\"'“”‘’") for start, end in spans))


def _quoted(words: Sequence[str], conjunction: str = "and") -> str:
    return listed([f'"{word}"' for word in words[:MOST_NAMED]], conjunction)


def _places(leaves: Iterable[Leaf]) -> set[int]:
    return {at for leaf in leaves for at in range(int(leaf.start), int(leaf.end))}
