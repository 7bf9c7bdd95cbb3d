"""An answer's chart: the one that its files have."""

from milliner.agent.state import Run
from milliner.reports.render import page_of
from milliner.reports.render.charts.svg import draw
from milliner.reports.render.layout.charts import lay_out_chart
from milliner.reports.render.view_model import Chart

SIZES = {"wide": (800, 240), "narrow": (320, 190)}
"""It is drawn twice, since one drawing shrunk to a phone would be too small to read."""
DrawnChart = tuple[Chart, dict[str, str]]


def charts_of(run: Run) -> list[DrawnChart]:
    if run.answer is None or run.answer.declined or run.rendered:
        return []
    visuals = page_of(run.answer, run.admitted.request.text, run.evidence).visuals
    charts = (lay_out_chart(visual, run.evidence) for visual in visuals)
    return [(chart, {name: draw(chart, *size) for name, size in SIZES.items()}) for chart in charts]
