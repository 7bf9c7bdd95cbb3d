"""Finds the figures that a person typed, and what the words around each say that it is."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

AMOUNT = re.compile(
    r"(?<![\w.,/#-])(?P<sign>[-−(]?[$£€]\s?|(?:USD|GBP|EUR)\s?|[-−])?(?P<digits>\d{1,3}(?:,\d{3})+|\d+)(?P<places>\.\d+)?"
    r"\s?(?P<scale>k|m|mn|bn|thousand|million|billion|%|percent|per cent|points?|pts|pp)?(?![\w/]|[-,.]\d)",
    re.IGNORECASE,
)
SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
"""Powers of ten. Any other scale is a percentage."""
ROUGHEST = Decimal("0.05")
"""However round a figure is, it may be no further out than this."""
CLAUSE_END = re.compile(r"[,:;]\s|\s(?:and|but|while|whereas|because|as|with|which|so|due to|after|[-–—])\s", re.I)
HEDGE = re.compile(r"\b(?:about|around|roughly|nearly|almost|just|only|some|a|an|the|our|c\.)\s|[~(]", re.I)

UP = "up|rose|grew|increased?|rise|jumped|climbed|over|above|higher|more|ahead|exceeded|overspen[dt]|overran"
DOWN = "down|fell|dropped|decreased?|declined?|fall|drop|under|below|lower|less|behind|short|shortfall|underspen[dt]"
MOVED = f"{UP}|{DOWN}|variance|change|difference|adverse|favou?rable|better|worse|beat|missed"
VERBS = r"rose|grew|fell|beat|overran|\w+ed\b"
PLAN = r"budget\w*|plan(?:ned)?|forecast|target"
MOVED_BEFORE = re.compile(
    rf"\b(?!(?:over|under|above|below) $)({MOVED})\b(?:(?: [\w']+){{0,4}} by| of| was| is)? $", re.I
)
MOVED_AFTER = re.compile(rf"\)?\s*(?:\([^)]*\)\s*)?(?!{VERBS})({MOVED})\b(?! the (?:month|quarter|year))", re.I)
BASELINE_BEFORE = re.compile(
    rf"\b(?:(?:{PLAN})(?: of| was| is)?|against|vs\.?|versus|from|compared (?:with|to)) $", re.I
)
BASELINE_AFTER = re.compile(rf"\s*(?:{PLAN})\b", re.I)
LEVEL_BEFORE = re.compile(r"\b(?:was|were|is|are|to|at|totall?ed|reached|hit|cost|spent) $", re.I)
PART = re.compile(r"\b(?:of which|includ\w+|invoice|bill|payment|entry|charge|largest|one-off|part)\b", re.I)
AGAINST = {
    "plan": re.compile(rf"\b(?:{PLAN}|overspen[dt]|underspen[dt])\b", re.I),
    "year": re.compile(r"\b(?:(?:last|prior|previous) year|year (?:ago|earlier|before|on year)|yoy)\b", re.I),
    "period": re.compile(
        r"\b(?:(?:last|prior|previous) (?:month|quarter)|month (?:ago|earlier|before|on month))\b", re.I
    ),
}
TO_DATE = re.compile(
    r"\b(?:ytd|so far|(?:year )?to date|this year|for the year|full.year|cumulative\w*|annual\w*|months)\b", re.I
)
OTHER_TIME = re.compile(r"\b(?:year|quarter|q[1-4]|since|last|prior|previous|ago|usual\w*|normal\w*)\b", re.I)


class TypedFigure(NamedTuple):
    text: str
    size: Decimal
    tolerance: Decimal
    is_percentage: bool
    role: str | None
    """ "level", "change" or "baseline", where the words say which."""
    direction: int
    """Of a change: 1 for "over" or "rose", -1 for their opposites, or else 0."""
    against: str | None
    """What its clause compares with: a key of `AGAINST`."""
    clause: str
    lead: str
    """All of its sentence, to the end of that clause."""


def typed_figures(sentence: str) -> Iterator[TypedFigure]:
    """A bare small number is a count or a day, and a bare four-digit one a year, a code or a reference."""
    earlier: TypedFigure | None = None
    for found in AMOUNT.finditer(sentence):
        is_marked = (found["sign"] or "-") not in "-−" or found["scale"] or "," in found["digits"]
        digits = len(found["digits"])
        if is_marked or digits > 4 or (found["places"] and digits > 2):
            yield (earlier := _typed(found, sentence, earlier))


def _typed(found: re.Match[str], sentence: str, earlier: TypedFigure | None) -> TypedFigure:
    start = max((end.end() for end in CLAUSE_END.finditer(sentence, 0, found.start())), default=0)
    stop = next((end.start() for end in CLAUSE_END.finditer(sentence, found.end() - 1)), len(sentence))
    before, after = HEDGE.sub("", sentence[start : found.start()]), sentence[found.end() : stop]
    role, word = _role(before, after)
    direction = bool(re.fullmatch(UP, word, re.I)) - bool(re.fullmatch(DOWN, word, re.I))
    against = _first(AGAINST, AMOUNT.split(after)[0]) or _first(AGAINST, AMOUNT.split(before)[-1])
    is_bracketed = "(" in sentence[max(found.start() - 1, 0) : found.start() + 1]
    if earlier and is_bracketed and role is None and earlier.role == "change":  # "Up £3k (5%)"
        role, direction, against = earlier.role, earlier.direction, against or earlier.against
    text = found[0].strip(" (").rstrip()
    return TypedFigure(text, *_size(found), role, direction, against, sentence[start:stop], sentence[:stop])


def _role(before: str, after: str) -> tuple[str | None, str]:
    """And the word that makes it a change."""
    if BASELINE_BEFORE.search(before) or BASELINE_AFTER.match(after):
        return "baseline", ""
    if not before.endswith((" to ", " at ")) and (moved := MOVED_AFTER.match(after) or MOVED_BEFORE.search(before)):
        return "change", moved[1]
    return "level" if LEVEL_BEFORE.search(before) and not PART.search(before) else None, ""


def _size(found: re.Match[str]) -> tuple[Decimal, Decimal, bool]:
    """How much, give or take how much, and whether it is a percentage."""
    digits, scale = found["digits"].replace(",", ""), (found["scale"] or "").casefold()
    number = Decimal(digits + (found["places"] or ""))
    last_digit = -len(found["places"]) + 1 if found["places"] else len(digits) - len(digits.rstrip("0") or "0")
    power = SCALES.get(scale, -2 if scale else 0)
    rounding = min(Decimal(5).scaleb(last_digit - 1), number * ROUGHEST)
    return number.scaleb(power), max(Decimal(5).scaleb(min(last_digit, 0) - 1), rounding).scaleb(power), power < 0


def _first(patterns: Mapping[str, re.Pattern[str]], text: str) -> str | None:
    return next((name for name, pattern in patterns.items() if pattern.search(text)), None)
