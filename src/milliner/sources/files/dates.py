"""Dates as people write them: `2025-03-31`, `31/03/25`, `Mar 31, 2025 6:30 PM`, `Jan 2025`, `Q1 2025`."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

from milliner.sources.files import words
from milliner.sources.tables import Grain
from milliner.sources.workspace import literal

MONTHS_IN_QUARTER = 3
YEAR = r"(?:19|20)[0-9]{2}"
_FIRST_YEAR_OF_LAST_CENTURY = 69
_WIDEST_SPAN_OF_SHORT_YEARS = 5

_TIME = (
    r"(?:(?:T|,? +|,| - | at )(?P<hour>\d\d?)(?P<minute>:\d\d)(?P<second>:\d\d(?:\.\d+)?)?(?::\d{3})?"
    r" ?(?:(?P<half>[AP])\.? ?M\.?)? ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?(?:[A-Z]{2,3}T)?)?"
)
_AS_OF = r"(?: as of [\d/-]+)?"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_FULL_YEAR = rf"(?P<year>{YEAR})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"


@cache
def _formats() -> list[tuple[Grain | None, re.Pattern[str]]]:
    name = rf"(?P<name>{words.any_of('months')})\.?"
    weekday = rf"(?:{words.any_of('weekdays')},? )?"
    formats: list[tuple[Grain | None, str]] = [
        (None, rf"(?P<year>\d{{4}})(?P<mark>[-/.]| (?=\d\d \d\d))(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)\.?{_TIME}"),
        (None, rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<other>\d\d?)(?P=mark){_ANY_YEAR}{_TIME}{_AS_OF}"),
        (None, rf"(?=\d\d\.\d\d|.*\d{{4}})(?P<first>\d\d?)(?P<mark>\.) ?(?P<other>\d\d?)\. ?{_ANY_YEAR}{_TIME}"),
        (None, rf"{weekday}{_DAY}\.?(?:[-/ ]| de )?{name}(?:[-/ ]|, | de | ['’])?{_ANY_YEAR}{_TIME}"),
        (None, rf"{weekday}{name}[-/ ]{_DAY}(?:[-/ ]|, ?){_ANY_YEAR}{_TIME}"),
        (None, rf"{_FULL_YEAR}[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]{_TIME}"),
        (None, rf"{_FULL_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?=[T ]){_TIME}"),
        (None, rf"{_FULL_YEAR}(?P<month>\d\d)(?P<day>\d\d)\d{{6}}(?:\.\d+)?\[[-+\d.]+(?::\w+)?\]"),
        ("month", rf"{_FULL_YEAR}(?:[-/_](?=\d\d)|[- ]?M|[年년] ?)(?P<month>\d\d?)[月월]?"),
        ("month", rf"(?P<month>\d\d?)[-/]{_FULL_YEAR}"),
        ("month", rf"{name}(?P<mark>[-/_ ]|, | ?['’])?(?P<year>{YEAR}|\d\d)"),
        ("month", rf"{_FULL_YEAR}[-/_ ]{name}"),
        ("quarter", rf"Q(?P<quarter>[1-4])(?:[-/_ ]| ?['’])(?P<year>{YEAR}|\d\d)"),
        ("quarter", rf"(?P<quarter>[1-4])Q ?(?P<year>{YEAR}|\d\d)"),
        ("quarter", rf"{_FULL_YEAR}[-/_ ]?Q(?P<quarter>[1-4])"),
    ]
    return [(grain, re.compile(text, re.IGNORECASE)) for grain, text in formats]


def month_number(name: str) -> int | None:
    if not words.is_word(name, "months"):
        return None
    spellings = enumerate(words.entries("months"), start=1)
    return next(number for number, names in spellings if re.fullmatch(names, name, re.IGNORECASE))


def month_name(number: int) -> str:
    return words.entries("months")[number - 1].partition("|")[0]


@dataclass(frozen=True)
class Date:
    """How one cell writes a date. The same SQL reads every cell that differs from it only in its digits."""

    found: re.Match[str]
    grain: Grain | None

    def part(self, name: str) -> str:
        return self.found.groupdict().get(name) or ""

    @property
    def needs_order(self) -> bool:
        return bool(self.part("first"))

    @property
    def year(self) -> int:
        year = self.part("year")
        return int(year if len(year) > len("yy") else _century(int(year)) + year)

    @property
    def month(self) -> int:
        """The first month of a cell that names a whole month or quarter."""
        if self.part("quarter"):
            return (int(self.part("quarter")) - 1) * MONTHS_IN_QUARTER + 1
        return month_number(self.part("name")) or int(self.part("month"))

    def sql(self, cell: str, day_first: bool, with_offset: bool) -> str:
        """SQL for the cell as ISO text, ready to cast."""
        pieces = [self._year_sql(cell), "'-'", self._month_sql(cell, day_first), "'-'", self._day_sql(cell, day_first)]
        return f"concat({', '.join(pieces + self._time_sql(cell, with_offset))})"

    def _slice(self, cell: str, name: str) -> str:
        start, end = self.found.span(name)
        return f"substr({cell}, {start + 1}, {end - start})"

    def _year_sql(self, cell: str) -> str:
        year = self._slice(cell, "year")
        if len(self.part("year")) > len("yy"):
            return year
        return f"if({year} < '{_FIRST_YEAR_OF_LAST_CENTURY}', '20', '19') || {year}"

    def _month_sql(self, cell: str, day_first: bool) -> str:
        if self.needs_order:
            return self._slice(cell, "other" if day_first else "first")
        if self.part("quarter"):
            return f"(try_cast({self._slice(cell, 'quarter')} AS INTEGER) - 1) * {MONTHS_IN_QUARTER} + 1"
        return self._slice(cell, "month") if self.part("month") else str(self.month)

    def _day_sql(self, cell: str, day_first: bool) -> str:
        if self.needs_order:
            return self._slice(cell, "first" if day_first else "other")
        return self._slice(cell, "day") if self.part("day") else "1"

    def _time_sql(self, cell: str, with_offset: bool) -> list[str]:
        if not self.part("hour"):
            return []
        hour = self._slice(cell, "hour")
        if half := self.part("half").upper():
            hour = f"try_cast({hour} AS INTEGER) % 12 + {12 if half == 'P' else 0}"
        second = self._slice(cell, "second") if self.part("second") else literal(":00")
        offset = [self._slice(cell, "zone")] if with_offset and self.part("zone").startswith(("+", "-")) else []
        return ["' '", hour, self._slice(cell, "minute"), second, *offset]


def _century(short_year: int) -> str:
    return "20" if short_year < _FIRST_YEAR_OF_LAST_CENTURY else "19"


@lru_cache(maxsize=4096)
def read_date(text: str) -> Date | None:
    if not any(map(str.isdigit, text)):
        return None
    matches = (Date(found, grain) for grain, form in _formats() if (found := form.fullmatch(text)))
    return next(matches, None)


def days_without_year(dates: Collection[Date]) -> bool:
    """Whether cells such as "Jan 08" and "Jan 22" are days, as their numbers lie too far apart to be years."""
    doubtful = [date for date in dates if date.grain == "month" and date.part("mark") == " "]
    numbers = [int(date.part("year")) for date in doubtful if len(date.part("year")) == len("yy")]
    return bool(numbers) and max(numbers) - min(numbers) > _WIDEST_SPAN_OF_SHORT_YEARS
