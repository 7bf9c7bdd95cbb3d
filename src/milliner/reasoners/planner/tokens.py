"""Splits a question into words, numbers, signs and quoted text."""

import re
import unicodedata
from typing import NamedTuple

Phrase = tuple[str, ...]

_TOKEN = re.compile(
    r"""
      (?<!\w)(?:"(?P<double>[^"]+)"|“(?P<curly>[^”]+)”|['‘](?P<single>[^'’]+(?:['’]\w[^'’]*)*)['’](?!\w))
    | (?P<number>(?:(?<![\w.])-)?[$€£¥]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:(?=(?:k|m|bn)\b)|(?![^\W_])))
    | [^\W_]+n['’]t\b
    | (?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])+
    | [<>!]=|<>|(?<!\S)-(?!\S)|[<>=≥≤+*×/%&\#,;:?!]|\.(?=\s|$)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_WORDS = re.compile(r"[A-Za-z_ ]*")
_SHORTEST_STEM = 3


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


def bare(words: Phrase) -> Phrase:
    """Without signs and punctuation."""
    return tuple(word for word in words if any(character.isalnum() for character in word))


def singular(word: str) -> str:
    """Not always a word ("movy"), but the same for both numbers of a noun."""
    if word.endswith(("s", "e")) and (word == "ids" or len(word) > _SHORTEST_STEM):
        return re.sub(r"(?<=ss|sh|ch|us)es$|(?<=x)es$|(?<![su])s$|(?<=ch|us)e$", "", re.sub(r"ies?$", "y", word))
    return word


def root_of(word: str) -> str:
    """What a verb shares with its noun: "shipped" and "shipper", "hired" and "hire"."""
    root = re.sub(r"(.)\1$", r"\1", re.sub(r"(?:ing|ion|ed|er|or|ure|ment|y|e){1,2}$", "", singular(word)))
    return root if len(root) >= _SHORTEST_STEM else word


def _token(match: re.Match[str]) -> Token:
    quoted = match["double"] or match["curly"] or match["single"]
    number = float(re.sub(r"[^\d.-]", "", match["number"])) if match["number"] else None
    return Token(re.sub("['’]", "", _fold(match[0])), match.start(), match.end(), number, quoted)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
