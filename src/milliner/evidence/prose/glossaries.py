"""Reads a sentence in another language as English, word for word, so that the same checks hold for it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import yaml

from milliner.evidence.prose.words import plain
from milliner.semantic.calendars import MONTHS

LETTERS = re.compile(r"[^\W_]+")
LEAST_KNOWN = 1 / 3
"""Of a sentence's words that are not English, how many a glossary must have."""


@dataclass(frozen=True, eq=False)
class ForeignGlossary:
    separators: str
    """Of thousands, and of decimals."""
    entries: Mapping[str, str]

    @cached_property
    def _folded(self) -> Mapping[str, str]:
        return {plain(phrase): english for phrase, english in self.entries.items()}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for phrase in self._folded for word in phrase.split())

    def english(self, phrase: str) -> str | None:
        """Accents decide between two entries, as for "è" and "e", and are otherwise ignored."""
        written = " ".join(LETTERS.findall(unicodedata.normalize("NFC", phrase).lower()))
        is_whole = phrase[:1].isalnum() and phrase[-1:].isalnum() and "," not in phrase
        return (self.entries.get(written) or self._folded.get(plain(written))) if is_whole else None

    def word_for_word(self, phrase: str) -> str:
        """For a period, such as "marzo de 2025"."""
        return LETTERS.sub(lambda word: self.english(word[0]) or word[0], phrase)

    def figure(self, text: str) -> str:
        """ "1,234.50" as this language writes it."""
        return text.translate(str.maketrans(",.", self.separators))


def glossary_for(words: Sequence[str], asked: Iterable[str] = ()) -> ForeignGlossary | None:
    """`words` are those of a sentence that are not English. One is enough if the user `asked` in that language."""
    own, users = [plain(word) for word in words], [plain(word) for word in asked]

    def score(language: ForeignGlossary) -> int:
        known = sum(word in language.words for word in own)
        is_the_users = sum(word in language.words for word in users) >= max(len(users) * LEAST_KNOWN, 2)
        return known + is_the_users if known >= len(own) * LEAST_KNOWN or (known and is_the_users) else 0

    best = max(_glossaries(), key=score) if own else None
    return best if best and score(best) > 1 else None


@cache
def _glossaries() -> list[ForeignGlossary]:
    text = (files("milliner") / "library" / "glossaries.yaml").read_text(encoding="utf-8")
    return list(map(_glossary, yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)).values()))


def _glossary(lists: dict[str, str]) -> ForeignGlossary:
    separators, months = lists.pop("separators"), lists.pop("months").split(", ")
    entries = {phrase: english for english, phrases in lists.items() for phrase in phrases.split(", ")}
    return ForeignGlossary(separators, entries | dict(zip(months, MONTHS, strict=True)))
