"""Splits text into tokens that compare alike whatever their case, accents or number."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from milliner.naming import singular

INVISIBLE = ("Cf", "Cc", "Mn", "Co")
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
SLOT = re.compile(r"\{(\w+)\}")
NUMBER = re.compile(r"[$£€]?(\d+(?:,\d{3})*(?:\.\d+)?)(%|k|m|bn|st|nd|rd|th)?(?![^\W_])", re.IGNORECASE)
TOKEN = re.compile(
    rf"\{{\w+\}}|\d{{4}}-(?:\d\d(?:-\d\d)?|[QH]\d)(?!\w)|{NUMBER.pattern}|['’]s(?!\w)|[{UNSPACED}]"
    rf"|[^\W_{UNSPACED}]+(?:['’]t(?!\w))?|(?<=\s)-(?=\s)|[^\s_'’\"“”-]",
    re.IGNORECASE,
)
SCALES: dict[str, Decimal | int] = {"%": Decimal("0.01"), "k": 10**3, "m": 10**6, "bn": 10**9}
IRREGULAR = {
    "monthly": "month",
    "weekly": "week",
    "yearly": "year",
    "won": "win",
    "lost": "los",
    "lose": "los",
    "sold": "sell",
    "paid": "pay",
    "spent": "spend",
    "bought": "buy",
}
LARGEST_TALLY = 12
"""A model may choose a count up to this for itself, as "repeat" means two orders."""
FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
Keys = tuple[str, ...]


class Word(NamedTuple):
    key: str
    start: int
    end: int


def plain(text: str) -> str:
    """Folded, so that a wide, accented or invisibly split word reads as itself."""
    spaced = " ".join(unicodedata.normalize("NFKD", text).casefold().split())
    return "".join(character for character in spaced if unicodedata.category(character) not in INVISIBLE)


def words_in(text: str) -> list[Word]:
    return [Word(key, *found.span()) for found in TOKEN.finditer(text) if (key := _key(found[0]))]


@lru_cache(maxsize=8192)
def keys_of(text: str) -> Keys:
    return tuple(word.key for word in words_in(text))


def number_in(key: str) -> Decimal | None:
    """ "5%" is 0.05, and "$1.2m" is 1,200,000."""
    found = NUMBER.fullmatch(key)
    return Decimal(found[1].replace(",", "")) * SCALES.get(found[2], 1) if found else None


def is_name(text: str) -> bool:
    """Not "100" or "5m": a model could pass such a member off as an amount."""
    return sum(map(str.isalpha, text)) > 1 or text[:1].isalpha()


def unglued(key: str) -> str:
    """The "customer" of a header such as CUSTOMERNAME."""
    return key.removesuffix("name") if len(key) > len("surname") else key


def stem(key: str) -> str:
    """So that "churned" says "churn"."""
    key = IRREGULAR.get(key, key)
    return key.removesuffix("ing").removesuffix("ed").removesuffix("e") if len(key) > len("used") else key


def _key(token: str) -> str:
    word = plain(token).replace("’", "'")
    return singular(word) if word.isalpha() else word.replace(".0%", "%")
