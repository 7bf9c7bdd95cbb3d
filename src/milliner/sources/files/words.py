"""The words that show how a file is laid out. They live in the library, as data."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_WORDS = Path(__file__).parents[2] / "library" / "file_words.yaml"
_WORD_IN_HEADER = re.compile(r"[^\W_]+|#")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@cache
def _lists() -> dict[str, Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return dict(yaml.load(_WORDS.read_bytes(), loader))


def entries(kind: str) -> list[str]:
    return list(_lists()[kind])


def translated(kind: str, word: str) -> str:
    return str(_lists()[kind].get(word, word))


def any_of(*kinds: str) -> str:
    """A regular expression for any entry of these lists."""
    return "(?:" + "|".join(entry for kind in kinds for entry in entries(kind)) + ")"


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    return re.compile(any_of(*kinds), re.IGNORECASE)


def is_word(text: str, *kinds: str) -> bool:
    return pattern(*kinds).fullmatch(text) is not None


def words_in(header: str) -> list[str]:
    return _WORD_IN_HEADER.findall(_CAMEL_HUMP.sub(" ", header))


def has_word(header: str, *kinds: str) -> bool:
    return is_word(header, *kinds) or any(is_word(word, *kinds) for word in words_in(header))


def names_identifier(header: str) -> bool:
    words = words_in(header)
    return bool(words) and (is_word(words[-1], "identifier_headers") or words[0].lower() == "id")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def quoted(texts: list[str], most: int = 3, longest: int = 40) -> str:
    """The first few texts, short and on one line, for a note."""
    distinct = list(dict.fromkeys(texts))
    shown = ", ".join(f'"{" ".join(text.split())[:longest]}"' for text in distinct[:most])
    return shown + (f" and {len(distinct) - most:,} more" if len(distinct) > most else "")
