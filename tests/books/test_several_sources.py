"""Where several tables hold the same figure, the most detailed is used and checked against the rest."""

from tests.books.opened import books_in, subtotals

NOVEMBER = """
    Date,Journal,Account,Department,Debit,Credit
    2026-11-05,1,Bank,,900,
    2026-11-05,1,Sales,Shop,,900
    2026-11-20,2,Rent,Shop,200,
    2026-11-20,2,Bank,,,200
"""
PRINTED = """
,Oct 2026,Nov 2026
Income,,
  Sales,800,900
Total Income,800,900
Expenses,,
  Rent,200,200
Total Expenses,200,200
Net Income,600,700
"""
GROUP = """
    Date,Journal,Entity,Currency,Account,Debit,Credit
    2026-10-01,1,UK,GBP,Bank,1000,
    2026-10-01,1,UK,GBP,Share capital,,1000
    2026-10-01,2,Eire,EUR,Bank,500,
    2026-10-01,2,Eire,EUR,Share capital,,500
    2026-11-05,3,UK,GBP,Bank,900,
    2026-11-05,3,UK,GBP,Sales,,900
    2026-11-06,4,Eire,EUR,Bank,300,
    2026-11-06,4,Eire,EUR,Sales,,300
    2026-11-07,5,Eire,EUR,Rent,100,
    2026-11-07,5,Eire,EUR,Bank,,100
"""
RATES = "Month,Currency,Average Rate,Closing Rate\n2026-10,EUR,0.80,0.80\n2026-11,EUR,0.85,0.90"
RECHARGE = """\
    2026-11-30,6,UK,GBP,Intercompany receivable,50,
    2026-11-30,6,UK,GBP,Intercompany sales,,50
    2026-11-30,7,Eire,GBP,Intercompany charges,50,
    2026-11-30,7,Eire,GBP,Intercompany payable,,50"""


def test_a_statement_fills_the_months_that_the_ledger_lacks_but_has_no_departments(tmp_path):
    books = books_in(tmp_path, ledger=NOVEMBER, report=PRINTED)
    assert [books.value("revenue", period) for period in ("2026-10", "2026-11", "2026")] == [800, 900, 1700]
    assert (books.value("revenue", "2026-11", department="Shop"), books.failed) == (900, [])
    assert "not by department" in books.refusal("revenue", "2026", department="Shop").message
    assert books.refusal("revenue", "2026-10-15..2026-11-30")


def test_a_statement_that_differs_from_the_ledger_warns_on_that_line_and_month(tmp_path):
    books = books_in(tmp_path, ledger=NOVEMBER, report=PRINTED.replace("900", "950").replace("700", "750"))
    asked = [("revenue", "2026-11"), ("profit", "2026-11"), ("revenue", "2026-10"), ("operating_expenses", "2026-11")]
    assert ["check-failed" in books.warnings(*one) for one in asked] == [True, True, False, False]
    assert books.value("revenue", "2026-11") == 900
    assert books.statement("checks").lines[0].amounts == (50,)


def test_the_postings_of_one_account_do_not_stand_for_all(tmp_path):
    rent = "Date,Journal,Account,Debit,Credit\n2026-11-20,2,Rent,200,"
    assert books_in(tmp_path, ledger=rent, report=PRINTED).value("profit", "2026-11") == 700


def test_a_month_whose_debits_and_credits_differ_warns_on_that_month(tmp_path):
    books = books_in(tmp_path, ledger=NOVEMBER + "    2026-10-09,3,Rent,Shop,7,")
    assert ["check-failed" in books.warnings("profit", month) for month in ("2026-10", "2026-11")] == [True, False]


def test_a_balance_sheet_is_checked_against_itself_and_against_profit(tmp_path):
    sheet = """
        Balance Sheet,
        As at 30 November 2026,
        ,
        Account,Total
        Assets,
          Bank,2300
        Total Assets,2300
        Equity,
          Capital,1000
          Net Income,1250
        Total Equity,2250
    """
    books = books_in(tmp_path, "{version: 1, calendar: {year_starts: 10}}", report=PRINTED, sheet=sheet)
    assert books.failed == ["balance-sheet-balances", "profit-ties-to-equity"]


def test_cash_must_roll_forward_to_a_stated_balance(tmp_path):
    opening = "    2026-11-01,0,Bank,,100,\n    2026-11-01,0,Share capital,,,100"
    trial = """
        Trial Balance,,
        As at 30 November 2026,,
        ,,
        Account,Debit,Credit
        Bank,790,
        Prepayments,10,
        Share capital,,100
        Sales,,900
        Rent,200,
    """
    assert "cash-rolls-forward" in books_in(tmp_path, ledger=NOVEMBER + opening, tb=trial).failed


def test_currencies_stay_apart_without_rates(tmp_path):
    books = books_in(tmp_path, ledger=GROUP)
    assert (books.result("revenue").total, books.value("cash", entity="Eire")) == (None, 700)


def test_income_is_translated_at_the_average_rate_and_balances_at_the_closing_one(tmp_path):
    books = books_in(tmp_path, ledger=GROUP, rates=RATES)
    assert (books.value("revenue"), books.value("cash", "2026-10"), books.value("cash")) == (
        900 + 255,
        1400,
        1900 + 630,
    )
    assert subtotals(books.statement("cash_flow"))["closing_cash"] == 2530


def test_intercompany_accounts_count_for_each_entity_and_not_for_the_group(tmp_path):
    books = books_in(tmp_path, ledger=GROUP.replace("EUR", "GBP") + RECHARGE)
    assert books.by("revenue", "entity") == {"UK": 950, "Eire": 300, "Eliminations": -50}
    assert (books.value("revenue"), books.value("total_assets"), books.failed) == (1200, 2600, [])


def test_reports_headed_with_two_companies_are_two_entities(tmp_path):
    north, south = (f"{name} Ltd,,\nProfit and Loss,,\n,,{PRINTED}" for name in ("North", "South"))
    books = books_in(tmp_path, a=north, b=south.replace("Rent", "Wages"))
    assert (books.value("revenue", "2026-11"), books.failed) == (1800, [])


def test_two_versions_of_a_budget_are_two_plans(tmp_path):
    budget = """
        Version,Month,Account,Amount
        Original,2026-11,Sales,1000
        Original,2026-11,Rent,150
        Revised,2026-11,Sales,800
        Revised,2026-11,Rent,150
    """
    books = books_in(tmp_path, ledger=NOVEMBER, budget=budget)
    assert [books.against("profit", plan)[1] for plan in books.books.scenarios] == [850, 650]


def test_a_bank_statement_is_a_check_on_the_books_and_takes_none_of_their_names(tmp_path):
    ledger = NOVEMBER + "    2026-11-01,0,Bank,,100,\n    2026-11-01,0,Share capital,,,100"
    statement = """
        Date,Description,Paid out,Paid in,Balance
        2026-11-01,Founder,,100,100
        2026-11-05,Card takings,,900,1000
        2026-11-20,Landlord,200,,800
        2026-11-30,Account fee,5,,795
    """
    books = books_in(tmp_path, ledger=ledger, statement=statement)
    assert (books.value("cash"), books.value("spend"), books.value("bank_spend")) == (800, 200, 205)
    assert (books.failed, books.warnings("cash"), books.warnings("spend")) == (["bank-ties"], ["check-failed"], [])


def test_codes_take_their_names_from_lists_and_a_one_sided_copy_is_passed_over(tmp_path):
    ledger = """
        Date,Nominal,Nominal Name,Dept,Source No,Details,Amount
        2026-11-01,1200,Bank,,,Opening Balance,100
        2026-11-01,3000,Retained earnings,,,Opening Balance,-100
        2026-11-05,1200,Bank,,C1,Takings,900
        2026-11-05,4000,Sales,1,C1,Takings,-900
    """
    day_book = "Date,Nominal,Details,Debit,Credit\n2026-11-01,1200,Opening Balance,100,\n2026-11-05,4000,Takings,,900"
    lists = {"departments": "Reference,Name\n1,Shop\n2,Yard", "customers": "Customer No,Name\nC1,Ash\nC2,Birch"}
    books = books_in(tmp_path, ledger=ledger, day_book=day_book, **lists)
    assert (books.by("revenue", "ledger.customer"), books.by("revenue", "ledger.department")) == (
        {"Ash": 900},
        {"Shop": 900},
    )
    assert (books.value("cash"), books.failed) == (1000, [])


def test_a_rate_that_is_quoted_either_way_round_translates_to_the_main_currency(tmp_path):
    rows = "".join(
        f"2025-01-15,{entity},{currency},Sales,,{amount}\n2025-01-15,{entity},{currency},Bank,{amount},\n"
        for entity, currency, amount in (("Leeds", "GBP", 900), ("Cork", "EUR", 100))
    )
    for pair, rate in (("EUR/GBP", 0.8), ("GBP/EUR", 1.25)):
        books = books_in(
            tmp_path,
            ledger=f"Date,Entity,Currency,Account,Debit,Credit\n{rows}",
            rates=f"Month,{pair} average,{pair} closing\nJan 2025,{rate},{rate}",
        )
        assert books.value("revenue", "2025-01") == 980


def test_the_files_of_one_companys_budget_are_its_departments(tmp_path):
    books = books_in(
        tmp_path,
        ledger="Date,Account,Department,Debit,Credit\n2025-02-14,Rent,Works,30,\n2025-02-14,Bank,,,30",
        budget_Works="Account,Jan 2025,Feb 2025\nRent,20,25",
        budget_Office="Account,Jan 2025,Feb 2025\nRent,7,8",
    )
    assert books.against("operating_expenses", "budget", "2025-02", department="Works") == (30, 25)
