import pytest

from milliner.semantic.query import Filter
from tests.semantic.catalogs import infer

FLAT = "Line,Jan 2025,Feb 2025\nRevenue,1000,1200\nCost of sales,400,500\nRent,100,100\nWages,200,210"
SIGNED = "Line,Jan 2025\nRevenue,1000\nCost of sales,(400)\nRent,(100)\nWages,(200)"
TYPED = "Month,Type,Category,Amount\n2025-01,Income,Fees,1000\n2025-01,COGS,Parts,400\n2025-01,Expense,Misc,300"
PRINTED = """
Account,Jan 2025
Trading Income,
Sales,900
Consulting,100
Total Trading Income,1000
Cost of Sales,
Purchases,400
Total Cost of Sales,400
Gross Profit,600
Operating Expenses,
Sundries,300
Total Operating Expenses,300
Net Profit,300
"""


@pytest.mark.parametrize("report", [FLAT, SIGNED, TYPED, PRINTED], ids=["flat", "signed", "typed", "printed"])
def test_a_profit_and_loss_report_gives_its_own_figures(tmp_path, report):
    books = infer(tmp_path, report=report)
    wanted = {"revenue": 1000, "cogs": 400, "gross_profit": 600, "gross_margin": 0.6, "profit": 300}
    assert {name: books.value(name, period="2025-01") for name in wanted} == wanted


@pytest.mark.parametrize("report", [FLAT, TYPED, PRINTED], ids=["flat", "typed", "printed"])
def test_income_is_never_added_to_costs(tmp_path, report):
    result = infer(tmp_path, report=report).run("amount", period="2025-01")
    assert result.total is None
    assert max(row.values[0] for row in result.rows) == 1000


def test_costs_still_add_up_with_one_another(tmp_path):
    costs = Filter(field="line", values=("Rent", "Wages"))
    assert infer(tmp_path, report=FLAT).value("amount", period="2025-01", filters=(costs,)) == 300


def test_signed_lines_add_up_to_the_result(tmp_path):
    assert infer(tmp_path, report=SIGNED).value("amount") == 300


def test_a_line_that_could_be_revenue_leaves_revenue_undefined(tmp_path):
    books = infer(tmp_path, report="Line,Jan 2025,Feb 2025\nProduct sales,100,1\nConsulting,50,2\nRent,10,3")
    assert books.catalog.concept("revenue") is None


def test_departments_called_sales_and_marketing_are_no_report(tmp_path):
    assert infer(tmp_path, data="Category,Amount\nSales,10\nMarketing,20").value("amount") == 30


def test_unsigned_debits_and_credits_stay_apart(tmp_path):
    books = infer(tmp_path, journal="account,side,amount\nSales,Cr,100\nSales,Dr,10")
    assert [(row.members, row.values) for row in books.run("amount").rows] == [(("Cr",), (100,)), (("Dr",), (10,))]


def test_each_metric_of_a_long_table_is_its_own_figure(tmp_path):
    rows = "2025-01,Revenue,100\n2025-01,Headcount,12\n2025-02,Revenue,120\n2025-02,Headcount,13"
    books = infer(tmp_path, figures=f"month,metric,value\n{rows}")
    assert (books.value("revenue"), books.value("headcount"), books.run("value").total) == (220, 13, None)


def test_a_balance_sheet_is_not_added_over_time(tmp_path):
    sheet = "Balance Sheet,,\n,31 Jan 2025,28 Feb 2025\nAssets,,\n  Cash,100,130\n  Stock,50,40\nTotal Assets,150,170"
    assert infer(tmp_path, export=sheet).value("amount", period="2025") == 170


@pytest.mark.parametrize(
    ("header", "quarter"), [("debt", 30), ("active subscribers", 30), ("YTD sales", 30), ("new subscribers", 60)]
)
def test_a_level_is_taken_at_its_last_month(tmp_path, header, quarter):
    books = infer(tmp_path, figures=f"month,{header}\n2025-01,10\n2025-02,20\n2025-03,30")
    assert books.value(header, period="2025-Q1") == quarter


def test_what_is_still_due_on_an_invoice_is_not_revenue(tmp_path):
    assert infer(tmp_path, invoices="invoice_no,net,amount_due\nA,100,0\nB,50,60").value("revenue") == 150
