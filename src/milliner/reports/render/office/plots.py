"""A chart as the series that an Office chart needs."""

from dataclasses import dataclass
from math import floor, log10

from milliner.evidence.formats import MINUS
from milliner.reports.render.charts import labels
from milliner.reports.render.text_metrics import fitted, width_of
from milliner.reports.render.view_model import Chart, Printed

HEADROOM = 0.2
MOST_LABELLED = 16
PERIOD_WIDTH = 72


@dataclass(frozen=True)
class Plot:
    name: str
    values: tuple[float | None, ...]
    code: str
    colour: str | None = None
    """None for a series that only lifts or labels another."""
    colours: tuple[str, ...] = ()
    """For each point, where they differ."""
    is_labelled: bool = False
    """A line is labelled at its latest point only."""

    @property
    def latest(self) -> int:
        return max(place for place, value in enumerate(self.values) if value is not None)


@dataclass(frozen=True)
class PlotLayout:
    categories: tuple[str, ...]
    plots: tuple[Plot, ...]
    is_line: bool
    is_upright: bool
    is_stacked: bool
    has_legend: bool
    has_axis: bool
    axis_code: str
    least: float | None
    most: float | None
    label_step: int


def plan_of(chart: Chart, width: float) -> PlotLayout:
    """`width` is in pixels."""
    is_upright = labels.stands_upright(chart, width)
    has_axis = chart.form == "line" or (is_upright and not chart.spans and len(chart.figures) > MOST_LABELLED)
    least, most = _bounds(chart, has_axis)
    return PlotLayout(
        categories=_categories(chart, width),
        plots=_waterfall(chart) if chart.spans else _series(chart, has_axis),
        is_line=chart.form == "line",
        is_upright=is_upright,
        is_stacked=bool(chart.spans),
        has_legend=len(chart.series) > 1,
        has_axis=has_axis,
        axis_code=";".join((*chart.axis.code.split(";")[:2], "0")),
        least=least,
        most=most,
        label_step=int(len(chart.categories) * PERIOD_WIDTH / width) + 1 if chart.is_dated and is_upright else 1,
    )


def _categories(chart: Chart, width: float) -> tuple[str, ...]:
    if chart.is_dated:
        return tuple(map(labels.shortened, chart.categories))
    return tuple(_abridged(name, width * 0.46) for name in chart.categories)


def _abridged(name: str, room: float) -> str:
    fits = width_of(name, labels.SIZE) <= room
    return name if fits else " ".join(fitted(name, room / 2, labels.SIZE, most=2))


def _bounds(chart: Chart, has_axis: bool) -> tuple[float | None, float | None]:
    """Left to itself, Office cuts the axis of bars that are much alike, and leaves no room for their labels."""
    if chart.spans:
        levels = [level for span in chart.spans for level in span]
        low, high = min(levels), max(levels)
        return low, high + (high - low) * HEADROOM
    numbers = [figure.number for figure in chart.figures if figure.number is not None]
    low, high = min(numbers), max(numbers)
    if not chart.starts_at_zero:
        step = 10.0 ** floor(log10(high - low or abs(high)))
        return floor(low / step) * step, None
    if low >= 0:
        return 0, None
    room = (max(high, 0) - low) * HEADROOM * 1.5
    return (None, None) if has_axis else (low - room, high + room if high > 0 else 0)


def _series(chart: Chart, has_axis: bool) -> tuple[Plot, ...]:
    return tuple(
        Plot(
            name=series.name,
            values=tuple(point.number for point in series.points),
            code=chart.axis.code,
            colour=chart.colour_of(n),
            colours=_colours(chart, n) if chart.form == "diverging" else (),
            is_labelled=n == 0 if chart.form == "line" else not has_axis,
        )
        for n, series in enumerate(chart.series)
    )


def _colours(chart: Chart, series: int) -> tuple[str, ...]:
    return tuple(chart.colour_of(series, category) for category in range(len(chart.categories)))


def _waterfall(chart: Chart) -> tuple[Plot, ...]:
    """Stacked bars: an unseen lift, the bar either side of zero, and unseen bars on top that carry the labels."""
    (_, first), *steps, (_, last) = chart.spans
    spans = [sorted(span) for span in ((0.0, first), *steps, (0.0, last))]
    code, colours = chart.axis.code, _colours(chart, 0)
    lift = Plot("Lift", tuple(max(low, 0) + min(high, 0) for low, high in spans), code)
    above = Plot(
        chart.series[0].name,
        tuple(max(high, 0) - max(low, 0) or None for low, high in spans),
        code,
        chart.accent,
        colours,
    )
    below = Plot(
        "Below zero", tuple(min(low, 0) - min(high, 0) or None for low, high in spans), code, chart.accent, colours
    )
    return lift, above, *([below] if any(below.values) else []), *_labels(chart.series[0].points)


def _labels(points: tuple[Printed, ...]) -> list[Plot]:
    """Each is stacked by its size, so its sign is in its number format."""
    codes = [_signed_code(point) for point in points]
    return [
        Plot(
            name="Label",
            values=tuple(
                abs(point.number or 0) if own == code else None for point, own in zip(points, codes, strict=True)
            ),
            code=code,
            is_labelled=True,
        )
        for code in dict.fromkeys(codes)
    ]


def _signed_code(point: Printed) -> str:
    sections = point.notation.code.split(";") if point.notation else ["General", f"{MINUS}General"]
    return sections[(point.number or 0) < 0]
