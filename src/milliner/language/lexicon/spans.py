"""A run of a question's words, with the words around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from milliner.language.chart import Leaf
from milliner.language.lexicon.senses import Sense
from milliner.language.tokens import Phrase, Token
from milliner.language.words import Language

LONGEST = 14
WORD, FUNCTION_WORD = 0.3, 0.02
"""What a leaf costs for being one, so that a longer name is preferred to its parts."""
EDGES = ("the", "of", "in", "s", "and")
"""No name starts or ends with one of these."""


class Span(NamedTuple):
    start: int
    end: int
    text: str
    words: Phrase
    question: Sequence[Token]

    @property
    def tokens(self) -> Sequence[Token]:
        return self.question[self.start : self.end]

    @property
    def before(self) -> Phrase:
        return tuple(token.word for token in self.question[: self.start])

    @property
    def previous(self) -> str:
        return self.question[self.start - 1].word if self.start else ""

    @property
    def following(self) -> str:
        return self.question[self.end].word if self.end < len(self.question) else ""

    @property
    def word(self) -> str:
        """Its only word, if it has just one."""
        return "" if self.words[1:] else self.words[0]

    @property
    def is_ragged(self) -> bool:
        first, last = self.question[self.start], self.question[self.end - 1]
        return first.is_sign or last.is_sign or first.word in EDGES or last.word in EDGES

    def may_be_a_verb(self, language: Language) -> bool:
        """ "Order" is a verb only after "did", "we" or the like."""
        word = self.words[0]
        if language.is_participle(word) or language.is_a(word, "link") or language.is_irregular(word):
            return True
        is_called_for = any(language.is_a(each, "aux", "Negation") for each in self.before)
        is_a_noun = self.previous in ("a", "an", "the", "per", "each", "no")
        return (is_called_for and not (is_a_noun or language.is_plural(word))) or self.previous in (
            "to",
            "we",
            "who",
            "that",
            "they",
            "only",
            "never",
        )

    def leaf(self, sense: Sense, table: str = "") -> Leaf:
        price = sense.cost + (WORD if table or sense.category in ("Period", "Number") else FUNCTION_WORD)
        return Leaf(
            self.start, self.end, sense.category, sense.node, max(price, 0), self.text, table, None, sense.unsure
        )


def spans_of(text: str, tokens: Sequence[Token]) -> Iterator[Span]:
    words = tuple(token.word for token in tokens)
    for start, first in enumerate(tokens):
        for end in range(start + 1, min(start + LONGEST, len(tokens)) + 1):
            yield Span(start, end, text[first.start : tokens[end - 1].end], words[start:end], tokens)
