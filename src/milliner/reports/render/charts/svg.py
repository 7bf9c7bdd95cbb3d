"""Draws a chart, and ties each of its marks to a cell."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from milliner.reports.render.charts import labels
from milliner.reports.render.charts.canvas import CENTRING, LINE_HEIGHT, Canvas, cite
from milliner.reports.render.charts.labels import GAP, SIZE
from milliner.reports.render.charts.scales import Scale, tick_text, ticks_between
from milliner.reports.render.palette import COLOURS
from milliner.reports.render.text_metrics import width_of
from milliner.reports.render.view_model import Chart, Printed

THICKEST_BAR = 64
TOP = LINE_HEIGHT + 4
WIDEST_FONT, BOLD = 1.12, 1.2
"""How much wider a name and a bold figure are, in the widest font that a reader may have."""


class Mark(NamedTuple):
    series: int
    category: int
    start: float
    end: float
    figure: Printed
    colour: str
    description: str

    @property
    def falls(self) -> bool:
        return self.end < self.start


def draw(chart: Chart, width: int, height: int) -> str:
    """`height` is for an upright chart. One that lies down takes what its bars need."""
    canvas, marks = Canvas(chart.title), list(_marks(chart))
    if chart.form == "line":
        _line(canvas, chart, marks, width, height)
    elif labels.stands_upright(chart, width):
        _upright(canvas, chart, marks, width, height)
    else:
        return canvas.svg(width, _lying(canvas, chart, marks, width))
    return canvas.svg(width, height)


def _marks(chart: Chart) -> Iterator[Mark]:
    for number, series in enumerate(chart.series):
        for place, point in enumerate(series.points):
            start, end = chart.spans[place] if chart.spans else (0, point.number or 0)
            description = f"{chart.categories[place]}, {series.name}"
            yield Mark(number, place, start, end, point, chart.colour_of(number, place), description)


def _line(canvas: Canvas, chart: Chart, marks: list[Mark], width: int, height: int) -> None:
    known = [mark for mark in marks if mark.figure.number is not None]
    latest = [mark for mark in known if mark.series == 0][-1]
    levels = [mark.end for mark in known] + [0] * chart.starts_at_zero
    ticks, right = ticks_between(min(levels), max(levels)), width - width_of(latest.figure.text, SIZE) * BOLD - GAP
    left = _axis_width(chart, ticks)
    x = Scale(-0.5, len(chart.categories) - 0.5, left, right)
    y = Scale(ticks[0], ticks[-1], _name_categories(canvas, chart, x, height), TOP)
    _grid(canvas, chart, ticks, x, y)
    runs = groupby(reversed(marks), lambda mark: (mark.series, mark.figure.number is not None))
    for (series, is_known), run in runs:
        if is_known:
            canvas.line([(x(m.category), y(m.end)) for m in run], chart.colour_of(series), 2 if series else 2.5)
    for mark in known:
        dot = canvas.dot((x(mark.category), y(mark.end)), mark.colour, is_seen=mark is latest)
        cite(dot, mark.figure, mark.description)
    canvas.figure((x(latest.category) + GAP, y(latest.end) + CENTRING), latest.figure, "start", bold=True)


def _upright(canvas: Canvas, chart: Chart, marks: list[Mark], width: int, height: int) -> None:
    count, low, high = len(chart.categories), *_reach(marks)
    room = width * 0.75 / count / len(chart.series)
    is_labelled = bool(chart.spans) or all(width_of(mark.figure.text, SIZE) <= room for mark in marks)
    ticks = [] if is_labelled else ticks_between(low, high)
    x = Scale(-0.5, count - 0.5, _axis_width(chart, ticks), width)
    floor = _name_categories(canvas, chart, x, height) - TOP * (is_labelled and _falls_to_the_edge(marks))
    y = Scale(min([low, *ticks]), max([high, *ticks]), floor, TOP)
    _grid(canvas, chart, ticks, x, y)
    canvas.line([(x.start, y(marks[0].start)), (x.end, y(marks[0].start))], COLOURS["quiet"])
    thickness = min((x(1) - x(0)) * 0.75 / len(chart.series), THICKEST_BAR)
    for mark in marks:
        left = x(mark.category) + (mark.series - len(chart.series) / 2) * thickness
        if chart.spans and mark.category < count - 1:
            canvas.line([(left, y(mark.end)), (x(mark.category + 1), y(mark.end))], COLOURS["quiet"])
        bar = canvas.bar((left, y(mark.start)), (left + thickness, y(mark.end)), mark.colour)
        cite(bar, mark.figure, mark.description)
        if is_labelled:
            canvas.figure((left + thickness / 2, y(mark.end) + (LINE_HEIGHT if mark.falls else -4)), mark.figure)


def _lying(canvas: Canvas, chart: Chart, marks: list[Mark], width: int) -> float:
    """Gives the height that it took."""
    names, count = labels.beside(chart, width), len(chart.categories)
    slot = max(1.4, len(chart.series) * 1.15, *map(len, names.values())) * LINE_HEIGHT + GAP
    left = max(width_of(line, SIZE) for name in names.values() for line in name) * WIDEST_FONT + GAP
    widest = max(width_of(mark.figure.text, SIZE) for mark in marks) + GAP
    x = Scale(*_reach(marks), left + widest * _falls_to_the_edge(marks), width - widest)
    y, thickness = Scale(-0.5, count - 0.5, 0, slot * count), slot * 0.72 / len(chart.series)
    for place, name in names.items():
        canvas.label((left - GAP, y(place) + CENTRING - (len(name) - 1) * LINE_HEIGHT / 2), name, "end", "ink")
    for mark in marks:
        top = y(mark.category) + (mark.series - len(chart.series) / 2) * thickness
        if chart.spans and mark.category < count - 1:
            canvas.line([(x(mark.end), top), (x(mark.end), y(mark.category + 1))], COLOURS["quiet"])
        bar = canvas.bar((x(mark.start), top), (x(mark.end), top + thickness), mark.colour)
        cite(bar, mark.figure, mark.description)
        at = (x(mark.end) + (-5 if mark.falls else 5), top + thickness / 2 + CENTRING)
        canvas.figure(at, mark.figure, "end" if mark.falls else "start")
    canvas.line([(x(marks[0].start), y.start), (x(marks[0].start), y.end)], COLOURS["quiet"])
    return y.end


def _name_categories(canvas: Canvas, chart: Chart, x: Scale, height: int) -> float:
    """Gives the height that they leave for the marks."""
    names = labels.under(chart, x.end - x.start)
    floor = height - max(map(len, names.values())) * LINE_HEIGHT - GAP
    for place, name in names.items():
        canvas.label((x(place), floor + LINE_HEIGHT + 4), name)
    return floor


def _grid(canvas: Canvas, chart: Chart, ticks: list[float], x: Scale, y: Scale) -> None:
    for tick in ticks:
        canvas.line([(x.start, y(tick)), (x.end, y(tick))], COLOURS["rule"])
        canvas.label((x.start - GAP, y(tick) + CENTRING), [tick_text(tick, chart.axis)], "end")


def _axis_width(chart: Chart, ticks: list[float]) -> float:
    return max((width_of(tick_text(tick, chart.axis), SIZE) + GAP for tick in ticks), default=0)


def _reach(marks: list[Mark]) -> tuple[float, float]:
    levels = [level for mark in marks for level in (mark.start, mark.end)]
    return min(levels), max(levels)


def _falls_to_the_edge(marks: list[Mark]) -> bool:
    """Whether a figure would be written past the low end of the axis, among the names."""
    low, high = _reach(marks)
    return any(mark.falls and mark.end < low + (high - low) * 0.3 for mark in marks)
