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
    for ref in renderer.refs(item):
        yield from _corrections(ref)
        yield word_change(ref)
        yield from observed(ref.grid, renderer.evidence, rounded=renderer.rounded) if ref.row is None else ()


def _corrections(ref: CellRef) -> Iterator[Sentence]:
    amount, premise = ref.figure("change").amount, ref.grid.premise
    if ref.row is not None or premise is None or not isinstance(amount, Decimal):
        return
    actual = "rose" if amount > 0 else "fell" if amount < 0 else "held steady"
    if actual == premise:
        return
    verb, side = ("rise", "above") if premise == "rose" else ("fall", "below")
    if ref.grid.is_against_plan:
        yield ref.says(f"{ref.name} {ref.was} not {side} {ref.grid.baseline}.")
    else:
        yield ref.says(f"{ref.name} did not {verb}: {'it' if ref.was == 'was' else 'they'} {actual}.")


def word_change(ref: CellRef) -> Sentence:
    amount = ref.figure("change").amount
    if not isinstance(amount, Decimal) or not (ref.has("value") and ref.has("baseline")):
        return _one_sided(ref)
    if ref.grid.is_against_plan:
        return _variance(ref, amount)
    if amount == 0:
        return ref.says(f"{ref.opening} {ref.was} ", ref.figure(), f", unchanged from {ref.grid.baseline}.")
    return ref.says(
        *(f"{ref.opening} {ref.was} ", ref.figure(), f", {'up' if amount > 0 else 'down'} "),
        *(ref.figure("change", "none"), *_growth(ref), " from ", ref.figure("baseline"), f" {_then(ref)}."),
    )


def judgement(amount: Decimal, polarity: str) -> str | None:
    if polarity == "neutral" or amount == 0:
        return None
    return "better" if (amount > 0) == (polarity == "up") else "worse"


def _variance(ref: CellRef, amount: Decimal) -> Sentence:
    opening = (f"{ref.opening} {ref.was} ", ref.figure())
    if amount == 0:
        return ref.says(*opening, f", exactly on {ref.grid.baseline}.")
    verdict = judgement(amount, ref.grid.measures[ref.column()].polarity)
    side = f"{verdict} than" if verdict else "above" if amount > 0 else "below"
    return ref.says(
        *(*opening, ", ", ref.figure("change", "none"), *_growth(ref)),
        *(f" {side} the {ref.grid.baseline} of ", ref.figure("baseline"), "."),
    )


def _growth(ref: CellRef) -> tuple[str | Figure, ...]:
    if ref.has("growth"):
        growth = ref.figure("growth", "none")
        return () if isinstance(growth.amount, Decimal) and abs(growth.amount) >= MOST_GROWTH else (" (", growth, ")")
    return () if ref.grid.column(ref.metric, "growth") is None else (" (a percentage is not meaningful)",)


def _one_sided(ref: CellRef) -> Sentence:
    """Rule: missing-is-not-zero."""
    if ref.has("value"):
        return ref.says(f"{ref.opening} {ref.was} ", ref.figure(), f", with nothing to compare {_then(ref)}.")
    if ref.has("baseline"):
        return ref.says(f"{ref.opening} has no value, against ", ref.figure("baseline"), f" {_then(ref)}.")
    return ref.says(f"{ref.opening} has no value.")


def _then(ref: CellRef) -> str:
    baseline = ref.grid.baseline or ""
    if ref.grid.is_against_plan:
        return f"in the {baseline}"
    if ref.row is not None and any(heading.captions for heading in ref.grid.dimensions) and "before" not in baseline:
        return f"in the matching part of {baseline}"
    if baseline.startswith(("a ", "the ")):
        return baseline
    return f"for {baseline}" if " to " in baseline else f"in {baseline}"
