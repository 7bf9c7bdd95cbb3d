import json

import pytest

from milliner.errors import InvalidInput
from milliner.semantic.authoring.metricflow import import_metricflow
from milliner.semantic.authoring.writing import catalog_schema, catalog_yaml
from tests.manual import blocks
from tests.semantic.catalogs import SHOP, infer

METRICFLOW = """
semantic_models:
  - name: lines
    model: ref('order_lines')
    entities: [{name: product, type: foreign, expr: ProductID}]
    dimensions: [{name: is_bulk, type: categorical, expr: CASE WHEN quantity > 2 THEN TRUE ELSE FALSE END}]
    measures:
      - {name: list_value, agg: sum, expr: UnitPrice * Quantity, create_metric: true}
      - {name: cut, agg: sum, expr: CASE WHEN discount > 0 THEN quantity ELSE 0 END, create_metric: true}
      - {name: typical, agg: percentile, expr: quantity, create_metric: true}
  - name: products
    entities: [{name: product, type: primary, expr: ProductID}]
    dimensions: [{name: kind, type: categorical, expr: Category}]
metrics:
  - name: tool_value
    type: simple
    type_params: {measure: list_value}
    filter: "{{ Dimension('product__kind') }} != 'Parts'"
  - {name: tool_share, type: ratio, type_params: {numerator: tool_value, denominator: list_value}}
  - {name: running, type: cumulative, type_params: {measure: list_value}}
  - {name: twice, type: derived, type_params: {expr: t * 2, metrics: [{name: typical, alias: t}]}}
  - {name: growth, type: derived, type_params: {expr: cut, metrics: [{name: cut, offset_window: 1 month}]}}
"""
NESTED_METRICFLOW = """
models:
  - name: order_lines
    semantic_model: {enabled: true, name: lines}
    columns: [{name: ProductID, entity: {name: product, type: foreign}}, {name: Quantity, description: Plain}]
    derived_semantics:
      dimensions: [{name: is_bulk, type: categorical, expr: CASE WHEN quantity > 2 THEN TRUE ELSE FALSE END}]
    metrics:
      - {name: list_value, type: simple, agg: sum, expr: UnitPrice * Quantity}
      - {name: cut, type: simple, agg: sum, expr: CASE WHEN discount > 0 THEN quantity ELSE 0 END}
      - {name: typical, type: simple, agg: percentile, expr: quantity, percentile: 95.0}
      - name: tool_value
        type: simple
        agg: sum
        expr: UnitPrice * Quantity
        filter: "{{ Dimension('product__kind') }} != 'Parts'"
      - {name: running, type: cumulative, input_metric: list_value}
  - name: products
    semantic_model: true
    columns:
      - {name: ProductID, entity: {name: product, type: primary}}
      - {name: Category, dimension: {name: kind, type: categorical}}
  - {name: retired, semantic_model: {enabled: false}, metrics: [{name: old, type: simple, agg: count, expr: 1}]}
  - {name: staging, columns: [{name: id}]}
metrics:
  - {name: tool_share, type: ratio, numerator: tool_value, denominator: {name: list_value}}
  - {name: twice, type: derived, expr: t * 2, input_metrics: [{name: typical, alias: t}]}
  - {name: growth, type: derived, expr: cut, input_metrics: [{name: cut, offset_window: 1 month}]}
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return infer(tmp_path_factory.mktemp("shop"), **SHOP, budget="month,amount\n2025-01,50\n2025-02,70")


def test_a_round_trip_changes_nothing(shop):
    again = shop.rewritten(catalog_yaml(shop.catalog)).catalog
    assert again == shop.catalog
    assert list(again.metrics) == list(shop.catalog.metrics)


def test_the_schema_allows_only_known_keys():
    schema = json.loads(json.dumps(catalog_schema()))
    assert (schema["required"], schema["additionalProperties"]) == (["version"], False)
    assert "formula" in schema["$defs"]["WrittenMetric"]["properties"]


def test_each_kind_of_metric_can_be_written(shop):
    written = shop.rewritten("""
        version: 1
        metrics:
          norway: {formula: revenue, filters: [{field: customers.country, values: [NO]}]}
          norway_share: {formula: norway / revenue, unit: ratio}
          running: {formula: cumulative(revenue)}
          buyers: {formula: "distinct(orders.customer_id, order_lines)"}
          last_freight: {formula: closing(freight)}
    """)
    values = [written.value(name) for name in ("norway", "norway_share", "buyers", "last_freight")]
    assert values == pytest.approx([40, 40 / 120, 2, 7])
    assert written.value("running", period="2025-02") == 120
    assert written.catalog.metrics["norway"].tables == ("order_lines",)


def test_inferred_metrics_follow_the_teams_own(shop):
    written = shop.rewritten("""
        version: 1
        metrics:
          billed: {formula: sum(order_lines.unit_price * order_lines.quantity), concept: revenue}
          operating_expenses: {formula: sum(orders.freight)}
    """)
    assert written.catalog.concept("revenue").name == "billed"
    assert (written.value("gross_profit"), written.value("operating_profit")) == (150 - 58, 150 - 58 - 12)


def test_what_is_written_outranks_what_is_inferred(shop):
    written = shop.rewritten("""
        version: 1
        calendar: {year_starts: 4}
        tables:
          orders: {time: shipped_date, fresh_within_days: 3, columns: {freight: {role: category}}}
          order_lines:
            columns: {size: {groups: {Bulk: [{field: quantity, op: gt, values: [2]}]}, otherwise: Small}}
        joins: {orders.customer_id: null}
        metrics: {cogs: null, revenue: {synonyms: [intake], assumption: null}}
    """)
    catalog = written.catalog
    assert written.by("intake", "size", period="2025-02") == {"Bulk": 110, "Small": 10}
    assert (catalog.calendar.year_starts, catalog.entities["orders"].fresh_within_days) == (4, 3)
    assert not {"freight", "cogs", "gross_margin"} & catalog.metrics.keys()
    assert "orders.customer_id" not in [join.many for join in catalog.joins]


def test_a_written_join_is_still_checked(shop):
    joins = shop.rewritten("{version: 1, joins: {products.product_id: null, orders.order_id: null}}").catalog.joins
    assert joins == shop.catalog.joins
    with pytest.raises(InvalidInput, match="none of its values"):
        shop.rewritten("{version: 1, joins: {orders.order_id: products.product_id}}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metrcs: {}", 'top level: there is no key "metrcs". The nearest is "metrics"'),
        ("metrics: {a: {formla: x}}", 'metrics.a: there is no key "formla". The nearest is "formula"'),
        ("metrics: {a: {formula: sum(orders.frieght)}}", 'metrics.a.formula: .* The nearest is "orders.freight"'),
        ("metrics: {a: {formula: revenu * 2}}", 'no metric "revenu". The nearest is "revenue"'),
        ("metrics: {a: {formula: b}, b: {formula: a}}", "circular: (a uses b uses a|b uses a uses b)"),
        ("metrics: {a: {formula: DROP TABLE x}}", "metrics.a.formula: .* is not a formula"),
        ("metrics: {revenu: {label: R}}", 'The nearest is "revenue"'),
        ("metrics: {revenu: null}", 'The nearest is "revenue"'),
        ("tables: {ordrs: {}}", 'The nearest is "orders"'),
        ("tables: {orders: {time: freight}}", "tables.orders.time: orders.freight does not hold dates"),
        ("tables: {order_lines: {key: order_id}}", "repeats"),
        ("calendar: {year_starts: 13}", "calendar.year_starts"),
        ("metrics: {}\nmetrics: {}", 'line 3: "metrics" is written twice'),
        ("metrics: [", "line 2"),
    ],
)
def test_a_mistake_is_one_line_that_names_its_place(shop, text, message):
    with pytest.raises(InvalidInput, match=message) as raised:
        shop.rewritten(f"version: 1\n{text}")
    assert "\n" not in str(raised.value)


def test_another_version_is_refused(shop):
    with pytest.raises(InvalidInput, match="version: 1"):
        shop.rewritten("version: 2")


@pytest.mark.parametrize("spec", [METRICFLOW, NESTED_METRICFLOW], ids=["standalone", "nested"])
def test_metricflow_is_carried_over_or_listed(shop, tmp_path, spec):
    (tmp_path / "models.yml").write_text(spec)
    text, not_carried = import_metricflow(tmp_path, shop.catalog)
    imported = shop.rewritten(text)
    assert [imported.value(name) for name in ("cut", "tool_share", "running")] == pytest.approx([3, 140 / 150, 150])
    assert imported.by("list_value", "is_bulk") == {"true": 140, "false": 10}
    assert [line.partition(":")[0] for line in not_carried] == ["Metric typical", "Metric twice", "Metric growth"]


def test_the_nested_spec_carries_balances_windows_and_a_model_without_a_key(tmp_path):
    rows = "day,bank,held,paid\n2025-01-01,A,10,1\n2025-01-01,B,5,2\n2025-01-20,A,30,4\n2025-01-20,B,6,8\n"
    banks = infer(tmp_path, banks=rows)
    (tmp_path / "models.yml").write_text("""
        models:
          - name: banks
            semantic_model: true
            primary_entity: entry
            agg_time_dimension: day
            columns: [{name: day, granularity: day, dimension: time}, {name: bank, dimension: categorical}]
            metrics:
              - {name: latest, type: simple, agg: sum, expr: held, non_additive_dimension: {name: day, window_agg: max}}
              - {name: a_paid, type: simple, agg: sum, expr: paid, filter: "{{ Dimension('entry__bank') }} = 'A'"}
              - {name: so_far, type: cumulative, input_metric: a_paid}
              - {name: recent, type: cumulative, input_metric: {name: a_paid}, window: 14d}
    """)
    text, not_carried = import_metricflow(tmp_path, banks.catalog)
    imported = banks.rewritten(text)
    assert not_carried == [] and (imported.value("latest"), imported.value("so_far")) == (36, 5)
    assert imported.value("recent", period="2025-01") == 4


def test_a_folder_with_no_models_is_refused(shop, tmp_path):
    with pytest.raises(InvalidInput, match="no MetricFlow"):
        import_metricflow(tmp_path, shop.catalog)


def test_the_example_in_the_docs_builds(shop):
    assert shop.rewritten(blocks("catalog.md", "yaml")[0]).value("nordic_share") == 1


def test_a_teams_own_words_are_written_back(shop):
    written = shop.rewritten("""
        version: 1
        tables:
          orders: {label: bookings, synonyms: [deals], columns: {freight: {label: Carriage, synonyms: [haulage]}}}
        metrics:
          revenue: {synonyms: [intake]}
          orders: {label: Bookings}
    """)
    again = shop.rewritten(catalog_yaml(written.catalog)).catalog
    orders, freight = again.entities["orders"], again.fields["orders.freight"]
    assert (orders.label, orders.synonyms) == ("bookings", ("deals",))
    assert (freight.label, freight.synonyms) == ("Carriage", ("haulage",))
    assert "intake" in again.metrics["revenue"].synonyms
    assert again.metrics["orders"].label == "Bookings"
