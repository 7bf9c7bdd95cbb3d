"""Category labels that fit the room they have."""

import re

from milliner.reports.render.text_metrics import fitted, width_of, wrap
from milliner.reports.render.view_model import Chart
from milliner.semantic.calendars import MONTHS

SIZE = 12
GAP = 8
MOST_LINES = 3
MONTH = re.compile(rf"\b({'|'.join(MONTHS)})\b")
DATED = re.compile(r"(?:Week of )?(.+?) ((?:FY)?\d{4})")

Label = list[str]
"""Its lines."""


def shortened(period: str) -> str:
    return MONTH.sub(lambda month: month[0][:3], period)


def stands_upright(chart: Chart, width: float) -> bool:
    """Whether every name fits under its own bar, whole words on a few lines. If not, the bars lie down."""
    if chart.form in ("bars", "diverging"):
        return False
    if chart.form == "line" or (chart.is_dated and chart.form == "columns"):
        return True
    room = width / len(chart.categories) - GAP
    words = [word for name in chart.categories for word in name.split()]
    fits = all(width_of(word, SIZE) <= room for word in (*words, *(figure.text for figure in chart.figures)))
    return fits and all(len(wrap(name, room, SIZE)) <= MOST_LINES for name in chart.categories)


def under(chart: Chart, width: float) -> dict[int, Label]:
    """By category. Periods are thinned out, counting back from the latest, and give a year only when it changes."""
    count = len(chart.categories)
    if chart.form == "waterfall" or not (chart.is_dated or chart.form == "line"):
        return {n: wrap(name, width / count - GAP, SIZE) for n, name in enumerate(chart.categories)}
    labels = [_period(name, width / 3) for name in chart.categories]
    widest = max(width_of(line, SIZE) for label in labels for line in label[:1])
    step = int((widest + GAP / 2) * count / width) + 1
    shown = range((count - 1) % step, count, step)
    return {n: labels[n][:1] if n >= step and _same_year(labels[n], labels[n - step]) else labels[n] for n in shown}


def beside(chart: Chart, width: float) -> dict[int, Label]:
    return {n: fitted(name, width * 0.38, SIZE, most=2) for n, name in enumerate(chart.categories)}


def _period(name: str, width: float) -> Label:
    dated = DATED.fullmatch(shortened(name))
    return list(dated.groups()) if dated else fitted(shortened(name), width, SIZE, most=2)


def _same_year(one: Label, other: Label) -> bool:
    return one[1:] == other[1:] and bool(DATED.fullmatch(" ".join(one)))
