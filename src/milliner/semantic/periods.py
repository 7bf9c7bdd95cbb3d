"""Reads a period from the way that people write one: "2025-Q2", "last quarter", "1 Mar to 15 Jun 2016"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from milliner.semantic.calendars import DAY, MONTHS, MONTHS_IN, OPEN_END, OPEN_START, Calendar, Period
from milliner.sources.tables import Grain

LONGEST_PHRASE = 80

_UNITS: dict[str, Grain] = {"day": "day", "week": "week", "month": "month", "quarter": "quarter", "year": "year"}
_INITIALS = {unit[0]: grain for unit, grain in _UNITS.items()}
_MONTHS = {name.lower()[:cut]: number for number, name in enumerate(MONTHS, 1) for cut in (3, None)} | {"sept": 9}
_STEPS = {"this": 0, "current": 0, "last": -1, "previous": -1, "prior": -1, "past": -1, "next": 1}
_PART_MONTHS = {"q": 3, "h": 6, "p": 1}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")

_YEAR = r"(?:1[1-9]|2\d)\d\d"
_MONTH = "|".join(_MONTHS)
_UNIT = "|".join(_UNITS)
_STEP = "|".join(_STEPS)
_PART = r"q[1-4]|h[12]|p(?:1[0-2]|0?[1-9])"
_WHICH_YEAR = rf"fy{_YEAR}|fy\d\d|{_YEAR}|(?:{_STEP}) year"

_SPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\.\.| [-–] |–", " to "),
    (rf"\b({_MONTH}|q[1-4])-({_MONTH}|q[1-4])\b", r"\1 to \2"),
    (rf"\b({_MONTH}) (\d\d?)(?:-| to )(\d\d?)\b(?! (?:{_MONTH}))", r"\1 \2 to \1 \3"),
    (rf"(?<![\w-])(\d\d?)-(\d\d?) ({_MONTH})\b", r"\1 \3 to \2 \3"),
    (r"\b(?:the|of|in)\b|[,_]|(?<=[a-z])\.|(?<=[a-z])-(?=[a-z])", " "),
    (r"\s+", " "),
    (r"\b(?:fiscal|financial)(?: year)? ?(?=\d)|\bfy[ ']+(?=\d)", "fy"),
    (r"\b(?:fiscal|financial) |\bcalendar (?:year )?(?=\d)|\b(?:full )?year (?=\d{4}$)", ""),
    (rf"\b({'|'.join(_COUNTS)})\b", lambda m: str(_COUNTS.index(m[1]) + 1)),
    (r"(?<=\d)(?:st|nd|rd|th)\b", ""),
    (rf"\b({'|'.join(_ORDINALS)}|[1-4]) (q)uarter\b", lambda m: f"{m[2]}{_ORDINALS.get(m[1], m[1])}"),
    (r"\b(first|second|[12]) (h)alf\b", lambda m: f"{m[2]}{_ORDINALS.get(m[1], m[1])}"),
    (rf"\b(first|last) week (?=(?:{_MONTH})\b)", r"\1 7 days "),
    (r"\bquarter ([1-4])\b", r"q\1"),
    (r"\b(q[1-4]|h[12]) year$", r"\1 this year"),
    (r"\b(?:period|(?<![\w-] )month) (1[0-2]|0?[1-9])\b(?! [a-z]{3})", r"p\1"),
    (r"\bfy(\d\d)(?=[-/](?:20)?\d\d\b)", r"fy20\1"),
    (r"\b([wmqy])td\b", lambda m: f"{_INITIALS[m[1]]} to date"),
    (r"\b(?:ttm|ltm)\b", "last 12 months"),
    (rf"^ ?so far (this (?:{_UNIT}))", r"\1 to date"),
    (r"\bso far\b", "to date"),
    (rf"(?:^|(?<=from )|(?<=between ))(\d\d?) (to|and) (\d\d?) ({_MONTH})\b", r"\1 \4 \2 \3 \4"),
    (r"\bup to and including\b", "through"),
    (rf"\b({_UNIT}) before last\b", r"2 \1s ago"),
)


@lru_cache(maxsize=4096)
def parse_period(text: str, today: date, calendar: Calendar) -> Period | None:
    """The period that a phrase, or any `Period.label`, names. None if it names none."""
    if len(text) > LONGEST_PHRASE:
        return None
    phrase = text.lower()
    if calendar.fiscal_names and not calendar.fiscal and "calendar" in phrase:
        return None  # Nothing says where these fiscal years lie in the calendar.
    for pattern, standard in _SPELLINGS:
        phrase = re.sub(pattern, standard, phrase)
    try:
        period = _read(phrase.strip(), _Clock(today, calendar), _FORMS)
    except (ValueError, OverflowError):  # 31 February, or 9999 years ago
        return None
    return period if period and OPEN_START <= period.start < period.end <= OPEN_END else None


@dataclass(frozen=True)
class _Clock:
    today: date
    calendar: Calendar
    latest: date | None = None
    """In a range, the day that a start with no year comes before."""

    def current(self, unit: str) -> Period:
        return self.calendar.period_of(self.today, _UNITS[unit])

    def in_year(self, year: str | None, period_in: Callable[[int], Period], this_year: int) -> Period:
        """Place a day, month or quarter in the year named, or else in the latest year in which it has begun."""
        if year is None:
            limit = self.latest or self.today
            periods = map(period_in, range(limit.year + 1, OPEN_START.year, -1))
            return _relative(next(p for p in periods if p.start <= limit), self.latest is None)
        if year.endswith(" year"):
            return _relative(period_in(this_year + _STEPS[year.split()[0]]))
        return period_in(_year_number(year))


_Form = tuple[str, Callable[[re.Match[str], _Clock], Period | None]]


def _read(phrase: str, clock: _Clock, forms: tuple[_Form, ...]) -> Period | None:
    for pattern, reader in forms:
        if (match := re.fullmatch(pattern, phrase)) and (period := reader(match, clock)):
            return period
    return None


def _relative(period: Period, relative: bool = True) -> Period:
    return period.model_copy(update={"relative": relative})


def _year_number(text: str) -> int:
    digits = text.removeprefix("fy")
    return int(digits if len(digits) == 4 else f"20{digits}")


def _month_number(text: str) -> int:
    return _MONTHS.get(text) or int(text)


def _year(match: re.Match[str], clock: _Clock) -> Period:
    year = _year_number(match[0])
    if match[0].startswith("fy"):
        return clock.calendar.part_of_year(year)
    return clock.calendar.span(date(year, 1, 1), date(year + 1, 1, 1))


def _part(match: re.Match[str], clock: _Clock) -> Period:
    months, number = _PART_MONTHS[match["part"][0]], int(match["part"][1:])
    calendar = clock.calendar
    this_year = calendar.fiscal_year(clock.today)
    return clock.in_year(match["year"], lambda year: calendar.part_of_year(year, months, number), this_year)


def _month(match: re.Match[str], clock: _Clock) -> Period:
    month, calendar = _month_number(match["month"]), clock.calendar
    if match["year"] and not match["year"].isdigit():
        number = (month - calendar.year_starts) % 12 + 1
        this_year = calendar.fiscal_year(clock.today)
        return clock.in_year(match["year"], lambda year: calendar.part_of_year(year, 1, number), this_year)
    # Mid-month, because a week-based month need not hold the 1st.
    return clock.in_year(match["year"], lambda y: calendar.period_of(date(y, month, 15), "month"), clock.today.year)


def _day(match: re.Match[str], clock: _Clock) -> Period:
    month, day = _month_number(match["month"]), int(match["day"])
    return clock.in_year(
        match["year"], lambda y: clock.calendar.period_of(date(y, month, day), "day"), clock.today.year
    )


def _numeric_day(match: re.Match[str], clock: _Clock) -> Period | None:
    """Only where the order of day and month can make no difference."""
    month, day = sorted((int(match[1]), int(match[2])))
    is_plain = day > len(MONTHS) or day == month
    return clock.calendar.period_of(date(int(match[3]), month, day), "day") if is_plain else None


def _split_year(match: re.Match[str], clock: _Clock) -> Period | None:
    """2025/26. One such as 2011/12 is a month."""
    first, last, calendar = int(match[1]), int(match[2]), clock.calendar
    is_a_year = calendar.year_starts > 1 and last > len(MONTHS) and last % 100 == (first + 1) % 100
    return calendar.period_of(date(first, calendar.year_starts, 15), "year") if is_a_year else None


def _week(match: re.Match[str], clock: _Clock) -> Period | None:
    day = _read(match[1], clock, _SINGLE)
    if day is None or day.grain != "day":
        return None
    return _relative(clock.calendar.period_of(day.start, "week"), day.relative)


def _iso_week(match: re.Match[str], clock: _Clock) -> Period:
    return clock.calendar.period_of(date.fromisocalendar(int(match[1]), int(match[2]), 1), "week")


def _near_day(match: re.Match[str], clock: _Clock) -> Period:
    return _relative(clock.calendar.shift(clock.current("day"), 0 if match[0] == "today" else -1))


def _stepped(match: re.Match[str], clock: _Clock) -> Period:
    return _relative(clock.calendar.shift(clock.current(match[2]), _STEPS[match[1]]))


def _ago(match: re.Match[str], clock: _Clock) -> Period:
    return _relative(clock.calendar.shift(clock.current(match[2]), -int(match[1])))


def _trailing(match: re.Match[str], clock: _Clock) -> Period:
    """Days run through today. Longer units are whole, so they stop where the current one starts."""
    current, count = clock.current(match[2]), int(match[1])
    last = current if current.grain == "day" else clock.calendar.shift(current, -1)
    return _relative(clock.calendar.span(clock.calendar.shift(last, 1 - count).start, last.end))


def _coming(match: re.Match[str], clock: _Clock) -> Period | None:
    """From today."""
    count, grain = int(match[1]), _UNITS[match[2]]
    if not count:
        return None
    days = {"day": count, "week": 7 * count}.get(grain)
    if days is None:
        first = clock.calendar.period_of(clock.today, grain)
        days = (clock.calendar.shift(first, count).start - first.start).days
    return _relative(clock.calendar.span(clock.today, clock.today + timedelta(days + 1)))


def _end_of(match: re.Match[str], clock: _Clock) -> Period | None:
    """The first or last few days, months or quarters of a longer period."""
    whole, count, calendar = _read(match[4], clock, _SINGLE), int(match[2] or 1), clock.calendar
    if whole is None:
        return None
    parts = calendar.periods_between(whole.start, whole.last, _UNITS[match[3]])
    if not 0 < count <= len(parts):
        return None
    chosen = parts[:count] if match[1] == "first" else parts[-count:]
    return _relative(calendar.span(chosen[0].start, chosen[-1].end), whole.relative)


def _ended(match: re.Match[str], clock: _Clock) -> Period | None:
    """ "The year ended June 2024", "12 months to 31 March"."""
    edge, calendar = _read(match[3], clock, _SINGLE), clock.calendar
    if edge is None or (last := calendar.period_of(edge.last, "month")).end != edge.end:
        return None
    months = int(match[1] or 1) * MONTHS_IN[_UNITS[match[2]]]
    return _relative(calendar.span(calendar.shift(last, 1 - months).start, last.end), edge.relative)


def _year_to_its_end(match: re.Match[str], clock: _Clock) -> Period | None:
    """ "The year to June". To any month but the financial year's last, it could be twelve months or the year so far."""
    edge = _read(match[1], clock, _SINGLE)
    year = edge and clock.calendar.period_of(edge.last, "year")
    return _relative(year, edge.relative) if edge and year and edge.grain != "year" and year.end == edge.end else None


def _to_date(match: re.Match[str], clock: _Clock) -> Period | None:
    whole = _read(f"this {match[1]}" if match[1] in _UNITS else match[1], clock, _SINGLE)
    if whole is None or whole.grain not in ("week", *MONTHS_IN) or whole.grain is None:
        return None
    calendar = clock.calendar
    so_far = calendar.to_date(clock.today, whole.grain)
    steps = len(calendar.periods_between(whole.start, clock.today, whole.grain)) - 1
    return _relative(calendar.shift(so_far, -steps)) if steps >= 0 else None


def _year_through(match: re.Match[str], clock: _Clock) -> Period | None:
    last = _read(match[1], clock, _SINGLE)
    if last is None:
        return None
    day = min(last.last, clock.today) if last.start <= clock.today else last.last
    if last.grain == "year":
        return _read(f"{match[1]} to date", clock, _FORMS)
    return _relative(clock.calendar.to_date(day, "year"), last.relative)


def _open(match: re.Match[str], clock: _Clock) -> Period | None:
    edge = _read(match[2], clock, _SINGLE)
    if edge is None:
        return None
    start, end = {
        "since": (edge.start, clock.today + DAY),
        "on or after": (edge.start, OPEN_END),
        "after": (edge.end, OPEN_END),
        "before": (OPEN_START, edge.start),
        "prior to": (OPEN_START, edge.start),
    }.get(match[1], (OPEN_START, edge.end))
    return _relative(clock.calendar.span(start, end), edge.relative)


def _range(match: re.Match[str], clock: _Clock) -> Period | None:
    last = _read(match[2], clock, _SINGLE)
    first = last and _read(match[1], replace(clock, latest=last.last), _SINGLE)
    if first is None or last is None:
        return None
    starts_a_period = first.grain not in (None, "day") and last.grain == "day" and first.start <= last.start < first.end
    if starts_a_period and first.grain:
        return _relative(clock.calendar.to_date(last.start, first.grain), last.relative)
    return _relative(clock.calendar.span(first.start, last.end), last.relative)


_SINGLE: tuple[_Form, ...] = (
    (rf"fy{_YEAR}|fy\d\d|{_YEAR}", _year),
    (rf"(?P<part>{_PART})(?:[ -]?(?P<year>{_WHICH_YEAR}))?", _part),
    (rf"(?P<year>{_WHICH_YEAR})[ -]?(?P<part>{_PART})", _part),
    (rf"(?P<month>{_MONTH})(?:[ -](?P<year>{_WHICH_YEAR}))?", _month),
    (rf"(?:fy)?({_YEAR})[-/](\d\d|{_YEAR})", _split_year),
    (rf"(\d\d?)[-/.](\d\d?)[-/.]({_YEAR})", _numeric_day),
    (rf"(?P<year>{_YEAR})[-/](?P<month>\d\d?)", _month),
    (rf"(?P<year>{_YEAR})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _day),
    (rf"(?P<day>\d\d?)[ -](?P<month>{_MONTH})(?:[ -](?P<year>{_YEAR}))?", _day),
    (rf"(?P<month>{_MONTH}) (?P<day>\d\d?)(?: (?P<year>{_YEAR}))?", _day),
    (r"week (?:commencing |starting )?(.+)", _week),
    (rf"({_YEAR})-?w(\d\d)", _iso_week),
    (r"today|yesterday", _near_day),
    (rf"({_STEP}) (?:full |complete )?({_UNIT})", _stepped),
    (rf"(\d{{1,4}}) ({_UNIT})s? ago", _ago),
)
_FORMS: tuple[_Form, ...] = (
    *_SINGLE,
    (rf"(?:last|past|previous|prior|trailing|rolling) (\d{{1,4}}) (?:full |complete )?({_UNIT})s?", _trailing),
    (rf"(?:next|coming) (\d{{1,4}}) ({_UNIT})s?", _coming),
    (rf"(first|last) (?:(\d\d?) )?(day|month|quarter)s? ({_WHICH_YEAR}|(?:{_MONTH})(?: {_YEAR})?)", _end_of),
    (r"(?:(\d\d?) )?(month|quarter|year)s? (?:ended|ending|(?<=s )to|(?<=quarter )to) (.+)", _ended),
    (r"year to (.+)", _year_to_its_end),
    (r"(.+) to date", _to_date),
    (r"year to date (?:through |to )?(.+)", _year_through),
    (r"(.+) year to date", _year_through),
    (r"(since|before) (?:start|beginning) (.+)", _open),
    (r"since end (.+)", lambda match, clock: _read(f"after {match[1]}", clock, _FORMS)),
    (r"(since|on or after|after|on or before|before|prior to|until|through|up to) (.+)", _open),
    (r"between (.+) and (.+)", _range),
    (r"(?:from )?(.+?) (?:to|through|until) (.+)", _range),
)
