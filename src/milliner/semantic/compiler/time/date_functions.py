"""Periods, parts of dates and durations in SQL, from operations that all four dialects have."""

from datetime import date

from sqlglot import exp

from milliner.semantic.calendars import MONTHS, Calendar
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.spans import truncated
from milliner.sources.tables import Dialect, Grain

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
A_MONDAY = date(1600, 1, 3)
SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600}


def period(value: Sql, grain: Grain, calendar: Calendar) -> Sql | None:
    """The first day of its period. None where only the calendar can say."""
    if grain == "day":
        return sql.cast(value, "DATE")
    is_usual = not calendar.weeks and (grain == "month" or (grain != "week" and not calendar.fiscal))
    return truncated(value, grain) if is_usual else None


def part(name: str, value: Sql) -> Sql:
    match name:
        case "weekday":
            since = exp.Paren(this=_days(value, sql.literal(A_MONDAY)))
            return _named(exp.Mod(this=since, expression=sql.literal(len(WEEKDAYS))), dict(enumerate(WEEKDAYS)))
        case "month_of_year":
            return _named(_extract("MONTH", value), dict(enumerate(MONTHS, 1)))
    return _extract("HOUR" if name == "hour" else "DAY", value)


def duration(name: str, later: Sql, earlier: Sql, dialect: Dialect) -> Sql:
    """Days are between dates, months and years are whole ones, and hours and minutes have a fraction."""
    if name == "days":
        return _days(later, earlier)
    if name in SECONDS_IN:
        between = exp.TimestampDiff if dialect == "mysql" else exp.DateDiff
        kind = "DATETIME" if dialect == "mysql" else "TIMESTAMP"
        seconds = between(this=sql.cast(later, kind), expression=sql.cast(earlier, kind), unit=exp.var("SECOND"))
        return seconds if name == "seconds" else sql.arithmetic("/", [seconds, sql.literal(SECONDS_IN[name])])
    # A month is given 32 days, so that the day of the month only says whether the last one is complete.
    days = exp.Sub(this=_on_a_regular_calendar(later), expression=_on_a_regular_calendar(earlier))
    whole = sql.arithmetic("/", [exp.Paren(this=days), sql.literal(32 if name == "months" else 32 * 12)])
    return exp.Paren(this=exp.Mul(this=exp.Sign(this=whole.copy()), expression=exp.Floor(this=exp.Abs(this=whole))))


def _on_a_regular_calendar(value: Sql) -> Sql:
    year, month, day = (_extract(unit, value.copy()) for unit in ("YEAR", "MONTH", "DAY"))
    years, months = exp.Mul(this=year, expression=sql.literal(32 * 12)), exp.Mul(this=month, expression=sql.literal(32))
    return exp.Paren(this=exp.Add(this=exp.Add(this=years, expression=months), expression=day))


def _days(later: Sql, earlier: Sql) -> Sql:
    return exp.DateDiff(this=sql.cast(later, "DATE"), expression=sql.cast(earlier, "DATE"), unit=exp.var("DAY"))


def _extract(unit: str, value: Sql) -> Sql:
    return exp.Extract(this=exp.var(unit), expression=value)


def _named(number: Sql, names: dict[int, str]) -> Sql:
    return exp.Case(this=number, ifs=[exp.If(this=sql.literal(n), true=sql.literal(name)) for n, name in names.items()])
