"""The vocabulary, indexed for looking up headers and table names."""

import re
from collections.abc import Iterable, Mapping

from milliner.naming import Phrase, runs_of, singular, stems_of
from milliner.semantic.vocabulary import Vocabulary

ACTUAL = "actual"
_LONGEST_HEADER = 12


class PhraseIndex:
    """Finds which entry a phrase names. Where two entries share a phrase, the earlier has it."""

    def __init__(self, entries: Mapping[str, Iterable[str]]) -> None:
        pairs = [(stems_of(text), name) for name, texts in entries.items() for text in texts]
        self._names = {phrase: name for phrase, name in reversed(pairs) if phrase}

    def exactly(self, phrase: Phrase) -> str | None:
        return self._names.get(phrase)

    def within(self, phrase: Phrase) -> str | None:
        """The entry named by the longest run of its words."""
        return next((self._names[run] for run in runs_of(phrase[:_LONGEST_HEADER]) if run in self._names), None)


class VocabularyIndex:
    def __init__(self, vocabulary: Vocabulary) -> None:
        concepts = vocabulary.concepts.items()
        self.vocabulary = vocabulary
        self.measures = PhraseIndex({name: concept.words + concept.headers for name, concept in concepts})
        self.tables = PhraseIndex({name: concept.tables for name, concept in concepts})
        self.neighbours = PhraseIndex({name: concept.beside for name, concept in concepts})
        self.counted = PhraseIndex({name: concept.counts for name, concept in concepts})
        self.scenarios = PhraseIndex(vocabulary.scenarios)
        self.currencies = PhraseIndex(vocabulary.currencies)
        self._kinds: dict[Phrase, set[str]] = {}
        self._found: dict[Phrase, set[str]] = {}
        for kind, texts in vocabulary.headers.items():
            for text in texts:
                self._kinds.setdefault(stems_of(text), set()).add(kind)
        self._scales = {
            scale: re.compile(rf"(?<![\w,.'])(?:{'|'.join(map(re.escape, texts))})(?!\w)", re.IGNORECASE)
            for scale, texts in vocabulary.scales.items()
        }

    def names(self, phrase: Phrase, *kinds: str) -> bool:
        """The whole phrase is a header word of one of these kinds."""
        return not self._kinds.get(phrase, set()).isdisjoint(kinds)

    def is_word(self, phrase: Phrase) -> bool:
        """It says something of a column or a table, as a company's name does not."""
        stems = tuple(map(singular, phrase))
        return stems in self._kinds or any(index.exactly(stems) for index in (self.measures, self.scenarios))

    def ends(self, phrase: Phrase, *kinds: str) -> bool:
        return self.names(phrase[-1:], *kinds) or self.names(phrase[-2:], *kinds)

    def has_ending(self, phrase: Phrase, kind: str) -> bool:
        """Its last word is a compound that ends in one of these, as "countrycode" and "Kontonummer" do."""
        endings = self.vocabulary.headers.get(kind, ())
        return any(word.endswith(ending) and word != ending for word in phrase[-1:] for ending in endings)

    def has(self, phrase: Phrase, *kinds: str) -> bool:
        if phrase not in self._found:
            runs = runs_of(phrase[:_LONGEST_HEADER])
            self._found[phrase] = {kind for run in runs for kind in self._kinds.get(run, ())}
        return not self._found[phrase].isdisjoint(kinds)

    def without(self, phrase: Phrase, *kinds: str) -> Phrase:
        return tuple(word for word in phrase if not self.names((word,), *kinds))

    def currency_in(self, text: str) -> str | None:
        signs = (code for code, texts in self.vocabulary.currencies.items() for sign in texts if _is_sign(sign, text))
        return self.currencies.within(stems_of(text)) or next(signs, None)

    def scale_in(self, text: str) -> int | None:
        return next((scale for scale, pattern in self._scales.items() if pattern.search(text.replace("_", " "))), None)

    def unscaled(self, text: str) -> str:
        for pattern in self._scales.values():
            text = pattern.sub(" ", text.replace("_", " "))
        return text


def _is_sign(sign: str, text: str) -> bool:
    return not sign.isalpha() and sign in text
