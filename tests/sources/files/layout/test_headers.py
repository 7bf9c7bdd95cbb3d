import pytest

from tests.sources.files.saved import Opened, csv

ROWS = "North,a,1\nSouth,b,2\n"


@pytest.mark.parametrize(
    "top",
    [
        "Sales,,\nExported 5 May 2025,,\n,,\nRegion,Item,Revenue\n",
        "Company,Acme\nYear,2025\nRegion,Item,Revenue\n",
        "Details,,Values\nRegion,Item,Revenue\n",
        "Region,Item,Revenue\n,,USD\n",
    ],
)
def test_the_header_is_found_below_titles_and_above_units(top):
    sales = csv(top + ROWS)
    assert (sales.names, sales.values("Revenue")) == (["Region", "Item", "Revenue"], [1, 2])


@pytest.mark.parametrize("mark", ["", "#"])
def test_the_header_of_dated_rows_is_found_below_an_accounts_details(mark):
    top = "Bank,,,\nAccount:,123,SGD,\nCurrency,In,Out,\nSGD,5,6,\n" + ",".join(mark + name for name in "ABCD")
    sales = Opened(csv(top + "\n2025-01-01,a,b,1\n2025-01-02,c,d,2\n").data, index=-1)
    assert sales.values("D") == [1, 2]


def test_titles_and_footers_are_kept_as_titles():
    sales = csv("In thousands\nRegion,Item,Revenue\n" + ROWS + "\nSource: ledger\n")
    assert (sales.table.titles, sales.table.rows) == (("In thousands", "Source: ledger"), 2)


def test_groups_tell_repeated_names_apart():
    sales = csv("Region,Actual,,Budget,\n,Units,Sales,Units,Sales\nNorth,1,2,3,4\nSouth,5,6,7,8\n")
    assert sales.names == ["Region", "Actual Units", "Actual Sales", "Budget Units", "Budget Sales"]


def test_blank_and_repeated_names_are_made_unique():
    assert csv(",name,,Name,n\n0,a,,b,1\n1,c,,d,2\n").names == ["column_1", "name", "Name_2", "n"]


def test_a_first_row_without_figures_is_still_data():
    assert csv("region,revenue,cost\nNorth,pending,pending\nSouth,1,1\nEast,3,1\n").table.rows == 3


def test_a_last_row_without_figures_is_still_data():
    assert csv("region,revenue\nNorth,1\nSouth,\n").values("region") == ["North", "South"]


def test_a_missing_header_loses_no_row():
    sales = csv("2025-01-01,a,10\n2025-01-02,b,20\n")
    assert (sales.table.rows, "no header" in sales.notes) == (2, True)


def test_headers_repeated_on_each_page_are_left_out():
    assert csv(("Sales\nRegion,Item,Revenue\n" + ROWS) * 2).values("Revenue") == [1, 2, 1, 2]


@pytest.mark.parametrize("second", ["Team,Cost\nA,5\nB,6\n", "Team,Cost,Heads\nA,5,1\nB,6,2\n"])
def test_tables_above_one_another_stay_apart(second):
    sales = csv("Region,Revenue\nNorth,1\nSouth,2\n\nCosts\n" + second)
    assert (sales.values("Revenue"), Opened(sales.data, index=1).values("Cost")) == ([1, 2], [5, 6])


def test_many_last_rows_without_figures_are_no_footer():
    assert csv("region,revenue\n" + "North,1\n" * 60 + "South,\n" * 20).table.rows == 80
