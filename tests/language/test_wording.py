"""Readings that depend on how other people's tables are named and laid out."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

LINES = {
    "orders.csv": """order_id,order_date,customer,channel,product,amount
1,2025-01-05,Ada,Web,Mug,10
1,2025-01-05,Ada,Web,Cap,25
2,2025-02-09,Ben,Store,Mug,30
3,2025-02-11,Ada,Web,Tee,4
"""
}
LEDGER = {
    "ledger.csv": """date,account,account_type,category,debit,credit
2025-01-05,Sales,Income,Online,,500
2025-01-05,Bank,Asset,Online,500,
2025-01-09,Rent,Expense,Admin,100,
2025-01-09,Wages,Expense,Online,60,
2025-01-09,Bank,Asset,Admin,,160
"""
}
GARAGE = {
    "cars.csv": """car_id,car_name,year,cost,weight_kg,created_at
1,Alpha,2019,900,1000,2024-05-02
2,Bravo,2021,700,1400,2024-05-03
3,Comet,2022,500,1200,2024-06-09
""",
    "sales.csv": "sale_id,car_id,sale_date,sale_price\n11,1,2025-01-04,950\n12,3,2025-02-06,990\n",
}
COLLEGE = {
    "schools.csv": "school_id,school,founded,enrolment,fees_million\n1,Elm,1880,300,4\n2,Oak,1950,500,9\n",
    "students.csv": """student_id,fname,lname,sex,age,major,bursary,school_id
21,Ann,Lee,F,19,600,,1
22,Bob,Ray,M,23,600,50,1
23,Cat,Fox,F,21,520,0,2
""",
}
TRADES = {
    "trades.csv": """trade_id,side,status,opened_date,cancelled_date,shares
1,buy,done,2025-01-03,,10
2,sell,done,2025-01-08,,4
3,sell,cancelled,2025-01-20,2025-02-02,3
"""
}
CODED = {
    "ledger.csv": """date,account_code,account_name,account_type,debit,credit
2025-01-09,6000,Rent,Expense,100,
2025-01-09,6100,Wages,Expense,60,
2025-01-09,1000,Bank,Asset,,160
"""
}

lines, ledger, garage, college, trades, coded = map(shop_of, (LINES, LEDGER, GARAGE, COLLEGE, TRADES, CODED))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many orders are there", [(3,)]),
        ("number of orders by channel", [("Store", 1), ("Web", 2)]),
        ("what was our biggest order", [(1, 35)]),
        ("how many orders were over 20", [(2,)]),
        ("average order", [(23,)]),
        ("which channel do most of our orders come from", [("Web", 2)]),
        ("sales in the Store or for mugs", [(40,)]),
        ("who spent the most", [("Ada", 39)]),
        ("average monthly orders", [(1.5,)]),
    ],
)
def test_an_order_with_several_lines_is_one_order(lines, question, rows):
    assert sorted(lines.rows(question)) == rows


def test_our_own_spending_is_never_revenue(lines):
    assert isinstance(lines.read("how much did we spend in January"), Unresolved)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("spend by category", [("Admin", 100), ("Online", 60)]),
        ("how much did we spend on rent", [(100,)]),
        ("wages in January", [(60,)]),
        ("total income", [(500,)]),
        ("biggest expense", [("Rent", 100)]),
    ],
)
def test_a_ledger_gives_the_figure_that_the_wording_points_to(ledger, question, rows):
    assert sorted(ledger.rows(question)) == rows


def test_a_cost_as_a_share_of_revenue_is_not_revenue_on_that_account(ledger):
    reading = ledger.read("rent as a percentage of revenue")
    assert ledger.run(reading.query) == [(0.2,)]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many cars were made after 2020", [(2,)]),
        ("most expensive car", [("Alpha", 900)]),
        ("heaviest car", [("Bravo", 1400)]),
        ("how many cars have a cost above 800 or below 600", [(2,)]),
    ],
)
def test_a_thing_is_described_by_its_own_columns(garage, question, rows):
    assert garage.rows(question) == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many schools were founded before 1900", [(1,)]),
        ("total enrolment of all schools", [(800,)]),
        ("schools with fees over 5 million", [("Oak", 9)]),
        ("how many female students are there", [(2,)]),
        ("first and last names of students older than 21", [("Bob", "Ray")]),
        ("how many students does each major have", [(520, 1), (600, 2)]),
        ("how many students have no bursary", [(2,)]),
        ("how many schools have more than 1 student", [(1,)]),
    ],
)
def test_terse_columns_answer_to_plain_words(college, question, rows):
    assert sorted(college.rows(question)) == rows


def test_members_with_no_rows_are_never_missed_from_a_count(garage):
    assert garage.rows("how many cars have fewer than 1 sales") == [(1,)]


def test_a_verb_that_is_a_value_restricts_the_rows(trades):
    assert trades.rows("how many shares were sold") == [(7,)]


def test_a_status_before_a_period_names_its_date(trades):
    assert trades.rows("how many trades were cancelled in February") == [(1,)]


def test_last_quarter_is_no_last_name(college):
    assert "no date" in college.read("bursary by student last quarter").message


def test_the_biggest_expense_is_named_and_not_numbered(coded):
    assert coded.rows("biggest expense") == [("Rent", 100)]


def test_a_cause_that_the_question_suggests_is_no_filter(lines):
    reading = lines.read("why did sales fall in February, and was it the Web?")
    assert (reading.intent, reading.query.filters) == ("why", ())
