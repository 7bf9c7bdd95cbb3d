import pytest

from tests.books.opened import books_in, subtotals

FLAT = "Line,Jan 2025,Feb 2025\nRevenue,1000,1200\nCost of sales,400,500\nRent,100,100\nWages,200,210"
SIGNED = "Line,Jan 2025\nRevenue,1000\nCost of sales,(400)\nRent,(100)\nWages,(200)"
TYPED = "Month,Type,Category,Amount\n2025-01,Income,Fees,1000\n2025-01,COGS,Parts,400\n2025-01,Expense,Misc,300"
TOTALS_ONLY = """
,Jan 2025
Kitchens,700
Staircases,300
Total turnover,1000
Timber,250
Fitters,150
Gross profit,600
Yard,300
Net profit,300
"""
NESTED = """
Income Statement,
January 2025,
,
Financial Row,Amount
Ordinary Income/Expense,
Income,
4000 - Sales,
4010 - Products,$900.00
4020 - Services,$100.00
Total - 4000 - Sales,"$1,000.00"
Total - Income,"$1,000.00"
Cost Of Sales,
5000 - Purchases,$400.00
Total - Cost Of Sales,$400.00
Gross Profit,$600.00
Expense,
6000 - Rent,$280.00
Total - Expense,$280.00
Net Ordinary Income,$320.00
Other Income and Expenses,
Other Expense,
8000 - Loan Interest,$20.00
Total - Other Expense,$20.00
Net Other Income,($20.00)
Net Income,$300.00
"""
STATUTORY = """
Wrenfield Joinery Ltd,,,
Profit and loss account for the year ended 31 March 2026,,,
,,,
,Note,2026,2025
Turnover,2,5000,4000
Cost of sales,,(2000),(1700)
Gross profit,,3000,2300
Distribution costs,,(300),(250)
Administrative expenses,,(1500),(1400)
Other operating income,,100,50
Operating profit,3,1300,700
Interest receivable and similar income,,10,5
Interest payable and similar expenses,,(60),(55)
Profit before taxation,,1250,650
Tax on profit,4,(250),(130)
Profit for the financial year,,1000,520
"""
PERIOD_AND_YEAR = """
Profit and Loss,,,,,
"From: Month 8, November 2026",,,,,
"To: Month 8, November 2026",,,,,
,,,,,
,,Period,,Year to Date,
Sales,,,,,
,Product Sales,900,,7000,
,Other Sales,100,,500,
,,,1000,,7500
Purchases,,,,,
,Purchases,400,,3000,
,,,400,,3000
Gross Profit/(Loss):,,,600,,4500
Overheads,,,,,
,Gross Wages,200,,1600,
,Rent and Rates,100,,800,
,,,300,,2400
Net Profit/(Loss):,,,300,,2100
"""
AGAINST_BUDGET = """
Management accounts,,,,,,
For the month ended 30 November 2026,,,,,,
,,,,,,
Account,Actual,Budget,Variance,YTD Actual,YTD Budget,Var %
Turnover,,,,,,
Sales,1000,900,100,7500,7000,7.1%
Total Turnover,1000,900,100,7500,7000,7.1%
Overheads,,,,,,
Wages,300,310,-10,2400,2500,-4.0%
Total Overheads,300,310,-10,2400,2500,-4.0%
Net Profit,700,590,110,5100,4500,13.3%
"""
BY_CLASS = """
Profit and Loss by Class,,,,
January - March 2025,,,,
,,,,
,Retail,Wholesale,Not Specified,TOTAL
Income,,,,
   Sales,600,400,,1000
Total Income,600,400,0,1000
Expenses,,,,
   Payroll Expenses,,,,
      Wages,150,100,,250
      Taxes,15,10,,25
   Total Payroll Expenses,165,110,0,275
   Rent,,,100,100
Total Expenses,165,110,100,375
Net Income,435,290,-100,625
"""


@pytest.mark.parametrize(
    "report", [FLAT, SIGNED, TYPED, TOTALS_ONLY, NESTED], ids=["flat", "signed", "typed", "totals only", "nested"]
)
def test_a_profit_and_loss_report_gives_its_own_figures(tmp_path, report):
    books = books_in(tmp_path, report=report)
    wanted = {"revenue": 1000, "cogs": 400, "gross_profit": 600, "gross_margin": 0.6, "profit": 300}
    assert {name: books.value(name, "2025-01") for name in wanted} == wanted
    assert (books.failed, books.result("amount", "2025-01").total) == ([], None)


def test_statutory_accounts_are_of_their_financial_years(tmp_path):
    books = books_in(tmp_path, accounts=STATUTORY)
    wanted = {"revenue": 5000, "operating_profit": 1300, "profit_before_tax": 1250, "tax": 250, "profit": 1000}
    assert {name: books.value(name, "2025-04-01..2026-03-31") for name in wanted} == wanted
    assert (books.value("profit", "FY2025"), books.failed) == (520, [])
    assert books.refusal("revenue", "2026-03")


def test_a_period_beside_its_year_to_date_is_not_added_to_it(tmp_path):
    books = books_in(tmp_path, report=PERIOD_AND_YEAR)
    assert [books.value("profit", period) for period in ("2026-11", "year to date", None)] == [300, 2100, 2100]
    assert (books.value("gross_profit", "2026-11"), books.books.year_starts) == (600, 4)


def test_a_report_against_budget_gives_both_for_the_month_and_the_year(tmp_path):
    books = books_in(tmp_path, report=AGAINST_BUDGET)
    assert [books.against("profit", "budget", period) for period in ("2026-11", "year to date")] == [
        (700, 590),
        (5100, 4500),
    ]


def test_columns_of_classes_are_departments_and_headings_can_be_named(tmp_path):
    books = books_in(tmp_path, report=BY_CLASS)
    assert books.by("profit", "department") == {"Retail": 435, "Wholesale": 290, None: -100}
    assert (books.value("amount", heading="Payroll Expenses"), books.value("operating_expenses", "2025-Q1")) == (
        275,
        375,
    )
    grid = books.statement("profit_and_loss", depth="headings")
    assert [line.members[0] for line in grid.lines][1:4] == ["Operating expenses", "Payroll Expenses", "Rent"]
    assert subtotals(grid)["profit"] == 625


def test_a_group_column_is_the_whole_and_not_another_company(tmp_path):
    report = (
        "Account,North Ltd,South Ltd,Group\nRevenue,600,400,950\nCost of sales,200,150,300\nGross profit,400,250,650"
    )
    books = books_in(tmp_path, consolidated=report)
    assert (books.value("revenue"), books.value("revenue", entity="North Ltd")) == (950, 600)


def test_a_line_that_could_be_income_or_a_cost_is_asked_about(tmp_path):
    books = books_in(tmp_path, report="Line,Jan 2025,Feb 2025\nProduct sales,100,1\nConsulting,50,2\nRent,10,3")
    assert '"Consulting"' in books.refusal("revenue").message


def test_a_budget_alone_is_never_the_actual_figures(tmp_path):
    books = books_in(tmp_path, export=BY_CLASS.replace("Profit and Loss by Class", "Budget Overview"))
    assert "only a plan" in books.refusal("revenue").message
    assert books.value("budget_revenue") == 1000


def test_lines_below_the_result_are_figures_of_their_own(tmp_path):
    report = "Line,Jan 2025,Feb 2025\nSales,100,120\nWages,40,50\nNet profit,60,70\nHeadcount,3,4"
    books = books_in(tmp_path, report=report)
    assert (books.value("profit"), books.value("headcount", "2025-Q1")) == (130, 4)


def test_a_budget_from_april_to_march_takes_its_years_from_its_title(tmp_path):
    months = "Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,Jan,Feb,Mar"
    budget = f"Budget 2024/25\n\nAccount,{months}\nRevenue,1,2,3,4,5,6,7,8,9,10,11,12\nRent,1,1,1,1,1,1,1,1,1,1,1,1"
    books = books_in(tmp_path, report=FLAT, plan=budget)
    assert (books.against("revenue", "budget", "2025-02"), books.books.year_starts) == ((1200, 11), 4)


def test_results_and_totals_are_known_by_their_arithmetic_whatever_they_are_called(tmp_path):
    books = books_in(
        tmp_path,
        profit_and_loss="""
            ,Jan 2025,Feb 2025
            Sales,100,130
            Purchases,-41,-47
            Gross profit,59,83
            Rent,-12,-13
            Bottom line,47,70
        """,
        balance_sheet="""
            ,Jan 2025,Feb 2025
            CURRENT ASSETS,,
            Bank,57,127
            Net assets,57,127
            CAPITAL AND RESERVES,,
            Share capital,10,10
            Profit for the year,47,117
            Shareholders' funds,57,127
        """,
    )
    assert (books.value("profit", "2025-02"), books.value("equity", "2025-02"), books.failed) == (70, 127, [])


HAND_KEPT = """
    ,Jan 2025,Feb 2025
    SALES,,
    Doors,{},1340.25
    Stairs,{},815.50
    Turnover,{},2155.75
    OVERHEADS,,
    Rent,-300,-300
    Operating profit,{},1855.75
"""


def test_a_subtotal_with_no_such_word_is_not_one_more_line(tmp_path):
    books = books_in(tmp_path, profit_and_loss=HAND_KEPT.format(1200, 700, 1900, 1600))
    assert (books.value("revenue", "2025-02"), books.failed) == (2155.75, [])


def test_a_statement_that_is_far_from_its_own_result_gives_no_figure(tmp_path):
    books = books_in(tmp_path, profit_and_loss=HAND_KEPT.format(1200, 700, 1500, 1200))
    assert "this check failed" in books.refusal("revenue", "2025-02").message
