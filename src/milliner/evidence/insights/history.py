"""Whether the end of a series is out of line with its own history and season. It errs on the side of silence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import log, sqrt
from statistics import median
from typing import Literal

LEAST_HISTORY = 5
WINDOW = 12
"""How many periods the usual level and its trend are taken from."""
LEAST_SHARE = 0.25
"""Of the usual amount. A smaller move is ordinary, however steady the series."""
DEVIATIONS = ((18, 5.0), (10, 6.0), (0, 9.0))
"""For a history of at least so many periods, how many standard deviations is unusual."""
NOISY = 0.2
LONGEST_STEP = 6
MOST_WEIGHT = 1.7
"""Several periods in a row need each be only this much less extreme than one alone."""
CYCLES = (3, 6)
"""Costs that are billed by the quarter or the half year."""

Series = Sequence[float]
"""Oldest first, with zero for a period that has nothing."""


@dataclass(frozen=True)
class Departure:
    kind: Literal["one_off", "step", "missing"]
    usual: float
    periods: int = 1
    """How many of the latest are out of line."""


def departure(series: Series, year: int, floor: float) -> Departure | None:
    """`year` is how many periods make one. A difference below `floor` does not matter."""
    for periods in range(min(LONGEST_STEP, len(series) - LEAST_HISTORY), 0, -1):
        start = len(series) - periods
        expected = [_unusual(series, at, start, year, floor) for at in range(start, len(series))]
        usual = [each for each in expected if each is not None]
        sides = {series[at] > each for at, each in enumerate(usual, start)}
        if len(usual) == periods and len(sides) == 1:
            kind: Literal["one_off", "step", "missing"] = "one_off" if periods == 1 else "step"
            return Departure(kind if any(series[start:]) else "missing", usual[-1], periods)
    return None


def absence(series: Series, year: int) -> Departure | None:
    """An amount that has come every period, or every quarter, and has not come now."""
    past = _since_first(series[:-1])[-WINDOW:]
    if series[-1] or len(past) < LEAST_HISTORY - 1 or _was_absent_last_year(series, year):
        return None
    if all(past) and len({amount > 0 for amount in past}) == 1:
        return Departure("missing", median(past[-6:]))
    due = [(len(past) - place) % CYCLES[0] == 0 for place in range(len(past))]
    is_quarterly = (
        year == WINDOW and sum(due) >= 3 and all(bool(a) == is_due for a, is_due in zip(past, due, strict=True))
    )
    return Departure("missing", past[-CYCLES[0]]) if is_quarterly else None


def _unusual(series: Series, at: int, known: int, year: int, floor: float) -> float | None:
    """What was to be expected at one place, from the first `known` periods, if what came is far from it."""
    amount, past = series[at], series[:known]
    past = _since_first(past) if sum(map(bool, past)) >= LEAST_HISTORY and all(_since_first(past)) else past
    expected = _projected(past[-WINDOW:], at - known + 1)
    gap = amount - expected
    if abs(gap) < max(floor, LEAST_SHARE * abs(expected)) or _recurs(series, at, known, year, expected):
        return None
    seasonal = _seasonal(series, at, known, year)
    if seasonal and (amount - seasonal[0]) / gap < 0.5:
        return None
    weight = min(sqrt(len(series) - known), MOST_WEIGHT)
    is_far = _stands_out(gap * weight, _residuals(past), is_sporadic=not all(past))
    if is_far and _stands_out_in_ratio(amount, expected, past, weight):
        return expected
    if seasonal and abs(amount - seasonal[0]) >= max(floor, LEAST_SHARE * abs(seasonal[0])):
        return seasonal[0] if len(seasonal[1]) >= 6 and _stands_out(amount - seasonal[0], seasonal[1]) else None
    return None


def _projected(recent: Series, ahead: int) -> float:
    """A trend never takes it past zero, nor far from its latest level."""
    slope, intercept = _line_through(recent)
    level, projected = median(recent[-6:]), intercept + slope * (len(recent) - 1 + ahead)
    return sorted((level * 0.7, projected, level * 1.4))[1]


def _line_through(values: Series) -> tuple[float, float]:
    """Theil and Sen's, which an earlier one-off does not tilt."""
    slope = median([(b - a) / (j - i) for (i, a), (j, b) in combinations(enumerate(values), 2)] or [0])
    return slope, median(value - slope * place for place, value in enumerate(values))


def _residuals(past: Series) -> list[float]:
    residuals: list[float] = []
    for window in (past[-WINDOW:], past[-2 * WINDOW : -WINDOW]):
        if len(window) >= LEAST_HISTORY:
            slope, intercept = _line_through(window)
            residuals += [value - intercept - slope * place for place, value in enumerate(window)]
    return residuals


def _stands_out(gap: float, residuals: Series, *, is_sporadic: bool = False) -> bool:
    """One earlier one-off does not hide the next, unless the series comes and goes."""
    sizes = sorted(map(abs, residuals))
    if is_sporadic:
        return abs(gap) > 3 * sizes[-1]
    ordinary = sizes[:-1]
    spread = sqrt(sum(size**2 for size in ordinary) / max(len(ordinary) - 1, 1))
    return abs(gap) > spread * next(limit for least, limit in DEVIATIONS if len(sizes) >= least)


def _stands_out_in_ratio(amount: float, expected: float, past: Series, weight: float) -> bool:
    """A noisy series of amounts has a long upper tail, so a high one must stand out as a multiple too."""
    if not all(value * expected > 0 for value in (*past, amount)) or abs(amount) < abs(expected):
        return True
    ratios = _residuals([log(abs(value)) for value in past])
    is_noisy = sqrt(sum(ratio**2 for ratio in sorted(ratios, key=abs)[:-1]) / len(ratios)) > NOISY / 2
    return not is_noisy or _stands_out(log(amount / expected) * 1.15 * weight, ratios)


def _recurs(series: Series, at: int, known: int, year: int, expected: float) -> bool:
    """Much the same happened a quarter, half a year or a year before, and each such time."""
    gap = series[at] - expected
    for cycle in (*CYCLES, year) if year == WINDOW else (year,):
        earlier = [series[place] for place in range(at - cycle, -1, -cycle) if place < known][:3]
        is_enough = len(earlier) >= (1 if cycle == year or at < 2 * cycle else 2)
        if is_enough and all(0.5 <= (amount - expected) / gap <= 2 for amount in earlier):
            return True
    return False


def _seasonal(series: Series, at: int, known: int, year: int) -> tuple[float, list[float]] | None:
    """The same period last year, grown as the periods before it have; and how far that was out for each of those."""
    pairs = [(series[place], series[place - year]) for place in range(max(year, known - WINDOW), known)]
    if at < year or not series[at - year]:
        return None
    ratios = [now / then for now, then in pairs if now * then > 0]
    growth = median(ratios[-6:]) if ratios else 1
    expected = series[at - year] * growth
    return expected, [(ratio / growth - 1) * expected for ratio in ratios]


def _was_absent_last_year(series: Series, year: int) -> bool:
    return len(series) > year and not series[-1 - year] and any(series[: -1 - year])


def _since_first(series: Series) -> Series:
    return series[next((place for place, amount in enumerate(series) if amount), len(series)) :]
