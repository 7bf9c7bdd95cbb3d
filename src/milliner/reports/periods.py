"""The periods that a report can be built for."""

from datetime import date, timedelta

from milliner.evidence import subjects
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.engine import Engine
from milliner.semantic.latest import last_total, latest_period
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal
from milliner.semantic.session import DataSession
from milliner.sources.tables import Grain

WEEKEND = timedelta(days=2)


def months(session: DataSession) -> list[Period]:
    """Those that are complete and have figures, the latest first."""
    lead = subjects.lead_metric(subjects.USUAL_LEADS, session.catalog)
    found = complete_periods(session.engine, Query(metrics=(lead.name,)), "month") if lead else []
    return [] if isinstance(found, Refusal) else found


def complete_periods(engine: Engine, query: Query, grain: Grain) -> list[Period] | Refusal:
    """The latest first. Data that is held by quarter or by year gives those, in place of months."""
    last = _closing_period(engine, query, grain)
    if isinstance(last, Refusal):
        return last
    grain = last.grain if last.grain and grain == "month" else grain
    if last.grain is None:
        return [last]
    total = last_total(engine.catalog, engine.catalog.metrics[query.metrics[0]].tables)
    since = f"{total.last + DAY}..{last.last}" if total and total.last < last.last else None
    trend = engine.run(query.model_copy(update={"grain": grain, "period": since}))
    if isinstance(trend, Refusal):
        return trend
    days = {
        date.fromisoformat(str(row.members[0])) for row in trend.rows if row.members[0] and row.values[0] is not None
    }
    periods = (engine.catalog.calendar.period_of(day, grain) for day in sorted(days, reverse=True))
    return [period for period in periods if period.end <= last.end]


def _closing_period(engine: Engine, query: Query, grain: Grain) -> Period | Refusal:
    """A period that ends where the complete data does. A week is complete if only its weekend is missing."""
    if grain != "week":
        return latest_period(engine, query)
    catalog = engine.catalog
    dates = (catalog.fields[catalog.entities[table].time or ""] for table in catalog.metrics[query.metrics[0]].tables)
    last = min((field.last + WEEKEND for field in dates if field.last), default=engine.today)
    return catalog.calendar.period_of(min(last, engine.today - timedelta(days=1)), "day")
