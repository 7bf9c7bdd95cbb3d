import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.styles import Alignment

from milliner.errors import InvalidInput
from tests.sources.files.saved import opened


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def reopen(tmp_path):
    def save_and_open(book):
        book.save(tmp_path / "book.xlsx")
        return opened(tmp_path / "book.xlsx")

    return save_and_open


def test_stored_values_keep_their_meaning(reopen):
    rows = [["day", "rate", "sum"], [date(2025, 1, 2), 1.234, 0.1 + 0.2], [datetime(2025, 1, 3), 2.5, 1]]
    sales = reopen(book_of(Sheet1=rows))
    assert sales.rows() == [(date(2025, 1, 2), Decimal("1.234"), Decimal("0.3")), (date(2025, 1, 3), Decimal("2.5"), 1)]
    assert sales.column("rate").ambiguity is None


def test_errors_and_formulas_without_a_value_are_counted(reopen):
    sales = reopen(book_of(Sheet1=[["item", "amount"], ["a", 1], ["b", "#DIV/0!"], ["c", "=B2*2"]]))
    assert sales.values("amount") == [1, None, None]
    assert "2 cells could not be read" in sales.notes


def test_each_sheet_with_a_table_is_one(reopen):
    book = book_of(
        Notes=[["Read me"]], Sales=[["a", "b"], ["x", 1]], Costs=[["c", "d"], ["y", 2]], Old=[["a", "b"]] * 2
    )
    book["Old"].sheet_state = "hidden"
    sales = reopen(book)
    assert [(t.name, t.hidden) for t in sales.data.tables] == [("Sales", False), ("Costs", False), ("Old", True)]
    assert '"Notes"' in sales.table.layout[0].text


@pytest.mark.parametrize(
    ("code", "is_percent"), [(r"0.0%_);\(0.0%\)", True), (r"0.00\ %", True), ('0.0"%"', False), (r"0\%", False)]
)
def test_a_format_is_a_percentage_unless_its_sign_is_only_printed(reopen, code, is_percent):
    book = book_of(Sheet1=[["team", "share"], ["x", 0.5]])
    book["Sheet1"]["B2"].number_format = code
    assert reopen(book).column("share").percent == is_percent


def test_tables_side_by_side_are_read_apart(reopen):
    rows = [
        ["day", "sales", None, "item", "cost"],
        ["Mon", 1, None, "Rent", 8],
        ["Tue", 2, None, "Fees", 9],
        ["Wed", 4],
    ]
    assert [table.rows for table in reopen(book_of(Sheet1=rows)).data.tables] == [3, 2]


def test_number_formats_carry_currencies_percentages_and_zeros(reopen):
    book = book_of(Sheet1=[["code", "amount", "share"], [100, 5, 0.125], [200, 7, 0.5]])
    formats = {"A2": "0000", "A3": "0000", "B2": '"$"#,##0.00', "B3": "#,##0.00 [$€-407]", "C2": "0.0%", "C3": "0%"}
    for cell, code in formats.items():
        book["Sheet1"][cell].number_format = code
    sales = reopen(book)
    assert sales.rows() == [("0100", 5, Decimal("0.125"), "$"), ("0200", 7, Decimal("0.5"), "EUR")]
    assert sales.column("share").percent


def test_indents_by_alignment_make_sections(reopen):
    book = book_of(Sheet1=[["Line", "Amount"], ["Costs", 30], ["Rent", 10], ["Wages", 20]])
    for cell in ("A3", "A4"):
        book["Sheet1"][cell].alignment = Alignment(indent=1)
    assert reopen(book).rows("section, Line", "NOT is_total") == [("Costs", "Rent"), ("Costs", "Wages")]


def test_a_merged_label_belongs_to_each_row(reopen):
    book = book_of(Sheet1=[["region", "item", "amount"], ["North", "a", 1], [None, "b", 2]])
    book["Sheet1"].merge_cells("A2:A3")
    assert reopen(book).values("region") == ["North", "North"]


def test_dates_across_columns_are_months(reopen):
    sales = reopen(book_of(Sheet1=[["item", date(2025, 1, 31), date(2025, 2, 28)], ["a", 1, 2]]))
    assert sales.rows("period, amount") == [(date(2025, 1, 1), 1), (date(2025, 2, 1), 2)]


@pytest.mark.parametrize("far", ["O1048576", "XFD2"])
def test_a_stray_cell_far_from_the_rest_is_left_out(reopen, far):
    book = book_of(Sheet1=[["a", "b"], ["x", 1]])
    book["Sheet1"][far] = 1
    sales = reopen(book)
    assert (sales.rows(), far in sales.table.layout[0].text) == ([("x", 1)], True)


def test_many_far_flung_cells_are_refused_before_they_fill_memory(reopen):
    book = book_of(Sheet1=[["a", "b"], ["x", 1]])
    for row in range(1_000_000, 1_000_020):
        book["Sheet1"][f"ALL{row}"] = 1
    with pytest.raises(InvalidInput, match="past the limit"):
        reopen(book)


def test_a_file_that_is_no_workbook_is_refused(tmp_path):
    (tmp_path / "book.xlsx").write_text("<html></html>")
    with pytest.raises(InvalidInput, match="not a workbook"):
        opened(tmp_path / "book.xlsx")


def test_errors_in_an_opendocument_sheet_are_counted(tmp_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    five = '<table:table-cell office:value-type="float" office:value="5"/>'
    error = '<table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error"/>'
    rows = (text("item") + text("amount"), text("a") + five, text("b") + error)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<office:body><table:table table:name="S">{table}</table:table></office:body>')
    sales = opened(tmp_path / "book.ods")
    assert sales.values("amount") == [5, None]
    assert "an error stands in 1 cell" in sales.notes
