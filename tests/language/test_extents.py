"""Periods and sources that are named by what the data covers. Today is in April 2025."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

shop = shop_of(
    {
        "sales_2022.csv": "date,customer,revenue\n2022-11-03,Alder,1\n2022-12-20,Birch,2\n",
        "sales_2023.csv": "date,customer,revenue\n2023-01-05,Alder,4\n2023-01-31,Cedar,8\n",
    }
)


@pytest.mark.parametrize(("month", "revenue"), [("december", 2), ("january", 12)])
def test_a_month_with_no_year_is_the_last_that_old_data_covers(shop, month, revenue):
    assert shop.rows(f"revenue in {month}") == [(revenue,)]


@pytest.mark.parametrize("phrase", ["across both files", "over the three months", ", both years together"])
def test_a_phrase_for_all_of_the_data_restricts_nothing(shop, phrase):
    assert shop.rows(f"total revenue {phrase}".replace(" ,", ",")) == [(15,)]


def test_such_a_phrase_must_be_true_of_the_data(shop):
    assert isinstance(shop.parser.read("total revenue across all three files"), Unresolved)
