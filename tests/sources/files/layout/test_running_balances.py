from tests.sources.files.saved import csv

ENTRIES = ["2025-03-01,Sale,100,,600", "2025-03-31,Rent,,40,560", "2025-03-31,Sale,25,,585", "2025-03-31,Fee,,5,580"]
HEADER = "Date,Details,Paid in,Paid out,Balance"


def test_only_the_last_balance_of_a_day_is_kept_and_that_is_said():
    statement = csv("\n".join([HEADER, *ENTRIES]))
    assert statement.values("Balance") == [600, None, None, 580]
    assert "running balance" in statement.notes


def test_a_statement_may_run_from_newest_to_oldest():
    assert csv("\n".join([HEADER, *reversed(ENTRIES)])).values("Balance") == [580, None, None, 600]


def test_each_account_keeps_its_own_last_balance():
    rows = ["Main,10,110", "Savings,7,507", "Main,-30,80", "Savings,1,508"]
    statement = csv("Date,Account,Amount,Balance\n" + "".join(f"2025-03-31,{row}\n" for row in rows))
    assert statement.values("Balance") == [None, None, 80, 508]


def test_balances_that_do_not_follow_from_one_another_are_all_kept():
    rows = ["Ada,100,40", "Ben,70,70", "Cyd,90,15"]
    invoices = csv("Date,Customer,Amount,Balance\n" + "".join(f"2025-03-31,{row}\n" for row in rows))
    assert (invoices.values("Balance"), invoices.notes) == ([40, 70, 15], "")
