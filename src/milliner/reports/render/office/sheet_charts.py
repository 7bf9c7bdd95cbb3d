"""An Excel chart over a block of the sheet that holds the charts' data."""

from typing import Any

from milliner.reports.render.office.plots import Plot, PlotLayout
from milliner.reports.render.palette import COLOURS, OFFICE_FONT

DATA_SHEET = "Chart data"
FONT = {"name": OFFICE_FONT, "size": 9, "color": COLOURS["ink"]}
NONE = {"none": True}


def chart_of(workbook: Any, plan: PlotLayout, top: int) -> Any:
    kind = "line" if plan.is_line else "column" if plan.is_upright else "bar"
    chart = workbook.add_chart({"type": kind} | ({"subtype": "stacked"} if plan.is_stacked else {}))
    last = top + len(plan.categories)
    for column, plot in enumerate(plan.plots, 1):
        ranges = {
            "name": [DATA_SHEET, top, column],
            "categories": [DATA_SHEET, top + 1, 0, last, 0],
            "values": [DATA_SHEET, top + 1, column, last, column],
        }
        chart.add_series(ranges | _look(plan, plot))
    along, across = (chart.set_x_axis, chart.set_y_axis) if plan.is_upright else (chart.set_y_axis, chart.set_x_axis)
    along(_category_axis(plan))
    across(_amount_axis(plan))
    chart.set_title(NONE)
    chart.set_legend({"position": "top", "font": FONT} if plan.has_legend else NONE)
    chart.set_chartarea({"border": NONE})
    return chart


def _look(plan: PlotLayout, plot: Plot) -> dict[str, Any]:
    if plan.is_line:
        return {"line": {"color": plot.colour, "width": 2}}
    position = "inside_base" if plan.is_stacked else "outside_end"
    return {
        "fill": {"color": plot.colour} if plot.colour else NONE,
        "points": [{"fill": {"color": colour}} for colour in plot.colours],
        "gap": 60,
        "data_labels": {"value": True, "position": position, "num_format": plot.code, "font": FONT}
        if plot.is_labelled
        else None,
    }


def _category_axis(plan: PlotLayout) -> dict[str, Any]:
    return {
        "num_font": FONT,
        "reverse": not plan.is_upright,
        "label_position": "low",
        "interval_unit": plan.label_step,
        "major_tick_mark": "none",
        "line": {"color": COLOURS["quiet"]},
    }


def _amount_axis(plan: PlotLayout) -> dict[str, Any]:
    return {
        "visible": plan.has_axis,
        "num_font": FONT | {"color": COLOURS["muted"]},
        "num_format": plan.axis_code,
        "min": plan.least,
        "max": plan.most,
        "line": NONE,
        "major_gridlines": {"visible": plan.has_axis, "line": {"color": COLOURS["rule"]}},
    }
