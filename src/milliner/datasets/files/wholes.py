"""A file that holds the sum of the others: the group beside its companies, or the quarter beside its months."""

import math
from collections.abc import Iterator, Sequence

from milliner.datasets import words
from milliner.datasets.files.comparison import overlap
from milliner.datasets.files.names import names_an_entity
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import month_end
from milliner.decisions import Doubt

_ROUNDING = 0.0005


def drop_wholes(parts: Sequence[PartDraft], *, is_dated: bool) -> None:
    for whole in parts:
        within = _within(whole, parts, is_dated)
        if whole.used and whole.total and len(within) > 1 and _adds_up(whole, within) and not whole.decided:
            whole.drop(None, "the sum of the other files")


def settle_coarser(parts: Sequence[PartDraft], day: str) -> Iterator[Doubt]:
    """A file of monthly totals, beside dated rows of the same months, is left out if they make it up."""
    finer = [part for part in parts if day in part.columns and not part.columns[day].grain]
    for whole in (part for part in parts if part not in finer and not part.decided):
        first, last = whole.first, whole.last and month_end(whole.last)
        within = [p for p in finer if first and last and p.first and p.last and p.first <= last and first <= p.last]
        if within and whole.total and _adds_up(whole, within):
            whole.drop(None, "a summary of the other files")
        elif within and not names_an_entity(whole.label):
            options = {"ignore": f"Leave {whole.origin} out", "adds": "Add them together"}
            question = f"{whole.origin} has totals for the dates of {within[0].origin}, but they do not agree."
            yield whole.doubt(f"{question} Which should count?", options, (first, last))


def doubt_wholes(parts: Sequence[PartDraft], *, is_dated: bool) -> Iterator[Doubt]:
    """For what is named as a whole, yet neither adds up to the rest nor repeats their rows."""
    for whole in parts:
        within = [part for part in _within(whole, parts, is_dated) if not part.dropped]
        is_named = words.is_a(whole.label, "wholes") or any(_is_within(part, whole) for part in within)
        if not (is_named and within and whole.used) or whole.dropped or whole.decided == "adds":
            continue
        if whole.decided == "replaces":
            for part in within:
                part.drop(None, f"replaced by {whole.origin}")
            continue
        others = ", ".join(part.origin for part in within[:3]) + (" and others" if within[3:] else "")
        options = {"replaces": f"Use {whole.origin}", "ignore": "Use the others", "adds": "Add all of them"}
        question = f"{whole.origin} seems to include {others}, but they do not add up to it. Which should count?"
        yield whole.doubt(question, options, (None, None))


def _within(whole: PartDraft, parts: Sequence[PartDraft], is_dated: bool) -> list[PartDraft]:
    others = [part for part in parts if part is not whole and part.used]
    if not is_dated and (shorter := [p for p in others if p.label == whole.label and _is_within(p, whole)]):
        return shorter
    if whole.label and not words.is_a(whole.label, "wholes", "summaries"):
        return []
    return [
        p for p in others if p.label != whole.label and overlap(p, whole) and (is_dated or p.period == whole.period)
    ]


def _is_within(part: PartDraft, whole: PartDraft) -> bool:
    inner, outer = part.period, whole.period
    if part.first or not (inner and outer) or (inner.first, inner.last) == (outer.first, outer.last):
        return False
    return outer.first <= inner.first and inner.last <= outer.last


def _adds_up(whole: PartDraft, parts: Sequence[PartDraft]) -> bool:
    return math.isclose(whole.total, sum(part.total for part in parts), rel_tol=_ROUNDING)
