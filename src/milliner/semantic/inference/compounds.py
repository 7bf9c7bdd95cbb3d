"""Splits a name whose words run together, such as "orderdate" or "QUANTITYORDERED"."""

from collections.abc import Iterable

from milliner.naming import Phrase, singular, words_of
from milliner.semantic.vocabulary import Vocabulary

_SHORTEST_PIECE, _SHORTEST_COMPOUND, _LONGEST_COMPOUND = 3, 5, 40


class CompoundSplitter:
    def __init__(self, vocabulary: Vocabulary, own_words: Iterable[str] = ()) -> None:
        """`own_words` are those that the data itself uses apart, such as the names of its tables."""
        headers = vocabulary.headers
        lists = (*headers.values(), *(concept.words for concept in vocabulary.concepts.values()))
        self._listed = {singular(word) for texts in lists for text in texts for word in text.split()}
        self._listed.update(vocabulary.abbreviations)
        self._known = self._listed.union(map(singular, own_words))
        self._short, self._suffixes = set(headers.get("short_piece", ())), set(headers.get("suffix", ()))

    def words(self, text: str) -> Phrase:
        return tuple(piece for word in words_of(text) for piece in self.pieces(word))

    def pieces(self, word: str) -> Phrase:
        """The fewest known words that spell it. A word that is known, or has a piece that is not, stays whole."""
        if singular(word) in self._listed or not _SHORTEST_COMPOUND <= len(word) <= _LONGEST_COMPOUND:
            return (word,)
        spelt: dict[int, Phrase] = {0: ()}
        for end in range(1, len(word) + 1):
            starts = (start for start in spelt if (start, end) != (0, len(word)) and self._is_piece(word[start:end]))
            if ways := [(*spelt[start], word[start:end]) for start in starts]:
                spelt[end] = min(ways, key=lambda way: (len(way), -len(way[-1])))
        found = spelt.get(len(word), (word,))
        return (word,) if found[-1] in self._suffixes else found

    def _is_piece(self, text: str) -> bool:
        return text in self._short or (len(text) >= _SHORTEST_PIECE and singular(text) in self._known)
