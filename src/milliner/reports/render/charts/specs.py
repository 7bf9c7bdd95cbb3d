"""A chart as a Vega-Lite specification. Names travel as data and parameters, never inside an expression."""

from typing import Any

from milliner.evidence.formats import MINUS
from milliner.reports.render.charts import labels
from milliner.reports.render.charts.labels import GAP, SIZE, Label
from milliner.reports.render.palette import COLOURS, FONTS, SERIES
from milliner.reports.render.text_metrics import width_of
from milliner.reports.render.view_model import Chart

Spec = dict[str, Any]

LINE_HEIGHT = 14
THICKEST_BAR = 64
MARGIN = 2
BOLD_EXCESS = 0.25
"""Vega measures text in its own font. In the widest of `FONTS`, a bold figure is longer by this share."""
CONFIG: Spec = {
    "font": ", ".join((*FONTS, "sans-serif")),
    "background": None,
    "padding": MARGIN,
    "view": {"stroke": None},
    "text": {"fontSize": SIZE, "color": COLOURS["ink"]},
    "axis": {
        "aria": False,
        "title": None,
        "ticks": False,
        "domain": False,
        "labelAngle": 0,
        "labelLimit": 0,
        "labelPadding": GAP,
        "labelFontSize": SIZE,
        "labelLineHeight": LINE_HEIGHT,
        "labelColor": COLOURS["muted"],
        "gridColor": COLOURS["rule"],
    },
}
COLOUR: Spec = {"field": "colour", "type": "nominal", "scale": None}
CITED: Spec = {"description": {"field": "key"}}
"""Vega writes a description into the mark's `aria-label`, which is how a mark is traced to its cell."""


def specify(chart: Chart, width: int, height: int) -> Spec:
    """`height` is for an upright chart. One that lies down takes what its bars need."""
    if not labels.stands_upright(chart, width):
        names = labels.beside(chart, width)
        layers, height = _lying(chart, names), _height_lying(chart, names)
    else:
        is_labelled = chart.form == "waterfall" or (chart.form == "columns" and _has_room_for_figures(chart, width))
        names = labels.under(chart, width - (0 if is_labelled else labels.axis_width(chart) * 1.5))
        layers = _line(chart, names) if chart.form == "line" else _upright(chart, names, width, is_labelled)
    return {
        "width": width,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "config": CONFIG,
        "params": [
            {"name": "names", "value": [names.get(n, [""]) for n in range(len(chart.categories))]},
            {"name": "prefix", "value": chart.axis.prefix},
            {"name": "suffix", "value": chart.axis.suffix},
        ],
        "data": {"values": _marks(chart)},
        **layers,
    }


def colour_of(chart: Chart, series: int, category: int) -> str:
    is_step = chart.form == "waterfall" and 0 < category < len(chart.categories) - 1
    if is_step or (chart.form == "diverging" and len(chart.series) == 1):
        return COLOURS[chart.series[series].points[category].tone or "plain"]
    return COLOURS["quiet"] if chart.form == "waterfall" and category == 0 else SERIES[series]


def _marks(chart: Chart) -> list[Spec]:
    return [_mark(chart, series, n) for series in range(len(chart.series)) for n in range(len(chart.categories))]


def _mark(chart: Chart, series: int, category: int) -> Spec:
    point = chart.series[series].points[category]
    start, end = chart.spans[category] if chart.spans else (0, point.number)
    if end is None and chart.form != "line":
        end = start
    factor = (100 if chart.axis.unit.kind == "ratio" else 1) / chart.axis.scale
    return {
        "category": category,
        "next": min(category + 1, len(chart.categories) - 1),
        "series": series,
        "start": start * factor,
        "end": None if end is None else end * factor,
        "falls": end is not None and end < start,
        "text": point.text,
        "key": point.key,
        "colour": colour_of(chart, series, category),
    }


def _categories(names: dict[int, Label], **axis: Any) -> Spec:
    shown = {"values": list(names), "labelExpr": "names[datum.value]", "labelOverlap": False}
    return {"field": "category", "type": "ordinal", "axis": shown | axis}


def _amounts(field: str, scale: Spec, *, has_axis: bool = False) -> Spec:
    size = "prefix + format(abs(datum.value), ',.10~r') + suffix"
    axis = {"tickCount": 4, "labelExpr": f"datum.value ? (datum.value < 0 ? '{MINUS}' : '') + {size} : '0'"}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis if has_axis else None, "stack": None}


def _only(test: str) -> list[Spec]:
    return [{"filter": test}]


def _line(chart: Chart, names: dict[int, Label]) -> Spec:
    latest = max(n for n, point in enumerate(chart.series[0].points) if point.number is not None)
    lines = [
        {"transform": _only(f"datum.series == {n}"), "mark": _stroke(n)} for n in reversed(range(len(chart.series)))
    ]
    dots = {"mark": {"type": "circle", "size": 110, "opacity": 0}, "encoding": {"color": COLOUR, **CITED}}
    last = _only(f"datum.series == 0 && datum.category == {latest}")
    end = {"transform": last, "mark": {"type": "circle", "size": 50, "opacity": 1, "color": SERIES[0], "aria": False}}
    placing = {"align": "left", "dx": GAP} if latest == len(chart.categories) - 1 else {"dy": -LINE_HEIGHT}
    figure = {"transform": last, **_figures(fontWeight=600, **placing)}
    encoding = {
        "x": _categories(names) | {"scale": {"type": "point", "padding": 0.3}},
        "y": _amounts("end", {"zero": chart.starts_at_zero, "nice": 4}, has_axis=True),
    }
    overhang = round(width_of(chart.series[0].points[latest].text, SIZE) * BOLD_EXCESS)
    padding = {"left": MARGIN, "top": MARGIN, "bottom": MARGIN, "right": MARGIN + overhang}
    return {"encoding": encoding, "layer": [*lines, end, figure, dots], "padding": padding}


def _stroke(series: int) -> Spec:
    style = {"color": SERIES[series], "strokeWidth": 2 if series else 2.5, "strokeJoin": "round", "strokeCap": "round"}
    return {"type": "line", "aria": False, "invalid": "break-paths-show-domains", **style}


def _figures(**style: Any) -> Spec:
    return {"mark": {"type": "text", **style}, "encoding": {"text": {"field": "text"}, **CITED}}


def _has_room_for_figures(chart: Chart, width: int) -> bool:
    room = width * 0.75 / len(chart.categories) / len(chart.series)
    return all(width_of(figure.text, SIZE) <= room for figure in chart.figures)


def _upright(chart: Chart, names: dict[int, Label], width: int, is_labelled: bool) -> Spec:
    slot = width / len(chart.categories)
    padding = max(0.25, 1 - THICKEST_BAR * len(chart.series) / slot)
    below = LINE_HEIGHT + 4 if is_labelled and _falls_to_the_edge(chart) else 0
    scale = {"zero": False, "nice": False if is_labelled else 4, "range": [{"expr": f"height - {below}"}, 0]}
    categories = _categories(names) | {"scale": {"paddingInner": padding, "paddingOuter": padding / 2}}
    figures = [
        {"transform": _only("!datum.falls"), **_figures(baseline="bottom", dy=-4)},
        {"transform": _only("datum.falls"), **_figures(baseline="top", dy=5)},
    ]
    amounts = _amounts("end", scale, has_axis=not is_labelled)
    return _bars(chart, ("x", categories), ("y", amounts), figures if is_labelled else [])


def _lying(chart: Chart, names: dict[int, Label]) -> Spec:
    widest = max(width_of(figure.text, SIZE) for figure in chart.figures) + GAP
    reach = [widest if _falls_to_the_edge(chart) else 0, {"expr": f"width - {widest}"}]
    scale = {"zero": False, "nice": False, "range": reach}
    centring = {"expr": f"(1 - length(names[datum.value])) * {LINE_HEIGHT / 2}"}
    room = round(max(width_of(line, SIZE) for name in names.values() for line in name)) + GAP
    categories = _categories(names, labelColor=COLOURS["ink"], labelOffset=centring, minExtent=room, maxExtent=room)
    figures = [
        {"transform": _only("!datum.falls"), **_figures(align="left", dx=5)},
        {"transform": _only("datum.falls"), **_figures(align="right", dx=-5)},
    ]
    bands = {"scale": {"paddingInner": 0.32 if len(chart.series) == 1 else 0.22, "paddingOuter": 0.1}}
    return _bars(chart, ("y", categories | bands), ("x", _amounts("end", scale)), figures)


def _height_lying(chart: Chart, names: dict[int, Label]) -> int:
    lines = max(len(chart.series) * 1.15, *map(len, names.values()))
    return round(len(names) * (max(lines, 1.4) * LINE_HEIGHT + GAP))


def _falls_to_the_edge(chart: Chart) -> bool:
    """Whether a figure would be written past the low end of the axis, among the names."""
    marks = _marks(chart)
    low, high = (pick(mark[side] for mark in marks for side in ("start", "end")) for pick in (min, max))
    return any(mark["falls"] and mark["end"] < low + (high - low) * 0.3 for mark in marks)


def _bars(chart: Chart, along: tuple[str, Spec], across: tuple[str, Spec], figures: list[Spec]) -> Spec:
    (side, categories), (reach, amounts) = along, across
    offset = {f"{side}Offset": {"field": "series", "type": "ordinal"}} if len(chart.series) > 1 else {}
    bars = {"mark": "bar", "encoding": {f"{reach}2": {"field": "start"}, "color": COLOUR, **CITED}}
    rule = {"type": "rule", "color": COLOURS["quiet"], "aria": False}
    layers = [bars, *figures]
    if chart.spans:
        link = {side: categories | {"bandPosition": 1}, f"{side}2": {"field": "next", "bandPosition": 0}}
        layers.insert(0, {"transform": _only("datum.next != datum.category"), "mark": rule, "encoding": link})
    marks = {"encoding": {side: categories, reach: amounts, **offset}, "layer": layers}
    base = {"transform": _only("datum.category == 0 && datum.series == 0"), "mark": rule}
    return {"layer": [marks, base | {"encoding": {reach: amounts | {"field": "start"}}}]}
