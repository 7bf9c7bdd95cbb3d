"""Splits a question into words, numbers, signs and quoted text."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer  # type: ignore[import-untyped]

Phrase = tuple[str, ...]

_TOKEN = re.compile(
    r"""
      (?<!\w)(?:"(?P<double>[^"]+)"|“(?P<curly>[^”]+)”|['‘](?P<single>[^'’]+(?:['’]\w[^'’]*)*)['’](?!\w))
    | (?P<number>(?:(?<![\w.])-)?(?:[$€£¥₹₦]|\b(?:r[ms]?|ksh)(?=\d+(?:,\d{3}|[km]\b)))?
        (?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:(?=(?:k|m|bn)\b)|(?![^\W_])))
    | [^\W_]+n['’]t\b
    | (?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])+
    | [<>!]=|<>|(?<!\S)[-$£€](?![^\s?,])|[<>=≥≤+*×/%&\#,;:?!()—–]|(?<!\.[a-z])\.(?=\s|$)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_WORDS = re.compile(r"[A-Za-z_ ]*")
_DERIVED = re.compile(r"(?<=...)(?:ment|eri|er|(?<!ll)ion|ur|(?<=i)an[ct])$")


class Token(NamedTuple):
    word: str
    """In lower case."""
    start: int
    end: int
    number: float | None = None
    quoted: str | None = None

    @property
    def is_sign(self) -> bool:
        return not any(character.isalnum() for character in self.word)


def tokenise(text: str) -> list[Token]:
    return [_token(match) for match in _TOKEN.finditer(text)]


def phrase_of(text: str) -> Phrase:
    if _PLAIN_WORDS.fullmatch(text):  # most names are, and a catalog may hold tens of thousands
        return tuple(text.lower().replace("_", " ").split())
    return tuple(token.word for token in tokenise(text))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """What the forms of a word share: "settled", "settle" and "settlement"."""
    stemmed: str = snowballstemmer.stemmer("english").stemWord(word)  # a stemmer is not safe to share between threads
    return _DERIVED.sub("", stemmed)


def _token(match: re.Match[str]) -> Token:
    quoted = match["double"] or match["curly"] or match["single"]
    number = float(re.sub(r"[^\d.-]", "", match["number"])) if match["number"] else None
    return Token(re.sub("['’]", "", _fold(match[0])), match.start(), match.end(), number, quoted)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
