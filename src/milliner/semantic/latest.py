"""The period that a question means when it names none."""

from datetime import date
from typing import TYPE_CHECKING

from milliner.semantic.calendars import Period
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal, Result
from milliner.sources.tables import Grain

if TYPE_CHECKING:
    from milliner.semantic.engine import Engine


def latest_period(engine: "Engine", query: Query) -> Period | Refusal:
    grain, trend = _trend(engine, query)
    if isinstance(trend, Refusal):
        return trend
    calendar = engine.catalog.calendar
    days = (date.fromisoformat(str(row.members[0])) for row in trend.rows if row.values[0] is not None)
    periods = {calendar.period_of(day, grain) for day in days}
    ended = sorted((period for period in periods if period.end <= engine.today), key=lambda period: period.start)
    if not ended:
        return Refusal(rule="missing-is-not-zero", message=f"The data has no complete {grain} yet. Name a period.")
    return ended[-2] if len(ended) > 1 and _is_cut_short(engine, query, ended[-1]) else ended[-1]


def _trend(engine: "Engine", query: Query) -> tuple[Grain, Result | Refusal]:
    """Unfiltered, so that a customer who has stopped buying does not set the clock back."""
    other = parse_period(query.compare or "", engine.today, engine.catalog.calendar)
    grain = other.grain if other and other.grain else "month"
    trend = engine.run(Query(metrics=query.metrics, define=query.define, time=query.time, grain=grain))
    if isinstance(trend, Refusal) and trend.choices and "grain" in trend.choices[0].query:
        grain = trend.choices[0].query["grain"]
        trend = engine.run(Query(metrics=query.metrics, define=query.define, time=query.time, grain=grain))
    return grain, trend


def _is_cut_short(engine: "Engine", query: Query, period: Period) -> bool:
    """In a comparison, the engine ends a period where the data does."""
    result = engine.run(
        Query(metrics=query.metrics, define=query.define, time=query.time, period=period.dates, compare="prior_period")
    )
    return isinstance(result, Result) and result.period is not None and result.period.end < period.end
