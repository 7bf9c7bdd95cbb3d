"""All the parts of a query take the same rows, and one note says which were left out."""

import pytest

from milliner.semantic.catalog import Uncounted
from tests.semantic.books import answer, books, refusal, where

ORDERS = [
    (1, 1, "2023-02-01", "Shipped", 10),
    (2, 2, "2023-03-01", "Cancelled", 500),
    (3, 3, "2023-04-01", "Shipped", 30),
    (4, 1, "2024-02-01", "Shipped", 20),
    (5, 2, "2024-03-01", "Shipped", 40),
]
CANCELLED = where("orders.status", "is", "Cancelled")


@pytest.fixture(scope="module")
def engine():
    return books(
        {
            "customers": ("id:key name:name", [(1, "Ames"), (2, "Boyd"), (3, "Cole")]),
            "orders": ("id:key customer_id:key placed:date status:text amount:money", ORDERS),
            "calls": ("customer_id:key rang:date", [(1, "2023-01-20"), (2, "2023-01-01"), (2, "2024-03-05")]),
        },
        joins=[("orders.customer_id", "customers.id"), ("calls.customer_id", "customers.id")],
        metrics={"sales": "sum(orders.amount)"},
        entities={"orders": {"exclusions": (Uncounted(rows=CANCELLED, reason="void"),)}},
        fields={"orders.status": {"void": ("Cancelled",)}},
    )


def marked(result):
    return [note.text for note in result.notes if note.code in ("rows-left-out", "void-rows-included")]


def test_a_count_beside_a_stage_of_money_takes_the_same_rows(engine):
    result = answer(
        engine,
        "base",
        stages=[{"name": "old", "metrics": ["sales"], "dimensions": ["customers"], "period": "2023"}],
        define=[{"name": "base", "formula": "distinct(orders.customer_id)", "period": "2023"}],
    )
    assert result.total.values == (2,)
    assert marked(result) == ["This leaves out 1 row whose status is Cancelled, worth 500.00."]


def test_a_stage_of_dates_follows_the_money_that_comes_after_it(engine):
    first = {"name": "first", "metrics": ["min(placed)"], "dimensions": ["customers"]}
    result = answer(engine, "sales", stages=[first], period="2024", filters=[where("first.min_placed", "is", "2024")])
    assert result.total.values == (40,)
    assert marked(result) == ["This leaves out 1 row whose status is Cancelled, worth 500.00."]


def test_a_cancelled_order_is_no_purchase_to_has(engine):
    result = answer(engine, "sales", period="2024", has=[{"table": "orders", "of": "customers", "period": "2023"}])
    assert result.total.values == (20,)
    assert "worth 500.00" in marked(result)[0]


def test_a_count_on_its_own_keeps_them_and_says_so(engine):
    result = answer(engine, "count(orders)")
    assert result.total.values == (5,)
    assert marked(result) == ["This includes 1 row whose status is Cancelled."]


def test_a_query_can_include_them_in_every_stage(engine):
    stage = {"name": "per", "metrics": ["sales"], "dimensions": ["customers"]}
    result = answer(engine, "max(per.sales)", stages=[stage], include=["status"])
    assert result.total.values == (540,)
    [note] = result.notes
    assert (note.level, note.text) == ("basis", "This includes 1 row whose status is Cancelled, worth 500.00.")
    assert "Name orders.status" in refusal(engine, "sales", include=["amount"]).message


def test_a_whole_that_is_shown_beside_a_share_of_it_is_that_whole(engine):
    lost = {"name": "lost", "formula": "sales", "filters": [CANCELLED]}
    assert answer(engine, "sales", "lost", "lost / sales", define=[lost]).total.values[:2] == (600, 500)


def test_rows_left_out_of_the_baseline_or_of_a_definitions_period_are_disclosed(engine):
    [compared] = marked(answer(engine, "sales", period="2024", compare="2023"))
    assert compared.endswith("worth 500.00. The period compared with has all of them.")
    years = [{"name": f"y{year}", "formula": "sales", "period": str(year)} for year in (2023, 2024)]
    assert "worth 500.00" in marked(answer(engine, "y2023", "y2024", define=years))[0]


SOON_BEFORE = where("days(placed, rang)", "between", 0, 30)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"has": [{"table": "calls", "of": "customers", "filters": [SOON_BEFORE]}]}, 1),
        ({"has": [{"table": "calls", "filters": [SOON_BEFORE]}]}, 1),
        ({"filters": [SOON_BEFORE]}, 1),
        ({"has": [{"table": "calls", "filters": [where("rang", "gt", than="placed")]}]}, 2),
    ],
)
def test_a_related_row_is_set_against_the_outer_one(engine, query, expected):
    assert answer(engine, "count(orders)", **query).total.values == (expected,)
