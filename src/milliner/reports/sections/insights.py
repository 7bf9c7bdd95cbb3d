"""Page one's findings, anything unusual, and the forward view."""

from collections.abc import Iterable

from milliner.evidence.artifacts import Grid
from milliner.reports.contents import Content, observations_of, section
from milliner.reports.facts import Facts
from milliner.reports.specs import FindingSpec, TableSpec, VisualSpec
from milliner.reports.template import SectionSpec

HEADLINE = ("result", "year-to-date")
CASH = ("cash", "overdue")
UNUSUAL_TITLE = "Also worth a look"


@section(tools=("overview",))
def overview(section: SectionSpec, facts: Facts, content: Content) -> None:
    """The result, its causes by account with their bridge, what else is unusual, and cash."""
    grids = facts.grids("overview", facts.spec.period) if facts.books else []
    bridges, headlines, cash = [grid for grid in grids if grid.bridge], _about(grids, HEADLINE), _about(grids, CASH)
    content.lead += observations_of(headlines)
    unusual = [grid for grid in grids if grid not in (*bridges, *headlines, *cash)]
    _add(section.title, bridges, content)
    _add(UNUSUAL_TITLE, unusual, content)
    for grid in (grid for grid in bridges if grid.lines):
        title = (
            f"Operating profit, from {grid.baseline} to {'actual' if grid.is_against_plan else facts.spec.period.label}"
        )
        content.add(VisualSpec, kind="waterfall", artifact=grid.id, title=title, takeaway=observations_of(bridges)[0])
    _add("Cash", cash, content)


@section(tools=("find_anomalies",))
def unusual(section: SectionSpec, facts: Facts, content: Content) -> None:
    """Shown only if there is something."""
    grids = facts.grids("find_anomalies", facts.spec.period, metric=facts.spec.metrics[0])
    facts.refusals.clear()
    _add(section.title or UNUSUAL_TITLE, [grid for grid in grids if grid.lines], content)


@section(tools=("outlook",))
def outlook(section: SectionSpec, facts: Facts, content: Content) -> None:
    _add(section.title, _outlook(facts), content)


@section(tools=("outlook",))
def projection(section: SectionSpec, facts: Facts, content: Content) -> None:
    """The outlook's figures, as a table."""
    if grids := _about(_outlook(facts), ("outlook",)):
        title = f"{section.title} for {grids[0].period.label if grids[0].period else 'the year'}"
        content.add(
            TableSpec, title=title, stacked=[grid.id for grid in reversed(grids)], takeaway=observations_of(grids)[0]
        )


def _outlook(facts: Facts) -> list[Grid]:
    """In the last month of a year there is only the runway. A report on anything but a month has none."""
    period = facts.spec.period
    is_mid_year = period.grain == "month" and period.end < facts.catalog.calendar.period_of(period.last, "year").end
    return (
        facts.grids("outlook", None, as_at=period.dates, method=None if is_mid_year else "runway")
        if period.grain == "month"
        else []
    )


def _about(grids: Iterable[Grid], codes: tuple[str, ...]) -> list[Grid]:
    return [grid for grid in grids if grid.observations and grid.observations[0].code in codes]


def _add(title: str, grids: Iterable[Grid], content: Content) -> None:
    if items := observations_of(grids):
        content.add(FindingSpec, title=title, items=items)
