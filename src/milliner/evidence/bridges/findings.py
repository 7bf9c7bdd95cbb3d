"""Which split explains a change best, and whether it explains it at all.

A member's surprise is its effect, less the effect that it would have had by moving with the whole.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from statistics import median
from typing import Literal

from milliner.evidence.bridges.comparisons import Comparison
from milliner.evidence.bridges.splits import Mover, Split

Spread = Literal["concentrated", "even", "unexplained", "flat"]

FLAT = 0.0005
"""Of the baseline: a change smaller than this rounds to nothing."""
MOST_LEADERS = 3
DWARFED = 1 / 3
SUFFICIENT = 0.4
"""Had a cause moved as the other members did, at least this much of the change would go."""
MATERIAL = 0.1
"""The same, for each member of a joint cause."""
EVEN = 0.2
"""The most of the change that may lie elsewhere than expected, in a split that moved evenly."""
LEAST_CONTINUING = 0.05
LEAST_FREEDOM = 8
"""With fewer spare members than this, over all splits, chance cannot be measured."""
MOST_VOTES = 12
"""A split has a vote on what chance is for each spare member, up to this many."""
FAR_CALMER = 8
BORROWED = 4
"""In judging a split, what the other splits show of chance counts for as much as this many of its own members."""
CHANCE_MARGIN = 6
"""In variances: once for trying several splits, and once for each suspect, since chance is measured without them."""


@dataclass(frozen=True)
class SplitFinding:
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

    def is_material(self, change: float) -> bool:
        return min(self.effect, self.surprise / (1 - self.mover.weight or 1)) > MATERIAL * change


@dataclass(frozen=True)
class Suspects:
    """The most surprising members of a split, set against its others. Variance is taken to grow with size."""

    moves: Sequence[Move]
    others: Sequence[Move]

    @classmethod
    def first(cls, count: int, moves: Sequence[Move]) -> "Suspects":
        return cls(moves[:count], [move for move in moves[count:] if move.mover.size])

    @property
    def surprise(self) -> float:
        return sum(move.surprise for move in self.moves)

    @property
    def leaders(self) -> tuple[Mover, ...]:
        """Largest first, without any that the largest dwarfs."""
        moves = sorted(self.moves, key=lambda move: -move.effect)
        return tuple(move.mover for move in moves if move.effect >= DWARFED * moves[0].effect)

    @property
    def signal(self) -> float:
        size, remainder = (sum(move.mover.size for move in moves) for moves in (self.moves, self.others))
        return self.surprise**2 / (size * remainder) if size and remainder else 0

    @cached_property
    def noise(self) -> float:
        """How differently the others moved from one another."""
        weight = sum(move.mover.weight for move in self.others)
        drift = sum(move.effect for move in self.others) / weight if weight else 0
        return sum((move.effect - drift * move.mover.weight) ** 2 / move.mover.size for move in self.others)

    @property
    def freedom(self) -> int:
        return max(len(self.others) - 1, 0)

    def bar(self, chance: float | None) -> float:
        """The signal that luck could give. It is higher when there were more ways to pick the suspects."""
        if chance is None:
            return 0
        variance = (self.noise + BORROWED * chance) / (self.freedom + BORROWED)
        picks = math.comb(len(self.moves) + len(self.others), len(self.moves))
        return variance * (2 * math.log(picks) + CHANCE_MARGIN * (1 + len(self.moves)))

    def are_sufficient(self, change: float) -> bool:
        weight = sum(move.mover.weight for move in self.moves)
        is_each_material = all(move.is_material(change) for move in self.moves)
        return is_each_material and self.surprise >= SUFFICIENT * change * (1 - weight)

    def strength(self, change: float, chance: float | None) -> float:
        """How much of the change they carry, times how still the others were, for each name that it takes."""
        if not self.signal:
            return 0
        carried = min(self.surprise / change, 1) if change else 1
        return carried * self.signal / (self.signal + self.noise + self.bar(chance)) / len(self.moves)


def rank(comparison: Comparison, splits: Sequence[Split]) -> list[SplitFinding]:
    """Best first. Of equals, the earlier split."""
    moves = [_moves(comparison, split) for split in splits]
    chance, change = _chance(moves), abs(float(comparison.change))
    findings = [_finding(split, own, change, chance) for split, own in zip(splits, moves, strict=True)]
    return sorted(findings, key=lambda finding: (not finding.leaders, -float(f"{finding.strength:.6g}")))


def spread_of(comparison: Comparison, findings: Sequence[SplitFinding]) -> Spread:
    change = abs(float(comparison.change))
    if change <= FLAT * abs(float(comparison.baseline)):
        return "flat"
    if findings[0].leaders:
        return "concentrated"
    return "even" if findings[0].unevenness <= EVEN * change else "unexplained"


def _moves(comparison: Comparison, split: Split) -> list[Move]:
    """The most surprising first."""
    sign = comparison.direction
    moves = (Move(mover, sign * float(mover.effect), sign * mover.surprise) for mover in split.movers)
    return sorted(moves, key=lambda move: -move.surprise)


def _finding(split: Split, moves: Sequence[Move], change: float, chance: float | None) -> SplitFinding:
    unevenness = sum(abs(move.surprise) for move in moves) / 2
    if split.continuing < LEAST_CONTINUING:  # Its members are dates or batches by another name.
        return SplitFinding(split, (), -1, unevenness)
    cause = _cause(moves, change, chance)
    if any(move.mover.member is None for move in (cause.moves if cause else moves[:1])):  # A blank is no cause.
        return SplitFinding(split, (), -1, unevenness)
    strength = (cause or Suspects.first(1, moves)).strength(change, chance)
    return SplitFinding(split, cause.leaders if cause else (), strength, unevenness)


def _cause(moves: Sequence[Move], change: float, chance: float | None) -> Suspects | None:
    """Two attempts: one member alone, and a few together."""
    groups = (Suspects.first(count, moves) for count in range(1, min(MOST_LEADERS, len(moves) // 2) + 1))
    causes = [group for group in groups if group.are_sufficient(change) and group.signal >= group.bar(chance)]
    return max(causes, key=lambda group: group.strength(change, chance), default=None)


def _chance(splits: Sequence[Sequence[Move]]) -> float | None:
    """The variance of ordinary ups and downs, as most splits show it once their leading member is set aside."""
    spare = [(moves, freedom) for moves in splits if (freedom := Suspects.first(1, moves).freedom)]
    if sum(freedom for _, freedom in spare) < LEAST_FREEDOM:
        return None
    return median(chain.from_iterable([_variance(moves)] * min(freedom, MOST_VOTES) for moves, freedom in spare))


def _variance(moves: Sequence[Move]) -> float:
    """A cause may show in many members, such as a category's products. Then the other half is far calmer."""
    one, half = Suspects.first(1, moves), Suspects.first(len(moves) // 2, moves)
    variance = one.noise / one.freedom
    return min(variance, FAR_CALMER * half.noise / half.freedom) if half.freedom > 1 else variance
