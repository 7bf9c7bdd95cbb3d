"""Words that the grammar could do without, and to which the data gives a meaning."""

from datetime import date

import pytest

import milliner
from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

BUYING = {
    "purchase_orders.csv": "po_id,vendor,order_date,budget,cost\n1,Ash,2025-01-05,100,140\n2,Elm,2025-01-09,100,110\n",
    "invoices.csv": "invoice_id,po_id,invoice_date,invoice_quantity\n5,1,2025-02-01,10\n6,2,2025-02-03,20\n",
    "goods_receipts.csv": "receipt_id,po_id,gr_quantity\n8,1,9\n9,2,15\n",
}
BAKERY = {
    "orders.csv": """order_id,order_date,flavour,portion,quantity,revenue
1,2025-03-01,Apple,Whole,2,30
2,2025-03-02,Apple,Slice,5,15
3,2025-03-03,Plum,Whole,1,20
"""
}
STAFF = {
    "employees.csv": """employee_id,name,status,hire_date,exit_date,active_flag,team
1,Ash,Resigned,2020-01-05,2024-03-01,no,Red
2,Elm,Dismissed,2021-01-05,2024-05-01,no,Red
3,Oak,Active,2022-01-05,,yes,Blue
"""
}
CLAIMS = {
    "expense_claims.csv": """claim_id,expense_date,approval_date,kind,amount
1,2025-03-01,2025-03-03,Travel,10
2,2025-03-01,2025-03-11,Meals,30
3,2025-03-08,2025-03-20,Meals,60
"""
}
AUDITS = {"orders.csv": "order_id,supplier,compliance\n1,Ash,Compliant\n2,Elm,Non-compliant\n3,Elm,Compliant\n"}
buying, bakery, staff, claims, audits = map(shop_of, (BUYING, BAKERY, STAFF, CLAIMS, AUDITS))


def answer(shop, question):
    found = shop.read(question)
    return None if isinstance(found, Unresolved) else shop.run(found.query)


def test_what_was_received_is_not_what_was_invoiced(buying):
    assert answer(buying, "how many units have we received from Ash") in (None, [(9,)])


def test_a_little_word_that_is_a_value_is_not_dropped(bakery):
    assert answer(bakery, "revenue from whole apple orders") in (None, [(30,)])


def test_those_who_resigned_are_not_all_who_left(staff):
    assert answer(staff, "how many employees resigned in 2024") in (None, [(1,)])


def test_a_kind_that_counts_too_is_no_filter(staff):
    assert sorted(staff.rows("employee count by team, inactive ones too")) == [("Blue", 1), ("Red", 2)]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("average days from the expense to its approval", [(8,)]),
        ("how many claims took more than 7 days from expense to approval", [(2,)]),
    ],
)
def test_a_noun_names_its_date(claims, question, rows):
    assert claims.rows(question) == rows


def test_days_of_the_week_can_be_left_out(bakery):
    assert bakery.rows("revenue, leaving out Saturdays and Sundays") == [(20,)]


def test_rather_than_does_not_narrow_the_whole(claims):
    reading = claims.read("what share of spend is Meals rather than Travel")

    assert [claims.run(query) for query in (reading.query, reading.versus)] == [[(90,)], [(100,)]]


def test_a_margin_over_another_figure_is_a_multiple_of_it(buying):
    assert buying.rows("how many purchase orders have cost more than 30% over budget") == [(1,)]


def test_the_worst_rate_of_not_complying_is_the_highest(audits):
    assert audits.rows("which supplier has the worst non-compliant rate") == [("Elm", 0.5)]


def test_a_multiple_of_a_figure_that_is_not_named_is_not_guessed_at(buying):
    assert answer(buying, "how many purchase orders are more than double the budget") is None


def test_months_with_no_year_are_of_old_data_even_in_january(tmp_path):
    (tmp_path / "sales.csv").write_text("date,revenue\n2023-01-01,10\n2023-01-31,10\n2023-02-01,20\n2023-02-28,5\n")
    answer = milliner.ask("how did revenue change from January to February", tmp_path, today=date(2025, 1, 10))

    assert answer.reading == "Revenue, in February 2023, against January 2023"


def test_a_bare_budget_is_not_the_plan_for_a_number_of_days(tmp_path):
    (tmp_path / "campaigns.csv").write_text("campaign,duration_days,total_budget\nAsh,30,100\nElm,70,300\nOak,90,600\n")
    answer = milliner.ask("what share of the budget goes to campaigns with duration days above 60", tmp_path)

    assert "90.0%" in answer.text
