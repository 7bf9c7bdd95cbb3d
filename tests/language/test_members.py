import pytest

from milliner.semantic.query import Query, Related
from tests.language.shop import FLAT, LINKED, shop_of

flat, linked = map(shop_of, (FLAT, LINKED))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("Which customers ordered in 2024 but not in 2025?", [("Cedar",)]),
        ("Which customers ordered in 2024 but not in 2025, and what did they spend with us?", [("Cedar", 24)]),
        ("customers with orders in 2025 and no orders in 2024", [("Birch",)]),
        ("how many customers ordered in both 2024 and 2025", [(1,)]),
        ("customers who bought Anvil but not Bolt", [("Birch",)]),
        ("customers who bought Anvil in 2024 but not in 2025", [("Alder",)]),
        ("customers who ordered in 2024 excluding December", [("Cedar",)]),
        ("revenue from customers who bought Bolt", [(80,)]),
        ("revenue from customers who did not order in 2024", [(100,)]),
        ("top 1 customers who never bought Bolt", [("Birch", 100)]),
        ("revenue of orders that contain Anvil", [(170,)]),
        ("revenue in 2025 from customers who ordered in 2024", [(10,)]),
        ("customers who bought neither Bolt nor Clamp", [("Birch",), ("Damson",)]),
        ("revenue from customers that are in France", [(104,)]),
    ],
)
def test_a_claim_is_tested_on_all_of_a_members_rows_in_linked_tables(linked, question, rows):
    assert sorted(linked.rows(question)) == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("customers who never bought helmets", [("Ben",)]),
        ("customers who bought locks and helmets", [("Ada",)]),
        ("customers who bought bikes in 2024 but not in 2025", [("Ada",), ("Ben",)]),
        ("which regions had no sales in March 2025", [("North",), ("South",)]),
        ("2025 sales to customers who bought locks", [(130,)]),
        ("how many orders included bikes but not locks", [(2,)]),
        ("how many orders in 2024 but not in December", [(2,)]),
    ],
)
def test_a_claim_is_tested_on_all_of_a_members_rows_in_one_table(flat, question, rows):
    assert sorted(flat.rows(question)) == rows


def test_the_engine_will_not_test_a_rows_own_order_as_if_it_were_the_customers_orders(linked):
    has = (Related(table="orders", period="2024"), Related(table="orders", exists=False, period="2025"))
    query = Query(metrics=("revenue",), dimensions=("customers",), has=has)
    assert '"of"' in linked.session.engine.run(query).message
