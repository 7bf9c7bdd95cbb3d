"""The English that the parser knows, read from `language` in the vocabulary."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from milliner.frozen import Frozen
from milliner.language.tokens import Phrase, phrase_of, stem
from milliner.naming import singular

Words = tuple[str, ...]
SPARE = (
    "relate", "classifier", "priced", "recorded", "volume", "sheet", "putting", "out", "counts_too", "one", "old",
    "remaining", "splitting", "particle", "outlay", "off", "current", "in_force", "using", "used",
)  # fmt: skip
"""Symbols for ordinary nouns and verbs, which take nothing from what the data may mean by them."""


class Paraphrase(Frozen):
    say: Words
    mean: Words
    """The first that the data can make sense of is used."""
    unless: Words = ()
    """It means something else before one of these."""
    describes: bool = False
    """It is an adjective, so its meaning must be a column of a table that the question names."""
    assumed: bool = False
    """It is a stand-in rather than the same thing, so the answer says how it was read."""


class Language(Frozen):
    """Each key is explained in library/vocabulary/language.yaml, names.yaml, thesaurus.yaml or codes.yaml."""

    words: Mapping[str, Words] = {}
    verbs: Mapping[str, Words] = {}
    meanings: Mapping[str, Mapping[str, Words]] = {}
    numbers: Mapping[str, int] = {}
    scales: Mapping[str, float] = {}
    definitions: tuple[Paraphrase, ...] = ()
    irregular: Mapping[str, str] = {}
    alike: tuple[Words, ...] = ()
    broader: Mapping[str, Words] = {}
    names: Mapping[str, Words] = {}
    variants: Mapping[str, str] = {}
    codes: Mapping[str, Words] = {}

    @cached_property
    def phrases(self) -> Mapping[Phrase, list[tuple[str, str | None]]]:
        """The categories of each phrase, with what it means as each."""
        found: dict[Phrase, list[tuple[str, str | None]]] = defaultdict(list)
        for category, phrases in self.words.items():
            for phrase in phrases:
                found[phrase_of(phrase)].append((category, None))
        for category, verbs in self.verbs.items():
            for verb, *rest in map(phrase_of, verbs):
                for form in self._forms(verb):
                    found[form, *rest].append((category, None))
        for category, meanings in self.meanings.items():
            for meaning, phrases in meanings.items():
                for phrase in phrases:
                    found[phrase_of(phrase)].append((category, meaning))
        return dict(found)

    @cached_property
    def defined(self) -> Mapping[Phrase, list[Paraphrase]]:
        found = defaultdict(list)
        for definition in self.definitions:
            for phrase in definition.say:
                found[phrase_of(phrase)].append(definition)
        return dict(found)

    @cached_property
    def thesaurus(self) -> Mapping[str, list[str]]:
        """What the data may call the thing that a question calls each word, the likeliest first."""
        found: dict[str, list[str]] = defaultdict(list)
        for group in self.alike:
            for word in group:
                found[word] += group
        for word, narrower in self.broader.items():
            found[word] += narrower
        return dict(found)

    @cached_property
    def known(self) -> frozenset[str]:
        """Real words, which are neither slips of the keyboard nor abbreviations."""
        groups = (
            *filter(self.is_grammar, self.phrases),
            *self.defined,
            *self.alike,
            *self.broader.values(),
            *self.names.values(),
        )
        return frozenset(word for group in groups for word in group).union(self.broader, self.irregular, self.variants)

    def base(self, word: str) -> str:
        """ "Sold" is "sell", and "colours" is "color"."""
        for forms in (self.irregular, self.variants):
            word = forms.get(word) or forms.get(word.removesuffix("s"), word)
        return word

    def root(self, word: str) -> str:
        roots = self._roots
        return roots.get(word) or roots.setdefault(word, stem(self.base(word)))

    @cached_property
    def _roots(self) -> dict[str, str]:
        return {}

    def _forms(self, verb: str) -> set[str]:
        """A last consonant is tried single and double."""
        if re.search("[^aeiou]y$", verb):
            return {verb, f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"}
        bases = {verb.removesuffix("e"), verb + verb[-1] * bool(re.search("[^aeiou][aeiou][glmnprt]$", verb))} - {
            verb * verb.endswith("e")
        }
        irregular = (form for form, base in self.irregular.items() if base == verb and self.is_participle(form))
        third = verb + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s")
        return {verb, third, *(base + end for base in bases for end in ("ed", "ing")), *irregular}

    def is_a(self, word: str, *categories: str) -> bool:
        return any(category in categories for category, _ in self.phrases.get((word,), ()))

    def is_grammar(self, words: Phrase) -> bool:
        """The grammar's own, and not merely a noun or a verb that it can do without."""
        return any(category not in SPARE for category, _ in self.phrases.get(words, ()))

    def is_common(self, word: str) -> bool:
        return word in self.known or singular(word) in self.known

    def is_plural(self, word: str) -> bool:
        return word in self.names["plurals"] or (word.endswith("s") and not word.endswith(("ss", "us", "is")))

    def is_irregular(self, word: str) -> bool:
        return word.removesuffix("s") in self.irregular.values()

    def is_participle(self, word: str) -> bool:
        is_regular = word.endswith(("ed", "ing")) and stem(word) != word and word not in self.names["gerunds"]
        return is_regular or word in self.names["participles"]

    def stand_ins(self, word: str) -> list[str]:
        forms = [word, self.base(word), singular(word), word.removesuffix("es")]
        if self.is_participle(word) and word not in self.thesaurus:
            bases = (word[:-3] + "y", word[:-2], word[:-1], word[:-3], word[:-3] + "e", word[:-4])
            forms += [base for base in bases if stem(base) == stem(word)]
        return [other for form in dict.fromkeys(forms) for other in self.thesaurus.get(form, ())]
