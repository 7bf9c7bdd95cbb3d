"""Which dates the columns of a report cover, from their headers, its titles, or a column of dates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise

from milliner.books.exports import ACTUAL, TEXT, Export
from milliner.books.model import DateRange
from milliner.books.months import (
    DAY,
    UNDATED,
    YEAR,
    is_month_end,
    month_count,
    month_end,
    month_index,
    months_to,
    year_start,
)
from milliner.books.readers.amount_columns import AmountKind
from milliner.books.titles import dates_in, year_ending_in, year_in
from milliner.sources.files.dates import month_number
from milliner.sources.tables import Column, ColumnType

_MONTHS_IN = {"month": 1, "quarter": 3, "year": YEAR}
_QUARTER = 3
_YEARS = range(1990, 2100)
_SPLIT_YEAR = re.compile(r"(?<![\d/-])20(\d\d) ?[/_–-] ?(?:20)?(\d\d)(?![\d/-])")


class ReportDates:
    """`column` is the one that dates the rows, if any does, and `day` is SQL for each row's date."""

    def __init__(self, export: Export) -> None:
        sql = export.sql
        self._export = export
        self.column, self._grain = export.date, export.date.grain if export.date else None
        self.day = sql.day(export.date) if export.date else sql.constant(UNDATED)
        if not export.date and (years := _year_column(export)):
            self.column, self._grain = years, "year"
            self.day = f"CAST(CONCAT({sql.as_text(sql.name(years.name))}, '-01-01') AS DATE)"
        elif not export.date and (named := _months_of_a_financial_year(export)):
            self.column, self._grain = named[0], "month"
            cases = " ".join(f"WHEN {sql.literal(name)} THEN {sql.constant(day)}" for name, day in named[1].items())
            self.day = f"CASE {sql.name(named[0].name)} {cases} END"

    def periods(self, kind: AmountKind, days: Sequence[date]) -> dict[date, DateRange]:
        """A single day stands for figures as at that day."""
        if self.column:
            periods = dict(self._dated(days))
        elif own := self._titled(kind):
            periods = dict.fromkeys(days, own)
        else:
            undated = DateRange(first=UNDATED, last=UNDATED)
            return {} if kind.earlier or kind.basis == "opening" else dict.fromkeys(days, undated)
        return {
            day: _shifted(months_to(own.last) if kind.basis == "month" else own, kind) for day, own in periods.items()
        }

    def _titled(self, kind: AmountKind) -> DateRange | None:
        export, dates = self._export, kind.dates or self._export.dates
        if dates and kind.basis != "whole_year":
            return dates.range or DateRange(first=dates.last, last=dates.last)
        first_month = dates and (dates.first_month or export.first_month)
        if dates and first_month and (kind.earlier or kind.scenario not in (None, ACTUAL)):
            return months_to(month_end(year_start(dates.last, first_month), YEAR - 1), YEAR)
        year = year_in([*export.table.titles, export.table.name]) if export.scenario and not dates else None
        return months_to(date(year, YEAR, 31), YEAR) if year else None

    def _dated(self, days: Sequence[date]) -> Iterator[tuple[date, DateRange]]:
        titled, own, months = self._export.dates, self._ranges_of_parts(), _MONTHS_IN.get(self._grain or "", 1)
        title = titled.range if titled else None
        are_starts = self._grain in _MONTHS_IN or (len(days) > 1 and all(day.day == 1 for day in days))
        for day in days:
            last = month_end(day, months - 1) if are_starts else day
            if self._grain == "year" and titled and (titled.is_year or not title):
                last = month_end(date(day.year, titled.last.month, 1))
            if month_end(last) in own:
                yield day, own[month_end(last)]
            elif title and self._grain == "year" and title.first.year == title.last.year == day.year:
                yield day, title
            else:
                yield day, months_to(last, max(months, _length(days, title)))

    def _ranges_of_parts(self) -> Mapping[date, DateRange]:
        """Where each file is one column of figures, the dates that its own titles give."""
        table = self._export.table
        found = (dates_in(part.titles) for part in table.parts if self.column and self.column.name == table.as_at)
        return {month_end(dates.last): dates.range for dates in found if dates and dates.range}


def _year_column(export: Export) -> Column | None:
    """Columns headed with years became a column of whole numbers."""
    columns = export.all("date", (ColumnType.INTEGER,))
    return next((c for c in columns if (years := export.distinct(c)) and all(y in _YEARS for y in years)), None)


def is_of_a_split_year(export: Export) -> bool:
    """Its title names a year such as 2025/26."""
    pairs = (pair for text in export.headlines for pair in _SPLIT_YEAR.findall(text))
    return any(int(last) == int(first) + 1 > YEAR for first, last in pairs)


def _months_of_a_financial_year(export: Export) -> tuple[Column, dict[str, date]] | None:
    """Columns from April to March, under a title such as "Budget 2026/27" that says when the last of them is."""
    column, titled = export.find("date", TEXT), export.dates.range if export.dates else None
    last_year = titled.last.year if titled else year_ending_in(export.headlines)
    if column is None or last_year is None or export.sql.dialect != "duckdb":
        return None
    numbered = export.sql.query({"name": export.sql.name(column.name), "n": "ROW_NUMBER() OVER ()"}, export.source)
    names = [
        name for (name,) in export.sql.select(f"SELECT name FROM ({numbered}) GROUP BY 1 ORDER BY MIN(n) LIMIT 99")
    ]
    months = [month_number(name or "") or 0 for name in names]
    if not months or not all(months):
        return None
    if titled and titled.first.month == months[0] and month_count(titled) <= YEAR:
        return column, {
            name: date(titled.first.year + (n < months[0]), n, 1) for name, n in zip(names, months, strict=True)
        }
    if months == sorted(months) and months[0] <= _QUARTER:
        return None
    return column, {name: date(last_year - (n >= months[0]), n, 1) for name, n in zip(names, months, strict=True)}


def _length(days: Sequence[date], title: DateRange | None) -> int:
    """How many months each column covers, where it is headed with the last of them."""
    steps = [month_index(later) - month_index(earlier) for earlier, later in pairwise(days)]
    if title and month_index(title.last) == month_index(days[-1]) and all(s >= month_count(title) for s in steps):
        return month_count(title)
    is_quarterly = len(steps) > 1 and set(steps) == {_QUARTER} and all(map(is_month_end, days))
    return _QUARTER if is_quarterly else 1


def _shifted(dates: DateRange, kind: AmountKind) -> DateRange:
    if kind.basis == "opening":
        day = (dates.first if dates.first < dates.last else dates.last.replace(day=1)) - DAY
        return DateRange(first=day, last=day)
    if not kind.earlier or kind.dates:
        return dates
    last = month_end(dates.last, -YEAR if kind.earlier == "prior_year" else -month_count(dates))
    return months_to(last, month_count(dates)) if dates.first < dates.last else DateRange(first=last, last=last)
