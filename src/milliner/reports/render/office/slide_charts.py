"""A native PowerPoint chart, with its data in a workbook that can be edited."""

import io
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from milliner.reports.render.office.cells import book_in
from milliner.reports.render.office.pagination import PIXELS, SMALL, Box
from milliner.reports.render.office.plots import Plot, PlotLayout, plan_of
from milliner.reports.render.office.slide_text import fill, lengths, rgb, set_font
from milliner.reports.render.view_model import Chart


class _Data(CategoryChartData):
    """python-pptx would write a name such as "=1+2" to the chart's workbook as a formula."""

    def __init__(self, plan: PlotLayout) -> None:
        data: Any = super()
        data.__init__()
        self._plan, self.categories = plan, plan.categories
        for plot in plan.plots:
            data.add_series(plot.name, plot.values, plot.code.replace("&", "&amp;").replace("<", "&lt;"))

    @property
    def xlsx_blob(self) -> bytes:
        file = io.BytesIO()
        with book_in(file) as book:
            book.write_plan(book.workbook.add_worksheet("Sheet1"), 0, self._plan)
        return file.getvalue()


def add_chart(slide: Any, chart: Chart, box: Box) -> None:
    plan = plan_of(chart, box.width * PIXELS)
    shape = slide.shapes.add_chart(_kind(plan), *lengths(box), _Data(plan))
    shape.name = chart.title or shape.name
    drawn = shape.chart
    set_font(drawn.font, SMALL)
    drawn.has_title, drawn.has_legend = False, plan.has_legend
    if plan.has_legend:
        drawn.legend.position, drawn.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    drawn.plots[0].vary_by_categories = False
    if not plan.is_line:
        drawn.plots[0].gap_width = 60
    for series, plot in zip(drawn.series, plan.plots, strict=True):
        (_line if plan.is_line else _bars)(series, plot, plan)
    _category_axis(drawn.category_axis, plan)
    _amount_axis(drawn.value_axis, plan)


def _kind(plan: PlotLayout) -> XL_CHART_TYPE:
    if plan.is_line:
        return XL_CHART_TYPE.LINE
    if plan.is_upright:
        return XL_CHART_TYPE.COLUMN_STACKED if plan.is_stacked else XL_CHART_TYPE.COLUMN_CLUSTERED
    return XL_CHART_TYPE.BAR_STACKED if plan.is_stacked else XL_CHART_TYPE.BAR_CLUSTERED


def _line(series: Any, plot: Plot, plan: PlotLayout) -> None:
    series.smooth = False
    series.format.line.color.rgb = rgb(plot.colour or "accent")
    series.format.line.width = Pt(2.25 if plot is plan.plots[0] else 1.5)
    if plot.is_labelled:
        side = XL_LABEL_POSITION.BELOW if _ends_low(plot, plan) else XL_LABEL_POSITION.ABOVE
        series.points[plot.latest].data_label.position = side
        for shown in series._element.xpath("c:dLbls/c:showVal | c:dLbls/c:dLbl/c:showSerName"):
            shown.set("val", "0")


def _ends_low(plot: Plot, plan: PlotLayout) -> bool:
    nearby = [value for each in plan.plots for value in each.values[: plot.latest + 1][-2:] if value is not None]
    return (plot.values[plot.latest] or 0) < sum(nearby) / len(nearby)


def _bars(series: Any, plot: Plot, plan: PlotLayout) -> None:
    series.invert_if_negative = False
    if plot.colour:
        fill(series.format, plot.colour)
    else:
        series.format.fill.background()
    for place, colour in enumerate(plot.colours):
        fill(series.points[place].format, colour)
    # A point with its own colour does not inherit this, and would be drawn white below zero.
    for point in series._element.findall(qn("c:dPt")):
        point.insert(1, _element("invertIfNegative", 0))
    if plot.is_labelled:
        labels = series.data_labels
        labels.show_value, labels.number_format = True, plot.code
        labels.position = XL_LABEL_POSITION.INSIDE_BASE if plan.is_stacked else XL_LABEL_POSITION.OUTSIDE_END


def _category_axis(axis: Any, plan: PlotLayout) -> None:
    axis.reverse_order = not plan.is_upright
    axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    axis.major_tick_mark = XL_TICK_MARK.NONE
    axis.format.line.color.rgb = rgb("quiet")
    axis._element.find(qn("c:noMultiLvlLbl")).addprevious(_element("tickLblSkip", plan.label_step))


def _amount_axis(axis: Any, plan: PlotLayout) -> None:
    axis.visible = axis.has_major_gridlines = plan.has_axis
    axis.minimum_scale, axis.maximum_scale = plan.least, plan.most
    if plan.has_axis:
        axis.major_gridlines.format.line.color.rgb = rgb("rule")
        axis.major_tick_mark = XL_TICK_MARK.NONE
        axis.format.line.fill.background()
        axis.tick_labels.number_format = plan.axis_code
        set_font(axis.tick_labels.font, SMALL, "muted")


def _element(name: str, value: int) -> Any:
    return parse_xml(f'<c:{name} {nsdecls("c")} val="{value}"/>')
