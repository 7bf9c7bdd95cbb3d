"""A chart of each metric over the last twelve periods, beside its plan or the year before."""

from datetime import date, timedelta

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.items import CellRef
from milliner.evidence.formats import inline
from milliner.reports.contents import Content, change_of, section
from milliner.reports.facts import Facts, covers
from milliner.reports.specs import VisualSpec
from milliner.reports.template import SectionSpec
from milliner.semantic.calendars import DAY, Calendar
from milliner.semantic.catalog import Metric
from milliner.semantic.latest import last_total
from milliner.sources.tables import Grain

REACH: dict[Grain, int] = {"week": 13, "month": 12, "quarter": 8, "year": 5}
FINER: dict[Grain, Grain] = {"week": "day", "month": "day", "quarter": "month", "year": "month"}
"""For data that starts in the report's own period."""
MOST_COLUMNS = 6
SLACK = timedelta(days=5)
"""A period may open with a weekend and a holiday."""


@section("metrics")
def trend(section: SectionSpec, facts: Facts, content: Content) -> None:
    metrics = [metric for metric in facts.metrics(section.metrics) if ("trend", metric.name) not in facts.shown]
    for metric in metrics[: section.most]:
        if (grid := _series(metric, section, facts)) and grid.lines:
            facts.is_new("trend", metric.name)
            kind = "columns" if 1 < len(grid.lines) <= MOST_COLUMNS else "line"
            title = section.title or f"{metric.label} by {inline(grid.dimensions[0].label)}"
            latest = CellRef(grid, len(grid.lines) - 1, metric.name)
            said = change_of(latest) if grid.is_against_plan else change_of(latest).model_copy(update={"kind": "level"})
            content.add(VisualSpec, kind=kind, artifact=grid.id, title=title, takeaway=said)


def _series(metric: Metric, section: SectionSpec, facts: Facts) -> Grid | None:
    """A baseline that covers only part of the window would cut the trend to match, so it is left off."""
    period, calendar = facts.spec.period, facts.catalog.calendar
    grain = period.grain if period.grain in REACH else "month"
    dates = [facts.catalog.fields[facts.catalog.entities[table].time or ""] for table in metric.tables]
    starts = [_first_whole(field.first, grain, calendar) for field in dates if field.first]
    starts += [total.last + DAY] if (total := last_total(facts.catalog, metric.tables)) else []
    earliest = calendar.shift(calendar.period_of(period.last, grain), 1 - REACH[grain]).start
    window = calendar.span(min(max([earliest, *starts]), period.start), period.end)
    if window.start == period.start and period.grain and not any(field.grain for field in dates):
        grain = FINER.get(grain, grain)
    already_shown = ("prior_period", "prior_year") if grain == "year" else ("prior_period",)
    for baseline in (*(each for each in facts.baselines(metric, section.against) if each not in already_shown), None):
        grid = facts.query(window, metrics=[metric.name], grain=grain, compare=baseline)
        if grid and len(grid.dimensions) == 1 and (baseline is None or covers(grid, window)):
            return grid
    return None


def _first_whole(first: date, grain: Grain, calendar: Calendar) -> date:
    period = calendar.period_of(first, grain)
    return period.start if first - period.start < min(SLACK, (period.end - period.start) / 4) else period.end
