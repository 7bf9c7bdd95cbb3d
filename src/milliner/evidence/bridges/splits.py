"""A change divided among the members of one dimension."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from milliner.evidence.artifacts import Standing
from milliner.evidence.bridges.comparisons import Comparison, agree, asking, or_nothing
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Heading, Member, Refusal, Result, Row

Parts = tuple[Decimal, ...]
"""An amount, or a ratio's numerator and denominator."""


@dataclass(frozen=True)
class Mover:
    member: Member
    standing: Standing
    before: Parts
    after: Parts
    effect: Decimal
    rate: Decimal
    """For a ratio: the part of the effect that is the member's own ratio moving. The rest is mix."""
    weight: float = 0
    """Its part of the change, had it moved with the whole."""
    size: float = 0
    """Its part of the two periods together."""
    surprise: float = 0
    """How far it took the change from where the others alone would have."""


@dataclass(frozen=True)
class Whole:
    """What each member is measured against."""

    before: Parts
    after: Parts
    change: float
    extents: tuple[float, float]
    """How large each side is: by its amounts or its denominators, whatever their signs."""
    members: int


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


def split_by(engine: Engine, comparison: Comparison, parts: Sequence[str], dimension: Heading) -> Split | None:
    """None unless the members add up to both of the comparison's figures."""
    query = asking(comparison.query, parts, dimension.name)
    result = engine.run(query)
    if isinstance(result, Refusal) or (totals := totals_of(result)) is None:
        return None
    baseline, value = map(figure_of, totals)
    if baseline is None or value is None or not comparison.is_met_by(baseline, value):
        return None
    extents = _extent([row.baseline for row in result.rows]), _extent([row.values for row in result.rows])
    whole = Whole(*totals, float(comparison.change), extents, len(result.rows))
    mover = _of_amount if len(parts) == 1 else _of_ratio
    return Split(dimension, tuple(mover(row, whole) for row in result.rows), query, result)


def totals_of(result: Result) -> tuple[Parts, Parts] | None:
    """Each metric before and after, summed over the rows. None unless that is what the engine's own total says."""
    if result.total is None or result.truncated or not result.rows:
        return None
    before = _summed([row.baseline for row in result.rows], result.total.baseline)
    after = _summed([row.values for row in result.rows], result.total.values)
    return None if before is None or after is None else (before, after)


def figure_of(parts: Parts) -> Decimal | None:
    if len(parts) == 1:
        return parts[0]
    return parts[0] / parts[1] if parts[1] else None


def parts_of(amounts: Sequence[Amount]) -> Parts:
    return tuple(map(or_nothing, amounts))


def added(parts: Sequence[Parts]) -> Parts:
    return tuple(sum(column, Decimal(0)) for column in zip(*parts, strict=True))


def standing_of(row: Row) -> Standing:
    had, has = (any(amount is not None for amount in side) for side in (row.baseline, row.values))
    return "continuing" if had == has else "new" if has else "lost"


def _summed(sides: Sequence[Sequence[Amount]], total: Sequence[Amount]) -> Parts | None:
    rows = [parts_of(side) for side in sides]
    sums, sizes = added(rows), added([tuple(map(abs, row)) for row in rows])
    return sums if all(map(agree, sums, parts_of(total), sizes)) else None


def _extent(sides: Sequence[Sequence[Amount]]) -> float:
    return sum(abs(float(side[-1])) for side in sides if isinstance(side[-1], Decimal))


def _size(before: Parts, after: Parts, whole: Whole) -> float:
    return (abs(float(before[-1])) + abs(float(after[-1]))) / (sum(whole.extents) or 1)


def _of_amount(row: Row, whole: Whole) -> Mover:
    before, after = parts_of(row.baseline), parts_of(row.values)
    effect = after[0] - before[0]
    weight = abs(float(before[0])) / whole.extents[0] if whole.extents[0] else 1 / whole.members
    size, surprise = _size(before, after, whole), float(effect) - weight * whole.change
    return Mover(row.members[0], standing_of(row), before, after, effect, Decimal(0), weight, size, surprise)


def _of_ratio(row: Row, whole: Whole) -> Mover:
    """Measured from the old overall ratio, so that a member which only grows at that ratio has no effect."""
    before, after = parts_of(row.baseline), parts_of(row.values)
    overall, own = whole.before[0] / whole.before[1], figure_of(before)
    effect = _lead(after, overall) / whole.after[1] - _lead(before, overall) / whole.before[1]
    rate = Decimal(0) if own is None else _lead(after, own) / whole.after[1]
    weight, size = abs(float(after[1])) / whole.extents[1], _size(before, after, whole)
    # The effect understates a shift in mix, since the members that made room take a part of it.
    was, now = _without(before, whole.before), _without(after, whole.after)
    if was is None or now is None:
        surprise = float(effect) - weight * whole.change
    else:
        surprise = (1 - weight) * (whole.change - float(now - was))
    return Mover(row.members[0], standing_of(row), before, after, effect, rate, weight, size, surprise)


def _lead(parts: Parts, ratio: Decimal) -> Decimal:
    """By how much the numerator exceeds what it would be at that ratio."""
    return parts[0] - ratio * parts[1]


def _without(parts: Parts, total: Parts) -> Decimal | None:
    return figure_of((total[0] - parts[0], total[1] - parts[1]))
