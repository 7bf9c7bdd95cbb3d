from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.errors import InvalidInput
from milliner.semantic.calendars import OPEN_START, Calendar

PLAIN = Calendar()
APRIL = Calendar(year_starts=4)
RETAIL = Calendar(year_starts=2, weeks="4-5-4", week_starts="sunday")

calendars = st.builds(
    Calendar,
    year_starts=st.integers(1, 12),
    weeks=st.sampled_from([None, "4-4-5", "4-5-4", "5-4-4"]),
    week_starts=st.sampled_from(["monday", "saturday", "sunday"]),
)
days = st.dates(date(1950, 1, 1), date(2150, 12, 31))
grains = st.sampled_from(["day", "week", "month", "quarter", "year"])
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def bounds(period):
    return period.start.isoformat(), period.last.isoformat()


@pytest.mark.parametrize(
    ("calendar", "day", "grain", "label", "first", "last"),
    [
        (PLAIN, "2024-08-15", "quarter", "Q3 2024", "2024-07-01", "2024-09-30"),
        (PLAIN, "2024-02-10", "month", "February 2024", "2024-02-01", "2024-02-29"),
        (PLAIN, "2025-01-01", "week", "Week of 30 Dec 2024", "2024-12-30", "2025-01-05"),
        (APRIL, "2024-04-01", "year", "FY2025", "2024-04-01", "2025-03-31"),
        (APRIL, "2025-03-31", "quarter", "FY2025 Q4", "2025-01-01", "2025-03-31"),
        (RETAIL, "2023-06-01", "year", "FY2024", "2023-01-29", "2024-02-03"),
        (RETAIL, "2023-03-01", "month", "FY2024 P2", "2023-02-26", "2023-04-01"),
    ],
)
def test_a_day_falls_in_its_period(calendar, day, grain, label, first, last):
    period = calendar.period_of(date.fromisoformat(day), grain)
    assert (period.label, *bounds(period)) == (label, first, last)


def test_week_53_joins_the_last_month():
    assert bounds(RETAIL.period_of(date(2024, 2, 3), "month")) == ("2023-12-31", "2024-02-03")


def test_the_month_before_keeps_day_31():
    assert bounds(PLAIN.shift(PLAIN.period_of(date(2025, 4, 9), "month"), -1)) == ("2025-03-01", "2025-03-31")


def test_a_part_of_a_quarter_is_compared_on_equal_days():
    assert bounds(PLAIN.shift(PLAIN.to_date(date(2024, 8, 15), "quarter"), -1)) == ("2024-04-01", "2024-05-16")


def test_a_part_of_a_month_stops_where_a_shorter_month_does():
    assert bounds(PLAIN.shift(PLAIN.to_date(date(2025, 3, 30), "month"), -1)) == ("2025-02-01", "2025-02-28")


def test_year_to_date_is_compared_to_the_same_date():
    assert bounds(PLAIN.year_before(PLAIN.to_date(date(2024, 5, 31), "year"))) == ("2023-01-01", "2023-05-31")


def test_whole_months_stay_whole_across_a_leap_year():
    winter = PLAIN.span(date(2025, 1, 1), date(2025, 3, 1))
    assert bounds(PLAIN.year_before(winter)) == ("2024-01-01", "2024-02-29")
    assert bounds(PLAIN.shift(winter, -1)) == ("2024-11-01", "2024-12-31")


def test_an_open_period_has_none_before_it():
    with pytest.raises(InvalidInput, match="before 1 Jan 2020"):
        PLAIN.shift(PLAIN.span(OPEN_START, date(2020, 1, 1)), -1)


@seeded
@given(calendars, days, grains)
def test_periods_cover_time_without_gaps_or_overlaps(calendar, day, grain):
    periods = calendar.periods_between(day, day + timedelta(days=40), grain)
    assert periods[0].start <= day < periods[0].end
    assert [period.start for period in periods[1:]] == [period.end for period in periods[:-1]]


@seeded
@given(calendars, days, grains, st.integers(-30, 30))
def test_a_shift_can_be_undone(calendar, day, grain, steps):
    period = calendar.period_of(day, grain)
    assert calendar.shift(calendar.shift(period, steps), -steps) == period


@seeded
@given(calendars.filter(lambda calendar: calendar.weeks), days)
def test_a_week_based_year_has_52_or_53_weeks(calendar, day):
    year = calendar.period_of(day, "year")
    assert (year.end - year.start).days in (364, 371)
