"""Reads a rendered file back, and says where it departs from the pack or the pack from its evidence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from difflib import SequenceMatcher
from textwrap import shorten

from milliner.errors import InvalidInput
from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.formats import MINUS, format_amount
from milliner.evidence.packs import Pack
from milliner.reports.render.formats import Renderer, renderer_of
from milliner.reports.render.layout.cells import CellValue, look_up
from milliner.reports.render.layout.sections import lay_out_pack
from milliner.reports.render.notation import NIL, SUFFIXES
from milliner.reports.render.view_model import PackView, Printed, ReadBack

MOST_REPORTED = 20
NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)(k|m|bn)?")
SCALES = {suffix: scale for scale, suffix in SUFFIXES.items()}


def discrepancies(content: bytes, pack: Pack, evidence: Evidence, format: str) -> list[str]:
    """Empty only if each figure reads as its cell, is in the file, and the file holds nothing else."""
    renderer = renderer_of(format)
    try:
        view = lay_out_pack(pack, evidence, renderer.APPENDIX_ROWS)
    except Unfounded as error:
        return [str(error)]
    found = [*_misstated(view, evidence), *_departures(content, view, evidence, renderer)]
    return list(dict.fromkeys(found))[:MOST_REPORTED]


def _misstated(view: PackView, evidence: Evidence) -> Iterator[str]:
    for figure in (*view.figures(), *(figure for takeaway in view.takeaways for figure in takeaway.figures)):
        held = look_up(figure.cell, evidence)
        if not _reads_as(figure, held):
            yield f"“{figure.text}” cites {figure.key}, which holds {format_amount(held.amount, held.measure.unit)}."


def _reads_as(figure: Printed, held: CellValue) -> bool:
    """Works back from the text, so that it shares no rounding with the code that wrote it."""
    if not isinstance(held.amount, Decimal):
        return figure.text == format_amount(held.amount, held.measure.unit)
    if figure.text == NIL:
        return not held.amount
    found = NUMBER.search(figure.text)
    if found is None or not _has_the_sign(figure, held, held.amount):
        return False
    digits = Decimal(found[1].replace(",", ""))
    scale = figure.notation.scale if figure.notation and figure.notation.is_bare else SCALES[found[2] or ""]
    size = abs(held.amount) * (100 if held.measure.unit.kind in ("ratio", "points") else 1) / scale
    return abs(size - digits) <= Decimal("0.5").scaleb(int(digits.as_tuple().exponent))


def _has_the_sign(figure: Printed, held: CellValue, amount: Decimal) -> bool:
    """A change may go unsigned, as after "fell by". In brackets it is worse, whichever way it went."""
    if figure.text.startswith("(") and held.is_movement and held.measure.polarity != "neutral":
        return held.tone == "worse"
    if figure.text.startswith((MINUS, "(")):
        return amount < 0
    if figure.text.startswith("+"):
        return amount > 0
    return amount >= 0 or held.is_movement or figure.is_size or not re.search("[1-9]", figure.text)


def _departures(content: bytes, view: PackView, evidence: Evidence, renderer: Renderer) -> list[str]:
    fresh = renderer.render(view, evidence)
    try:
        readings = list(renderer.read(content))
    except InvalidInput:
        raise
    except Exception:  # Each library has its own errors for a damaged file.
        return ["The file cannot be read back."]
    if content == fresh:
        return list(_absent(renderer.expected(view), readings))
    differences = list(_differences(list(renderer.read(fresh)), readings))
    return differences or ["The file's words are the pack's, but a chart, link, style or script in it is not."]


def _absent(expected: Iterable[str], readings: list[ReadBack]) -> Iterator[str]:
    """Catches a renderer that drops or clips a figure, which rendering again would only repeat."""
    held = Counter(found[0] for reading in readings for found in NUMBER.finditer(reading.text))
    missing = Counter(found[0] for text in expected for found in NUMBER.finditer(text)) - held
    return (f"The figure {number} is in the pack but not in the file." for number in missing)


def _differences(expected: list[ReadBack], readings: list[ReadBack]) -> Iterator[str]:
    for change, start, end, first, last in SequenceMatcher(a=expected, b=readings).get_opcodes():
        wanted, shown = expected[start:end], readings[first:last]
        if change == "replace":
            yield f"{shown[0].place}: {_quoted(shown)} stands where the pack has {_quoted(wanted)}."
        elif change == "insert":
            yield f"{shown[0].place}: {_quoted(shown)} does not come from the pack."
        elif change == "delete":
            yield f"{wanted[0].place}: {_quoted(wanted)} is missing."


def _quoted(readings: list[ReadBack]) -> str:
    return f"“{shorten(' '.join(reading.text for reading in readings), 160, placeholder='…')}”"
