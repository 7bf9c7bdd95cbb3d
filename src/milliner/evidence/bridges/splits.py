"""A change divided among the members of one dimension."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from milliner.evidence.artifacts import Standing
from milliner.evidence.bridges.comparisons import Comparison, agree, to_fraction
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Heading, Member, Result, Row

Parts = tuple[Fraction, ...]
"""An amount, or a ratio's numerator and denominator."""


@dataclass(frozen=True)
class Mover:
    member: Member
    standing: Standing
    before: Parts
    after: Parts
    effect: Fraction
    rate: Fraction
    """For a ratio: the part of the effect that is the member's own ratio moving. The rest is mix."""
    weight: float
    """Its part of the change, had it moved with the whole."""
    size: float
    """Its part of the two periods together."""


@dataclass(frozen=True)
class Split:
    dimension: Heading
    movers: tuple[Mover, ...]
    query: Query
    result: Result

    @property
    def is_ratio(self) -> bool:
        return len(self.result.metrics) > 1

    @property
    def continuing(self) -> float:
        """How much of it is in members that both sides have."""
        return sum(mover.size for mover in self.movers if mover.standing == "continuing")


def split_of(comparison: Comparison, dimension: Heading, query: Query, result: Result) -> Split | None:
    """None unless the members add up to both of the comparison's figures."""
    if (totals := totals_of(result)) is None:
        return None
    baseline, value = map(figure_of, totals)
    if baseline is None or value is None or not comparison.is_met_by(baseline, value):
        return None
    extents = _extent([row.baseline for row in result.rows]), _extent([row.values for row in result.rows])
    return Split(dimension, tuple(_mover(row, totals, extents) for row in result.rows), query, result)


def totals_of(result: Result) -> tuple[Parts, Parts] | None:
    """Each metric before and after, summed over the rows. None unless that is what the engine's own total says."""
    if result.total is None or result.truncated or not result.rows:
        return None
    before = _summed([row.baseline for row in result.rows], result.total.baseline)
    after = _summed([row.values for row in result.rows], result.total.values)
    return None if before is None or after is None else (before, after)


def figure_of(parts: Parts) -> Fraction | None:
    if len(parts) == 1:
        return parts[0]
    return parts[0] / parts[1] if parts[1] else None


def parts_of(amounts: Sequence[Amount]) -> Parts:
    return tuple(map(to_fraction, amounts))


def added(parts: Sequence[Parts]) -> Parts:
    return tuple(sum(column, Fraction(0)) for column in zip(*parts, strict=True))


def standing_of(row: Row) -> Standing:
    had, has = (any(amount is not None for amount in side) for side in (row.baseline, row.values))
    return "continuing" if had == has else "new" if has else "lost"


def _summed(sides: Sequence[Sequence[Amount]], total: Sequence[Amount]) -> Parts | None:
    rows = [parts_of(side) for side in sides]
    sums, sizes = added(rows), added([tuple(map(abs, row)) for row in rows])
    return sums if all(map(agree, sums, parts_of(total), sizes)) else None


def _extent(sides: Sequence[Sequence[Amount]]) -> float:
    """How large a side is: by its amounts or its denominators, whatever their signs."""
    return sum(abs(float(to_fraction(side[-1]))) for side in sides)


def _mover(row: Row, totals: tuple[Parts, Parts], extents: tuple[float, float]) -> Mover:
    before, after = parts_of(row.baseline), parts_of(row.values)
    was, now = abs(float(before[-1])), abs(float(after[-1]))
    size = (was + now) / (sum(extents) or 1)
    if len(before) == 1:
        effect, rate, weight = after[0] - before[0], Fraction(0), was / extents[0] if extents[0] else size
    else:
        effect, rate, weight = _ratio_effect(before, after, totals), _rate(before, after, totals), now / extents[1]
    return Mover(row.members[0], standing_of(row), before, after, effect, rate, weight, size)


def _ratio_effect(before: Parts, after: Parts, totals: tuple[Parts, Parts]) -> Fraction:
    """Measured from the old overall ratio, so that a member which only grows at that ratio has no effect."""
    (numerator, denominator), (_, new_denominator) = totals
    ratio = numerator / denominator
    return (after[0] - ratio * after[1]) / new_denominator - (before[0] - ratio * before[1]) / denominator


def _rate(before: Parts, after: Parts, totals: tuple[Parts, Parts]) -> Fraction:
    own_ratio = figure_of(before)
    return Fraction(0) if own_ratio is None else (after[0] - own_ratio * after[1]) / totals[1][1]
