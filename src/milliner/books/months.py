"""Arithmetic on calendar months."""

from collections.abc import Iterable
from datetime import date, timedelta

from milliner.books.model import DateRange
from milliner.sources.files.dates import month_name

DAY = timedelta(days=1)
YEAR = 12
UNDATED = date(1900, 1, 31)
"""Stands for the date of figures that have none."""


def month_index(day: date) -> int:
    return day.year * YEAR + day.month - 1


def month_start(index: int) -> date:
    return date(index // YEAR, index % YEAR + 1, 1)


def month_end(day: date, later: int = 0) -> date:
    return month_start(month_index(day) + later + 1) - DAY


def is_month_end(day: date) -> bool:
    return (day + DAY).day == 1


def months_to(last: date, count: int = 1) -> DateRange:
    return DateRange(first=month_start(month_index(last) - count + 1), last=last)


def extent(ranges: Iterable[DateRange]) -> DateRange:
    days = [day for dates in ranges for day in (dates.first, dates.last)]
    return DateRange(first=min(days), last=max(days))


def month_count(dates: DateRange) -> int:
    return month_index(dates.last) - month_index(dates.first) + 1


def month_ends(dates: DateRange) -> list[date]:
    return [min(month_end(dates.first, later), dates.last) for later in range(month_count(dates))]


def year_start(day: date, first_month: int) -> date:
    return month_start(month_index(day) - (day.month - first_month) % YEAR)


def day_text(day: date) -> str:
    return f"{day.day} {month_name(day.month)} {day.year}"


def range_text(dates: DateRange) -> str:
    if dates.first == dates.last:
        return day_text(dates.last)
    if dates.first.day != 1 or not is_month_end(dates.last):
        return f"{day_text(dates.first)} to {day_text(dates.last)}"
    first, last = (f"{month_name(day.month)} {day.year}" for day in (dates.first, dates.last))
    return first if first == last else f"{first} to {last}"
