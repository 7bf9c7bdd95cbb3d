"""Where an amount falls along an axis, and the round amounts to mark on it."""

from dataclasses import dataclass
from math import ceil, floor, log10

from milliner.evidence.formats import MINUS
from milliner.reports.render.notation import Notation

TICKS = 4


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    """Where `low` is drawn, in pixels. `high` is drawn at `end`."""
    end: float

    def __call__(self, amount: float) -> float:
        return self.start + (amount - self.low) / ((self.high - self.low) or 1) * (self.end - self.start)


def ticks_between(low: float, high: float) -> list[float]:
    """Evenly spaced round amounts, from at most `low` to at least `high`."""
    rough = (high - low or abs(high) or 1) / TICKS
    magnitude = 10.0 ** floor(log10(rough))
    step = magnitude * next(multiple for multiple in (1, 2, 5, 10) if multiple * magnitude >= rough * 0.8)
    first, last = floor(low / step), ceil(high / step)
    return [n * step for n in range(first, max(last, first + 1) + 1)]


def tick_text(amount: float, axis: Notation) -> str:
    if not amount:
        return "0"
    size = abs(amount) * (100 if axis.is_percentage else 1) / axis.scale
    digits = f"{size:,.8f}".rstrip("0").rstrip(".")
    return f"{MINUS * (amount < 0)}{axis.prefix}{digits}{axis.suffix}"
