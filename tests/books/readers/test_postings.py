import pytest

from tests.books.opened import books_in

CAPTIONED = """
Date:,08/12/2026,Wrenfield Joinery Ltd,,,,,,,Page:,1
Time:,09:12:44,Nominal Activity,,,,,,,,
,,,,,,,,,,
N/C:,1200,Name:,Bank Current Account,,,,Account Balance:,1700.00 DR,,
No,Type,Date,Account,Ref,Details,Dept,T/C,Value,Debit,Credit
1,JD,01/04/2026,1200,O/Bal,Opening Balance,0,T9,1000.00,1000.00,-
3,BR,15/04/2026,1200,R1,Counter sales,0,T1,900.00,900.00,-
4,BP,28/04/2026,1200,P1,April rent,0,T0,200.00,-,200.00
,,,,,,,,Totals:,1900.00,200.00
,,,,,,,,History Balance:,1700.00,
,,,,,,,,,,
N/C:,3000,Name:,Ordinary Shares,,,,Account Balance:,1000.00 CR,,
No,Type,Date,Account,Ref,Details,Dept,T/C,Value,Debit,Credit
2,JC,01/04/2026,3000,O/Bal,Opening Balance,0,T9,1000.00,-,1000.00
,,,,,,,,Totals:,,1000.00
,,,,,,,,History Balance:,,1000.00
,,,,,,,,,,
N/C:,4000,Name:,Sales Type A,,,,Account Balance:,900.00 CR,,
No,Type,Date,Account,Ref,Details,Dept,T/C,Value,Debit,Credit
3,BR,15/04/2026,1200,R1,Counter sales,0,T1,900.00,-,900.00
,,,,,,,,Totals:,,900.00
,,,,,,,,History Balance:,,900.00
,,,,,,,,,,
N/C:,7100,Name:,Rent,,,,Account Balance:,200.00 DR,,
No,Type,Date,Account,Ref,Details,Dept,T/C,Value,Debit,Credit
4,BP,28/04/2026,1200,P1,April rent,0,T0,200.00,200.00,-
,,,,,,,,Totals:,200.00,
,,,,,,,,History Balance:,200.00,
"""
BALANCE_ON_THE_HEADING = """
Account,Type,Date,Document Number,Name,Debit,Credit,Balance
1200 - Bank,,,,,,,1000.00
,Deposit,4/15/2026,D1,Ash,900.00,,1900.00
,Check,4/28/2026,C1,Gorse,,200.00,1700.00
Total - 1200 - Bank,,,,,900.00,200.00,1700.00
3000 - Capital Stock,,,,,,,-1000.00
Total - 3000 - Capital Stock,,,,,0.00,0.00,-1000.00
4000 - Sales,,,,,,,0.00
,Deposit,4/15/2026,D1,Ash,,900.00,-900.00
Total - 4000 - Sales,,,,,0.00,900.00,-900.00
6000 - Expenses,,,,,,,0.00
6100 - Rent,,,,,,,0.00
,Check,4/28/2026,C1,Gorse,200.00,,200.00
Total - 6100 - Rent,,,,,200.00,0.00,200.00
Total - 6000 - Expenses,,,,,200.00,0.00,200.00
"""
DATED_ONCE = """
Date,Transaction Type,Num,Name,Account,Debit,Credit
04/01/2026,Journal Entry,1,,Checking,1000.00,
,,,,Common Stock,,1000.00
,,,,,1000.00,1000.00
04/15/2026,Deposit,2,Ash,Checking,900.00,
,,,,Sales,,900.00
,,,,,900.00,900.00
04/28/2026,Check,3,Gorse,Checking,,200.00
,,,,Rent,200.00,
,,,,,200.00,200.00
"""
RUNNING_BALANCE_ALONE = """
Date,Account Code,Account,Reference,Debit,Credit,Balance
2026-04-15,1200,Bank,R1,900,,1900
2026-04-28,1200,Bank,P1,,200,1700
2026-04-20,2300,Bank Loan,L1,30,,-970
2026-04-20,1400,Prepayments,L1,,30,-30
2026-04-15,4000,Sales,R1,,900,-900
2026-04-28,7100,Rent,P1,200,,200
"""
NEGATIVE_CREDITS = """
Date,GL Code,Account Description,Journal,Debit,Credit
2026-04-01,1200,Bank,1,1000,
2026-04-01,3000,Share Capital,1,,-1000
2026-04-15,1200,Bank,2,900,
2026-04-15,4000,Turnover,2,,-900
2026-04-28,7100,Rent,3,200,
2026-04-28,1200,Bank,3,,-200
"""
WITH_A_FOREIGN_AMOUNT = """
Posting Date,Document No.,G/L Account No.,G/L Account Name,Currency Code,Source Currency Amount,Amount (LCY),VAT Amount
2026-04-01,1,1200,Bank,GBP,1000,1000,0
2026-04-01,1,3000,Share Capital,GBP,-1000,-1000,0
2026-04-15,2,1200,Bank,EUR,1050,900,0
2026-04-15,2,4000,Sales,EUR,-1050,-900,0
2026-04-28,3,7100,Rent,GBP,200,200,40
2026-04-28,3,1200,Bank,GBP,-200,-200,0
"""
BESIDE_THE_CUSTOMERS_ACCOUNT = """
No,Type,Account,Nominal,Name,Year,Period,Date,Details,Dr,Cr
1,JD,-,1200,Bank,2026,1,01/04/2026,Capital,1000,
2,JC,-,3000,Ordinary Shares,2026,1,01/04/2026,Capital,,1000
3,BR,ASH,1200,Bank,2026,1,15/04/2026,Counter,500,
4,BR,ASH,4000,Sales,2026,1,15/04/2026,Counter,,500
5,BR,BIRCH,1200,Bank,2026,1,16/04/2026,Counter,400,
6,BR,BIRCH,4000,Sales,2026,1,16/04/2026,Counter,,400
7,BP,GORSE,7100,Rent,2026,1,28/04/2026,April,200,
8,BP,GORSE,1200,Bank,2026,1,28/04/2026,April,,200
"""
SHAPES = {name: text for name, text in globals().items() if name.isupper() and isinstance(text, str)}
TRADING = """
    Date,Journal,Account,Type,Memo,Debit,Credit
    2025-03-03,1,Bank,Bank,,900,
    2025-03-03,1,Sales,Income,,,900
    2025-06-09,2,Rent,Expense,,350,
    2025-06-09,2,Bank,Bank,,,350
"""


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_ledger_gives_the_same_month(tmp_path, shape):
    books = books_in(tmp_path, export=SHAPES[shape])
    assert [books.value(metric, "2026-04") for metric in ("revenue", "profit", "cash")] == [900, 700, 1700]
    assert (books.failed, books.books.has_postings) == ([], True)


def test_without_opening_balances_there_is_only_a_movement(tmp_path):
    books = books_in(tmp_path, ledger=TRADING)
    assert "no opening balances" in books.refusal("cash").message
    assert books.value("cash_movement") == 550


def test_a_balance_sheet_at_any_month_end_gives_the_ledger_its_opening_balances(tmp_path):
    sheet = """
        Balance Sheet,
        As at 30 June 2025,
        ,
        Account,Amount
        Assets,
          Bank,2550
        Total Assets,2550
        Equity,
          Share capital,2000
          Current Year Earnings,550
        Total Equity,2550
    """
    books = books_in(tmp_path, ledger=TRADING, sheet=sheet)
    assert [books.value("cash", day) for day in ("2025-02-28", "2025-03-03", "2025-06-30")] == [2000, 2900, 2550]


@pytest.mark.parametrize("day", ["2025-12-31", "2026-01-01"])
def test_closing_entries_do_not_zero_the_year(tmp_path, day):
    closing = (
        f"{day},3,Sales,Income,,900,\n    {day},3,Rent,Expense,,,350\n    {day},3,Retained Earnings,Equity,,,550\n"
    )
    books = books_in(
        tmp_path, ledger=f"{TRADING}    {closing}    2026-01-09,4,Bank,Bank,,5,\n    2026-01-09,4,Sales,Income,,,5"
    )
    assert (books.value("profit", "2025"), books.value("revenue", "2026-01")) == (550, 5)


def test_an_adjustment_to_reserves_and_a_year_end_accrual_are_not_closing_entries(tmp_path):
    more = """\
    2025-12-31,3,Sales,Income,Prior year adjustment,100,
    2025-12-31,3,Retained Earnings,Equity,Prior year adjustment,,100
    2025-12-31,4,Rent,Expense,Year end accrual,30,
    2025-12-31,4,Accruals,Liability,Year end accrual,,30"""
    assert books_in(tmp_path, ledger=TRADING + more).value("profit") == 420


def test_opening_balances_that_are_repeated_each_year_count_once(tmp_path):
    more = """\
    2025-01-01,0,Bank,Bank,Opening balance,100,
    2025-01-01,0,Share capital,Equity,Opening balance,,100
    2026-01-01,5,Bank,Bank,Opening balance,650,
    2026-01-01,5,Share capital,Equity,Opening balance,,100
    2026-01-01,5,Retained earnings,Equity,Opening balance,,550
    2026-01-20,6,Rent,Expense,,50,
    2026-01-20,6,Bank,Bank,,,50"""
    books = books_in(tmp_path, ledger=TRADING + more)
    assert (books.value("cash"), books.value("equity"), books.value("receipts")) == (600, 600, 900)


def test_postings_with_no_date_are_disclosed(tmp_path):
    books = books_in(tmp_path, ledger=TRADING + "    ,9,Rent,Expense,,40,")
    assert "undated-rows" in books.warnings("profit")


def test_billed_is_not_paid_and_a_transfer_is_neither(tmp_path):
    ledger = """
        Date,Journal,Account,Name,Debit,Credit
        2026-04-02,1,Trade Debtors,Ash,500,
        2026-04-02,1,Sales,Ash,,500
        2026-04-02,1,Cost of Sales,Ash,120,
        2026-04-02,1,Stock,,,120
        2026-04-03,2,Stock,Fenn,300,
        2026-04-03,2,Trade Creditors,Fenn,,300
        2026-04-20,3,Trade Creditors,Fenn,100,
        2026-04-20,3,Current Account,Fenn,,100
        2026-04-21,4,Deposit Account,,70,
        2026-04-21,4,Current Account,,,70
    """
    books = books_in(tmp_path, ledger=ledger)
    assert (books.value("payments"), books.value("spend", supplier="Fenn")) == (100, 300)
    assert (books.by("revenue", "customer"), "Ash" in books.by("spend", "supplier")) == ({"Ash": 500}, False)


@pytest.mark.parametrize(
    "text",
    [
        "date,account,debit,credit\n2026-01-05,Checking,5,\n2026-01-06,Savings,,9",
        "date,account,amount\n2026-01-05,Acme Sales Inc,5\n2026-01-06,Birch Legal,9\n2026-01-07,Cole,4",
        "Category,Amount\nSales,10\nMarketing,20",
    ],
    ids=["bank", "customers", "departments"],
)
def test_other_tables_with_accounts_are_no_books(tmp_path, text):
    assert books_in(tmp_path, export=text).books is None


@pytest.mark.parametrize(
    ("periods", "first_month"),
    [(("7", "8"), 4), (("P04", "P05"), 7), (("10", "11"), None), (("A", "B"), None)],
)
def test_numbered_periods_show_the_financial_year(tmp_path, periods, first_month):
    rows = [
        f"{day},{period},{row}"
        for day, period in zip(("2026-10-05", "2026-11-06"), periods, strict=True)
        for row in ("Sales,,90", "Bank,90,")
    ]
    ledger = "\n".join(["Date,Period No,Account,Debit,Credit", *rows])
    assert books_in(tmp_path, gl=ledger).books.year_starts == first_month


def test_a_row_that_names_both_accounts_is_two_postings(tmp_path):
    books = books_in(
        tmp_path,
        journal="""
            Date,Debit Account,Credit Account,Amount
            2025-01-13,1200 Bank,3000 Share capital,500
            2025-01-14,1200 Bank,4000 Sales,90
            2025-01-15,7100 Rent,1200 Bank,40
        """,
    )
    assert (books.value("profit"), books.value("cash"), books.failed) == (50, 550, [])


def test_the_column_that_adds_up_to_nothing_is_the_amount_whatever_its_header(tmp_path):
    books = books_in(
        tmp_path,
        entries="""
            Date,Nominal Code,Nominal Description,Account Name,Goods In Sterling,URN
            2025-01-14,4000,Sales,Ash,-90,7
            2025-01-14,1100,Trade debtors,Ash,90,7
            2025-01-15,4000,Sales,Birch,-30,8
            2025-01-15,1100,Trade debtors,Birch,30,8
        """,
    )
    assert books.by("revenue", "customer") == {"Ash": 90, "Birch": 30}
