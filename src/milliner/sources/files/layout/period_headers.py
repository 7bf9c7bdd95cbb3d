"""Headers that name a period: "2024", "Jan 2025", "Budget FY24", "M01", "2025-01-31"."""

import calendar
import re
from dataclasses import dataclass
from functools import cache, lru_cache

from milliner.sources.files import words
from milliner.sources.files.dates import MONTHS_IN_QUARTER, YEAR, Date, month_number, read_date
from milliner.sources.tables import Grain

LONGER_THAN_MONTH = rf"(?i)(?:{YEAR}[- ]?)?(?:Q[1-4]|H[12]|FY)(?:[- ']*\d{{2,4}})?|{YEAR}"
"""A quarter, half or year, in a pattern that suits both Python and DuckDB."""

_LONGEST_HEADER = 80
_MONTHS_IN_YEAR = 12
_SEPARATORS = " _-/.,:()[]"
_PERIOD_NUMBER = re.compile(r"(?i)^(?:period|month|per|p|m) ?\d\d?\W+(?=[a-z]{3,9}\W?\d\d)")
"""In "Period 1 (Aug 26)", the number is no day."""
_WORD_BREAK = re.compile(r"[ _(\[\])]+|(?<=[a-z]{4})(?=\d{4}$)")


@dataclass(frozen=True)
class PeriodHeader:
    grain: Grain
    year: int | None = None
    month: int = 1
    """The first month of the period."""
    stem: str = ""
    """The rest of the header, such as "Budget"."""
    date: Date | None = None
    """The header as a date, where it is one."""
    is_fiscal: bool = False

    @property
    def quarter(self) -> int:
        return (self.month - 1) // MONTHS_IN_QUARTER + 1


@cache
def _undated() -> re.Pattern[str]:
    return re.compile(
        rf"(?:FY|CY)? ?(?P<year>{YEAR})(?P<letter>[ABEFP])?|FY ?'?(?P<short_year>\d\d)(?P<short_letter>[ABEFP])?"
        rf"|(?P<name>{words.any_of('months')})\.?|M(?P<month>0[1-9]|1[0-2])|(?P<numbered>1[0-2]|[1-9])[月월]"
        r"|(?:Q|Qtr ?|Quarter )(?P<quarter>[1-4])",
        re.IGNORECASE,
    )


@lru_cache(maxsize=4096)
def read_period_header(header: str) -> PeriodHeader | None:
    """The longest run of words at either end that names a period; the other words are its stem."""
    if not header or len(header) > _LONGEST_HEADER:
        return None
    parts = [part for part in _WORD_BREAK.split(_PERIOD_NUMBER.sub("", header)) if part]
    for length in range(len(parts), 0, -1):
        for period, rest in ((parts[-length:], parts[:-length]), (parts[:length], parts[length:])):
            stem = " ".join(rest).strip(_SEPARATORS)
            if not any(map(str.isdigit, stem)) and (found := _period(" ".join(period), stem)):
                return found
    return None


def _period(text: str, stem: str) -> PeriodHeader | None:
    if date := read_date(text):
        return _of_date(date, stem)
    found = _undated().fullmatch(text)
    if not found:
        return None
    if year := found["year"] or (found["short_year"] and f"20{found['short_year']}"):
        scenario = words.translated("scenario_letters", (found["letter"] or found["short_letter"] or "").upper())
        return PeriodHeader("year", int(year), stem=f"{stem} {scenario}".strip(), is_fiscal=text[:2].upper() == "FY")
    if found["quarter"]:
        return PeriodHeader("quarter", month=(int(found["quarter"]) - 1) * MONTHS_IN_QUARTER + 1, stem=stem)
    month = month_number(found["name"] or "") or int(found["month"] or found["numbered"])
    return PeriodHeader("month", month=month, stem=stem)


def _of_date(date: Date, stem: str) -> PeriodHeader | None:
    if date.needs_order:
        return PeriodHeader("day", date.year, stem=stem, date=date)
    if not 1 <= date.month <= _MONTHS_IN_YEAR:
        return None
    return PeriodHeader(date.grain or "day", date.year, date.month, stem, date)


def names_month(cell: str) -> bool:
    header = read_period_header(cell)
    return header is not None and header.grain == "month" and not header.stem


def is_month_edge(header: PeriodHeader) -> bool:
    """Whether it is the first or last day of a month, which is how a spreadsheet stores "Jan 2025"."""
    if not header.date or not header.date.part("day") or not header.year:
        return False
    return int(header.date.part("day")) in (1, calendar.monthrange(header.year, header.month)[1])
