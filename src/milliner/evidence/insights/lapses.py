"""Which customers or suppliers have stopped, judged by how often they and their like skip a period and come back."""

from collections.abc import Mapping
from statistics import median
from typing import NamedTuple, TypeVar

from milliner.evidence.insights.history import Series

RUN = 6
"""How many periods in a row make someone a regular."""
LONGEST_LAPSE = 5
MOSTLY = 0.6
"""Those who are there in this share of periods show how often a regular skips one."""
WEIGHT_OF_OTHERS = 8
"""How many periods of someone's own record the others' counts for."""
MOST_FALSE_ALARMS = 0.015
Name = TypeVar("Name")


class Lapse(NamedTuple):
    periods: int
    usual: float


def lapses(everyone: Mapping[Name, Series], year: int, floor: float) -> dict[Name, Lapse]:
    """Of those whose usual amount is at least `floor`."""
    spans = {name: _first_to_last(series) for name, series in everyone.items()}
    regulars = [
        s for s in spans.values() if len(s) >= RUN and _skips(s) <= (1 - MOSTLY) * len(s) and median(s) >= floor
    ]
    rate = sum(map(_skips, regulars)) / max(sum(map(len, regulars)), 1)

    def is_telling(lapse: Lapse, span: Series) -> bool:
        chance = (WEIGHT_OF_OTHERS * rate + _skips(span)) / (WEIGHT_OF_OTHERS + len(span))
        return lapse.usual >= floor and chance**lapse.periods * max(len(regulars), 1) <= MOST_FALSE_ALARMS

    found = {name: lapse for name, series in everyone.items() if (lapse := _lapse(series, year))}
    return {name: lapse for name, lapse in found.items() if is_telling(lapse, spans[name])}


def _lapse(series: Series, year: int) -> Lapse | None:
    periods = next((count for count, amount in enumerate(reversed(series)) if amount), 0)
    recent = _first_to_last(series)[-year:]
    if not 0 < periods <= LONGEST_LAPSE or len(recent) < RUN or not all(recent[-RUN:]):
        return None
    has_paused_before = any(not any(recent[at : at + periods]) for at in range(len(recent) - periods))
    return None if has_paused_before else Lapse(periods, median(recent[-RUN:]))


def _first_to_last(series: Series) -> Series:
    places = [place for place, amount in enumerate(series) if amount]
    return series[places[0] : places[-1] + 1] if places else []


def _skips(span: Series) -> int:
    return sum(not amount for amount in span)
