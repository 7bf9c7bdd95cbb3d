import pytest

from milliner.notes import texts, warning
from milliner.semantic.query import Query
from milliner.semantic.results import Shape
from milliner.sources.tables import Ambiguity
from tests.semantic.books import answer, books, gaps, refusal, shop, table, where


@pytest.fixture(scope="module")
def engine():
    return shop()


def test_a_synonym_finds_the_metric_and_the_heading_keeps_what_was_written(engine):
    result = answer(engine, "Turnover", dimensions=["Category"])
    assert table(result) == [("Tools", 140), ("Garden", 70)]
    assert [(h.name, h.label) for h in (*result.dimensions, *result.metrics)] == [
        ("Category", "Category"),
        ("Turnover", "Revenue"),
    ]


def test_an_unknown_name_comes_back_with_a_choice_that_runs(engine):
    refused = refusal(engine, "revenu - freight")
    assert refused.rule == "names-come-from-catalog"
    assert table(engine.run(Query(**refused.choices[0].query))) == [(135,)]


def test_a_bare_column_is_the_one_nearest_to_the_fact(engine):
    assert table(answer(engine, "sum(unit_price * quantity)")) == [(230,)]
    assert table(answer(engine, "freight", dimensions=["name"], limit=1)) == [("Boyd", 40)]


def test_a_column_of_two_tables_is_a_question(engine):
    refused = refusal(engine, "avg(unit_price)")
    assert [choice.query["metrics"] for choice in refused.choices] == [
        ["avg(products.unit_price)"],
        ["avg(lines.unit_price)"],
    ]


def test_a_table_as_a_dimension_keeps_namesakes_apart(engine):
    assert table(answer(engine, "revenue", dimensions=["customers"])) == [("Ames", 90), ("Ames", 60), ("Boyd", 60)]


def test_several_display_fields_make_one_name():
    engine = books({"staff": ("id:key first:name last:name pay:money", [(1, "Al", "Day", 5), (2, None, "Eve", 7)])})
    assert table(answer(engine, "sum(pay)", dimensions=["staff"])) == [("Eve", 7), ("Al Day", 5)]
    assert table(answer(engine, "sum(pay)", filters=[where("staff", "is", "al day")])) == [(5,)]


@pytest.mark.parametrize(
    ("formula", "label", "kind", "polarity"),
    [
        ("avg(lines.unit_price)", "Average unit price", "money", "neutral"),
        ("max(freight)", "Highest freight", "money", "down"),
        ("max(placed)", "Latest placed", "date", "neutral"),
        ("count(orders)", "Number of orders", "count", "neutral"),
        ("revenue - freight", "Revenue less freight", "money", "up"),
        ("freight / revenue", "Ratio of freight to revenue", "ratio", "down"),
    ],
)
def test_label_unit_and_polarity_follow_from_the_formula(engine, formula, label, kind, polarity):
    [heading] = answer(engine, formula).metrics
    assert (heading.label, heading.unit.kind, heading.polarity) == (label, kind, polarity)


@pytest.mark.parametrize("formula", ["revenue + units", "sum(lines.unit_price + quantity)"])
def test_unlike_units_are_not_added(engine, formula):
    assert "unlike units" in refusal(engine, formula).message


@pytest.mark.parametrize(
    "formula", ["revenue + 5", "revenue * 1.1", "sum(quantity * 2)", "sum(1 - quantity)", "max(2 - discount)"]
)
def test_a_query_cannot_type_a_figure(engine, formula):
    assert refusal(engine, formula).rule == "model-never-writes-sql"


def test_one_less_a_ratio_is_allowed(engine):
    assert table(answer(engine, "sum(lines.unit_price * quantity * (1 - discount))")) == [(210,)]


def test_a_ratio_column_is_not_summed(engine):
    assert refusal(engine, "sum(discount)").rule == "ratios-are-recomputed"


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"metrics": ["sum(region)"]},
        {"metrics": ["quantity"]},
        {"metrics": ["sum(revenue"]},
        {"metrics": ["count(1)"]},
        {"metrics": ["cumulative(revenue, units)"]},
        {"metrics": ["revenue"] * 61},
        {"metrics": ["revenue"], "dimensions": ["units"]},
        {"metrics": ["revenue"], "dimensions": ["sum(quantity)"]},
        {"metrics": ["revenue"], "period": "soon"},
        {"metrics": ["revenue"], "period": "2025", "time": "region"},
        {"metrics": ["revenue"], "period": "2025", "compare": "budget"},
        {"metrics": ["revenue"], "order": [{"by": "change"}]},
        {"metrics": ["revenue"], "filters": [where("quantity", "gt", "many")]},
        {"metrics": ["revenue"], "filters": [where("quantity", "between", 1)]},
        {"metrics": ["revenue"], "filters": [where("region", "is", "x" * 2000)]},
        {"metrics": ["revenue"], "filters": [where("region", "gt", than="avg(quantity)")]},
        {"metrics": ["revenue"], "dimensions": ["region"], "having": [where("revenue", "gt", than="max(placed)")]},
    ],
)
def test_a_malformed_query_is_a_one_line_refusal(engine, query):
    assert "\n" not in engine.run(Query(**query)).message


def test_a_metric_defined_by_itself_is_refused():
    engine = books({"t": ("x:money", [(1,)])}, metrics={"a": "b + sum(t.x)", "b": "a"})
    assert "defined by itself" in refusal(engine, "a").message


def test_assumptions_are_disclosed_once_and_only_when_used():
    engine = shop(fields={"lines.discount": {"notes": (warning("unread-cells", "Two cells were unreadable."),)}})
    assert texts(answer(engine, "revenue", "price").notes) == (
        "Revenue is after discounts.",
        "Two cells were unreadable.",
    )
    assert texts(answer(engine, "units").notes) == ()


def test_a_column_that_reads_two_ways_is_a_question_only_when_used():
    doubt = Ambiguity(message="Day or month first?", option="dates", choices=("day-first", "month-first"))
    engine = shop(fields={"orders.placed": {"ambiguity": doubt}})
    choices = refusal(engine, "revenue", period="2025-02").choices
    assert [(c.decision.kind, c.decision.value) for c in choices] == [("dates", "day-first"), ("dates", "month-first")]
    assert table(answer(engine, "revenue")) == [(210,)]


def test_a_secret_is_never_read():
    engine = shop(fields={"customers.name": {"secret": True}})
    assert "password" in refusal(engine, dimensions=["customers.name"]).message
    assert "Ames" not in refusal(engine, "freight", filters=[where("customers.name", "is", "Amis")]).message


def test_a_column_in_thousands_is_multiplied_out_once():
    engine = books(
        {"t": ("x:money", [(2,), (5,)])}, metrics={"sales": "sum(t.x) * 1000"}, fields={"t.x": {"scale": 1000}}
    )
    assert table(answer(engine, "sales", "max(x)", filters=[where("x", "lt", 3000)])) == [(2000, 2000)]


def test_averaging_a_ratio_column_is_disclosed(engine):
    assert "same weight" in gaps(answer(engine, "avg(discount)"))


@pytest.mark.parametrize(
    ("metric", "shape"),
    [
        ("revenue - freight", Shape(kind="additive")),
        ("count(orders)", Shape(kind="additive")),
        ("closing(freight)", Shape(kind="additive")),
        ("price", Shape(kind="ratio", numerator="revenue", denominator="units")),
        ("avg(quantity)", Shape(kind="ratio", numerator="sum(quantity)", denominator="count(quantity)")),
        (
            "order_value",
            Shape(kind="ratio", numerator="revenue", denominator="distinct(lines.order_id)", distinct_denominator=True),
        ),
        ("distinct(customer_id)", Shape(kind="neither")),
        ("max(quantity) / units", Shape(kind="neither")),
    ],
)
def test_shape_says_how_members_make_the_total(engine, metric, shape):
    assert engine.shape(metric) == shape


def test_the_parts_of_a_filtered_ratio_keep_its_filter(engine):
    shape = engine.shape("tool_price")
    assert table(answer(engine, shape.numerator, shape.denominator)) == [(140, 27)]


def test_only_dimensions_that_every_part_looks_up_are_safe(engine):
    assert {field.name for field in engine.dimensions_for("revenue - freight")} == {
        "customers.name",
        "customers.region",
    }
    assert "products.category" in {field.name for field in engine.dimensions_for("revenue")}
