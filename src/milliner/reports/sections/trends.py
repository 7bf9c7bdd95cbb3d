"""A chart of each metric over the last thirteen periods, beside its plan or the year before."""

from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import inline
from milliner.reports.contents import Content, section
from milliner.reports.facts import Facts
from milliner.reports.matrix import Section
from milliner.reports.specs import VisualSpec
from milliner.semantic.catalog import Metric
from milliner.sources.tables import Grain

REACH: dict[Grain, int] = {"month": 12, "quarter": 8, "year": 5}
MOST_COLUMNS = 6


@section
def trend(section: Section, facts: Facts, content: Content) -> None:
    metrics = [metric for metric in facts.metrics(section.metrics) if ("trend", metric.name) not in facts.shown]
    for metric in metrics[: section.most]:
        if grid := _series(metric, section, facts):
            facts.is_new("trend", metric.name)
            kind = "columns" if 1 < len(grid.lines) <= MOST_COLUMNS else "line"
            title = section.title or f"{metric.label} by {inline(grid.dimensions[0].label)}"
            content.add(VisualSpec, kind=kind, artifact=grid.id, title=title)


def _series(metric: Metric, section: Section, facts: Facts) -> Grid | None:
    period, calendar = facts.commission.period, facts.catalog.calendar
    grain = period.grain if period.grain in REACH else "month"
    start = calendar.shift(calendar.period_of(period.last, grain), 1 - REACH[grain]).start
    dates = (facts.catalog.fields[facts.catalog.entities[table].time or ""] for table in metric.tables)
    first = max((calendar.period_of(date.first, grain).start for date in dates if date.first), default=start)
    window = calendar.span(min(max(start, first), period.start), period.end)
    reaches_back = calendar.year_before(window).start >= first
    baselines = [b for b in facts.baselines(metric, section.against) if b != "prior_period"]
    options = [baseline for baseline in baselines if baseline != "prior_year" or reaches_back]
    grids = (facts.query(window, metrics=[metric.name], grain=grain, compare=each) for each in (*options[:1], None))
    return next((grid for grid in grids if grid and len(grid.dimensions) == 1), None)
