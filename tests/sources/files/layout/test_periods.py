from datetime import date

import pytest

from tests.sources.files.saved import csv


def test_years_become_rows_without_their_side_columns():
    sales = csv("Account,2024,2025,Var. %,Total\nRent,10,12,20%,22\n")
    assert sales.rows() == [("Rent", date(2024, 1, 1), 10), ("Rent", date(2025, 1, 1), 12)]
    assert (sales.column("period").grain, sales.notes) == ("year", "")


@pytest.mark.parametrize(
    "header",
    [
        "Team,Budget 2024,Actual 2024,Budget 2025,Actual 2025",
        "Team,2024B,2024A,2025B,2025A",
        ",2024,,2025,\nTeam,Budget,Actual,Budget,Actual",
    ],
)
def test_each_stem_is_a_column(header):
    assert csv(f"{header}\nOps,1,2,3,4\nIT,5,6,7,8\n").rows("year(period), Budget, Actual", "Team = 'Ops'") == [
        (2024, 1, 2),
        (2025, 3, 4),
    ]


def test_a_year_column_dates_the_months_and_dashes_give_no_row():
    sales = csv("Year,StaffID,M01,M02\n2024,7,-,5\n2025,7,6,\n")
    assert sales.rows() == [(7, date(2024, 2, 1), 5), (7, date(2025, 1, 1), 6)]


def test_months_without_a_year_are_names():
    assert csv("Item,Dec,Jan\nRent,1,2\n").rows("month, amount") == [("December", 1), ("January", 2)]


def test_a_year_from_the_title_is_disclosed():
    sales = csv("Budget 2025\nPrinted 5 May 2024\nItem,Jan,Feb\nRent,1,2\n")
    assert (sales.values("period")[0], "2025 was taken from its title" in sales.notes) == (date(2025, 1, 1), True)


def test_quarters_among_months_are_not_counted_twice():
    assert sum(csv("Item,Jan-25,Feb-25,Mar-25,Q1 2025\nRent,1,2,3,6\n").values("amount")) == 6


def test_money_outside_every_period_is_a_warning():
    sales = csv("Item,2023,Stub,2024\nRent,1,9,2\n")
    assert (sales.names, '"Stub"' in sales.notes) == (["Item", "period", "amount"], True)


def test_a_total_column_is_checked():
    assert "in 1 row, the periods do not add up" in csv("Item,2023,2024,Total\nRent,1,2,3\nFees,1,2,9\n").notes


def test_one_dated_column_does_not_unpivot_an_ordinary_table():
    assert csv("item,revenue,Target 2025\na,1,5\n").names == ["item", "revenue", "Target 2025"]
