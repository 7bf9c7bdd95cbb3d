"""From what a source calls something to its words, its name in the catalog and its label."""

import keyword
import re
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

Phrase = tuple[str, ...]

_CAMEL_HUMP = re.compile(r"(?<=[a-zß-ÿ0-9])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SIGNS = {"%": " pct ", "#": " number ", "'": "", "’": ""}
_LONGEST_ACRONYM = 4
_LONGEST_ABBREVIATION = 3
_SHORT_WORDS = frozenset({"date", "name", "type", "year", "city", "cost", "code", "unit", "day", "line", "rate", "of"})
_PLURALS_OF_IE = ("movies", "ookies", "calories", "hoodies", "smoothies", "brownies", "selfies", "zombies", "goalies")
_REMEMBERED = 65_536


def _parts(text: str) -> list[str]:
    spaced = _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).translate(str.maketrans(_SIGNS))
    return "".join(char if char != "_" and f"a{char}".isidentifier() else " " for char in spaced).split()


@lru_cache(_REMEMBERED)
def words_of(text: str) -> Phrase:
    return tuple(part.lower() for part in _parts(text))


@lru_cache(_REMEMBERED)
def stems_of(text: str) -> Phrase:
    """Its words in the singular, which is how names are compared."""
    return tuple(map(singular, words_of(text)))


def identifier(text: str) -> str:
    name = "_".join(words_of(text)) or "column"
    if not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


def unused(taken: Container[str], *preferred: str) -> str:
    """The first of these names that is free, or else the last with a number."""
    name = next((name for name in preferred if name not in taken), preferred[-1])
    number = 1
    while name in taken:
        number += 1
        name = f"{preferred[-1]}_{number}"
    return name


@lru_cache(_REMEMBERED)
def label_of(text: str) -> str:
    """A header that a person typed is kept; one from a program is spaced out."""
    typed = " ".join(text.split())
    if "_" in typed or not typed or typed.isupper() or (" " not in typed and _CAMEL_HUMP.search(typed)):
        typed = " ".join(map(_cased, _parts(typed))) or "column"
    return capitalised(typed)


def _cased(word: str) -> str:
    acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM and word.lower() not in _SHORT_WORDS
    return word.upper() if acronym or word.lower() == "id" else word.lower()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(label: str) -> str:
    return " ".join(word if word.isupper() else word.lower() for word in label.split())


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def singular(word: str) -> str:
    if word.endswith("ies") and word[1:] != "ies" and not word.endswith(_PLURALS_OF_IE):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses", "nuses", "puses")):
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > _LONGEST_ABBREVIATION:
        return word[:-1]
    return word


def plural(word: str) -> str:
    if word.endswith(("ss", "x", "ch", "sh", "tus", "nus", "pus")):
        return word + "es"
    if word.endswith(("s", "ed", "data", "staff", "craft", "people", "feedback", "equipment")) or not (
        word[-1:].isascii() and word[-1:].isalpha()
    ):
        return word
    return word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else word + "s"


def runs_of(phrase: Phrase) -> list[Phrase]:
    """Every run of neighbouring words: the longest first, and of those the last."""
    size = len(phrase)
    return [phrase[start : start + n] for n in range(size, 0, -1) for start in range(size - n, -1, -1)]
