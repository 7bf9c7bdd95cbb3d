from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from milliner.semantic.calendars import Calendar
from milliner.semantic.periods import parse_period
from tests.semantic.test_calendars import APRIL, PLAIN, bounds, calendars, days, grains, seeded

TODAY = date(2025, 5, 14)


@pytest.mark.parametrize(
    ("phrase", "first", "last", "relative"),
    [
        ("2024", "2024-01-01", "2024-12-31", False),
        ("2024-Q2", "2024-04-01", "2024-06-30", False),
        ("2024-06", "2024-06-01", "2024-06-30", False),
        ("2024-W10", "2024-03-04", "2024-03-10", False),
        ("2024-01-05..2024-03-15", "2024-01-05", "2024-03-15", False),
        ("the second half of 2023", "2023-07-01", "2023-12-31", False),
        ("March 3rd, 2024", "2024-03-03", "2024-03-03", False),
        ("between March and June 2016", "2016-03-01", "2016-06-30", False),
        ("from November to February 2024", "2023-11-01", "2024-02-29", False),
        ("YTD March 2024", "2024-01-01", "2024-03-31", False),
        ("the last quarter of 2023", "2023-10-01", "2023-12-31", False),
        ("first 5 months of 2024", "2024-01-01", "2024-05-31", False),
        ("the year ended 30 June 2024", "2023-07-01", "2024-06-30", False),
        ("6 months to March 2024", "2023-10-01", "2024-03-31", False),
        ("last quarter", "2025-01-01", "2025-03-31", True),
        ("this month", "2025-05-01", "2025-05-31", True),
        ("QTD", "2025-04-01", "2025-05-14", True),
        ("so far this year", "2025-01-01", "2025-05-14", True),
        ("last year to date", "2024-01-01", "2024-05-14", True),
        ("last 7 days", "2025-05-08", "2025-05-14", True),
        ("next 7 days", "2025-05-14", "2025-05-21", True),
        ("next 2 months", "2025-05-14", "2025-07-14", True),
        ("trailing twelve months", "2024-05-01", "2025-04-30", True),
        ("since March", "2025-03-01", "2025-05-14", True),
        ("yesterday", "2025-05-13", "2025-05-13", True),
        ("May", "2025-05-01", "2025-05-31", True),
        ("June", "2024-06-01", "2024-06-30", True),
        ("Q3", "2024-07-01", "2024-09-30", True),
        ("Q1 last year", "2024-01-01", "2024-03-31", True),
    ],
)
def test_phrases_name_their_days(phrase, first, last, relative):
    period = parse_period(phrase, TODAY, PLAIN)
    assert (*bounds(period), period.relative) == (first, last, relative)


@pytest.mark.parametrize(
    ("phrase", "first", "last"),
    [
        ("FY25", "2024-04-01", "2025-03-31"),
        ("Q1 2025", "2024-04-01", "2024-06-30"),
        ("year to date", "2025-04-01", "2025-05-14"),
        ("February last year", "2025-02-01", "2025-02-28"),
        ("2024", "2024-01-01", "2024-12-31"),
    ],
)
def test_phrases_follow_the_fiscal_year(phrase, first, last):
    assert bounds(parse_period(phrase, TODAY, APRIL)) == (first, last)


def test_before_and_after_leave_out_the_period_named():
    assert parse_period("before 2020", TODAY, PLAIN).last == date(2019, 12, 31)
    assert parse_period("after 2020", TODAY, PLAIN).start == date(2021, 1, 1)


@pytest.mark.parametrize(
    "phrase", ["", "budget", "31 February 2024", "2024-13", "2025..2023", "last 0 days", "9999 years ago", "03/04/2025"]
)
def test_other_text_is_no_period(phrase):
    assert parse_period(phrase, TODAY, PLAIN) is None


@seeded
@given(calendars, days, grains, st.integers(1, 800))
def test_every_label_parses_back(calendar, day, grain, length):
    made = [calendar.period_of(day, grain), calendar.to_date(day, grain), calendar.span(day, day + timedelta(length))]
    for period in (*made, *(calendar.shift(one, -1) for one in made), *map(calendar.year_before, made)):
        assert bounds(parse_period(period.label, TODAY, calendar)) == bounds(period)


WORDS = "last this to date and between since q1 h2 fy 2024 0 12 31 9999 may feb week year months ago of .. - ytd"


@seeded
@given(calendars, st.lists(st.sampled_from(WORDS.split()), max_size=6))
def test_any_phrase_is_a_period_with_days_in_it_or_none(calendar, words):
    period = parse_period(" ".join(words), TODAY, calendar)
    assert period is None or period.start < period.end


@pytest.mark.parametrize(
    ("phrase", "first", "last"),
    [
        ("30/09/2024", "2024-09-30", "2024-09-30"),
        ("9/30/2024", "2024-09-30", "2024-09-30"),
        ("2023/24", "2023-04-01", "2024-03-31"),
    ],
)
def test_figures_between_slashes_are_read_where_they_can_mean_only_one_thing(phrase, first, last):
    assert bounds(parse_period(phrase, TODAY, APRIL)) == (first, last)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("Jan-Mar 2019", "January 2019 to March 2019"),
        ("Feb 15-21", "15 February to 21 February"),
        ("15-21 Feb 2019", "15 February 2019 to 21 February 2019"),
    ],
)
def test_a_hyphen_joins_the_ends_of_a_range(short, long):
    first, second = (parse_period(text, date(2019, 6, 1), Calendar()) for text in (short, long))
    assert (first.start, first.end) == (second.start, second.end)
