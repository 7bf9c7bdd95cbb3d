import pytest

from tests.sources.files.saved import csv

BALANCE_SHEET = """,Amount
Assets,
  Current assets,
    Cash,10
    Total Wine,5
  Total current assets,15
  Vans,20
Total assets,35
Liabilities,
  Loans,12
Total liabilities,12
Equity,
  Capital,20
  Net income,3
Total equity,23
Total liabilities and equity,35
"""


def test_nested_sections_keep_their_totals_flagged():
    report = csv(BALANCE_SHEET)
    assert (report.table.line_column, report.table.total_flag, report.notes) == ("line", "is_total", "")
    assert report.rows("section, subsection, line", "NOT is_total") == [
        ("Assets", "Current assets", "Cash"),
        ("Assets", "Current assets", "Total Wine"),
        ("Assets", None, "Vans"),
        ("Liabilities", None, "Loans"),
        ("Equity", None, "Capital"),
        ("Equity", None, "Net income"),
    ]
    assert report.values("Amount", "is_total") == [15, 35, 12, 23, 35]


def test_a_section_total_that_does_not_add_up_is_a_warning():
    assert '"Total liabilities" shows 12' in csv(BALANCE_SHEET.replace("Loans,12", "Loans,11")).notes


@pytest.mark.parametrize(
    ("lines", "derived"),
    [
        ("Revenue,100\nCost,60\nGross profit,40\nMargin %,40%\nRent,10\nOperating income,30\n", [2, 3, 5]),
        ("01 - Fees,5\n02 - Taxes,7\n03 = Income,12\n", [2]),
        ("Opening balance,100\nCoffee,-3\nPay,50\nClosing balance,147\n", [0, 3]),
        ("Costs,100\n  Rent,60\n  Wages,40\n    of which bonus,5\n", [0, 3]),
        ("Fees,5\nGrants,7\nTotal income,12\nRent,1\nWages,2\nTotal costs,3\nSurplus,9\n", [2, 5, 6]),
    ],
)
def test_lines_worked_out_from_others_are_flagged(lines, derived):
    flags = csv("Line,Amount\n" + lines).values("is_total")
    assert [index for index, flag in enumerate(flags) if flag] == derived


def test_lines_indented_by_column_become_one_column():
    report = csv(",,Jan 2025,Feb 2025\nIncome,,,\n,Fees,1,2\n,Grants,3,4\nTotal Income,,4,6\n")
    assert report.names == ["section", "line", "is_total", "period", "amount"]
    assert report.values("line", "month(period) = 1") == ["Fees", "Grants", "Total Income"]


def test_a_category_called_gross_profit_is_data():
    ledger = csv("group,account,amount\nGross profit,Sales,9\nGross profit,Stock,-4\nOverheads,Rent,-1\n")
    assert ledger.table.total_flag is None
