"""The catalog and the engine on each real server, against answers worked out in plain Python."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from statistics import mean, median

import pytest

from milliner.semantic.build import build_catalog
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.results import Result
from milliner.semantic.search import find_values
from milliner.semantic.vocabulary import shipped_vocabulary
from tests.sources.databases.shop import AWKWARD, BUDGET, CUSTOMERS, ORDERS, TODAY


@pytest.fixture(scope="session")
def catalog(data):
    return build_catalog(data, shipped_vocabulary())


@pytest.fixture
def run(catalog, data):
    def result_of(**query):
        result = Engine(catalog, data, TODAY).run(Query.model_validate(query))
        assert isinstance(result, Result), result
        return result

    return result_of


def revenue(orders):
    return sum(order.revenue for order in orders)


def margin(orders):
    return 1 - sum(order.cogs for order in orders) / revenue(orders)


def where(test):
    return [order for order in ORDERS if test(order)]


def between(first, last):
    return where(lambda order: first <= str(order.order_date) <= last)


def by(key, measure=revenue, orders=ORDERS):
    groups = defaultdict(list)
    for order in orders:
        groups[key(order)].append(order)
    return {member: measure(group) for member, group in groups.items()}


def close_to(expected):
    if isinstance(expected, dict):
        return {member: close_to(value) for member, value in expected.items()}
    return expected if isinstance(expected, date) else pytest.approx(Decimal(str(expected)), rel=Decimal("1e-9"))


def cells(result):
    return {row.members[0]: row.values[0] for row in result.rows}


def test_the_catalog_finds_keys_dates_values_and_joins(catalog):
    orders, day = catalog.entities["orders"], catalog.fields["orders.order_date"]
    assert (orders.key, orders.time) == ("orders.order_id", "orders.order_date")
    assert (day.first, day.last) == (date(2024, 1, 1), date(2025, 6, 30))
    assert catalog.fields["orders.shipped_date"].blanks == 20
    assert sorted(catalog.fields["orders.channel"].values) == ["Phone", "Shop", "Web"]
    assert sorted(catalog.fields["payments.method"].values) == ["card", "cash"]
    assert {(join.many, join.one) for join in catalog.joins} == {
        ("orders.customer_id", "customers.customer_id"),
        ("payments.customer_id", "customers.customer_id"),
    }


def test_the_catalog_tells_spellings_apart_whatever_the_collation(catalog):
    assert catalog.fields["customers.customer_name"].distinct == len(CUSTOMERS)
    assert catalog.fields["customers.city"].variants


def test_values_in_a_question_are_found(catalog, data):
    matches = find_values("revenue from alder cafes in the north", catalog, data)
    assert {"Alder Cafes", "North"} <= {match.value for match in matches}


SHIPPED = where(lambda order: order.shipped_date)
FIGURES = {
    "revenue": revenue(ORDERS),
    "gross_margin": margin(ORDERS),
    "count(orders)": len(ORDERS),
    "count(shipped_date)": len(SHIPPED),
    "distinct(channel)": 3,
    "avg(quantity)": mean(order.quantity for order in ORDERS),
    "avg(orders.revenue)": mean(order.revenue for order in ORDERS),
    "median(orders.revenue)": median(order.revenue for order in ORDERS),
    "min(orders.revenue)": min(order.revenue for order in ORDERS),
    "max(order_date)": date(2025, 6, 30),
    "sum(weight)": sum(order.weight for order in ORDERS),
    "sum(quantity * cogs)": sum(order.quantity * order.cogs for order in ORDERS),
    "sum(quantity) / count(orders)": sum(order.quantity for order in ORDERS) / len(ORDERS),
    "avg(days(shipped_date, order_date))": mean((order.shipped_date - order.order_date).days for order in SHIPPED),
    "closing(cash_balances.cash_balance)": 506 + 9006,
    "revenue / count(customers)": revenue(ORDERS) / len(CUSTOMERS),
}


@pytest.mark.parametrize("metric", FIGURES)
def test_a_single_figure(run, metric):
    [row] = run(metrics=[metric]).rows
    assert row.values[0] == close_to(FIGURES[metric])


FILTERS = [
    ("channel", "is", ["web"], lambda o: o.channel == "Web"),
    ("region", "is_not", ["North"], lambda o: o.customer.region != "North"),
    ("region", "blank", [], lambda o: o.customer.region is None),
    ("city", "is", ["Leeds"], lambda o: o.customer_id in (1, 2)),
    ("customer_name", "is", [AWKWARD], lambda o: o.customer_id == 2),
    ("customer_name", "is", ["Résumé Hotels"], lambda o: o.customer_id == 3),
    ("customer_name", "is", ["東京商事"], lambda o: o.customer_id == 5),
    ("customer_name", "contains", ["%"], lambda o: o.customer_id == 2),
    ("customer_name", "contains", ["\\"], lambda o: o.customer_id == 2),
    ("customer_name", "not_contains", ["_"], lambda o: o.customer_id != 2),
    ("customer_name", "starts_with", ["al"], lambda o: o.customer_id == 1),
    ("customer_name", "ends_with", ["HOTELS"], lambda o: o.customer_id in (3, 4)),
    ("orders.order_id", "starts_with", ["19"], lambda o: str(o.order_id).startswith("19")),
    ("quantity", "between", [3, 5], lambda o: 3 <= o.quantity <= 5),
    ("weight", "gt", [20.5], lambda o: o.weight > 20.5),
    ("shipped_date", "gte", ["2025-03-01"], lambda o: o.shipped_date and o.shipped_date >= date(2025, 3, 1)),
]


@pytest.mark.parametrize(("field", "op", "values", "keeps"), FILTERS, ids=[f"{f[0]} {f[1]}" for f in FILTERS])
def test_a_filter(run, field, op, values, keeps):
    result = run(metrics=["revenue"], filters=[{"field": field, "op": op, "values": values}])
    assert result.rows[0].values[0] == revenue(where(keeps))


@pytest.mark.parametrize("field", ["region", "customer_name"])
def test_a_breakdown_through_a_join(run, field):
    result = run(metrics=["gross_margin"], dimensions=[field])
    assert cells(result) == close_to(by(lambda order: getattr(order.customer, field), margin))
    assert result.total.values[0] == close_to(margin(ORDERS))


def test_spellings_of_one_value_are_one_group(run):
    found = cells(run(metrics=["revenue"], dimensions=["city"]))
    assert {city.lower(): value for city, value in found.items()} == by(lambda o: o.customer.city.strip().lower())


def test_a_median_for_each_group(run):
    found = cells(run(metrics=["median(quantity)"], dimensions=["channel"]))
    assert found == close_to(by(lambda order: order.channel, lambda orders: median(o.quantity for o in orders)))


FIRST_DAYS = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(days=day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: date(day.year, (day.month - 1) // 3 * 3 + 1, 1),
    "year": lambda day: date(day.year, 1, 1),
}


@pytest.mark.parametrize("grain", FIRST_DAYS)
def test_a_trend(run, grain):
    found = {day: value for day, value in cells(run(metrics=["revenue"], grain=grain)).items() if value is not None}
    assert found == by(lambda order: str(FIRST_DAYS[grain](order.order_date)))


def test_a_running_total(run):
    found = cells(run(metrics=["cumulative(revenue)"], grain="year"))
    assert found == {"2024-01-01": revenue(between("2024", "2024-12-31")), "2025-01-01": revenue(ORDERS)}


@pytest.mark.parametrize(
    ("compare", "days"), [("prior_period", ("2025-01-01", "2025-03-31")), ("prior_year", ("2024-04-01", "2024-06-30"))]
)
def test_a_comparison(run, compare, days):
    result = run(metrics=["revenue"], dimensions=["channel"], period="last quarter", compare=compare)
    assert cells(result) == by(lambda order: order.channel, orders=between("2025-04-01", "2025-06-30"))
    assert {r.members[0]: r.baseline[0] for r in result.rows} == by(lambda order: order.channel, orders=between(*days))


def test_actual_against_budget(run):
    [row] = run(metrics=["revenue"], period="2025-Q1", compare="budget").rows
    assert row.values[0] == revenue(between("2025-01-01", "2025-03-31"))
    assert row.baseline[0] == sum(amount for _, amount in BUDGET[:3])


def test_the_top_groups(run):
    result = run(metrics=["revenue"], dimensions=["customer_name"], order=[{"by": "revenue"}], limit=2)
    ranked = sorted(by(lambda order: order.customer.customer_name).items(), key=lambda pair: -pair[1])
    assert list(cells(result).items()) == ranked[:2]
    assert (result.groups, result.total.values[0]) == (5, revenue(ORDERS))


def test_a_condition_on_groups(run):
    totals = by(lambda order: order.channel)
    having = [{"field": "revenue", "op": "gt", "values": [int(min(totals.values())) + 1]}]
    found = cells(run(metrics=["revenue"], dimensions=["channel"], having=having))
    assert found == {channel: total for channel, total in totals.items() if total > min(totals.values())}


def test_a_comparison_with_an_overall_figure(run):
    result = run(metrics=["count(orders)"], filters=[{"field": "quantity", "op": "gt", "than": "avg(quantity)"}])
    assert result.rows[0].values[0] == len(where(lambda order: order.quantity > FIGURES["avg(quantity)"]))


def test_rows_with_no_match_in_another_table(run):
    result = run(dimensions=["customer_name"], has=[{"table": "orders", "exists": False}])
    assert [row.members for row in result.rows] == [("Idle Grocers",)]


def test_a_listing_in_order(run):
    result = run(dimensions=["orders.order_id", "order_date"], order=[{"by": "orders.revenue"}], limit=3)
    largest = sorted(ORDERS, key=lambda order: -order.revenue)[:3]
    assert [row.members[:2] for row in result.rows] == [(order.order_id, str(order.order_date)) for order in largest]


def test_a_distinct_listing(run):
    rows = run(dimensions=["customer_name"], distinct=True).rows
    assert sorted(row.members[0] for row in rows) == sorted(customer.customer_name for customer in CUSTOMERS)


def test_two_fact_tables_do_not_multiply_each_other(run):
    result = run(metrics=["revenue", "sum(fee)"], dimensions=["region"])
    north = next(row for row in result.rows if row.members == ("North",))
    assert north.values == (revenue(where(lambda order: order.customer.region == "North")), 20 + 30 + 50 + 60 + 80)


def test_instants_fall_on_their_utc_day_whatever_the_servers_zone(run):
    assert cells(run(metrics=["sum(fee)"], grain="day")) == {"2025-05-31": 60, "2025-06-01": 300}


def test_enumerations_booleans_and_uuids_can_be_grouped_and_filtered(run):
    assert cells(run(metrics=["sum(fee)"], dimensions=["method"])) == {"card": 240, "cash": 120}
    assert cells(run(metrics=["sum(fee)"], dimensions=["settled"])) == {False: 160, True: 200}
    result = run(metrics=["sum(fee)"], filters=[{"field": "payment_id", "op": "ends_with", "values": ["07"]}])
    assert result.rows[0].values[0] == 70
