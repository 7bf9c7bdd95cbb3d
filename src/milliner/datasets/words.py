"""Looks up names, headers and cells in `library/dataset_words.yaml` and `library/combining_words.yaml`."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "#": " number ", "%": " pct "})


@cache
def _lists() -> dict[str, Any]:
    paths = (files("milliner") / "library" / f"{name}_words.yaml" for name in ("dataset", "combining"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return dict(_listed(yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))))


def _listed(written: Any) -> Any:
    if isinstance(written, dict):
        return {name: _listed(value) for name, value in written.items()}
    return written.split(", ") if isinstance(written, str) else list(map(_listed, written))


def entries(kind: str) -> Any:
    return _lists()[kind]


def split(text: str) -> list[str]:
    """Its words, as they were written."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """Its words in lower case, without accents, and with one space between them."""
    letters = unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", text).casefold().translate(_PLAIN_LETTERS))
    return " ".join(_WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter))))


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    return _whole_words([entry for kind in kinds for entry in entries(kind)])


def is_a(text: str, *kinds: str) -> bool:
    return pattern(*kinds).fullmatch(plain(text)) is not None


def mentions(text: str, *kinds: str) -> bool:
    return pattern(*kinds).search(plain(text)) is not None


def matches(entry: str, text: str) -> bool:
    return re.fullmatch(entry, text) is not None


def without(text: str, *kinds: str) -> str:
    return " ".join(pattern(*kinds).sub(" ", plain(text)).split())


def groups_in(text: str, kind: str) -> frozenset[str]:
    """Which of a kind's named groups the text mentions."""
    return frozenset(name for name, found in _groups(kind).items() if found.search(plain(text)))


@cache
def _groups(kind: str) -> dict[str, re.Pattern[str]]:
    return {name: _whole_words(listed) for name, listed in entries(kind).items()}


def _whole_words(listed: list[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(listed, key=len, reverse=True))})\b")
