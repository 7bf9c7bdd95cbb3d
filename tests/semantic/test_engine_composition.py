"""Definitions, stages, named joins and functions, each on books small enough to work out by eye."""

import json
from datetime import date
from decimal import Decimal

import pytest

from milliner.evidence.grids import grid_of, working
from milliner.semantic.calendars import Calendar
from milliner.semantic.catalog import Rates, Uncounted
from milliner.semantic.query import Query
from tests.semantic.books import answer, books, gaps, refusal, shop, table, where

TOOLS = where("category", "is", "Tools")
PER_CUSTOMER = {"name": "per", "metrics": ["revenue"], "dimensions": ["customers"]}


@pytest.fixture(scope="module")
def engine():
    return shop()


def test_no_part_of_the_schema_refers_to_itself():
    parts = Query.model_json_schema()["$defs"]
    assert [name for name, part in parts.items() if f"/{name}" in json.dumps(part)] == []


def test_a_part_over_its_whole_is_a_share_that_keeps_both(engine):
    query = Query(
        define=[{"name": "tools", "formula": "revenue", "filters": [TOOLS]}],
        metrics=["tools / revenue"],
        dimensions=["region"],
    )
    grid = grid_of(query, engine.run(query))
    assert (grid.measures[0].label, grid.measures[0].unit.kind) == ("Share of revenue where Category is Tools", "ratio")
    assert [(*line.members, *line.amounts) for line in grid.lines] == [
        ("South", 1),
        ("North", Decimal(5) / 6),
        (None, 0),
    ]
    assert working(grid, None, 0) == "Revenue where Category is Tools 140 ÷ revenue 210"


@pytest.mark.parametrize(
    ("test", "regions"),
    [(where("tools", "is", 0), [None]), ({"field": "tools", "op": "lt", "than": "revenue"}, ["North", None])],
    ids=["an empty total is zero", "one metric against another"],
)
def test_a_group_is_tested_on_its_own_figures(engine, test, regions):
    tools = {"name": "tools", "formula": "revenue", "filters": [TOOLS]}
    result = answer(engine, "revenue", "tools", dimensions=["region"], define=[tools], having=[test])
    assert {row.members[0] for row in result.rows} == set(regions)


def test_a_yes_or_no_field_groups_and_filters(engine):
    slow = {"name": "slow", "filters": [where("days(shipped, placed)", "gt", 1), where("freight", "gte", 10)]}
    assert table(answer(engine, "count(orders)", dimensions=["slow"], define=[slow])) == [("Yes", 2), ("No", 2)]
    assert answer(engine, "freight", filters=[where("slow", "is", "no")], define=[slow]).total.values == (45,)


def test_a_what_if_is_marked_and_so_is_all_that_follows_from_it(engine):
    define = [{"name": "dearer", "formula": "revenue * 1.05", "what_if": True}]
    result = answer(engine, "revenue", "dearer - revenue", define=define)
    assert result.total.values == (210, Decimal("10.5"))
    assert [(heading.what_if, "what-if" in heading.label) for heading in result.metrics] == [
        (False, False),
        (True, True),
    ]
    staged = answer(engine, "max(per.dearer)", define=define, stages=[PER_CUSTOMER | {"metrics": ["dearer"]}])
    assert staged.metrics[0].what_if


@pytest.mark.parametrize(
    ("define", "said"),
    [
        ({"formula": "revenue * 1.05"}, "cannot hold a number"),
        ({"formula": "1234 * 1", "what_if": True}, "nothing from the data"),
        ({"formula": "freight", "label": "Turnover"}, "what the data calls revenue"),
        ({"formula": "freight", "label": "Freight of 9000"}, "9000"),
        ({"formula": "mine + freight"}, "defined before"),
        ({"formula": "freight", "name": "revenue"}, "already a name"),
        ({"formula": "share(price)"}, "does not add up"),
        ({"formula": "rank(rank(revenue))"}, "in a stage first"),
        ({"formula": "rank(revenue, category)"}, "not a dimension"),
        ({"formula": "running(revenue)"}, "grain"),
        ({"formula": "max(hour(placed))"}, "held by day"),
        ({"formula": "freight", "filters": [where("category", "is", "Toys")]}, 'no value "Toys"'),
    ],
)
def test_a_definition_cannot_invent_mislabel_or_mean_nothing(engine, define, said):
    define = {"name": "mine"} | define
    assert said in refusal(engine, define["name"], define=[define]).message


def test_a_stage_keeps_namesakes_apart_and_looks_up_their_table(engine):
    result = answer(engine, "avg(per.revenue)", "count(per)", stages=[PER_CUSTOMER], dimensions=["region"])
    assert sorted(table(result), key=str) == [("North", 60, 1), ("South", 90, 1), (None, 60, 1)]
    assert result.metrics[0].label == "Average revenue per customer"


def test_rows_with_no_member_are_not_one_more_member_of_a_stage():
    engine = books({"sales": ("buyer:text amount:money", [("A", 10), ("B", 30), (None, 800)])})
    stage = {"name": "per", "metrics": ["sum(amount)"], "dimensions": ["buyer"]}
    assert answer(engine, "avg(per.sum_amount)", "count(per)", stages=[stage]).total.values == (20, 2)
    assert answer(engine, "sum(amount)", dimensions=["buyer"], summary="count").total.values == (2,)


def test_a_stage_is_never_summed_once_for_each_row_that_looks_it_up(engine):
    assert (
        refusal(engine, "sum(per.revenue)", stages=[PER_CUSTOMER], dimensions=["category"]).rule
        == "joins-never-multiply"
    )
    assert refusal(engine, "sum(quantity * per.revenue + per.revenue)", stages=[PER_CUSTOMER])


def test_a_tie_at_the_limit_of_a_stage_is_disclosed(engine):
    best = {"name": "best", "metrics": ["count(lines)"], "dimensions": ["products"], "limit": 1}
    result = answer(engine, "revenue", stages=[best], filters=[{"field": "products", "among": "best.products"}])
    assert (result.total.values, result.conditions) == (
        (110,),
        ("Product is among the top product by number of lines",),
    )
    assert "Anvil is level with Bolt 5%" in gaps(result)


def test_lists_are_put_together_and_can_then_be_counted(engine):
    stages = [
        {"name": "northern", "dimensions": ["customers"], "filters": [where("region", "is", "North")]},
        {
            "name": "buying",
            "dimensions": ["customers"],
            "has": [{"table": "orders", "period": "2025-01-01..2025-02-10"}],
        },
    ]
    assert table(answer(engine, stages=stages, union=["northern", "buying"], distinct=True)) == [
        ("Ames",),
        ("Ames",),
        ("Cole",),
    ]
    both = {"name": "both", "union": ["northern", "buying"]}
    assert answer(engine, "count(both)", stages=[*stages, both]).total.values == (4,)


def test_zeros_fill_every_member_in_every_period(engine):
    result = answer(
        engine, "count(orders)", dimensions=["region"], grain="month", period="2025-01-01..2025-02-28", zeros=True
    )
    assert {row.members: row.values[0] for row in result.rows if row.members[1]} == {
        ("2025-01-01", "North"): 1,
        ("2025-01-01", "South"): 0,
        ("2025-02-01", "North"): 0,
        ("2025-02-01", "South"): 1,
    }


def test_an_alternative_may_be_on_a_table_of_many_rows(engine):
    either = where("region", "is", "South", alternatives=[where("category", "is", "Garden")])
    assert answer(engine, "count(orders)", filters=[either]).total.values == (3,)


def test_growth_is_blank_where_the_data_lacks_the_earlier_month():
    rows = [("2025-01-01", 10), ("2025-02-01", 15), ("2025-04-01", 30), ("2025-05-01", 33)]
    engine = books({"sales": ("month:month amount:money", rows)})
    result = answer(engine, "sum(amount)", "growth(sum(amount))", "moving_avg(sum(amount), 2)", grain="month")
    assert [row.values[1:] for row in result.rows] == [(None, None), (0.5, 12.5), (None, None), (Decimal("0.1"), 31.5)]


def test_parts_of_dates_follow_the_calendar_and_its_zone():
    rows = [("2025-03-30 00:30", 1), ("2025-03-30 01:30", 2), ("2025-03-31 22:30", 4)]
    engine = books(
        {"calls": ("at:moment cost:money", rows)},
        fields={"calls.at": {"zoned": True}},
        calendar=Calendar(time_zone="Europe/Berlin", year_starts=4),
    )
    assert table(answer(engine, "sum(cost)", dimensions=["hour(at)"])) == [(0, 4), (1, 1), (3, 2)]
    assert table(answer(engine, "sum(cost)", dimensions=["weekday(at)"])) == [("Tuesday", 4), ("Sunday", 3)]
    years = answer(engine, "sum(cost)", dimensions=["year(at)"])
    assert [(years.dimensions[0].captions[row.members[0]], *row.values) for row in years.rows] == [
        ("FY2025", 3),
        ("FY2026", 4),
    ]


@pytest.mark.parametrize(
    ("period", "label"),
    [("year to date", "2025 to 30 Apr 2025"), ("2025-Q2", "Q2 2025 to 30 Apr 2025"), ("2025-Q1", "Q1 2025")],
)
def test_a_period_is_labelled_by_what_the_data_covers(period, label):
    days = [
        (date.fromordinal(day).isoformat(), 1)
        for day in range(date(2025, 1, 1).toordinal(), date(2025, 5, 1).toordinal())
    ]
    assert answer(books({"sales": ("day:date amount:money", days)}), "sum(amount)", period=period).period.label == label


@pytest.fixture(scope="module")
def unlinked():
    sold = [("A", "Web", 2), ("A", "Shop", 3), ("B", "Web", 5), ("C", "Web", 7)]
    prices = [("A", "Web", 10), ("A", "Shop", 12), ("B", "Web", 20)]
    return books(
        {"sold": ("sku:text outlet:text units:count", sold), "prices": ("item:text channel:text price:money", prices)}
    )


def test_a_named_join_on_two_columns_is_used_and_says_what_did_not_match(unlinked):
    result = answer(unlinked, "sum(units * price)", joins=[{"many": ["sku", "outlet"], "one": ["item", "channel"]}])
    assert result.total.values == (156,)
    assert "1 of 4 rows of sold match none" in gaps(result)


@pytest.mark.parametrize(
    ("many", "one", "said"), [(["sku"], ["item"], "repeats"), (["outlet", "sku"], ["item", "channel"], "Only 0 of 4")]
)
def test_a_named_join_that_the_data_does_not_bear_out_is_refused(unlinked, many, one, said):
    assert said in refusal(unlinked, "sum(units * price)", joins=[{"many": many, "one": one}]).message


def test_void_rows_are_left_out_of_all_of_a_figure_of_money_unless_they_are_asked_about():
    rows = [(1, "Paid", 10), (2, "Paid", 30), (3, "Void", 500)]
    void = Uncounted(rows=where("orders.status", "is", "Void"), reason="void")
    engine = books({"orders": ("id:key status:text amount:money", rows)}, entities={"orders": {"exclusions": (void,)}})
    result = answer(engine, "sum(amount) / count(orders)", "count(orders)")
    assert result.total.values == (20, 2)
    assert "1 row whose status is Void, worth 500.00" in gaps(result)
    assert table(answer(engine, "sum(amount)", dimensions=["status"])) == [("Void", 500), ("Paid", 40)]


def test_every_figure_and_list_of_snapshots_is_of_the_last_one():
    rows = [("2025-01-31", "A", 5), ("2025-01-31", "B", 7), ("2025-02-28", "A", 6)]
    engine = books({"stock": ("taken:date item:text worth:money", rows)}, entities={"stock": {"as_at": "stock.taken"}})
    assert answer(engine, "sum(worth)", "count(stock)").total.values == (6, 1)
    assert answer(engine, "sum(worth)", "count(stock)", period="2025-01").total.values == (12, 2)
    assert answer(engine, "sum(worth)", filters=[where("taken", "is", "2025-01-31")]).total.values == (12,)
    assert table(answer(engine, dimensions=["item"])) == [("A",)]


def test_an_accounts_last_balance_is_carried_through_a_quiet_month():
    rows = [("2025-01-05", "Savings", 900), ("2025-01-20", "Current", 50), ("2025-03-02", "Current", 70)]
    engine = books(
        {"bank": ("day:date account:text balance:money", rows)},
        fields={"bank.balance": {"accounts": ("bank.account",)}},
    )
    assert [row.values[0] for row in answer(engine, "closing(balance)", grain="month").rows] == [950, 950, 970]
    assert answer(engine, "opening(balance)", period="2025-03").total.values == (950,)


def test_a_threshold_of_money_is_in_the_currency_of_the_answer():
    engine = books(
        {
            "bills": ("ccy:text amount:money", [("JPY", 5000), ("USD", 80)]),
            "fx": ("code:text rate:ratio", [("JPY", "0.01")]),
        },
        entities={"bills": {"currency": "bills.ccy"}},
        rates=Rates(currency="fx.code", rate="fx.rate", to="USD"),
    )
    assert answer(engine, "sum(amount)", "count(bills)", filters=[where("amount", "gt", 60)]).total.values == (80, 1)


def test_checking_and_planning_fetch_no_figure(monkeypatch):
    engine, statements = shop(), []
    connection, select = engine.data.connections["books"], engine.data.connections["books"].select
    monkeypatch.setattr(connection, "select", lambda sql: statements.append(sql) or select(sql))
    assert engine.check(Query(metrics=["freight"], dimensions=["category"])).rule == "joins-never-multiply"
    query = Query(metrics=["revenue"], period="2025-Q1")
    assert engine.check(query) is None
    assert statements == []
    plan = engine.plan(query)
    assert not any("SUM(" in sql for sql in statements)
    assert engine.execute(plan).total.values == (210,)


def test_the_change_of_a_new_or_lost_member_is_its_whole_amount(engine):
    query = Query(
        metrics=["freight", "avg(orders.freight)"], dimensions=["region"], period="2025-02", compare="2025-01"
    )
    lines = {line.members[0]: line.amounts for line in grid_of(query, engine.run(query)).lines}
    assert lines["South"] == (20, None, 20, None, 20, None, None, None)
    assert lines["North"][:3] == (None, 10, -10)


@pytest.mark.parametrize("formula", ["count(orders) / units * 100", "100 * count(orders) / units"])
def test_a_rate_per_hundred_is_no_what_if(engine, formula):
    result = answer(engine, formula, period="2025-03")
    assert (result.total.values, result.metrics[0].label) == ((10,), "Number of orders per 100 units")
    assert "cannot hold a number" in refusal(engine, "units * 100").message


def test_a_figure_may_change_its_unit_of_time_once(engine):
    monthly, yearly = answer(engine, "revenue", "revenue * 12").total.values
    assert yearly == monthly * 12
    assert "cannot hold a number" in refusal(engine, "revenue * 12 * 7").message


def test_a_definition_may_bear_a_metrics_label_only_if_it_is_that_metric(engine):
    same = {"name": "mine", "formula": "revenue", "label": "Revenue"}
    assert answer(engine, "mine", define=[same]).total == answer(engine, "revenue").total
    assert "what the data calls" in refusal(engine, "mine", define=[same | {"period": "2024"}]).message


def test_a_formula_on_two_stages_needs_its_rows_named_only_where_they_matter(engine):
    each = {"metrics": ["min(placed)", "freight"], "dimensions": ["customers"]}
    stages = [each | {"name": "first"}, each | {"name": "later", "period": "2025-03"}]
    assert answer(engine, "avg(days(later.min_placed, first.min_placed))", stages=stages).total.values == (80,)
    gap = "avg(first.freight - later.freight)"
    assert "Say whose rows are meant" in refusal(engine, gap, stages=stages).message
    assert answer(engine, gap, stages=stages, filters=[where("later.freight", "not_blank")]).total.values == (10,)


def test_a_definition_is_told_in_plain_words(engine):
    define = [{"name": "buyers", "formula": "distinct(orders.customer_id)", "label": "Buyers"}]
    assert '"Buyers" means the number of distinct customers.' in gaps(answer(engine, "buyers", define=define))
