"""How a metric moved, or stood against a plan. The verb comes from the sign; better or worse, from the polarity."""

from collections.abc import Iterator
from decimal import Decimal

from milliner.evidence.claims.items import CellRef, ClaimRenderer, Item, claim
from milliner.evidence.claims.observations import observed
from milliner.evidence.sentences import Figure, Sentence

MOST_GROWTH = 10
"""From 1,000% on, a percentage says only that the base was tiny."""


@claim("change", "variance")
def change(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    """The evidence decides between the two, so a budget cannot be passed off as last year."""
    for spot in renderer.spots(item):
        yield from _corrections(spot)
        yield word_change(spot)
        yield from observed(spot.grid, renderer.evidence, rounded=renderer.rounded) if spot.row is None else ()


def _corrections(spot: CellRef) -> Iterator[Sentence]:
    amount, premise = spot.figure("change").amount, spot.grid.premise
    if spot.row is not None or premise is None or not isinstance(amount, Decimal):
        return
    actual = "rose" if amount > 0 else "fell" if amount < 0 else "held steady"
    if actual == premise:
        return
    verb, side = ("rise", "above") if premise == "rose" else ("fall", "below")
    if spot.grid.is_against_plan:
        yield spot.says(f"{spot.label} {spot.was} not {side} {spot.grid.baseline}.")
    else:
        yield spot.says(f"{spot.label} did not {verb}: {'it' if spot.was == 'was' else 'they'} {actual}.")


def word_change(spot: CellRef) -> Sentence:
    amount = spot.figure("change").amount
    if not isinstance(amount, Decimal) or not (spot.has("value") and spot.has("baseline")):
        return _one_sided(spot)
    if spot.grid.is_against_plan:
        return _variance(spot, amount)
    if amount == 0:
        return spot.says(f"{spot.subject} {spot.was} ", spot.figure(), f", unchanged from {spot.grid.baseline}.")
    return spot.says(
        *(f"{spot.subject} {spot.was} ", spot.figure(), f", {'up' if amount > 0 else 'down'} "),
        *(spot.figure("change", "none"), *_growth(spot), " from ", spot.figure("baseline"), f" {_then(spot)}."),
    )


def judgement(amount: Decimal, polarity: str) -> str | None:
    if polarity == "neutral" or amount == 0:
        return None
    return "better" if (amount > 0) == (polarity == "up") else "worse"


def _variance(spot: CellRef, amount: Decimal) -> Sentence:
    opening = (f"{spot.subject} {spot.was} ", spot.figure())
    if amount == 0:
        return spot.says(*opening, f", exactly on {spot.grid.baseline}.")
    verdict = judgement(amount, spot.grid.measures[spot.column()].polarity)
    side = f"{verdict} than" if verdict else "above" if amount > 0 else "below"
    return spot.says(
        *(*opening, ", ", spot.figure("change", "none"), *_growth(spot)),
        *(f" {side} the {spot.grid.baseline} of ", spot.figure("baseline"), "."),
    )


def _growth(spot: CellRef) -> tuple[str | Figure, ...]:
    if spot.has("growth"):
        growth = spot.figure("growth", "none")
        return () if isinstance(growth.amount, Decimal) and abs(growth.amount) >= MOST_GROWTH else (" (", growth, ")")
    return () if spot.grid.column(spot.metric, "growth") is None else (" (a percentage is not meaningful)",)


def _one_sided(spot: CellRef) -> Sentence:
    """Rule: missing-is-not-zero."""
    if spot.has("value"):
        return spot.says(f"{spot.subject} {spot.was} ", spot.figure(), f", with nothing to compare {_then(spot)}.")
    if spot.has("baseline"):
        return spot.says(f"{spot.subject} has no value, against ", spot.figure("baseline"), f" {_then(spot)}.")
    return spot.says(f"{spot.subject} has no value.")


def _then(spot: CellRef) -> str:
    baseline = spot.grid.baseline or ""
    if spot.grid.is_against_plan:
        return f"in the {baseline}"
    if spot.row is not None and any(heading.captions for heading in spot.grid.dimensions) and "before" not in baseline:
        return f"in the matching part of {baseline}"
    if baseline.startswith(("a ", "the ")):
        return baseline
    return f"for {baseline}" if " to " in baseline else f"in {baseline}"
