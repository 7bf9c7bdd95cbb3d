"""What a working spreadsheet holds beside its rows, from question to answer."""

from datetime import date, timedelta

import pytest

from tests.grocer import ask, write
from tests.sources.files.test_workbooks import book_of

HEADER = ("Date", "Region", "Customer", "Sales")
REGIONS = ("North", "South", "East")
ROWS = [(f"2024-0{1 + n % 6}-{10 + n % 9}", REGIONS[n % 3], f"Firm {n}", 10 * (n + 1)) for n in range(24)]


def workbook(path, **sheets):
    book_of(**sheets).save(path)
    return path


def figures(question, data):
    return [figure.value for figure in ask(question, data).figures]


@pytest.mark.parametrize("sheet", ["Dashboard", "Summary"])
def test_a_dashboard_does_not_stand_in_for_the_rows(tmp_path, sheet):
    sheets = {sheet: [("Zone", "Revenue"), ("Coast", 7), ("Inland", 9)], "Lines": [HEADER, *ROWS]}
    assert figures("total revenue", workbook(tmp_path / "book.xlsx", **sheets)) == [3000]


def test_a_raw_copy_does_not_stand_in_for_the_cleaned_rows(tmp_path):
    raw = [(*HEADER, "Source", "Keyed by", "Batch"), *((*row, "Web", "Desk", "B1") for row in [*ROWS, *ROWS[:5]])]
    clean = [(*HEADER, "Size", "Checked", "Team"), *((*row, "Small", "yes", "A") for row in ROWS)]
    path = workbook(tmp_path / "book.xlsx", Raw_Data=raw, Clean_Data=clean)
    assert figures("total sales in the North", path) == [920]


def test_a_column_of_formulas_that_were_never_calculated_gives_no_figure(tmp_path):
    rows = [(*row, f"=D{n}*0.1") for n, row in enumerate(ROWS, 2)]
    path = workbook(tmp_path / "book.xlsx", Lines=[(*HEADER, "Commission"), *rows])
    outcome = ask("total commission by region", path)
    assert outcome.status != "answered"
    assert not outcome.figures


@pytest.mark.parametrize(("header", "cell"), [("Revenue (USD)", "${}"), ("Revenue (RM)", "{}")])
def test_a_currency_in_a_header_leaves_the_column_its_meaning(tmp_path, header, cell):
    lines = "".join(f"{day},{cell.format(amount)},{amount // 2}\n" for day, _, _, amount in ROWS)
    cost = header.replace("Revenue", "COGS")
    folder = write(tmp_path / "data", {"sheet.csv": f"Date,{header},{cost}\n{lines}"})
    assert figures("gross profit", folder) == [1500]


def test_a_finished_year_that_the_data_covers_in_part_is_also_given_whole(tmp_path):
    days = [date(2022, 7, 1) + timedelta(n) for n in range(560)]
    folder = write(tmp_path / "data", {"sales.csv": "date,revenue\n" + "".join(f"{day},10\n" for day in days)})
    values = figures("revenue in 2023 vs 2022", folder)
    assert values[0] == 1840
    assert 3650 in values


def test_an_extract_does_not_stand_in_for_the_rows_and_the_answer_says_so(tmp_path):
    header = ("Asset ID", "Type", "Purchase Date", "Purchase Cost")
    rows = [(f"A{n}", REGIONS[n % 3], f"2024-01-{10 + n}", 100) for n in range(12)]
    whole = [(*header, "Vendor", "Site", "Owner"), *((*row, "Acme", "Leeds", "IT") for row in rows)]
    outcome = ask(
        "total purchase cost", workbook(tmp_path / "book.xlsx", Refresh=[header, *rows[:4]], Raw_Cleaned=whole)
    )

    assert [figure.value for figure in outcome.figures] == [1200]
    assert "copy-passed-over" in [note.code for note in outcome.notes]


def test_the_rows_behind_a_dashboard_of_charts_are_read_though_hidden(tmp_path):
    book = book_of(Dashboard=[], Lines=[HEADER, *ROWS])
    book["Lines"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    outcome = ask("total sales", tmp_path / "book.xlsx")

    assert [figure.value for figure in outcome.figures] == [3000]
    assert "hidden-sheets" in [note.code for note in outcome.notes]


def test_a_product_is_no_total_of_its_namesakes(tmp_path):
    stock = "Description,Qty On Hand\nCola,6\nCola Zero,3\nCola Cherry,3\nWater,10\n"
    assert figures("qty on hand", write(tmp_path / "data", {"stock.csv": stock})) == [22]
