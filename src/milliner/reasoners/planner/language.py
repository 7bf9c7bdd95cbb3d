"""The English that the planner knows, read from the vocabulary."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from milliner.frozen import Frozen
from milliner.reasoners.planner.tokens import Phrase, phrase_of, singular
from milliner.sources.tables import Grain

Words = tuple[str, ...]


class Definition(Frozen):
    say: Words
    mean: Words
    describes: bool = False
    """It is an adjective, so its meaning must be a column of a table that the question names."""
    assumed: bool = False
    """It is a stand-in rather than the same thing, so the answer says how it was read."""


class Language(Frozen):
    words: Mapping[str, Words] = {}
    units: Mapping[Grain, Words] = {}
    periodic: Mapping[Grain, Words] = {}
    stepwise: Mapping[Grain, Words] = {}
    numbers: Mapping[str, int] = {}
    scales: Mapping[str, float] = {}
    definitions: tuple[Definition, ...] = ()
    endings: Words = ()
    keys: Words = ()
    names: Words = ()
    dates: Words = ()
    rows: Words = ()
    kinds: Mapping[str, Words] = {}
    plurals: Mapping[str, str] = {}
    units_of_measure: Words = ()
    participles: Mapping[str, str] = {}
    buyers: Words = ()
    outlays: Words = ()
    guesses: Words = ()
    taxes: Words = ()
    net: Words = ()
    gross: Words = ()
    amounts: Words = ()
    settled: Words = ()
    partly: Words = ()

    @cached_property
    def tags(self) -> Mapping[Phrase, set[str]]:
        tags = defaultdict(set)
        for tag, phrases in self.words.items():
            for phrase in phrases:
                tags[phrase_of(phrase)].add(tag)
        for words, (tag, _) in self.grains.items():
            tags[words].add(tag)
        return dict(tags)

    @cached_property
    def grains(self) -> Mapping[Phrase, tuple[str, Grain]]:
        kinds = {"unit": self.units, "periodic": self.periodic, "stepwise": self.stepwise}
        return {
            phrase_of(phrase): (tag, grain)
            for tag, by_grain in kinds.items()
            for grain, phrases in by_grain.items()
            for phrase in phrases
        }

    @cached_property
    def meanings(self) -> Mapping[Phrase, Definition]:
        return {phrase_of(phrase): entry for entry in self.definitions for phrase in entry.say}

    def stems(self, words: Phrase) -> Phrase:
        """A name without its plurals, possessives and articles."""
        return tuple(self.plurals.get(word) or singular(word) for word in words if word not in ("s", "the"))
