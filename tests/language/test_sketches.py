"""A question whose words are known, in an order that the grammar is not, still gets an option that answers it."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

stock = shop_of(
    {
        "stock.csv": """product_id,supplier,aisle,lead_time,quantity
P1,Ash,Front,3,10
P2,Ash,Back,9,20
P3,Elm,Back,4,70
"""
    }
)


def offered(shop, question):
    doubt = shop.read(question)
    assert isinstance(doubt, Unresolved)
    return [shop.run(reading.query) for reading in doubt.readings[:4]]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("quantity is what we want the most of from which supplier", [("Elm", 70)]),
        ("Back is where I want the average of the lead time to be of", [(6.5,)]),
    ],
)
def test_the_parts_are_put_together_in_any_order(stock, question, rows):
    assert rows in offered(stock, question)


def test_no_option_drops_a_denial(stock):
    doubt = stock.read("quantity never is what we want of Ash by not")

    assert [(30,)] not in [stock.run(reading.query) for reading in doubt.readings]
