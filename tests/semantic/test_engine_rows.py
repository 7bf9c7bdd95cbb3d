from datetime import date
from decimal import Decimal

import pytest

from milliner.notes import texts
from milliner.semantic.catalog import Rates
from milliner.semantic.compiler.execution import cells
from milliner.semantic.query import Query
from tests.semantic.books import answer, books, gaps, refusal, shop, table, where


@pytest.fixture(scope="module")
def engine():
    return shop()


@pytest.fixture(scope="module")
def margins():
    rows = [("Big", 1000, 900), ("Small", 10, 1), ("Samples", 0, 0), ("Services", 50, None)]
    metrics = {"profit": "sum(t.revenue) - sum(t.cogs)", "margin": "profit / sum(t.revenue)"}
    return books({"t": ("line:text revenue:money cogs:money", rows)}, metrics=metrics)


def test_a_ratio_is_recomputed_and_has_no_value_on_zero(margins):
    result = answer(margins, "margin", dimensions=["line"])
    assert table(result) == [("Services", 1), ("Small", Decimal("0.9")), ("Big", Decimal("0.1")), ("Samples", None)]
    assert result.total.values == (Decimal(159) / 1060,)


@pytest.mark.parametrize("metric", ["profit", "sum(revenue - cogs)"])
def test_a_blank_part_counts_as_nothing_and_is_named(margins, metric):
    result = answer(margins, metric, filters=[where("line", "is", "Services")])
    assert table(result) == [(50,)]
    assert '"cogs" is blank in 1 of 1 rows' in gaps(result)
    assert texts(answer(margins, metric, filters=[where("line", "is", "Big")]).notes) == ()


def test_an_undefined_ratio_is_not_nothing_in_a_difference(margins):
    result = answer(margins, "sum(revenue) / sum(revenue) - sum(cogs) / sum(revenue)", dimensions=["line"])
    assert table(result)[-2:] == [("Samples", None), ("Services", None)]


def test_median_and_days_are_exact(engine):
    assert table(answer(engine, "median(freight)", "avg(days(shipped, placed))", "max(placed)")) == [
        (15, 3, date(2025, 3, 31))
    ]


def test_blanks_survive_an_exclusion(engine):
    assert table(answer(engine, "freight", filters=[where("region", "is_not", "North")])) == [(60,)]
    assert table(answer(engine, "freight", filters=[where("region", "not_contains", "orth")])) == [(60,)]


def test_case_and_space_variants_are_matched_and_grouped_together():
    rows = [("EMEA", 100), ("Emea", 40), ("emea ", 10), ("Éméa", 7)]
    engine = books({"t": ("region:text amount:money", rows)}, fields={"t.region": {"variants": True}})
    matched = answer(engine, "sum(amount)", filters=[where("region", "is", "emea")])
    grouped = answer(engine, "sum(amount)", dimensions=["region"])
    assert table(matched) == [(150,)]
    assert [(region.casefold(), amount) for region, amount in table(grouped)] == [("emea", 150), ("éméa", 7)]
    assert table(answer(engine, "distinct(region)")) == [(2,)]
    assert "case or spaces" in gaps(matched)
    assert "case or spaces" in gaps(grouped)


@pytest.mark.parametrize("op", ["is", "is_not"])
def test_a_value_that_is_not_held_comes_back_with_near_ones(engine, op):
    [choice, *_] = refusal(engine, "freight", filters=[where("region", op, "Nroth")]).choices
    assert Query(**choice.query).filters == (where("region", op, "North"),)


def test_a_code_that_is_not_held_is_refused(engine):
    assert "no value 99" in refusal(engine, "freight", filters=[where("orders.id", "is", 1, 99)]).message


@pytest.mark.parametrize(
    ("op", "text", "names"),
    [
        ("contains", "%", ["Bolt 5%"]),
        ("contains", "e_", ["Rake_1"]),
        ("starts_with", "aN", ["Anvil"]),
        ("ends_with", "ED", ["Seed"]),
        ("contains", "' OR 1=1 --\\", []),
    ],
)
def test_text_matches_ignore_case_and_keep_signs_as_text(engine, op, text, names):
    result = answer(engine, dimensions=["products"], filters=[where("products.name", op, text)])
    assert [name for (name,) in table(result)] == names


def test_a_listing_is_typed_ordered_by_any_field_and_cut(engine):
    result = answer(engine, dimensions=["customers", "placed", "orders.id"], order=[{"by": "orders.freight"}], limit=2)
    assert (table(result), result.groups) == ([("Boyd", "2025-02-20", 3), ("Ames", "2025-02-03", 2)], 4)


def test_a_listing_drops_repeats_only_when_asked(engine):
    assert len(answer(engine, dimensions=["category"]).rows) == 4
    assert table(answer(engine, dimensions=["category"], distinct=True)) == [("Garden",), ("Tools",)]


def test_a_listing_can_do_arithmetic_in_a_period(engine):
    assert table(answer(engine, dimensions=["lines.unit_price * quantity"], period="2025-02")) == [(60,), (100,)]


def test_rows_compare_with_an_overall_figure_or_another_field(engine):
    dear = where("products.unit_price", "gt", than="avg(products.unit_price)")
    assert table(answer(engine, dimensions=["products"], filters=[dear])) == [("Anvil",), ("Rake_1",)]
    dearer = where(
        "products.unit_price", "gt", than="max(products.unit_price)", than_filters=[where("category", "is", "Tools")]
    )
    assert table(answer(engine, dimensions=["products"], filters=[dearer])) == [("Rake_1",)]
    assert table(
        answer(engine, "count(lines)", filters=[where("lines.unit_price", "lt", than="products.unit_price")])
    ) == [(4,)]


def test_groups_compare_with_a_value_the_whole_or_each_other(engine):
    def kept(test):
        return answer(engine, "units", dimensions=["products"], having=[test])

    assert table(kept(where("revenue", "between", 50, 100))) == [("Rake_1", 4)]
    assert table(kept(where("price", "lt", than="price"))) == [("Bolt 5%", 15)]
    assert table(kept(where("revenue", "gt", than="avg(revenue)"))) == [("Anvil", 12)]
    assert kept(where("revenue", "gt", 100)).total.values == (31,)


def test_groups_can_be_tested_on_a_date(engine):
    result = answer(engine, "freight", dimensions=["region"], having=[where("max(placed)", "gt", "2025-02")])
    assert table(result) == [("North", 15)]


def test_order_can_use_a_metric_that_is_not_shown(engine):
    assert table(answer(engine, "units", dimensions=["products"], order=[{"by": "revenue"}], limit=1)) == [
        ("Anvil", 12)
    ]


def test_a_tie_at_the_cut_off_is_named(engine):
    assert "Anvil is level with Bolt 5%" in gaps(answer(engine, "count(lines)", dimensions=["products"], limit=1))
    assert "tie" not in gaps(answer(engine, "revenue", dimensions=["region"], limit=1))


def test_a_blank_takes_no_place_in_a_ranking_but_stays_in_the_total(engine):
    result = answer(engine, "freight", dimensions=["region"], limit=1)
    assert (table(result), result.total.values) == ([("South", 20)], (75,))
    assert "no region are not ranked" in gaps(result)


def test_the_total_covers_rows_past_the_row_limit(engine, monkeypatch):
    monkeypatch.setattr(cells, "ROW_LIMIT", 2)
    result = answer(engine, "revenue", dimensions=["products"])
    assert (len(result.rows), result.groups, result.truncated, result.total.values) == (2, 3, True, (210,))


def test_a_metrics_own_filter_leaves_other_metrics_alone(engine):
    assert table(answer(engine, "numerator(tool_price)", "revenue")) == [(140, 210)]


def test_the_catalog_can_define_a_dimension_by_groups():
    groups = {"Heavy": (where("freight", "gte", 20),), "Northern": (where("region", "is", "north", "arctic"),)}
    engine = shop(fields={"orders.shipped": {"type": "text", "groups": groups, "otherwise": "Other"}})
    assert table(answer(engine, "revenue", dimensions=["shipped"])) == [("Heavy", 150), ("Northern", 60)]
    assert table(answer(engine, "revenue", filters=[where("shipped", "is", "heavy")])) == [(150,)]


SALES = (
    "day:date currency:text amount:money",
    [("2025-01-10", "EUR", 100), ("2025-02-10", "eur", 100), ("2025-02-11", "USD", 50), ("2025-03-01", "GBP", 10)],
)
IN_CURRENCIES = {
    "entities": {"sales": {"currency": "sales.currency"}},
    "fields": {"sales.currency": {"variants": True}},
}


def test_currencies_without_rates_are_split_and_have_no_total():
    engine = books({"sales": SALES}, **IN_CURRENCIES)
    result = answer(engine, "sum(amount)")
    assert ([(code.upper(), amount) for code, amount in table(result)], result.total) == (
        [("EUR", 200), ("USD", 50), ("GBP", 10)],
        None,
    )
    assert answer(engine, "sum(amount)", period="2025-03").metrics[0].unit.currency == "GBP"
    assert table(answer(engine, "count(sales)")) == [(4,)]


def test_currencies_convert_at_the_rate_in_force_and_a_missing_rate_is_refused():
    quotes = [("2025-01-01", "EUR", "1.1"), ("2025-02-01", "EUR", "1.2"), ("2025-02-01", "EUR", "1.2")]
    rates = Rates(currency="fx.code", rate="fx.rate", time="fx.since", to="USD")
    engine = books({"sales": SALES, "fx": ("since:date code:text rate:ratio", quotes)}, rates=rates, **IN_CURRENCIES)
    result = answer(engine, "sum(amount)", period="2025-01-01..2025-02-28")
    assert (table(result), result.metrics[0].unit.currency) == ([(280,)], "USD")
    refused = refusal(engine, "sum(amount)")
    assert refused.rule == "currencies-stay-apart"
    assert "GBP" in refused.message


@pytest.fixture(scope="module")
def report():
    lines = {"Opening": (5, 12), "Receipts": (10, 20), "Payments": (-3, -4), "Net flow": (7, 16), "Closing": (12, 28)}
    rows = [
        (month, line, amount, line not in ("Receipts", "Payments"))
        for line, amounts in lines.items()
        for month, amount in zip(("2025-01-01", "2025-02-01"), amounts, strict=True)
    ]
    entities = {"cash": {"total_flag": "is_total", "line": "cash.line"}}
    return books({"cash": ("month:month line:text amount:money is_total:flag", rows)}, entities=entities)


def test_a_reports_own_totals_count_only_when_named(report):
    assert table(answer(report, "sum(amount)")) == [(23,)]
    assert table(answer(report, "sum(amount)", filters=[where("line", "is", "net flow")])) == [(23,)]


def test_a_total_is_never_added_to_its_own_lines(report):
    result = answer(report, "sum(amount)", filters=[where("line", "is", "Net flow", "Receipts")])
    assert (table(result), result.total) == ([("Receipts", 30), ("Net flow", 23)], None)


def test_lines_that_differ_by_one_exceptional_item_are_not_taken_for_balances():
    lines = {"Profit before": (10, 10, 12), "Exceptional": (0, 0, 5), "Profit after": (10, 10, 17)}
    rows = [(f"2025-0{n + 1}-01", line, amount) for line, amounts in lines.items() for n, amount in enumerate(amounts)]
    engine = books({"pnl": ("month:month line:text amount:money", rows)}, entities={"pnl": {"line": "pnl.line"}})
    assert table(answer(engine, "sum(amount)", filters=[where("line", "is", "Profit after")])) == [(37,)]


def test_a_balance_under_undated_columns_is_not_added_across_them():
    lines = {"Start": (5, 12), "In": (10, 20), "Out": (3, 4), "End": (12, 28)}
    rows = [(month, line, amounts[n]) for line, amounts in lines.items() for n, month in enumerate(("Jan", "Feb"))]
    engine = books({"cash": ("month:text line:text amount:money", rows)}, entities={"cash": {"line": "cash.line"}})
    end = [where("line", "is", "End")]
    [choice] = refusal(engine, "sum(amount)", filters=end).choices
    assert table(answer(engine, "sum(amount)", filters=end, **choice.query)) == [("Feb", 28), ("Jan", 12)]
    assert table(answer(engine, "sum(amount)", filters=[where("line", "is", "In")])) == [(30,)]


@pytest.mark.parametrize(("line", "amount"), [("Closing", 28), ("Opening", 5)])
def test_a_line_that_rolls_forward_is_not_summed_over_time(report, line, amount):
    assert table(answer(report, "sum(amount)", filters=[where("line", "is", line)])) == [(amount,)]
