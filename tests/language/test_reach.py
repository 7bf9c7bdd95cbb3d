"""What a year, a number or a test applies to, where a neighbouring word could claim it."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import FLAT, LINKED, shop_of

DISCOUNTED = """order_id,product_id,quantity,revenue,discount
21,11,1,50,0
21,12,10,20,0.1
22,12,5,10,0
23,11,2,100,0
24,13,3,24,0.2
"""
MADE_IN = "product_id,product_name,country\n11,Anvil,Spain\n12,Bolt,Spain\n13,Clamp,Spain\n14,Drill,France\n"
flat, linked = map(shop_of, (FLAT, {**LINKED, "order_lines.csv": DISCOUNTED, "products.csv": MADE_IN}))


@pytest.mark.parametrize(
    ("question", "period", "baseline"),
    [
        ("sales in Q1 2024 vs Q2", "Q2 2024", "Q1 2024"),
        ("sales in December 2023 vs January", "January 2024", "December 2023"),
        ("sales in December vs January 2024", "January 2024", "December 2023"),
        ("sales in January vs December 2024", "December 2024", "January 2024"),
        ("sales in March 2024 vs last month", "last month", "March 2024"),
    ],
)
def test_a_period_without_a_year_takes_its_neighbours(flat, question, period, baseline):
    query = flat.read(question).query
    assert (query.period, query.compare) == (period, baseline)


def test_the_year_to_date_is_not_last_year(flat):
    assert "overlap" in flat.read("sales in March 2025 vs ytd").message


def test_a_number_before_latest_counts_rows(linked):
    assert [row[:2] for row in linked.rows("revenue of the 2 latest orders")] == [(23, 100), (22, 10)]


def test_an_order_with_no_discount_still_has_lines(linked):
    assert linked.rows("how many orders have no discount") == [(2,)]


def test_a_bound_on_one_order_is_not_put_to_the_customers_total(linked):
    assert [row[0] for row in linked.rows("which customers have an order over 75")] == ["Birch"]
    assert linked.rows("how many customers have an order over 75") == [(1,)]


def test_the_member_with_the_largest_order_is_not_the_one_with_the_most(linked):
    assert linked.rows("which customer has the largest order")[0][0] == "Birch"


def test_what_was_sold_to_a_country_goes_by_the_buyers(linked):
    assert sorted(linked.rows("which products were sold to France")) == [("Anvil",), ("Bolt",), ("Clamp",)]


def test_a_share_of_members_counts_those_who_bought_nothing(linked):
    reading = linked.read("what percentage of customers have ordered Anvil")
    assert (linked.run(reading.query), linked.run(reading.versus)) == ([(2,)], [(4,)])


@pytest.mark.parametrize(
    "question",
    [
        "customers with more than 1 orders over 500",
        "which region has the fewest orders with a discount",
    ],
)
def test_a_test_on_what_is_counted_is_not_moved_to_what_is_ranked(flat, question):
    assert isinstance(flat.read(question), Unresolved)
