"""Stretches of time in SQL. Every bound is worked out here by the calendar, so no dialect does date arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from sqlglot import exp

from milliner.semantic.calendars import DAY
from milliner.semantic.catalog import Field
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql
from milliner.sources.tables import ColumnType

PERIOD = "period"
"""The name in SQL of the key of a row's span."""
FLAT_CASES = 16
EARLIEST_ZONED = date(1990, 1, 1)
QUARTER_HOUR = timedelta(minutes=15)


@dataclass(frozen=True)
class DateSpan:
    start: date
    end: date
    """The first day after it."""
    key: date
    """The first day of the period that it is reported under."""


@dataclass(frozen=True)
class Clock:
    """A date or timestamp column, read in the business time zone."""

    value: Sql
    field: Field
    zone: str

    def instant(self, moment: date) -> Sql:
        if not isinstance(moment, datetime):
            if self.field.type is ColumnType.DATE:
                return sql.literal(moment)
            moment = datetime.combine(moment, time())
        if self.field.zoned:
            moment = moment.replace(tzinfo=moment.tzinfo or ZoneInfo(self.zone)).astimezone(UTC)
        return sql.literal(moment.replace(tzinfo=None))

    def day(self, value: date) -> date:
        return local(value, self.field, self.zone).date() if isinstance(value, datetime) else value

    def since(self, start: date) -> Sql:
        return sql.compare("gte", self.value, self.instant(start))

    def before(self, end: date) -> Sql:
        return sql.compare("lt", self.value, self.instant(end))

    def between(self, start: date, end: date) -> Sql:
        return sql.all_of([self.since(start), self.before(end)])

    def within(self, spans: Sequence[DateSpan]) -> Sql:
        stretches: list[list[date]] = []
        for span in spans:
            if stretches and stretches[-1][0] <= span.start <= stretches[-1][1]:
                stretches[-1][1] = max(span.end, stretches[-1][1])
            else:
                stretches.append([span.start, span.end])
        return sql.any_of(self.between(start, end) for start, end in stretches)

    def wall_time(self, today: date) -> Sql:
        """The value as a clock in the business time zone shows it. No database is relied on to know the zone."""
        if not self.field.zoned or self.zone == "UTC":
            return self.value.copy()
        *earlier, (_, latest) = _offsets(self.zone, self.field.first or EARLIEST_ZONED, self.field.last or today)
        shifted = [(sql.compare("lt", self.value, sql.literal(until)), self._shifted(by)) for until, by in earlier]
        return sql.case(shifted, self._shifted(latest)) if earlier else self._shifted(latest)

    def _shifted(self, offset: timedelta) -> Sql:
        minutes = exp.Interval(this=sql.literal(str(abs(offset) // timedelta(minutes=1))), unit=exp.var("MINUTE"))
        return exp.Paren(this=(exp.Sub if offset.days < 0 else exp.Add)(this=self.value.copy(), expression=minutes))

    def bucket(self, spans: Sequence[DateSpan]) -> Sql:
        """The key of the span that a row falls in, given that it falls in one."""
        if not spans:
            return sql.cast(sql.literal(None), "DATE")
        if not self.field.zoned and all(span.key == span.start == span.end - DAY for span in spans):
            return sql.cast(self.value.copy(), "DATE")
        if not self.field.zoned and len(spans) > 1 and all(map(_is_in_its_month, spans)):
            return truncated(self.value.copy(), "month")
        if len(spans) <= FLAT_CASES:
            return sql.case((self.before(span.end), sql.literal(span.key)) for span in spans)
        middle = len(spans) // 2
        return sql.case([(self.before(spans[middle].start), self.bucket(spans[:middle]))], self.bucket(spans[middle:]))


def local(moment: datetime, field: Field, zone: str) -> datetime:
    if not field.zoned:
        return moment
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def truncated(value: Sql, grain: str) -> Sql:
    """The first day of its calendar month, quarter or year."""
    return sql.cast(exp.DateTrunc(this=value, unit=exp.Literal.string(grain.upper())), "DATE")  # type: ignore[no-untyped-call]


def _is_in_its_month(span: DateSpan) -> bool:
    return span.key == span.start.replace(day=1) == (span.end - DAY).replace(day=1)


@cache
def _offsets(zone: str, first: date, last: date) -> list[tuple[datetime, timedelta]]:
    """Each offset from UTC that the zone has had, with the moment in UTC until which it held."""

    def offset(moment: datetime) -> timedelta:
        return moment.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).utcoffset() or timedelta()

    found = []
    moment, end = (
        datetime.combine(day, time())
        for day in (max(first, date(1900, 1, 1)) - DAY, min(last, date(2100, 1, 1)) + 2 * DAY)
    )
    while moment < end:
        step = DAY if offset(moment) == offset(moment + DAY) else QUARTER_HOUR
        if offset(moment) != offset(moment + step):
            found.append((moment + step, offset(moment)))
        moment += step
    return [*found, (end, offset(end))]
