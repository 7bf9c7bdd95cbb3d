from milliner.decisions import Decisions
from tests.books.opened import books_in, opened

PERIODS = """
    Year,Period,Code,Account,Debit,Credit
    2026/27,1,1200,Bank,150,
    2026/27,1,3000,Share capital,,50
    2026/27,1,4000,Sales,,100
    2026/27,2,1200,Bank,280,
    2026/27,2,3000,Share capital,,50
    2026/27,2,4000,Sales,,230
"""


def test_periods_across_are_dated_by_the_title_and_those_to_come_are_not_noughts(tmp_path):
    books = books_in(
        tmp_path,
        report="""
            Trial balance for the year ending 30 June 2027,,,,,,
            N/C,Name,B/Fwd,Period 1,Period 2,Period 3,Balance
            1200,Bank,50,70,90,0,210
            3000,Share capital,-50,0,0,0,-50
            4000,Sales,0,-100,-130,0,-230
            7100,Rent,0,30,40,0,70
        """,
    )
    assert (books.value("revenue", "2026-08"), books.value("cash", "2026-07"), books.value("cash")) == (130, 120, 210)
    assert "not the same as zero" in books.refusal("revenue", "2026-09").message


def test_the_start_of_the_year_is_asked_for_where_nothing_shows_it(tmp_path):
    choices = books_in(tmp_path, trial_balance=PERIODS).refusal("revenue").choices
    [october] = [choice.decision for choice in choices if choice.label == "October"]
    assert opened(tmp_path, decisions=Decisions((october,))).value("revenue", "2026-11") == 130


def test_a_budget_takes_its_year_from_the_ledgers_own_periods(tmp_path):
    books = books_in(
        tmp_path,
        ledger="""
            Date,Period,Code,Account,Amount
            2026-05-14,2,4000,Sales,-90
            2026-05-14,2,1200,Bank,90
        """,
        budget="Budget 2026/27,,,\nCode,Account,P1,P2\n4000,Sales,70,80",
    )
    assert books.against("revenue", "budget", "2026-05") == (90, 80)


def test_periods_that_cannot_be_dated_are_not_added_up_as_their_year(tmp_path):
    thirteenth = PERIODS.replace("2026/27,2", "2026/27,13").replace("2026/27", "2027")
    assert books_in(tmp_path, trial_balance=thirteenth).books is None
