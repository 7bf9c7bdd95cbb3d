"""What people add to a question about which rows count, what to show, and how a figure is defined."""

import pytest

from tests.language.shop import shop_of

ORDERS = {
    "orders.csv": """order_id,order_date,store,category,status,quantity,revenue,profit
1,2025-01-05,Leeds,Tea,Completed,2,100,20
2,2025-01-20,Leeds,Coffee,Cancelled,1,40,4
3,2025-02-02,York,Tea,Completed,5,300,30
4,2025-02-16,York,Coffee,Completed,1,50,25
5,2025-03-03,York,Tea,,3,10,5
6,2025-03-09,Hull,Coffee,Completed,4,200,80
"""
}
orders = shop_of(ORDERS)


@pytest.mark.parametrize(
    "question",
    [
        "revenue, whatever the status",
        "revenue, all orders regardless of status",
        "What was revenue? Include cancelled orders too.",
        "revenue including cancelled",
        "revenue (count every order)",
    ],
)
def test_cancelled_rows_count_when_asked_for_and_so_do_rows_with_no_status(orders, question):
    assert orders.rows("revenue") == [(660,)]
    assert orders.rows(question) == [(700,)]
    assert orders.rows(orders.read(question).text) == [(700,)]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("Which stores had revenue over 150? Names only.", [("Hull", 200), ("York", 360)]),
        ("top 2 stores by revenue, with totals", [("Hull", 200), ("York", 360)]),
        ("revenue, leaving York out", [(300,)]),
        ("revenue excl. Tea", [(250,)]),
        ("Among stores with at least 2 orders, which one has the highest profit?", [("York", 3, 60)]),
        ("what share of orders were cancelled, by count", [(1,)]),
        ("total profit over total quantity", [(10.6667,)]),
        ("margin by category (profit over revenue)", [("Coffee", 0.42), ("Tea", 0.1341)]),
        ("Tea minus Coffee", [(160,)]),
        ("how many more Tea than Coffee did we sell", [(4,)]),
        ("What share of revenue does Tea make up?", [(410,)]),
        ("revenue Jan-Feb 2025", [(450,)]),
        ("revenue for Feb 10-20", [(50,)]),
        ("What do the orders in York add up to?", [(360,)]),
    ],
)
def test_an_instruction_changes_only_what_it_speaks_of(orders, question, rows):
    assert sorted(orders.rows(question)) == rows
