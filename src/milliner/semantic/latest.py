"""The period that a question means when it names none."""

from collections.abc import Collection
from datetime import date

from milliner.books.model import LEDGER, DateRange
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal, Result
from milliner.sources.tables import Grain

LONGEST_MONTH = 35


def latest_period(engine: Engine, query: Query) -> Period | Refusal:
    """The last whole month that the data has; or quarter or year, if it is held so or compared with one."""
    if (books := engine.catalog.books) and (total := _last_total(engine, query)):
        if books.last_day is None or books.last_day <= total.last:
            return engine.catalog.calendar.span(total.first, total.last + DAY)
        query = query.model_copy(update={"period": f"{total.last + DAY}..{books.last_day}"})
    else:
        query = query.model_copy(update={"period": None})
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


def _last_total(engine: Engine, query: Query) -> DateRange | None:
    metrics = (engine.catalog.metrics.get(name) for name in query.metrics)
    return last_total(engine.catalog, [table for metric in metrics if metric for table in metric.tables])


def last_total(catalog: Catalog, tables: Collection[str]) -> DateRange | None:
    """The latest months for which a ledger among the tables has one total only, as in a first trial balance."""
    books = catalog.books
    summaries = books.summaries if books else ()
    totals = [one.dates for one in summaries if books and books.tables.get(one.view) in tables and one.view == LEDGER]
    return max(
        (dates for dates in totals if (dates.last - dates.first).days > LONGEST_MONTH),
        key=lambda d: d.last,
        default=None,
    )


def _trend(engine: Engine, query: Query) -> tuple[Grain, Result | Refusal]:
    """Unfiltered, so that a customer who has stopped buying does not set the clock back."""
    other = parse_period(query.compare or "", engine.today, engine.catalog.calendar)
    grain = other.grain if other and other.grain else "month"
    trend = engine.run(
        Query(metrics=query.metrics, define=query.define, time=query.time, grain=grain, period=query.period)
    )
    if isinstance(trend, Refusal) and trend.choices and "grain" in trend.choices[0].query:
        grain = trend.choices[0].query["grain"]
        trend = engine.run(
            Query(metrics=query.metrics, define=query.define, time=query.time, grain=grain, period=query.period)
        )
    return grain, trend


def _is_cut_short(engine: Engine, query: Query, period: Period) -> bool:
    """In a comparison, the engine ends a period where the data does."""
    result = engine.run(
        Query(metrics=query.metrics, define=query.define, time=query.time, period=period.dates, compare="prior_period")
    )
    return isinstance(result, Result) and result.period is not None and result.period.end < period.end
