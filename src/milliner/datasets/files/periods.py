"""The period or the day that a name gives: `sales_2025-03`, `Sales Jan 25`, `export 20250401-1030`, `Q1 FY25`."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from milliner.sources.files import words
from milliner.sources.files.dates import MONTHS_IN_QUARTER, YEAR, month_number
from milliner.sources.tables import Grain

NO_YEAR = 4
"""Stands in for a year that a name does not give. It is a leap year."""
NUMBERED_PERIOD = re.compile(r"(?<![^\W_])(?:w|wk|week|kw|p|period|m)[ _]?(\d\d?)(?![^\W_])", re.I)
_SPLIT_YEAR = re.compile(r"(?<!\d)(20\d\d)[-_/](?:20|(?=1[3-9]|[2-9]\d))(\d\d)(?!\d)")
"""As 2025-26, which goes by its first year."""
_MONTHS: dict[Grain, int] = {"month": 1, "quarter": MONTHS_IN_QUARTER, "year": 12}


@dataclass(frozen=True)
class NamedPeriod:
    grain: Grain
    first: date
    last: date
    time: str = ""
    """The digits of a time of day, which order two exports of one day."""
    swapped: date | None = None
    """The other day that digits such as 03-04-2025 could mean. `first` reads them day-first."""

    @property
    def has_year(self) -> bool:
        return self.last.year != NO_YEAR

    def is_apart_from(self, other: "NamedPeriod") -> bool:
        return self.last < other.first or other.last < self.first

    def month_first(self) -> "NamedPeriod":
        return replace(self, first=self.swapped, last=self.swapped, swapped=None) if self.swapped else self


def month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


@cache
def _forms() -> list[re.Pattern[str]]:
    gap, name = r"[-_ .,]", rf"(?P<name>{words.any_of('months')})"
    year, short = rf"(?P<year>{YEAR})", rf"(?P<year>{YEAR}|\d\d)"
    month, day = r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>3[01]|[12]\d|0?[1-9])"
    time = r"(?:[-_ T]?(?P<time>[0-2]\d[-_.:h]?[0-5]\d(?:[-_.:]?[0-5]\d)?)(?![-_.]?\d))?"
    forms = (
        rf"{year}(?P<gap>[-_ ./]?){month}(?P=gap)(?P<day>3[01]|[12]\d|0[1-9]){time}",
        rf"(?P<one>\d\d?)(?P<gap>[-_./])(?P<other>\d\d?)(?P=gap){short}{time}",
        rf"(?P<one>[0-3]\d)(?P<other>[0-3]\d){year}",
        rf"[PM]\d\d?{gap}+{name}{gap}*'?{short}",
        rf"{day}(?:st|nd|rd|th)?{gap}*{name}{gap}*{short}",
        rf"{name}{gap}*{day}(?:st|nd|rd|th)?{gap}+{year}",
        rf"{year}{gap}?[MP]?{month}",
        rf"{year}[-_.](?P<month>[1-9])",
        rf"(?:{month}{gap}+)?{name}{gap}*'?{short}",
        rf"{month}[-_ ./]?{year}",
        rf"Q(?P<quarter>[1-4]){gap}*(?:FY)?'?{short}",
        rf"(?:{month}{gap}+)?{name}",
        r"Q(?P<quarter>[1-4])",
        rf"(?:FY|CY){gap}?{short}",
        year,
    )
    return [re.compile(rf"(?<!\d)(?:(?=\d)|(?<![^\W\d_])){form}(?!\d|(?<!\d)[^\W\d_])", re.I) for form in forms]


@cache
def _glued_month() -> re.Pattern[str]:
    return re.compile(rf"(?<=[a-z])(?i:{words.any_of('months')})(?=[-_ ]?\d\d)")


def _is_month(ending: str) -> bool:
    """As in "SalesJan25" and "salesapril2025", but not in "summar2025"."""
    return ending.istitle() or len(ending) > len("sept") or ending in ("may", "june", "july")


def period_in(text: str) -> tuple[NamedPeriod | None, str]:
    """The period, and the text without it. A range such as "Jan-Mar 2025" runs from its first part to its last."""
    found: list[NamedPeriod] = []
    text = _glued_month().sub(lambda month: f" {month[0]}" if _is_month(month[0]) else month[0], text)
    text = _SPLIT_YEAR.sub(lambda years: years[1] if int(years[2]) == (int(years[1]) + 1) % 100 else years[0], text)
    for form in _forms():
        for match in form.finditer(text):
            if period := next(_readings(match), None):
                found.append(period)
                text = text.replace(match[0], " ", 1)
    if not found:
        return None, text
    year = max(period.last.year for period in found)
    finest = [period for period in found if period.grain != "year"] or found
    finest = [period for period in finest if period.grain != "day"] or finest
    dated = sorted((period if period.has_year else in_year(period, year) for period in finest), key=lambda p: p.last)
    return replace(dated[-1], first=dated[0].first), text


def month_of_year(number: int, year_end: date) -> NamedPeriod:
    """The month with that number in the financial year that ends then."""
    year, month = divmod(year_end.year * 12 + year_end.month - 13 + number, 12)
    return _whole("month", year, month + 1)


def _readings(match: re.Match[str]) -> Iterator[NamedPeriod]:
    parts = {name: text for name, text in match.groupdict().items() if text}
    year = int(parts["year"].rjust(3, "0").rjust(4, "2")) if "year" in parts else NO_YEAR
    month = month_number(parts.get("name", "")) or int(parts.get("month", 0))
    if "one" in parts or "day" in parts:
        one, other = (int(parts["one"]), int(parts["other"])) if "one" in parts else (int(parts["day"]), month)
        days = [day for pair in ((other, one), (one, other))[: 1 + ("one" in parts)] if (day := _day(year, *pair))]
        time, swapped = re.sub(r"\D", "", parts.get("time", "")), days[1] if days[1:] else None
        yield from (NamedPeriod("day", day, day, time, swapped) for day in days[:1])
    elif "quarter" in parts:
        yield _whole("quarter", year, (int(parts["quarter"]) - 1) * MONTHS_IN_QUARTER + 1)
    else:
        yield _whole("month" if month else "year", year, month or 1)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _whole(grain: Grain, year: int, month: int) -> NamedPeriod:
    return NamedPeriod(grain, date(year, month, 1), month_end(date(year, month + _MONTHS[grain] - 1, 1)))


def month_without_year(period: NamedPeriod) -> NamedPeriod:
    """The month in which it ends."""
    return _whole("month", NO_YEAR, period.last.month)


def in_year(period: NamedPeriod, year: int) -> NamedPeriod:
    return _whole(period.grain, year, period.first.month)
