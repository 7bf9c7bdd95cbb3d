"""Which split explains a change best, and whether it explains it at all.

A member's surprise is its effect, less the effect that it would have had by moving with the whole.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Literal

from milliner.evidence.bridges.comparisons import Comparison
from milliner.evidence.bridges.splits import Mover, Split

Spread = Literal["concentrated", "even", "unexplained", "flat"]

FLAT = 0.0005
"""Of the baseline: a change smaller than this rounds to nothing."""
MOST_LEADERS = 3
SUFFICIENT = 0.5
"""A cause is at least this much of the change, and without it this much of the change would go."""
LEAST_SURPRISE = 0.1
EVEN = 0.25
"""The most of the change that may lie elsewhere than expected, in a split that moved evenly."""
LEAST_CONTINUING = 0.05
LEAST_FREEDOM = 8
"""With fewer spare members than this, over all splits, chance cannot be measured."""
CHANCE_MARGIN = 6


@dataclass(frozen=True)
class Finding:
    split: Split
    leaders: tuple[Mover, ...]
    """The members that caused the change. None, if this split shows no cause."""
    strength: float
    unevenness: float
    """How much of the change lies elsewhere than expected."""


@dataclass(frozen=True)
class Move:
    """A member's effect and surprise, positive in the direction of the change."""

    mover: Mover
    effect: float
    surprise: float


def rank(comparison: Comparison, splits: Sequence[Split]) -> list[Finding]:
    """Best first. Of equals, the earlier split."""
    moves = [_moves(comparison, split) for split in splits]
    chance, change = _chance(moves), abs(float(comparison.change))
    findings = [_finding(split, own, change, chance) for split, own in zip(splits, moves, strict=True)]
    return sorted(findings, key=lambda finding: (not finding.leaders, -float(f"{finding.strength:.6g}")))


def spread_of(comparison: Comparison, findings: Sequence[Finding]) -> Spread:
    change = abs(float(comparison.change))
    if change <= FLAT * abs(float(comparison.baseline)):
        return "flat"
    if findings[0].leaders:
        return "concentrated"
    return "even" if findings[0].unevenness <= EVEN * change else "unexplained"


def _moves(comparison: Comparison, split: Split) -> list[Move]:
    """The most surprising first."""
    change = abs(float(comparison.change))
    effects = ((mover, float(mover.effect) * comparison.direction) for mover in split.movers)
    moves = (Move(mover, effect, effect - mover.weight * change) for mover, effect in effects)
    return sorted(moves, key=lambda move: -move.surprise)


def _finding(split: Split, moves: Sequence[Move], change: float, chance: float) -> Finding:
    """Strength is surprise times concentration, so hundreds of members that each moved a little score nothing."""
    unevenness = sum(abs(move.surprise) for move in moves) / 2
    if split.continuing < LEAST_CONTINUING:  # Its members are dates or batches by another name.
        return Finding(split, (), -1, unevenness)
    cause = _cause(moves, change, chance)
    surprise = sum(move.surprise for move in cause or moves[:1])
    strength = surprise**2 / unevenness / (len(cause) or 1) if unevenness else 0
    return Finding(split, tuple(move.mover for move in cause), strength, unevenness)


def _cause(moves: Sequence[Move], change: float, chance: float) -> Sequence[Move]:
    """Two attempts: one member alone, and then a few together."""
    for count in range(1, min(MOST_LEADERS, len(moves) // 2) + 1):
        group = moves[:count]
        if _is_sufficient(group, change) and _is_beyond_chance(group, len(moves), chance):
            return group
    return ()


def _is_sufficient(group: Sequence[Move], change: float) -> bool:
    weight = sum(move.mover.weight for move in group)
    is_each_material = all(move.surprise > LEAST_SURPRISE * change for move in group)
    return is_each_material and sum(move.surprise for move in group) >= SUFFICIENT * change * (1 - weight)


def _is_beyond_chance(group: Sequence[Move], members: int, chance: float) -> bool:
    """The more ways there were to pick the group, the further it must stand out."""
    surprise, size = sum(move.surprise for move in group), sum(move.mover.size for move in group)
    bar = 2 * math.log(math.comb(members, len(group))) + CHANCE_MARGIN
    return surprise**2 >= bar * chance * size * (1 - size)


def _chance(splits: Sequence[Sequence[Move]]) -> float:
    """The variance of ordinary ups and downs, as most splits show it once their leading member is set aside."""
    others = [[move for move in moves[1:] if move.mover.size] for moves in splits]
    others = [moves for moves in others if len(moves) > 1]
    if sum(len(moves) - 1 for moves in others) < LEAST_FREEDOM:
        return 0
    return median_low(map(_variance, others))


def _variance(moves: Sequence[Move]) -> float:
    weight = sum(move.mover.weight for move in moves)
    drift = sum(move.effect for move in moves) / weight if weight else 0
    return sum((move.effect - drift * move.mover.weight) ** 2 / move.mover.size for move in moves) / (len(moves) - 1)
