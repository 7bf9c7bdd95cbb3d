"""Checks each figure that a person typed against the pack's own figures for whatever their sentence is about."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.collection import Evidence
from milliner.evidence.formats import format_amount
from milliner.evidence.packs import Pack
from milliner.notes import Note, basis, warning
from milliner.reports.commentary.names import words_of
from milliner.semantic.calendars import MONTHS, Period

DISAGREES = "commentary-disagrees"
AMOUNT = re.compile(
    r"(?<![\w.,/#-])(?P<sign>[-−(]?[$£€]\s?|(?:USD|GBP|EUR)\s?|[-−])?(?P<digits>\d{1,3}(?:,\d{3})+|\d+)(?P<places>\.\d+)?"
    r"\s?(?P<scale>k|m|mn|bn|thousand|million|billion|%|percent|per cent|points?|pts|pp)?(?![\w/]|[-,.]\d)",
    re.IGNORECASE,
)
SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
"""Powers of ten. Any other scale is a percentage."""
ROUGHEST = Decimal("0.05")
"""However round a figure is, it may be no further out than this."""
SENTENCE_END = re.compile(r"(?<=[.!?;])\s+(?=[^\sa-z\d])|;\s+")
FORWARD = re.compile(r"\b(will|expect\w*|next|should|going to|plan to|intend|aim|hope|estimate\w*|likely)\b", re.I)
OTHER_PERIOD = re.compile(
    r"\b(year|ytd|so far|to date|quarter|months|since|last|prior|previous|from|ago|annual\w*)\b", re.I
)
COMPARING = re.compile(r"\b(budget\w*|plan\w*|forecast|target|against|vs|versus|usual\w*|normal\w*|compared)\b", re.I)
SIDE = re.compile(r"\s*(?:(over|above|higher|more)|(under|below|lower|less))\b", re.I)


class StatedFigure(NamedTuple):
    """A cell of the pack's evidence."""

    names: tuple[str, ...]
    """What it is a figure of: its members, or else its metric."""
    amount: Decimal
    measure: Measure
    is_of_the_period: bool


class Typed(NamedTuple):
    text: str
    size: Decimal
    tolerance: Decimal
    is_percentage: bool
    direction: int
    """1 if "over" or "above" follows it, and -1 for their opposites."""


def stated_figures(pack: Pack, evidence: Evidence) -> list[StatedFigure]:
    grids = (grid for grid in evidence.with_inputs(pack.cited) if isinstance(grid, Grid))
    return [figure for grid in grids for figure in _figures_of(grid, pack.period)]


def _figures_of(grid: Grid, period: Period | None) -> Iterator[StatedFigure]:
    dated = [place for place, heading in enumerate(grid.dimensions) if heading.captions]
    for line in (*grid.lines, *filter(None, [grid.total])):
        names = tuple(m for n, m in enumerate(line.members) if isinstance(m, str) and n not in dated)
        is_current = period is None or grid.period is None or grid.period.start >= period.start
        if dated and period and line.members:
            is_current = str(period.start) <= str(line.members[dated[0]]) < str(period.end)
        for amount, measure in zip(line.amounts, grid.measures, strict=False):
            if isinstance(amount, Decimal):
                yield StatedFigure(names or grid.conditions or (measure.label,), amount, measure, is_current)


def check_figures(
    paragraphs: Sequence[str], heading: str, subject: str | None, figures: Sequence[StatedFigure]
) -> Iterator[Note]:
    for sentence in (each for words in paragraphs for each in SENTENCE_END.split(words)):
        typed = list(_typed(sentence))
        about = _about(sentence, subject, figures) if typed else []
        candidates = [figure for figure in about or figures if _could_be_meant(figure, sentence)]
        for each in (each for each in typed if not any(_agrees(each, figure) for figure in candidates)):
            where = {"heading": heading, "figure": each.text}
            if FORWARD.search(sentence):
                yield basis(
                    "commentary-unchecked", f"The {each.text} under “{heading}” is its author's own view.", **where
                )
            else:
                found = _shown(each, about, subject) or "the pack has no such figure"
                yield warning(DISAGREES, f"The commentary under “{heading}” says {each.text}, but {found}.", **where)


def _typed(sentence: str) -> Iterator[Typed]:
    """A bare small number is a count or a day, and a bare four-digit one a year, a code or a reference."""
    for found in AMOUNT.finditer(sentence):
        digits, scale = found["digits"].replace(",", ""), (found["scale"] or "").casefold()
        is_marked = (found["sign"] or "-") not in "-−" or scale or "," in found["digits"]
        if not (is_marked or len(digits) > 4 or (found["places"] and len(digits) > 2)):
            continue
        number = Decimal(digits + (found["places"] or ""))
        last_digit = -len(found["places"]) + 1 if found["places"] else len(digits) - len(digits.rstrip("0") or "0")
        power = SCALES.get(scale, -2 if scale else 0)
        tolerance = max(
            Decimal(5).scaleb(min(last_digit, 0) - 1), min(Decimal(5).scaleb(last_digit - 1), number * ROUGHEST)
        )
        side = SIDE.match(sentence, found.end())
        direction = 0 if side is None else 1 if side[1] else -1
        yield Typed(found[0].strip(" (").rstrip(), number.scaleb(power), tolerance.scaleb(power), power < 0, direction)


def _about(sentence: str, subject: str | None, figures: Sequence[StatedFigure]) -> list[StatedFigure]:
    """The figures of its heading's account, and of whatever it names in full or by a word that few names have."""
    said, by_words = words_of(sentence), {name: words_of(name) for name in {n for f in figures for n in f.names}}
    uses = Counter(word for words in set(by_words.values()) for word in words)
    names = {
        name
        for name, words in by_words.items()
        if words <= said
        or 2 * len(words & said) > len(words)
        or any(uses[word] <= 3 and len(word) > 3 for word in words & said)
    }
    names |= {name for name, words in by_words.items() if subject and words_of(subject) <= words}
    return [figure for figure in figures if names.intersection(figure.names)]


def _could_be_meant(figure: StatedFigure, sentence: str) -> bool:
    """Last year's figure or the budget does not bear out a sentence that speaks of neither."""
    looks_back = bool(OTHER_PERIOD.search(sentence))
    if figure.measure.role == "baseline" and not (looks_back or COMPARING.search(sentence)):
        return False
    return figure.is_of_the_period or looks_back or any(month in sentence for month in MONTHS)


def _agrees(typed: Typed, figure: StatedFigure) -> bool:
    if typed.is_percentage != (figure.measure.unit.kind in ("ratio", "points")):
        return False
    is_turned = figure.measure.role in ("change", "growth") and typed.direction * figure.amount < 0
    return abs(abs(figure.amount) - typed.size) <= typed.tolerance and not is_turned


def _shown(typed: Typed, about: Sequence[StatedFigure], subject: str | None) -> str:
    """What the pack has instead, for the one thing that the figure is nearest to."""
    alike = [f for f in about if f.is_of_the_period and f.measure.role == "value" and len(f.names) == 1]
    alike = [f for f in alike if typed.is_percentage == (f.measure.unit.kind == "ratio")]
    alike = [f for f in alike if f.names == (subject,)] or alike
    nearest = min(alike, key=lambda figure: abs(abs(figure.amount) - typed.size), default=None)
    if nearest is None:
        return ""
    changes = (f for f in about if f.names == nearest.names and f.is_of_the_period and f.measure.role == "change")
    variance = next((format_amount(f.amount, f.measure.unit, signed=True) for f in changes), None)
    shown = format_amount(nearest.amount, nearest.measure.unit)
    return f"the books have {shown} for {nearest.names[0]}" + (f", with a variance of {variance}" if variance else "")
