from datetime import date, datetime

import pytest

from tests.sources.files.saved import column_of, csv


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-03-31", "2025/3/31", "31/03/2025", "3/31/25", "31.03.2025", "31 Mar 2025", "31-Mar-25", "45747"),
        *("March 31st, 2025", "31. März 2025", "2025年3月31日", "2025-03-31 00:00:00.000", "20250331"),
        *("Monday, March 31, 2025", "2025 03 31", "03/31/2025 as of 03/29/2025", "20250331120000[0:GMT]"),
    ],
)
def test_a_date_is_read_however_it_is_written(cell):
    assert column_of([cell], "date").values("date") == [date(2025, 3, 31)]


@pytest.mark.parametrize(
    ("cell", "grain"), [("2025-04", "month"), ("Apr 2025", "month"), ("Apr-25", "month"), ("Q2 2025", "quarter")]
)
def test_a_period_is_its_first_day(cell, grain):
    sales = column_of([cell], "when")
    assert (sales.values("when"), sales.column("when").grain) == ([date(2025, 4, 1)], grain)


def test_dates_mix_with_times():
    sales = column_of(["2025-03-30", "Mar 31, 2025 6:30 PM", "2025-04-01 12:05 AM"], "when")
    assert sales.values("when") == [datetime(2025, 3, 30), datetime(2025, 3, 31, 18, 30), datetime(2025, 4, 1, 0, 5)]


def test_a_time_with_an_offset_stays_as_it_was_written_and_one_in_utc_is_an_instant():
    local, utc = column_of(["2025-03-31T23:00:00-05:00"], "when"), column_of(["2025-03-31T23:00:00Z"], "when")
    assert local.values("when") == utc.values("when") == [datetime(2025, 3, 31, 23)]
    assert (local.column("when").zoned, utc.column("when").zoned) == (False, True)


@pytest.mark.parametrize(("cell", "header"), [("1736935200", "created"), ("1736935200000", "paid_at")])
def test_a_unix_time_is_a_time_under_a_header_that_says_so(cell, header):
    assert column_of([cell], header).values(header) == [datetime(2025, 1, 15, 10)]
    assert column_of([cell], "amount").values("amount") == [int(cell)]


def test_pending_among_dates_is_blank():
    sales = column_of(["Pending", "Pending", "12-Mar-2025"], "Date")
    assert (sales.values("Date"), "Pending" in sales.notes) == ([None, None, date(2025, 3, 12)], True)


def test_an_ambiguous_date_asks_and_the_flag_settles_it():
    message = column_of(["01/02/24"], "when").column("when").ambiguity.message
    assert all(part in message for part in ("sales.csv", "date 01/02/24", "day-first or month-first"))
    assert column_of(["01/02/24"], "when", dates="month-first").values("when") == [date(2024, 1, 2)]


def test_another_column_settles_the_order():
    sales = csv("ordered,shipped\n01/02/2025,13/02/2025\n")
    assert (sales.values("ordered"), sales.column("ordered").ambiguity) == ([date(2025, 2, 1)], None)


def test_a_column_in_both_orders_asks():
    assert column_of(["13/01/2025", "01/14/2025"], "when").column("when").ambiguity


def test_an_impossible_date_is_counted():
    assert "1 cell could not be read as a date" in column_of(["2025-01-31", "2025-02-30", "2025-03-31"], "when").notes


@pytest.mark.parametrize("cells", [["Jan 08", "Jan 22"], ["2023-24", "2024-25"], ["40-47-84", "20-00-00"]])
def test_lookalikes_stay_text(cells):
    assert column_of(cells, "when").values("when") == cells


@pytest.mark.parametrize("header", ["Amount due", "Sales to date", "Revenue per month"])
def test_amounts_are_not_taken_for_day_numbers(header):
    assert column_of(["45747"], header).values(header) == [45747]
