from datetime import date

import pytest

from tests.sources.files.saved import opened

JANUARY = "date,amount\n2025-01-05,1\n2025-01-06,2\n"
FEBRUARY = "date,amount\n2025-02-05,4\n2025-02-06,8\n"


@pytest.fixture
def folder(tmp_path):
    def save_and_open(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return opened(tmp_path)

    return save_and_open


@pytest.mark.parametrize(
    "names",
    [("sales_2025-01.csv", "sales_2025-02.csv"), ("Sales Jan.csv", "sales Feb.csv"), ("1/sales.csv", "2/sales.csv")],
)
def test_monthly_exports_are_one_table(folder, names):
    sales = folder(dict(zip(names, (JANUARY, FEBRUARY), strict=True)))
    assert ([table.name.lower() for table in sales.data.tables], sum(sales.values("amount"))) == (["sales"], 15)
    assert "One table from 2 parts" in sales.table.layout[0].text


@pytest.mark.parametrize("names", [("actual.csv", "budget.csv"), ("plan_v1.csv", "plan_v2.csv")])
def test_other_files_with_the_same_headers_stay_apart(folder, names):
    assert len(folder(dict(zip(names, (JANUARY, FEBRUARY), strict=True))).data.tables) == 2


def test_snapshots_are_not_added_together(folder):
    sales = folder({"ytd_1.csv": JANUARY, "ytd_2.csv": JANUARY + "2025-02-05,4\n"})
    assert len(sales.data.tables) == 2
    assert "repeat most of its rows" in sales.notes


def test_an_overlap_is_disclosed(folder):
    assert "1 row also in another" in folder({"s_1.csv": JANUARY, "s_2.csv": FEBRUARY + "2025-01-06,2\n"}).notes


def test_rows_without_dates_take_the_period_of_their_file(folder):
    rent = folder({"rent_202501.csv": "item,amount\nRent,5\n", "rent_202502.csv": "item,amount\nRent,5\n"})
    assert rent.values("period") == [date(2025, 1, 1), date(2025, 2, 1)]


def test_one_file_settles_the_date_order_of_the_rest(folder):
    sales = folder({"s_1.csv": "date,amount\n13/01/2025,1\n", "s_2.csv": "date,amount\n01/02/2025,2\n"})
    assert sales.values("date") == [date(2025, 1, 13), date(2025, 2, 1)]
