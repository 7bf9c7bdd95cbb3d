import pytest

from tests.books.opened import books_in

ONE = """
Wrenfield Joinery Ltd,,,
Period Trial Balance,,,
"To Period: Month 8, November 2026",,,
,,,
N/C,Name,Debit,Credit
0020,Plant and Machinery,5000.00,
0021,Plant/Machinery Depreciation,,1000.00
1100,Debtors Control Account,2400.00,
1200,Bank Current Account,3100.00,
2100,Creditors Control Account,,900.00
2200,Sales Tax Control Account,,400.00
3000,Ordinary Shares,,100.00
3200,Profit and Loss Account,,6000.00
4000,Sales Type A,,9000.00
4009,Discounts Allowed,100.00,
5000,Materials Purchased,3000.00,
7003,Staff Salaries,2800.00,
8001,Plant/Machinery Depreciation,1000.00,
,Totals:,17400.00,17400.00
"""
MONTH_AND_YEAR = """
Trial Balance,,,,,
As at 30 November 2026,,,,,
,,,,,
Account,Account Type,Debit - Month,Credit - Month,Debit - Year to date,Credit - Year to date
Sales (200),Revenue,,100,,900
Rent (469),Overhead,20,,160,
Business Account,Bank,80,,1240,
Share Capital (950),Equity,,,,500
"""
ROLLED_FORWARD = """
Trial Balance,,,,,
1 November 2026 to 30 November 2026,,,,,
,,,,,
Account No,Account Name,Opening Balance,Debit,Credit,Closing Balance
1200,Bank,1160,100,20,1240
3000,Share Capital,-500,0,0,-500
4000,Sales,-800,0,100,-900
7100,Rent,140,20,0,160
"""


def series(*months):
    rows = (
        f"{day},Sales,,{sales}\n{day},Rent,{rent},\n{day},Bank,{500 + sales - rent},\n{day},Share capital,,500"
        for day, sales, rent in months
    )
    return "\n".join(["Date,Account,Debit,Credit", *rows])


def test_one_trial_balance_gives_the_year_to_date_and_no_month(tmp_path):
    books = books_in(tmp_path, tb=ONE)
    wanted = {
        "revenue": 8900,
        "gross_profit": 5900,
        "ebitda": 3100,
        "profit": 2100,
        "total_assets": 9500,
        "equity": 8200,
    }
    assert {metric: books.value(metric, "year to date") for metric in wanted} == wanted
    assert all(
        "no figure for a part" in books.refusal("revenue", period).message
        for period in ("2026-11", "2026-07-01..2026-09-30")
    )
    assert books.refusal("dso")
    assert books.refusal("cash", "2026-09-30")


def test_a_trial_balance_at_the_end_of_january_need_not_be_of_january_alone(tmp_path):
    assert books_in(tmp_path, tb=ONE.replace("Month 8, November 2026", "31 January 2026")).refusal("revenue", "2026-01")


@pytest.mark.parametrize("text", [MONTH_AND_YEAR, ROLLED_FORWARD], ids=["month and year", "rolled forward"])
def test_a_month_beside_its_year_to_date_gives_both(tmp_path, text):
    books = books_in(tmp_path, export=text)
    assert [books.value("profit", period) for period in ("2026-11", "year to date")] == [80, 740]
    assert (books.value("cash"), books.value("equity"), books.failed) == (1240, 1240, [])
    assert books.refusal("profit", "2026-10")


def test_a_month_is_the_difference_of_two_and_a_missing_month_is_not_guessed(tmp_path):
    books = books_in(
        tmp_path, export=series(("2026-01-31", 100, 30), ("2026-02-28", 250, 60), ("2026-04-30", 600, 120))
    )
    assert [books.value("revenue", period) for period in ("2026-01", "2026-02", "2026-03-01..2026-04-30")] == [
        100,
        150,
        350,
    ]
    assert books.refusal("revenue", "2026-04")
    assert books.refusal("cash", "2026-03")


def test_the_year_starts_where_income_and_costs_start_again(tmp_path):
    books = books_in(
        tmp_path,
        tb=series(
            ("2026-02-28", 1100, 330), ("2026-03-31", 1200, 360), ("2026-04-30", 90, 30), ("2026-05-31", 200, 60)
        ),
    )
    assert books.session.catalog.calendar.year_starts == 4
    assert [books.value("revenue", month) for month in ("2026-03", "2026-04", "2026-05")] == [100, 90, 110]


def test_monthly_movements_are_not_taken_for_a_year_to_date_because_they_grow(tmp_path):
    rows = "\n".join(f"2026-0{n},Sales,{100 + 9 * n}\n2026-0{n},Wages,{40 + n}" for n in range(1, 6))
    assert books_in(tmp_path, actuals=f"Month,Account,Amount\n{rows}").value("revenue", "2026-05") == 145


def test_figures_in_thousands_are_multiplied_out(tmp_path):
    assert (
        books_in(tmp_path, tb=ONE.replace("Period Trial Balance", "Trial Balance (£000)")).value("profit") == 2_100_000
    )


def test_trial_balances_for_periods_that_are_only_numbered_are_not_added_up(tmp_path):
    rows = "\n".join(f"P{n},Sales,,{100 * n}\nP{n},Bank,{100 * n}," for n in (1, 2, 3))
    assert books_in(tmp_path, trial_balance=f"Period,Account,Debit,Credit\n{rows}").refusal("revenue")


def test_trial_balances_whose_dates_cannot_be_read_are_not_added_up(tmp_path):
    rows = "\n".join(f"#{n},Sales,,{100 * n}\n#{n},Bank,{100 * n}," for n in (1, 2, 3))
    assert books_in(tmp_path, trial_balance=f"Period End,Account,Debit,Credit\n{rows}").refusal("revenue")


def test_a_column_for_last_years_end_shows_the_financial_year(tmp_path):
    text = """
        Trial Balance,,,,
        As at 30 November 2026,,,,
        ,,,,
        Account,Account Type,Debit - Year to date,Credit - Year to date,31 Mar 2026
        Sales,Revenue,,900,-1300
        Rent,Overhead,160,,240
        Bank,Bank,1800,,1060
        Retained Earnings,Equity,,1060,
    """
    books = books_in(tmp_path, tb=text)
    assert (books.books.year_starts, books.value("profit", "year to date"), books.value("cash", "2026-03-31")) == (
        4,
        740,
        1060,
    )


def test_a_new_year_starts_again_even_if_nothing_falls(tmp_path):
    rows = [
        f"{day},{row}"
        for day, sales, reserves in (("2025-12-31", 100, 0), ("2026-01-31", 110, 100), ("2026-02-28", 230, 100))
        for row in (f"Sales,,{sales}", f"Retained Earnings,,{reserves}", f"Bank,{sales + reserves},")
    ]
    books = books_in(tmp_path, trial_balance="\n".join(["Period End,Account,Debit,Credit", *rows]))
    assert (books.value("revenue", "2026-01"), books.value("revenue", "2026-02")) == (110, 120)


def test_a_month_that_holds_the_closing_entry_gives_no_income_or_costs(tmp_path):
    books = books_in(
        tmp_path,
        trial_balance="""
            Code,Account,Oct 2025,Nov 2025,Dec 2025,Jan 2026
            1200,Bank,570,60,80,90
            3000,Share capital,-500,0,0,0
            3200,Retained earnings,0,0,-210,0
            4000,Sales,-100,-90,190,-120
            7100,Rent,30,30,-60,30
        """,
    )
    assert (books.value("revenue", "2025-11"), books.value("net_assets", "2025-12")) == (90, 710)
    assert "closing entry" in books.refusal("revenue", "2025").message
