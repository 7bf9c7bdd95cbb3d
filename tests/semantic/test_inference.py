import keyword
import sqlite3
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.errors import InvalidInput
from milliner.naming import identifier, label_of
from milliner.semantic.catalog import Role
from milliner.semantic.formulas import Identifier, parse_formula
from milliner.semantic.inference import profiles
from milliner.semantic.vocabulary import Vocabulary, shipped_vocabulary
from tests.semantic.catalogs import SHOP, infer


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return infer(tmp_path_factory.mktemp("shop"), **SHOP)


@pytest.mark.parametrize(
    ("header", "name", "label"),
    [
        ("UnitPrice", "unit_price", "Unit price"),
        ("CustomerID", "customer_id", "Customer ID"),
        ("COGS", "cogs", "COGS"),
        ("FORECASTED_REVENUE", "forecasted_revenue", "Forecasted revenue"),
        ("margin %", "margin_pct", "Margin %"),
        ("class", "class_", "Class"),
        ("2025", "_2025", "2025"),
        ("बिक्री", "बिक्री", "बिक्री"),
    ],
)
def test_headers_become_names_and_labels(header, name, label):
    assert (identifier(header), label_of(header)) == (name, label)


@settings(derandomize=True)
@given(st.text(max_size=30))
def test_any_header_gives_a_name_that_a_formula_can_hold(header):
    name = identifier(header)
    assert not keyword.iskeyword(name)
    assert parse_formula(name) == Identifier(name)


def test_vocabularies_merge_and_name_their_mistakes():
    merged = Vocabulary.of([{"headers": {"key": ["id"]}}, {"headers": {"key": ["nummer"]}}])
    assert merged.headers == {"key": ("id", "nummer")}
    with pytest.raises(InvalidInput, match=r"concepts\.revenue\.label"):
        Vocabulary.of([{"concepts": {"revenue": {}}}])


def test_the_shipped_vocabulary_refers_only_to_itself():
    vocabulary = shipped_vocabulary()
    used = {name for recipe in vocabulary.recipes for name in (recipe.concept, *recipe.needs, *recipe.unless)}
    assert used <= vocabulary.concepts.keys()
    assert {line for metric in vocabulary.finance.values() for line in metric.lines} <= vocabulary.ledger.keys()


def test_numbers_that_label_are_never_measures(tmp_path):
    header = "Row ID,Store,Year,Zip,Phone,Profit (bin),Invoice No,Days,Amount"
    catalog = infer(tmp_path, t=f"{header}\n1,7,2024,90210,5551234,200,81,3,5\n2,7,2025,10001,5554321,0,82,4,6").catalog
    assert [field.short for field in catalog.fields.values() if field.role == Role.MEASURE] == ["days", "amount"]


def test_lines_are_dated_by_their_order_and_customers_not_by_birth(shop):
    entities = shop.catalog.entities
    assert (entities["order_lines"].time, entities["customers"].time) == ("orders.order_date", None)
    assert entities["customers"].key == "customers.customer_id"
    assert entities["customers"].display == ("customers.company_name",)


def test_recipes_compute_what_no_column_holds(shop):
    revenue, cogs = 20 * 3 * 0.5 + 5 * 2 + 20 * 4, 8 * 3 + 1 * 2 + 8 * 4
    assert shop.value("revenue") == revenue
    assert shop.value("gross_margin") == pytest.approx((revenue - cogs) / revenue)
    assert shop.value("average_order_value") == revenue / 2
    assert shop.by("revenue", "country") == {"NO": 40, "SE": 80}
    assert shop.catalog.metrics["cogs"].assumption == "COGS is taken to be cost in products × quantity."


@pytest.mark.parametrize(("header", "cell", "revenue"), [("discount %", "10", 180), ("discounts", "10", 190)])
def test_a_discount_is_read_in_its_own_unit(tmp_path, header, cell, revenue):
    assert infer(tmp_path, sales=f"price,quantity,{header}\n100,2,{cell}").value("revenue") == revenue


def test_a_discount_that_could_be_either_gives_no_revenue(tmp_path):
    assert infer(tmp_path, sales="price,quantity,discount\n100,2,10").catalog.concept("revenue") is None


def test_stock_times_price_is_not_revenue(tmp_path):
    assert infer(tmp_path, products="name,price,quantity\nAnvil,100,2").catalog.concept("revenue") is None


def test_a_stored_margin_never_shadows_the_recomputed_one(tmp_path):
    sales = infer(tmp_path, sales="line,revenue,cogs,margin %\nBig,1000,900,10%\nSmall,10,1,90%")
    assert sales.value("margin") == pytest.approx(109 / 1010)


def test_profit_is_not_gross_profit(tmp_path):
    catalog = infer(tmp_path, t="Sales,Profit\n10,2").catalog
    assert catalog.concept("gross_profit") is None
    assert catalog.concept("profit_margin").formula == "profit / sales"


def test_balances_close_but_open_items_add_up(tmp_path):
    books = infer(
        tmp_path,
        cash="month_end,balance\n2025-01-31,100\n2025-02-28,120\n2025-03-31,90",
        open_invoices="invoice_no,date,balance\n1,2025-01-05,10\n2,2025-02-07,20",
    )
    assert (books.value("cash"), books.value("receivables")) == (90, 30)
    assert books.catalog.fields["cash.month_end"].grain == "month"


@pytest.mark.parametrize(
    ("table", "party", "concept"),
    [("invoices", "customer", "revenue"), ("invoices", "vendor", "spend"), ("sales_targets", "rep", None)],
)
def test_a_bare_amount_takes_its_meaning_from_its_table(tmp_path, table, party, concept):
    catalog = infer(tmp_path, **{table: f"{party},amount\nA,5\nA,7"}).catalog
    assert [m.concept for m in catalog.metrics.values() if m.formula.startswith("sum")] == [concept]


def test_a_file_of_order_lines_counts_each_order_once(tmp_path):
    flat = infer(tmp_path, orders="order_id,customer,sales\n1,A,5\n1,A,6\n2,A,7")
    assert (flat.value("orders"), flat.value("customers")) == (2, 1)


def test_a_repeating_key_looks_up_only_what_it_determines(tmp_path):
    regions = "region_id,region,state\n1,West,Utah\n1,West,Ohio"
    [join] = infer(tmp_path, sales="region_id,revenue\n1,5", regions=regions).catalog.joins
    assert join.determines == ("regions.region",)


def test_names_alone_join_nothing(tmp_path):
    catalog = infer(
        tmp_path,
        sales="region,product_id,revenue\nWest,1,5\nWest,2,6\nEast,3,7",
        costs="region,cost\nWest,1\nEast,2",
        products="product_id,name\n8,Anvil\n9,Bolt",
    ).catalog
    assert catalog.joins == ()


def test_declared_keys_join_whatever_their_names(tmp_path):
    with sqlite3.connect(tmp_path / "firm.sqlite") as database:
        database.executescript(
            "CREATE TABLE staff (badge INTEGER PRIMARY KEY, name TEXT); INSERT INTO staff VALUES (4, 'A');"
            "CREATE TABLE calls (taker INTEGER REFERENCES staff (badge)); INSERT INTO calls VALUES (4), (4);"
        )
    assert [(join.many, join.one) for join in infer(tmp_path).catalog.joins] == [("calls.taker", "staff.badge")]


@pytest.mark.parametrize(
    "files",
    [
        {"sales": "region,revenue\nW,90", "budget": "region,amount\nW,100"},
        {"sales": "region,revenue,budget\nW,90,100"},
        {"sales": "region,scenario,revenue\nW,Actual,90\nW,Budget,100"},
    ],
)
def test_a_plan_is_set_beside_its_actual_and_never_added_to_it(tmp_path, files):
    [row] = infer(tmp_path, **files).run("revenue", dimensions=("region",), compare="budget").rows
    assert (row.values, row.baseline) == ((90,), (100,))


def test_rates_convert_each_currency(tmp_path):
    books = infer(tmp_path, sales="currency,revenue\nEUR,10\nUSD,5", fx="currency,rate_to_usd\nEUR,1.5\nUSD,1")
    assert (books.catalog.rates.to, books.value("revenue")) == ("USD", 20)


def test_thousands_in_a_header_are_multiplied_out(tmp_path):
    assert infer(tmp_path, t="region,Revenue (in thousands)\nW,12").value("revenue") == 12_000


def test_only_a_regular_rhythm_is_expected_to_stay_fresh(tmp_path):
    days = "\n".join(f"{date(2025, 1, 1) + timedelta(n)},1" for n in range(20))
    entities = infer(tmp_path, daily=f"date,cost\n{days}", rare="date,fee\n2021-03-04,1\n2025-01-09,2").catalog.entities
    assert (entities["daily"].fresh_within_days, entities["rare"].fresh_within_days) == (7, None)


def test_values_past_the_sample_are_still_found(tmp_path):
    rows = "".join(f"{n},West\n" for n in range(profiles.SAMPLE_ROWS))
    catalog = infer(tmp_path, t=f"id,region\n{rows}0,west").catalog
    assert (catalog.fields["t.region"].values, catalog.fields["t.region"].variants) == (("West", "west"), True)
    assert catalog.entities["t"].key is None
