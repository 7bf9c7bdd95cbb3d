"""An answer's chart: the one that its files have."""

from milliner.agent.state import Run
from milliner.evidence.packs import Visual
from milliner.reports.render import page_of
from milliner.reports.render.layout.charts import set_visual
from milliner.reports.render.view_model import Chart

CHART_SIZES = {"wide": (800, 240), "narrow": (320, 190)}
"""It is drawn twice, since one drawing shrunk to a phone would be too small to read."""


def has_chart(run: Run) -> bool:
    return bool(_visuals(run))


def charts_of(run: Run) -> list[Chart]:
    return [set_visual(visual, run.evidence) for visual in _visuals(run)]


def _visuals(run: Run) -> tuple[Visual, ...]:
    if run.answer is None or run.answer.declined or run.painted:
        return ()
    return page_of(run.answer, run.admitted.request.text, run.evidence).visuals
