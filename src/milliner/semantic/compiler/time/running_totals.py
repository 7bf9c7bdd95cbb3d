"""Running and moving totals. Rows are first gathered into segments of time, so none is read once for each period."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from sqlglot import exp

from milliner.semantic.calendars import DAY, OPEN_START, Calendar, Period
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.coverage import coverage_of
from milliner.semantic.compiler.time.missing_periods import whole
from milliner.semantic.compiler.time.spans import PERIOD, DateSpan
from milliner.sources.tables import Grain


def looking_back(context: QueryContext, fact: Fact, spans: Sequence[DateSpan]) -> list[DateSpan]:
    """The days that each period's total covers. In a partial period, a window ends where the data does."""
    measure, calendar = fact.lead, context.catalog.calendar
    if not (measure.window or measure.months) or fact.time is None:
        return [replace(span, start=spans[0].start if measure.timing == "running" else OPEN_START) for span in spans]
    coverage = coverage_of(context, fact.table, fact.time)
    ends = [coverage.extent(calendar.span(span.start, span.end), context.today)[1] for span in spans]
    starts = [
        _months_before(calendar, end, measure.months) if measure.months else end - timedelta(measure.window or 0)
        for end in ends
    ]
    return [DateSpan(start, end, span.key) for span, start, end in zip(spans, starts, ends, strict=True)]


def _months_before(calendar: Calendar, end: date, months: int) -> date:
    month = calendar.period_of(end, "month")
    earlier = calendar.shift(month, -months)
    return min(earlier.start + (end - month.start), earlier.end)


def moving_windows(
    context: QueryContext, fact: Fact, spans: Sequence[DateSpan], grain: Grain
) -> dict[date, list[DateSpan]]:
    """The periods in each period's window. Rule: missing-is-not-zero. The data must have all of them."""
    assert fact.time is not None and fact.lead.moving is not None
    calendar, coverage, length = context.catalog.calendar, coverage_of(context, fact.table, fact.time), fact.lead.moving

    def is_known(period: Period) -> bool:
        may_be_quiet = fact.lead.is_carried or (grain in ("day", "week") and not fact.lead.timing)
        return coverage.first < period.end if may_be_quiet else coverage.has_rows(whole(period))

    if not spans:
        return {}
    earliest = max(calendar.shift(calendar.period_of(spans[0].start, grain), 1 - length).start, coverage.first)
    periods = calendar.periods_between(earliest, spans[-1].end - DAY, grain)
    pieces = [DateSpan(period.start, min(period.end, spans[-1].end), period.start) for period in periods]
    known, places = list(map(is_known, periods)), {period.start: place + 1 for place, period in enumerate(periods)}
    ends = {span.key: places.get(calendar.period_of(span.start, grain).start, 0) for span in spans}
    return {
        key: pieces[end - length : end] for key, end in ends.items() if end >= length and all(known[end - length : end])
    }


def segments(stretches: Sequence[DateSpan]) -> list[DateSpan]:
    """The pieces into which overlapping stretches cut time."""
    cuts = sorted({day for stretch in stretches for day in (stretch.start, stretch.end)})
    return [DateSpan(start, end, start) for start, end in pairwise(cuts)]


def spread(gathered: exp.Select, stretches: Sequence[DateSpan]) -> exp.Select:
    """Repeat each segment's row under every period whose total includes it."""
    days = [[sql.literal(day) for day in (stretch.key, stretch.start, stretch.end)] for stretch in stretches]
    segment, since, until = (
        sql.column(PERIOD, "segments"),
        sql.column("since", "periods"),
        sql.column("until", "periods"),
    )
    includes = [sql.compare("gte", segment, since), sql.compare("lt", segment, until)]
    return under_periods(gathered, "segments", periods_table(days, ("since", "until")), includes)


def periods_table(records: Sequence[Sequence[Sql]], names: Sequence[str]) -> Sql:
    """Each record starts with a period's key. With no records, it has one that matches nothing."""
    blank = [sql.cast(sql.literal(None), "DATE") for _ in (PERIOD, *names)]
    return sql.values(records or [blank], "periods", (PERIOD, *names))


def under_periods(rows: exp.Select, alias: str, periods: Sql, on: Sequence[Sql]) -> exp.Select:
    columns: dict[str, Sql] = {name: sql.column(name, alias) for name in rows.named_selects}
    statement = sql.select(columns | {PERIOD: sql.column(PERIOD, "periods")}, sql.subquery(rows, alias))
    statement.set("joins", [exp.Join(this=periods, on=sql.all_of(on))])
    return statement
