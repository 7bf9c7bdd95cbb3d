"""Stretches of time in SQL. Every bound is worked out here by the calendar, so no dialect does date arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from milliner.semantic.calendars import DAY
from milliner.semantic.catalog import Field
from milliner.semantic.compiler import sql
from milliner.semantic.compiler.sql import Sql
from milliner.sources.tables import ColumnType

PERIOD = "period"
"""The name in SQL of the key of a row's span."""
FLAT_CASES = 16


@dataclass(frozen=True)
class Span:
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

    def within(self, spans: Sequence[Span]) -> Sql:
        stretches: list[list[date]] = []
        for span in spans:
            if stretches and stretches[-1][1] == span.start:
                stretches[-1][1] = span.end
            else:
                stretches.append([span.start, span.end])
        return sql.any_of(self.between(start, end) for start, end in stretches)

    def bucket(self, spans: Sequence[Span]) -> Sql:
        """The key of the span that a row falls in, given that it falls in one."""
        if not spans:
            return sql.cast(sql.literal(None), "DATE")
        if not self.field.zoned and all(span.key == span.start == span.end - DAY for span in spans):
            return sql.cast(self.value.copy(), "DATE")
        if len(spans) <= FLAT_CASES:
            return sql.case((self.before(span.end), sql.literal(span.key)) for span in spans)
        middle = len(spans) // 2
        return sql.case([(self.before(spans[middle].start), self.bucket(spans[:middle]))], self.bucket(spans[middle:]))


def local(moment: datetime, field: Field, zone: str) -> datetime:
    if not field.zoned:
        return moment
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)
