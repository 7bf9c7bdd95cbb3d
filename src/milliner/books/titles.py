"""What the lines above a report say: which dates it covers, and whose it is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from milliner.books.model import DateRange
from milliner.books.months import YEAR, is_month_end, month_end, months_to
from milliner.books.vocabulary import BooksVocabulary
from milliner.naming import words_of
from milliner.sources.files import words
from milliner.sources.files.dates import month_number

_PRINTED = re.compile(r"(?i)\d:\d\d|\b(?:printed|generated|exported|created|run (?:on|date))\b")
_LENGTH = re.compile(
    r"(?i)\b(?:(\d+|three|six|nine|twelve)[ -]+)?(months?|quarter|half[ -]year|year)\s+(?:end(?:ed|ing)|to)\b(?! date)"
)
_MONTHS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "quarter": 3, "half year": 6, "year": 12}
_AS_AT = re.compile(r"(?i)\bas (?:at|of|on)\b|\b(?:to|end of|report date)\b")
_CENTURY, _THIS_CENTURY = 100, 2000
_CAPTION = re.compile(r"(?i)(?:^date|\btime|\bpage) ?: ?\S+")
_MONTH_NUMBER = re.compile(r"(?i)\b(?:month|period) (\d\d?)(?:,| -|:) (?=[a-z]{3})")
_CLAUSE = re.compile(r"\s*[:|–—]\s+|\s+-\s+")
_FINANCIAL_YEAR = re.compile(r"(?i)(?:\b(?:FY ?)?(?:20)?(\d\d) ?[/_–-] ?|\bFYE? ?'?)(?:20)?(\d\d)(?![\d/-])")
_LONE_YEAR = re.compile(r"(?<![\d/-])(20\d\d)(?![\d/-])")


@dataclass(frozen=True)
class TitleDates:
    last: date
    first: date | None = None
    """None where only an end is given, as in "As at 30 June 2025"."""
    is_year: bool = False
    """It says that a financial year ends then."""
    month_of_year: int | None = None
    """Which month of the financial year its last is, as in "Month 8"."""

    @property
    def first_month(self) -> int | None:
        """Of the financial year."""
        number = YEAR if self.is_year else self.month_of_year
        return (self.last.month - number) % YEAR + 1 if number else None

    @property
    def range(self) -> DateRange | None:
        return DateRange(first=self.first, last=self.last) if self.first else None


@dataclass(frozen=True)
class _Mention:
    month: int
    year: int | None
    day: int | None

    def start(self, year: int) -> date:
        return date(self.year or year, self.month, self.day or 1)


def dates_in(texts: Sequence[str]) -> TitleDates | None:
    """The dates that a report covers. The moment at which it was printed is not one of them."""
    uncaptioned = (_CAPTION.sub("", text.replace("_", " ")) for text in texts)
    lines = [line for line in uncaptioned if not _PRINTED.search(line)]
    numbers = [int(number) for line in lines for number in _MONTH_NUMBER.findall(line) if 1 <= int(number) <= YEAR]
    dates = _dates([_MONTH_NUMBER.sub("", line) for line in lines])
    return replace(dates, month_of_year=numbers[-1]) if dates and numbers else dates


def _dates(lines: Sequence[str]) -> TitleDates | None:
    mentions = [(line, mention) for line in lines for mention in _mentions(line)]
    with suppress(ValueError):
        for place, (line, mention) in enumerate(mentions):
            if mention.year:
                later = mentions[place + 1 : place + 2]
                is_start = later and later[0][1].year and (mention.day or 1) == 1
                if is_start:
                    return _between(mention, later[0][1])
                is_end = place and mentions[place - 1][0] == line
                return _between(mentions[place - 1][1], mention) if is_end else _alone(line, mention, later)
    return None


def year_in(texts: Sequence[str]) -> int | None:
    years = {
        found for text in texts if not _PRINTED.search(text) for found in _LONE_YEAR.findall(text.replace("_", " "))
    }
    return int(years.pop()) if len(years) == 1 else None


def year_ending_in(texts: Sequence[str]) -> int | None:
    """The calendar year in which a financial year such as 2025/26 or FY26 ends."""
    pairs = (pair for text in texts for pair in _FINANCIAL_YEAR.findall(text))
    return next((_year(int(last)) for first, last in pairs if not first or int(last) == int(first) + 1), None)


def company_in(titles: Sequence[str], vocabulary: BooksVocabulary) -> str | None:
    """The part of the titles that ends like a company's name."""
    for clause in (clause.strip() for title in titles for clause in _CLAUSE.split(_CAPTION.sub("", title))):
        last = words_of(clause)[-1:]
        if (
            len(words_of(clause)) > 1
            and "company" in vocabulary.words.exactly(last[0])
            and "by" not in words_of(clause)
        ):
            return clause
    return None


def _between(start: _Mention, end: _Mention) -> TitleDates | None:
    assert end.year is not None
    last = end.start(end.year) if end.day else month_end(end.start(end.year))
    first = start.start(end.year - (start.month > end.month))
    return TitleDates(last, first) if first <= last else None


def _alone(line: str, mention: _Mention, later: Sequence[tuple[str, _Mention]]) -> TitleDates | None:
    if later and later[0][0] == line and later[0][1].year and (between := _between(mention, later[0][1])):
        return between
    assert mention.year is not None
    day = mention.start(mention.year)
    last = day if mention.day else month_end(day)
    if found := _LENGTH.search(line):
        count, unit = (found[1] or "1").lower(), found[2].lower().replace("-", " ")
        months = (_MONTHS.get(count) or int(count)) * _MONTHS.get(unit, 1)
        return TitleDates(last, months_to(last, months).first, is_year=unit == "year" and is_month_end(last))
    return TitleDates(last) if mention.day or _AS_AT.search(line) else TitleDates(last, day)


@cache
def _pattern() -> re.Pattern[str]:
    name, day = words.any_of("months"), r"\d\d?(?:st|nd|rd|th)?"
    return re.compile(
        r"(?P<iso>(?:19|20)\d\d[-.]\d\d(?:[-.]\d\d)?)(?!\d)|(?P<numeric>\d\d?[/.-]\d\d?[/.-](?:\d{4}|\d\d))(?!\d)"
        rf"|(?:(?<!\d)(?P<before>{day})[ -])?(?<![^\W\d])(?P<name>{name})(?![^\W\d])\.?"
        rf"(?(before)|(?: (?:(?P<from>1) ?[-–] ?)?(?P<after>{day})(?!\d))?)"
        r"(?:,? ?(?P<year>\d{4})|(?(before)[ -]|-)(?P<short>\d\d(?:\d\d)?)(?![\d:]))?",
        re.IGNORECASE,
    )


def _mentions(line: str) -> Iterator[_Mention]:
    for found in _pattern().finditer(line):
        if found["iso"]:
            year, month, *day = map(int, re.split("[-.]", found["iso"]))
            if 1 <= month <= YEAR:
                yield _Mention(month, year, day[0] if day else None)
        elif found["numeric"]:
            yield from _numeric(found["numeric"])
        else:
            month, written = month_number(found["name"]) or 1, found["before"] or found["after"]
            if found["from"]:
                yield _Mention(month, None, 1)
            year_text = found["year"] or found["short"]
            yield _Mention(
                month, _year(int(year_text)) if year_text else None, int(written.rstrip("stndrh")) if written else None
            )


def _numeric(text: str) -> Iterator[_Mention]:
    """Reports start on the first of a month and end on its last, which tells 01/04 from 04/01 nearly always."""
    one, other, year = map(int, re.split("[/.-]", text))
    readings = []
    for day, month in dict.fromkeys([(one, other), (other, one)]):
        with suppress(ValueError):
            readings.append(date(_year(year), month, day))
    edges = [day for day in readings if day.day == 1 or is_month_end(day)]
    chosen = readings if len(readings) == 1 else edges
    if len(chosen) == 1:
        yield _Mention(chosen[0].month, chosen[0].year, chosen[0].day)


def _year(year: int) -> int:
    return year if year > _CENTURY else _THIS_CENTURY + year
