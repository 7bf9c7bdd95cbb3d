"""A bank's, a card's or a processor's list of transactions: its amounts, its balances and the rows that are neither."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from tests.datasets.folders import ASKS, figure, run, session_on, table
from tests.grocer import ask, write

FLOWS = ("spend", "receipts")


def figures(content, *metrics, name="a.csv", **query):
    with session_on({name: content}) as session:
        return [run(session, metric, **query) for metric in metrics]


def statement(chance):
    """Entries of several to a day, each as its date, its amount and the balance after it."""
    balance, day, entries = Decimal(chance.randint(1000, 90000)) / 100, date(2025, 3, 13), []
    for _ in range(14):
        amount = Decimal(chance.randint(100, 9000)) / 100 * chance.choice((-1, -1, 1))
        balance, day = balance + amount, day + timedelta(chance.random() < 0.3)
        entries.append((day, amount, balance))
    return entries


LAYOUTS = {
    "Päivä,Selite,Tapahtuma,Jäännös": lambda amount, after: f"{amount},{after}",
    "Päivä,Selite,Otto,Pano,Jäännös": lambda amount, after: (
        f"{-amount},,{after}" if amount < 0 else f",{amount},{after}"
    ),
    "Päivä,Selite,Laji,Tapahtuma,Jäännös": lambda amount, after: f"{'PO'[amount < 0]},{abs(amount)},{after}",
    "": lambda amount, after: f"{after - amount},{amount}",
}


@pytest.mark.parametrize("header", LAYOUTS)
def test_a_balance_that_rolls_forward_shows_the_amounts_in_any_language(header):
    entries = statement(random.Random(header))
    rows = [f"{day},Row {n},{LAYOUTS[header](amount, after)}" for n, (day, amount, after) in enumerate(entries)]
    amounts = [float(amount) for _, amount, _ in entries]
    opening = float(entries[0][2]) - amounts[0]
    found = figures(table(header, *rows[:: -1 if header else 1]).lstrip(), *FLOWS, "opening_balance")
    assert found == pytest.approx([-sum(a for a in amounts if a < 0), sum(a for a in amounts if a > 0), opening])


@pytest.mark.parametrize("seed", range(3))
def test_the_closing_balance_does_not_depend_on_the_order_of_the_rows(seed):
    chance = random.Random(seed)
    entries = statement(chance)
    rows = [f"{day},Row,{amount},{after}" for day, amount, after in chance.sample(entries, len(entries))]
    assert figures(table("Date,Text,Amount,Balance", *rows), "balance") == [float(entries[-1][2])]


def test_shares_of_a_bill_are_no_balance():
    rows = [f"2025-03-1{n},Meal,{2 * n}.50,{n}.25,-{n}.25" for n in range(1, 8)]
    with session_on({"a.csv": table("Date,Description,Price paid,Ann,Bo", *rows)}) as session:
        assert session.data.tables[0].direction is None


def test_a_balance_follows_the_day_of_booking():
    rows = ["2025-03-28,2025-03-29,-1,9", "2025-03-31,2025-03-31,-2,7", "2025-03-30,2025-04-01,-4,3"]
    content = table("Transaction date,Booking date,Amount,Balance", *rows)
    assert figures(content, "balance") + figures(content, "balance", period="2025-03") == [3, 7]
    authored = "version: 1\ntables: {a: {time: transaction_date}}"
    with session_on({"a.csv": content}, authored=authored) as session:
        assert run(session, "balance") == 3


def test_a_flaw_in_an_accounts_number_does_not_make_two_accounts():
    rows = ["A1,2025-03-03,-1,9", "A1,2025-03-04,-2,7", "A1x,2025-03-05,-4,3", "A1,2025-03-06,-1,2"]
    assert figures(table("IBAN,Date,Amount,Balance", *rows), "balance") == [2]


def test_a_last_balance_that_nothing_proves_is_asked_about():
    files = {"a.csv": table("Date,Text,Amount,Balance", "2025-03-03,Fuel,-1,50", "2025-03-03,Rent,-2,70")}
    assert [figure(files, "balance"), figure(files, "balance", ("order", "a", "newest-first"))] == [ASKS, 50]


def test_an_account_that_the_last_date_lacks_is_asked_about():
    files = {"a.csv": table("Date,Account,Balance", "2025-02-28,Deposit,8", "2025-02-28,Main,1", "2025-03-31,Main,2")}
    assert [figure(files, "balance"), figure(files, "balance", ("quiet", "a", "unchanged"))] == [ASKS, 10]


ENTRIES = ("2025-02-14,Fuel,-1.00", "2025-03-14,Ash,8.00", "2025-03-25,Rent,-2.00")


@pytest.mark.parametrize(
    "content",
    [
        table("Date,Text,Amount", "2025-02-01,Saldo anterior,64.00", *ENTRIES, "2025-03-31,S A L D O,69.00"),
        table("Date,Text,Amount", "2025-02-01,Opening balance as of 01/02/2025,64", *ENTRIES),
        table('Alter Kontostand,"64,00 EUR"\nNeuer Kontostand,"69,00 EUR"\nDate,Text,Amount', *ENTRIES),
    ],
)
def test_printed_balances_are_no_transactions_and_give_every_dates_balance(content):
    assert figures(content, "count(a)", *FLOWS, "opening_balance", "balance") == [3, 3, 8, 64, 69]
    assert figures(content, "balance", period="2025-02") == [63]


def test_a_statements_own_totals_are_known_by_their_sums():
    rows = [f"2025-03-1{n},Shop,{n},D" for n in (1, 2, 4, 8)] + ["2025-03-19,Ash,32,K"]
    totals = "2025-03-31,Obrat,15,D", "2025-03-31,Obrat,32,K"
    assert figures(table("Date,Text,Amount,D/K", *rows, *totals), "count(a)", *FLOWS) == [5, 15, 32]
    assert figures(table("Date,Text,Amount,D/K", *rows, "2025-03-31,Rent,15,D"), *FLOWS) == [30, 32]


@pytest.mark.parametrize(
    "content",
    [
        table("Date,Text,Amount", "Pending,Cafe,-64.00", *ENTRIES),
        table("Date,Text,Amount,Status", *(f"{row},Posted" for row in ENTRIES), "2025-03-26,Cafe,-64.00,Pending"),
    ],
)
def test_pending_rows_are_left_out_unless_a_decision_counts_them(content):
    assert [figure({"a.csv": content}, "spend", *made) for made in ([], [("void", "a", "count")])] == [3, 67]


def test_a_mark_that_says_neither_way_is_asked_about():
    rows = "2025-03-03,Withdrawal,1", "2025-03-04,Deposit,8", "2025-03-05,Fee,2", "2025-03-06,Sweep,4"
    files = {"a.csv": table("Date,Type,Amount", *rows)}
    assert [figure(files, "spend"), figure(files, "spend", ("side", "a.Type.Sweep", "out"))] == [ASKS, 7]


def test_a_transfer_to_savings_is_money_out_but_not_spend():
    content = table("Date,Text,Amount", *ENTRIES, "2025-03-26,Transfer to savings,-16.00")
    assert figures(content, "spend", "money_out") == [3, 19]


def test_a_cards_repayment_shows_its_sign_whatever_the_file_is_called():
    rows = "2025-03-03,Fuel,1", "2025-03-04,Rent,2", "2025-03-05,PAYMENT - THANK YOU,-8", "2025-03-06,Fuel,-0.5"
    assert figures(table("Date,Description,Amount", *rows), "spend", "refunds", name="statement.csv") == [3, 0.5]


def test_a_processors_fees_are_costs_and_its_payouts_are_not_sales():
    rows = "2025-03-03,charge,16,-1,15", "2025-03-04,refund,-2,0,-2", "2025-03-05,payout,-8,0,-8"
    assert figures(table("Date,Type,Amount,Fee,Net", *rows), "receipts", "fee", "refunds", "payouts") == [16, 1, 2, 8]


def test_an_amount_in_the_accounts_currency_is_not_split_by_the_shops():
    rows = "2025-03-03,Fuel,-1,USD", "2025-03-04,Rent,-2,EUR"
    assert figures(table("Date,Text,Amount (EUR),Currency", *rows), "spend") == [3]


def test_a_date_that_is_printed_once_holds_for_its_day():
    rows = "2025-02-14,Fuel,1,", ",Rent,2,", "2025-03-14,Ash,,8", ",Rent,4,"
    assert figures(table("Date,Text,Paid out,Paid in", *rows), "spend", period="2025-02") == [3]


def test_a_date_that_cannot_be_read_holds_up_only_a_question_of_dates():
    content = table("Date,Text,Amount", *ENTRIES, "mid 2025,Cafe,-4.00")
    assert figures(content, "spend") + figures(content, "spend", period="2025-03") == [7, ASKS]


def test_an_amount_that_only_the_balance_shows_is_asked_about():
    rows = "2025-03-03,Fuel,-1,9", "2025-03-04,Rent,,7", "2025-03-05,Ash,-4,3"
    assert figures(table("Date,Text,Amount,Balance", *rows), "spend", "balance") == [ASKS, 3]


def test_opening_and_closing_balances_are_known_by_their_arithmetic():
    content = table("Date,Text,Amount", "2025-02-01,Stanje staro,64.00", *ENTRIES, "2025-03-31,Stanje novo,69.00")
    assert figures(content, *FLOWS, "opening_balance", "balance", name="bank.csv") == [3, 8, 64, 69]


def test_an_undated_amount_that_may_be_a_total_is_asked_about():
    rows = "2025-03-13,Ash,Ink,1", "2025-03-14,Elm,Ink,2", "2025-03-15,Oak,Ink,4", ",Ukupno,,7.5"
    files = {"spend.csv": table("Date,Supplier,For,Amount", *rows)}
    assert [figure(files, "spend"), figure(files, "spend", ("undated", "spend", "leave-out"))] == [ASKS, 7]


def test_balances_too_large_to_square_are_still_ordered():
    rows = "2025-03-03,Rent,-7000000000,83000000000", "2025-03-03,Ash,40000000000,90000000000"
    assert figures(table("Date,Text,Amount,Balance", *rows), "balance") == [83e9]


@pytest.mark.parametrize("count", [20, 300])
def test_a_name_picks_every_row_whose_description_holds_it(tmp_path, count):
    rows = [f"2025-03-14,POS {name}*{n},-1" for n in range(count) for name in ("SHELL OIL", "Grocer")]
    data = write(tmp_path, {"bank.csv": table("Date,Description,Amount", *rows, "2025-03-15,SHELL,-0.5")})
    assert ask("How much did we spend at Shell?", data).figures[0].value == count + 0.5


def test_a_statement_whose_dates_lack_a_year_still_has_a_direction():
    rows = "'06/07,Rent,7.50,DB,92.50", "'08/07,Ash,20.00,CR,112.50", "'31/07,Ink,2.00,DB,110.50"
    assert figures(table("Date,Description,Amount,,Balance", *rows), *FLOWS, "closing_balance") == [9.5, 20, 110.5]


def test_undated_balances_that_do_not_tie_are_never_added_up():
    rows = "03 Jan,Grocer,20.00,,980.00", "05 Jan,Salary,,500.00,1400.00", "09 Jan,Rent,300.00,,1150.00"
    files = {"a.csv": table("Date,Description,Paid out,Paid in,Balance", *rows)}
    assert [figure(files, "balance"), figure(files, "spend")] == [ASKS, 320]
    ways = "oldest-first", "newest-first"
    assert [figure(files, "closing_balance", ("order", "a", way)) for way in ways] == [1150, 980]


def test_the_debits_of_a_day_book_are_not_spend():
    rows = "2025-03-13,Ash,Sales,1,70.50,", "2025-03-14,Elm,Sales,2,20.00,", "2025-03-15,Ash,Receipt,3,,70.50"
    with session_on({"a.csv": table("Date,Particulars,Vch Type,Vch No.,Debit,Credit", *rows)}) as session:
        assert "spend" not in session.catalog.metrics


def test_the_card_is_the_account_that_its_folder_names(tmp_path):
    rows = "2025-03-13,Grocer,-7.50", "2025-03-14,Inn,-2.00", "2025-03-15,Payment received,5.00"
    data = write(tmp_path / "card", {"export.csv": table("Date,Description,Amount", *rows)})
    assert ask("How much did we spend on the card?", data).figures[0].value == 9.5


def test_accounts_that_money_moves_between_are_no_ledger():
    moves = "2025-03-03,Main,Move to Tax Pot,-12", "2025-03-03,Tax Pot,Move from Main,12"
    rows = "2025-03-01,Main,Ash,50", *moves, "2025-03-10,Main,Ink,-3", "2025-03-18,Main,Tea,-1"
    assert figures(table("Date,Account,Description,Amount", *rows), *FLOWS) == [4, 50]


def test_a_charge_that_ended_in_an_error_is_not_money():
    rows = "t1,2025-03-02,Approved,120", "t2,2025-03-03,Error,33", "t3,2025-03-04,Approved,60"
    assert figures(table("Ref,Date,Result,Amount", *rows), "amount") == [180]


def test_the_refunds_of_a_till_hold_tax_and_partial_refunds(tmp_path):
    rows = "2025-03-13,90,9,0,99,Payment", "2025-03-14,-50,-5,0,-55,Refund", "2025-03-15,0,0,-12,-12,Refund"
    till = table("Date,Net Sales,Tax,Partial Refunds,Total Collected,Event Type", *rows)
    assert figures(till, "refunds", "revenue") == [67, 40]
    assert ask("sales after refunds", write(tmp_path, {"till.csv": till})).figures[0].value == 40


@pytest.mark.parametrize(("header", "has_revenue"), [("Symbol", False), ("Fund name", False), ("Product", True)])
def test_trades_in_securities_are_not_revenue(header, has_revenue):
    rows = "2025-03-13,Buy,ASH,10,20.50", "2025-03-14,Sell,ELM,5,40.00"
    with session_on({"a.csv": table(f"Date,Action,{header},Quantity,Price", *rows)}) as session:
        assert ("revenue" in session.catalog.metrics) == has_revenue
