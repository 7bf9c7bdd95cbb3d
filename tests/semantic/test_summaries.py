import pytest

from milliner.notes import texts
from milliner.semantic.query import Filter
from tests.semantic.catalogs import SHOP, infer

SALES = """
    date,region,product,revenue,cogs
    2025-01-05,North,Anvil,100,60
    2025-01-20,South,Bolt,30,10
    2025-02-07,North,Bolt,50,20
    2025-04-11,West,Anvil,90,70
"""
NORTH = Filter(field="region", values=("North",))


@pytest.fixture(scope="module")
def sales(tmp_path_factory):
    return infer(tmp_path_factory.mktemp("sales"), sales=SALES)


def test_groups_that_pass_a_test_are_counted(sales):
    large = Filter(field="revenue", op="gt", values=(80,))
    assert sales.value("revenue", dimensions=("region",), having=(large,), summary="count") == 2


def test_a_month_with_no_data_is_left_out_of_an_average_and_named(sales):
    result = sales.run("revenue", grain="month", summary="average")
    assert result.total.values == (90,)
    assert any("March 2025" in gap for gap in texts(result.notes))


def test_a_month_in_which_one_member_sold_nothing_counts_for_it(sales):
    assert sales.value("revenue", grain="month", summary="average", filters=(NORTH,)) == 50
    assert sales.by("revenue", "region", grain="month", summary="average") == {"North": 50, "West": 30, "South": 10}


def test_a_ratio_is_not_averaged_over_periods(sales):
    assert sales.run("gross_margin", grain="month", summary="average").rule == "ratios-are-recomputed"


def test_a_row_that_meets_both_alternatives_counts_once(sales):
    either = NORTH.model_copy(update={"alternatives": (Filter(field="product", values=("Bolt",)),)})
    result = sales.run("revenue", filters=(either,))
    assert (result.total.values, result.conditions) == ((180,), ("Region is North, or Product is Bolt",))


def test_freight_filtered_by_a_product_says_that_orders_count_whole(tmp_path):
    result = infer(tmp_path, **SHOP).run("freight", filters=(Filter(field="category", values=("Parts",)),))
    assert result.total.values == (5,)
    assert any("taken whole" in gap for gap in texts(result.notes))


def test_a_row_exported_twice_counts_once_and_that_is_said(tmp_path):
    result = infer(tmp_path, sales="id,amount\n1,10\n1,10\n2,5").run("revenue")
    assert result.total.values == (15,)
    assert "repeated-rows" in [note.code for note in result.notes]
