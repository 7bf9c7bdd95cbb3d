"""Fiscal calendars, and the periods that they divide time into."""

from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from pydantic import Field

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.sources.tables import Grain

# Not taken from the locale: labels are stored, and must parse back on any machine.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
MONTHS_IN: dict[Grain, int] = {"month": 1, "quarter": 3, "year": 12}
DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
OPEN_START = date(1000, 1, 1)
OPEN_END = date(9000, 1, 1)

_GRAINS: tuple[Grain, ...] = ("day", "week", "month", "quarter", "year")
_WEEKDAYS = {"monday": 0, "saturday": 5, "sunday": 6}
_HALF_YEAR = 6


class Period(Frozen):
    start: date
    end: date
    """The first day after it."""
    label: str
    grain: Grain | None = None
    """Set when it is one whole day, week, month, quarter or year, or the start of one."""
    to_date: bool = False
    """It stops before its month, quarter or year does."""
    relative: bool = False
    """It was counted from today."""

    @property
    def last(self) -> date:
        return self.end - DAY

    @property
    def dates(self) -> str:
        """As a query's `period`, which means the same days whatever today is."""
        return f"{self.start}..{self.last}"

    @property
    def bounded(self) -> bool:
        """False for "before 2020" and "after March", which cannot be shifted."""
        return self.start > OPEN_START and self.end < OPEN_END


class Calendar(Frozen):
    """How days fall into fiscal months, quarters and years.

    Months, quarters and years are all runs of fiscal months, which are numbered `year * 12 + month`, from 0.
    """

    year_starts: int = Field(default=1, ge=1, le=12)
    """The month in which the fiscal year starts."""
    named_by: Literal["end", "start"] = "end"
    """Which of its two calendar years a fiscal year is named by."""
    weeks: Literal["4-4-5", "4-5-4", "5-4-4"] | None = None
    """With a pattern, the year starts on the `week_starts` nearest the 1st, and week 53 joins the last month."""
    week_starts: Literal["monday", "saturday", "sunday"] = "monday"
    time_zone: str = "UTC"
    fiscal_names: bool = False
    """Years are called FY2025 even if they are held from January, as they are while their start is unknown."""

    @property
    def fiscal(self) -> bool:
        return self.year_starts != 1 or self.weeks is not None

    def period_of(self, day: date, grain: Grain) -> Period:
        """The whole day, week, month, quarter or year that holds a day."""
        return _period_of(self, day, grain)

    def _holding(self, day: date, grain: Grain) -> Period:
        if grain == "day":
            return Period(start=day, end=day + DAY, label=day_label(day), grain=grain)
        if grain == "week":
            start = self._week_start(day)
            return Period(start=start, end=start + WEEK, label=f"Week of {day_label(start)}", grain=grain)
        month, length = self._month_of(day), MONTHS_IN[grain]
        first = month - month % length
        start, end = self._month_start(first), self._month_start(first + length)
        return Period(start=start, end=end, label=self._label(first, grain), grain=grain)

    def part_of_year(self, year: int, months: int = 12, number: int = 1) -> Period:
        """The `number`th run of `months` months in a fiscal year: its second quarter is (3, 2)."""
        first = year * 12 + (number - 1) * months
        return self.span(self._month_start(first), self._month_start(first + months))

    def fiscal_year(self, day: date) -> int:
        return self._month_of(day) // 12

    def to_date(self, day: date, grain: Grain) -> Period:
        """From the start of a day's week, month, quarter or year through that day."""
        whole = self.period_of(day, grain)
        if day == whole.last:
            return whole
        label = f"{whole.label} to {day_label(day)}"
        return Period(start=whole.start, end=day + DAY, label=label, grain=grain, to_date=True)

    def span(self, start: date, end: date) -> Period:
        """The days from `start` up to `end`, under their shortest name."""
        if start <= OPEN_START:
            return Period(start=OPEN_START, end=end, label=f"before {day_label(end)}")
        if end >= OPEN_END:
            return Period(start=start, end=OPEN_END, label=f"after {day_label(start - DAY)}")
        for grain in _GRAINS:
            whole = self.period_of(start, grain)
            if (whole.start, whole.end) == (start, end):
                return whole
        return Period(start=start, end=end, label=self._span_label(start, end))

    def periods_between(self, first: date, last: date, grain: Grain) -> list[Period]:
        """Every whole period that holds a day from `first` through `last`."""
        periods = []
        while first <= last:
            periods.append(self.period_of(first, grain))
            first = periods[-1].end
        return periods

    def shift(self, period: Period, steps: int) -> Period:
        """The period `steps` of its own length later; -1 is the prior period. A part stays an equal part."""
        _require_bounds(period)
        if period.grain == "year":
            return self._years_later(period, steps)
        if period.grain:
            return self._equal_days(period, self._step(period.start, period.grain, steps), period.grain)
        first, after = self._month_of(period.start), self._month_of(period.end)
        if (self._month_start(first), self._month_start(after)) == (period.start, period.end):
            months = (after - first) * steps
            return self.span(self._month_start(first + months), self._month_start(after + months))
        days = (period.end - period.start) * steps
        return self.span(period.start + days, period.end + days)

    def year_before(self, period: Period) -> Period:
        """The same dates a year earlier; for weeks, and on a week-based calendar, the same weekdays."""
        _require_bounds(period)
        if period.grain == "week" and not self.weeks:
            return self.shift(period, -52)
        return self._years_later(period, -1)

    def _years_later(self, period: Period, years: int) -> Period:
        start, last = self._same_day(period.start, years), self._same_day(period.last, years)
        if period.grain is None:
            ends_a_month = period.end == self.period_of(period.end, "month").start
            return self.span(start, self.period_of(last, "month").end if ends_a_month else last + DAY)
        return self.to_date(last, period.grain) if period.to_date else self.period_of(start, period.grain)

    def _same_day(self, day: date, years: int) -> date:
        month = self._month_of(day)
        there = month + 12 * years
        moved = self._month_start(there) + (day - self._month_start(month))
        return min(moved, self._month_start(there + 1) - DAY)

    def _step(self, start: date, grain: Grain, steps: int) -> date:
        if grain in MONTHS_IN:
            return self._month_start(self._month_of(start) + MONTHS_IN[grain] * steps)
        return start + (WEEK if grain == "week" else DAY) * steps

    def _equal_days(self, period: Period, start: date, grain: Grain) -> Period:
        whole = self.period_of(start, grain)
        if not period.to_date:
            return whole
        return self.to_date(min(start + (period.last - period.start), whole.last), grain)

    def _week_start(self, day: date) -> date:
        return day - timedelta(days=(day.weekday() - _WEEKDAYS[self.week_starts]) % 7)

    @property
    def _lead(self) -> int:
        """How many months the fiscal year starts before the calendar year that names it."""
        return 1 - self.year_starts if self.named_by == "start" else (13 - self.year_starts) % 12

    def _first_of(self, month: int) -> date:
        year, index = divmod(month - self._lead, 12)
        return date(year, index + 1, 1)

    def _month_start(self, month: int) -> date:
        if not self.weeks:
            return self._first_of(month)
        index = month % 12
        year_start = self._week_start(self._first_of(month - index) + timedelta(days=3))
        lengths = [int(weeks) for weeks in self.weeks.split("-")] * 4
        return year_start + WEEK * sum(lengths[:index])

    def _month_of(self, day: date) -> int:
        month = day.year * 12 + day.month - 1 + self._lead
        if day < self._month_start(month):
            return month - 1
        return month + 1 if day >= self._month_start(month + 1) else month

    def _label(self, month: int, grain: Grain) -> str:
        year, index = divmod(month, 12)
        if grain == "year":
            return f"FY{year}" if self.fiscal or self.fiscal_names else str(year)
        if grain == "quarter":
            return self._part_label(f"Q{index // 3 + 1}", year)
        first = self._first_of(month)
        return f"FY{year} P{index + 1}" if self.weeks else f"{MONTHS[first.month - 1]} {first.year}"

    def _part_label(self, part: str, year: int) -> str:
        return f"FY{year} {part}" if self.fiscal else f"{part} {year}"

    def _span_label(self, start: date, end: date) -> str:
        month, last = self._month_of(start), end - DAY
        if month % _HALF_YEAR == 0 and (start, end) == (
            self._month_start(month),
            self._month_start(month + _HALF_YEAR),
        ):
            return self._part_label(f"H{month % 12 // _HALF_YEAR + 1}", month // 12)
        if (start, last) == (date(start.year, 1, 1), date(start.year, 12, 31)):
            return str(start.year)
        is_whole_months = start.day == end.day == 1 and not self.weeks
        first, final = map(_month_label if is_whole_months else day_label, (start, last))
        return f"{first.rpartition(' ')[0] if start.year == last.year else first} to {final}"


_period_of = lru_cache(maxsize=8192)(Calendar._holding)


def _month_label(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.year}"


def day_label(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"


def _require_bounds(period: Period) -> None:
    if not period.bounded:
        raise InvalidInput(f'"{period.label}" has no earlier period to compare with. Give it a start and an end.')
