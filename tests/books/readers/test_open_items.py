from datetime import date

import pytest

from tests import grocer
from tests.books.opened import books_in, subtotals

SUMMARY = """
Aged Debtors Summary,,,,,,
As at 30 November 2026,,,,,,
,,,,,,
Contact,Current,< 1 Month,1 Month,2 Months,Older,Total
Ash,100.5,40,,,,140.5
Birch,,,25.25,,-5,20.25
Total,100.5,40,25.25,0,-5,160.75
Percentage of total,62.5%,24.9%,15.7%,0%,-3.1%,100%
"""
WITH_OTHER_FIGURES = """
Aged Debtors Analysis (Summary),,,,,,,,,,
Report Date: 30/11/2026,,,,,,,,,,
,,,,,,,,,,
A/C,Name,Credit Limit,Turnover,Balance,Future,Current,Period 1,Period 2,Period 3,Older
ASH01,Ash,5000,9000,140.5,0,100.5,40,0,0,0
BIR01,Birch,1000,700,20.25,0,0,0,25.25,0,-5
,Totals:,,9700,160.75,0,100.5,40,25.25,0,-5
"""
UNDER_CUSTOMERS = """
Aged Receivables Detail,,,,,,,
As at 30 November 2026,,,,,,,
,,,,,,,
Invoice Date,Invoice Number,Due Date,Current,< 1 Month,1 Month,Older,Total
Ash,,,,,,,
15 Nov 2026,INV-9,15 Dec 2026,100.5,,,,100.5
20 Oct 2026,INV-7,19 Nov 2026,,40,,,40
Total Ash,,,100.5,40,0,0,140.5
Birch,,,,,,,
15 Sep 2026,INV-3,15 Oct 2026,,,25.25,,25.25
15 Mar 2026,CN-1,15 Mar 2026,,,,-5,-5
Total Birch,,,0,0,25.25,-5,20.25
Total,,,100.5,40,25.25,-5,160.75
"""
UNDER_AGES = """
A/R Aging Detail,,,,,,,
"As of November 30, 2026",,,,,,,
,,,,,,,
,Date,Transaction Type,Num,Customer,Due Date,Amount,Open Balance
91 or more days past due,,,,,,,
,03/15/2026,Credit Memo,1,Birch,03/15/2026,-5.00,-5.00
Total for 91 or more days past due,,,,,,-5.00,-5.00
1 - 60 days past due,,,,,,,
,09/15/2026,Invoice,3,Birch,10/15/2026,80.00,25.25
,10/20/2026,Invoice,7,Ash,11/19/2026,40.00,40.00
Total for 1 - 60 days past due,,,,,,120.00,65.25
Current,,,,,,,
,11/15/2026,Invoice,9,Ash,12/15/2026,100.50,100.50
Total for Current,,,,,,100.50,100.50
TOTAL,,,,,,215.50,160.75
"""
SHAPES = {name: text for name, text in globals().items() if name.isupper() and isinstance(text, str)}
ITEMS = "Supplier,Ref,Date,Due Date,Outstanding\nFenn,1,2026-09-20,2026-10-31,-70\nHolt,2,2026-10-20,2026-11-05,-30"
LEDGER = """
    Date,Journal,Account,Debit,Credit
    2026-09-01,1,Bank,500,
    2026-09-01,1,Share capital,,500
    2026-09-20,2,Rent,70,
    2026-09-20,2,Trade creditors,,70
    2026-10-20,3,Rent,30,
    2026-10-20,3,Trade creditors,,30
    2026-11-20,4,Trade creditors,70,
    2026-11-20,4,Bank,,70
"""


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_list_gives_the_same_debts_at_its_own_date(tmp_path, shape):
    books = books_in(tmp_path, export=SHAPES[shape], today=date(2027, 3, 1))
    assert (books.by("receivables", "customer"), books.value("overdue_receivables")) == (
        {"Ash": 140.5, "Birch": 20.25},
        60.25,
    )
    grid = books.statement("aged_receivables")
    assert (grid.statement.title, float(subtotals(grid, grid.column("amount"))["total"])) == (
        "Aged receivables at 30 Nov 2026",
        160.75,
    )
    assert books.refusal("receivables", "2026-10")


def test_a_list_with_no_date_is_as_at_the_month_end_on_which_it_ties(tmp_path):
    books = books_in(tmp_path, creditors=ITEMS, ledger=LEDGER)
    assert books.statement("aged_payables").statement.title == "Aged payables at 31 Oct 2026"
    assert (books.by("open_payables", "ageing"), books.failed) == ({"Current": 100}, [])


def test_a_list_that_does_not_tie_warns_on_what_is_owed_and_on_nothing_else(tmp_path):
    books = books_in(tmp_path, creditors=ITEMS.replace("-70", "-75"), ledger=LEDGER)
    assert books.failed == ["open-items-tie"]
    assert ["check-failed" in books.warnings(metric) for metric in ("open_payables", "payables", "cash", "spend")] == [
        True,
        True,
        False,
        False,
    ]


def test_a_short_list_with_no_date_and_no_ledger_is_aged_on_the_day_of_asking(tmp_path):
    assert books_in(tmp_path, creditors=ITEMS, today=date(2026, 11, 2)).value("overdue_payables") == 70


def test_a_summary_tells_what_is_over_an_age_only_where_a_column_starts(tmp_path):
    summary = "Customer,Current,1 - 30,31 - 60,61 - 90,91 and over\nAsh,1,2,3,4,5\nBirch,6,7,8,9,10"
    books = books_in(tmp_path, aged_debtors=summary).books
    assert [books.ages_over("open_invoices", days) for days in (60, 45)] == [("61 - 90", "91 and over"), ()]


def test_a_bill_with_a_date_of_payment_is_not_owed_whatever_the_list_is_called(tmp_path):
    rows = "Invoice,Vendor,Invoice Date,Due Date,Payment Date,Amount\n"
    rows += "B1,Ash,2025-04-02,2025-05-02,2025-05-01,700\n"
    rows += "B2,Elm,2025-05-14,2025-06-14,,40\nB3,Ash,2025-06-20,2025-07-20,,2\n"
    outcome = grocer.ask("How much is still unpaid?", grocer.write(tmp_path, {"invoice_aging.csv": rows}))
    assert outcome.figures[0].value == 42


def test_an_amount_due_that_stays_when_it_is_paid_is_not_what_is_owed(tmp_path):
    rows = "Ash,2026-01-31,40,40\nBirch,2026-02-28,70,70\nCole,2026-03-31,25,0"
    assert books_in(tmp_path, invoices=f"Customer,Due Date,Amount Due,Amount Paid\n{rows}").books is None
