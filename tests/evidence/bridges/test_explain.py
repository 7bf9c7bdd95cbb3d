from datetime import date, timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest

from milliner.evidence.collection import Evidence, Unfounded
from milliner.notes import texts
from milliner.semantic.query import Filter
from milliner.sources.workspace import Workspace
from milliner.tools.explain_change import Explain, explain_change
from tests.evidence.bridges.trading import column, engine_for, explained, leaders, total, words, write_months


@pytest.fixture
def regions(tmp_path):
    march, april = ["North,900", "South,100", "East,100"], ["North,945", "South,140", "East,100"]
    return write_months(tmp_path, "region,revenue", march, april)


def test_the_unexpected_member_leads_rather_than_the_biggest(regions):
    assert words(explained(regions, "revenue")[1]) == (
        "By region, South accounted for part of the rise in revenue in April 2025 against March 2025: +40, "
        "from 100 to 140. The other effect was North +45, making +85 in all."
    )


def test_a_dominant_member_that_alone_moved_is_still_the_cause(tmp_path):
    write_months(tmp_path, "region,revenue", ["North,950", "South,30", "East,20"], ["North,700", "South,30", "East,20"])
    assert leaders(explained(tmp_path, "revenue")[1]) == ["North"]


def test_a_false_premise_is_corrected(regions):
    overall = explained(regions, "revenue", premise="fell")[0]
    assert words(overall, "change").startswith("Revenue did not fall: it rose.")


def test_new_and_lost_members_are_named_with_their_effects(tmp_path):
    write_months(tmp_path, "product,revenue", ["Anvil,100", "Bolt,55"], ["Anvil,110", "Clamp,70"])
    bridge = explained(tmp_path, "revenue")[1]
    assert column(bridge) == {"Clamp": 70, "Anvil": 10, "Bolt": -55}
    assert (column(bridge, "baseline")["Clamp"], column(bridge, "value")["Bolt"]) == (None, None)
    assert "Clamp (new)" in words(bridge)
    assert "Bolt (lost) −55" in words(bridge)


def test_a_long_tail_is_gathered_into_one_line(tmp_path):
    names = [f"Shop {letter}" for letter in "ABCDEFGHIJKL"]
    april = [f"{name},{400 if name == 'Shop K' else 101}" for name in names]
    bridge = explained(write_months(tmp_path, "store,revenue", [f"{name},100" for name in names], april), "revenue")[1]
    assert list(column(bridge).values()) == [300, 1, 1, 1, 1, 7]
    assert bridge.lines[-1].standing == "rest"


def test_a_ratio_splits_into_rate_and_mix(tmp_path):
    """The margin goes from 30% to 22%. Tools keep 40% but halve their share; render slips from 20% to 16%."""
    write_months(tmp_path, "category,revenue,cogs", ["Tools,100,60", "Paint,100,80"], ["Tools,50,30", "Paint,150,126"])
    bridge = explained(tmp_path, "gross_margin")[1]
    assert column(bridge, "rate") == {"Tools": 0, "Paint": Decimal("-0.03")}
    assert column(bridge, "mix") == {"Tools": Decimal("-0.025"), "Paint": Decimal("-0.025")}
    assert "its share of revenue shrank (mix, −2.5 points)" in words(bridge, category="Tools")
    assert "went from 20.0% to 16.0% (rate, −3.0 points) and its share of revenue grew" in words(
        bridge, category="Paint"
    )


def test_price_volume_mix_and_unit_cost_match_a_worked_example(tmp_path):
    """Anvils earn 4 each and bolts 1, so 2.5 on average. Volume: 10 more × 2.5. Mix: 20 × 4 + 10 × 1 − 30 × 2.5."""
    march = ["Anvil,10,100,60", "Bolt,10,20,10", "Clamp,1,9,2"]
    april = ["Anvil,20,220,120", "Bolt,10,20,15", "Drill,1,8,5"]
    causes = explained(write_months(tmp_path, "product,quantity,revenue,cogs", march, april), "gross_profit")[-1]
    expected = {"Volume": 25, "Price": 20, "Mix": 15, "New products": 3, "Lost products": -7, "Unit cost": -5}
    assert list(column(causes).items()) == list(expected.items())


def test_prices_are_not_compared_when_few_products_continue(tmp_path):
    write_months(tmp_path, "product,quantity,revenue", ["Anvil,1,10", "Bolt,9,55"], ["Anvil,1,11", "Clamp,9,70"])
    overall, *bridges = explained(tmp_path, "revenue")
    assert [grid.bridge.by for grid in bridges] == ["member"]
    assert "too few products" in texts(overall.notes)[-1]


def test_a_variance_is_bridged_from_the_budget_by_what_the_budget_holds(tmp_path):
    sales = ["North,Shop,100", "South,Shop,30", "South,Online,30", "East,Online,101"]
    write_months(tmp_path, "region,channel,revenue", sales, sales)
    plan = ["North,100", "South,100", "East,100"]
    write_months(tmp_path, "region,revenue", plan, plan, name="budget")
    _, bridge = explained(tmp_path, "revenue", compare="budget")
    assert column(bridge) == {"South": -40, "East": 1, "North": 0}
    assert "shortfall in revenue in April 2025 against budget: −40, at 60 against a budget" in words(bridge)


@pytest.mark.parametrize("base", [(0, 0), (50, -50), (-80, -20)])
def test_zero_and_negative_bases_are_bridged(tmp_path, base):
    north, south = base
    write_months(tmp_path, "region,profit", [f"North,{north}", f"South,{south}"], [f"North,{north}", "South,90"])
    bridge = explained(tmp_path, "profit")[1]
    assert column(bridge) == {"South": 90 - south, "North": 0}
    assert words(bridge).startswith("By region, South accounted for the rise in profit")


def test_moves_that_cancel_out_are_called_flat(tmp_path):
    write_months(tmp_path, "region,revenue", ["North,100", "South,100"], ["North,130", "South,70"])
    assert words(explained(tmp_path, "revenue")[1]) == (
        "Revenue in April 2025 was flat against March 2025, so there is no cause to name. "
        "By region, the effects were North +30 and South −30, making 0 in all."
    )


def test_a_batch_number_that_only_restates_the_date_does_not_win(tmp_path):
    march, april = ["Alpha,North,100", "Alpha,South,100"], ["Beta,North,150", "Beta,South,105"]
    bridge = explained(write_months(tmp_path, "batch,region,revenue", march, april), "revenue")[1]
    assert leaders(bridge) == ["North"]


def test_a_metric_whose_members_do_not_add_up_gets_no_bridge(regions):
    [overall] = explained(regions, "median(revenue)")
    assert "cannot be split by region" in texts(overall.notes)[-1]


def test_a_side_with_no_rows_gets_no_bridge(tmp_path):
    write_months(tmp_path, "product,revenue", ["Anvil,100", "Bolt,55"], ["Anvil,110"])
    [overall] = explained(tmp_path, "revenue", filters=(Filter(field="product", values=("Bolt",)),))
    assert "needs an amount on both sides" in texts(overall.notes)[-1]


def test_only_the_dimensions_asked_for_are_tried(tmp_path):
    march, april = ["North,Shop,100", "South,Online,100"], ["North,Shop,150", "South,Online,100"]
    write_months(tmp_path, "region,channel,revenue", march, april)
    assert explained(tmp_path, "revenue", dimensions=("channel",))[1].bridge.tried == ("Channel",)
    assert "region" in explained(tmp_path, "revenue", dimensions=("regoin",)).choices[0].label


def test_with_no_period_the_latest_complete_month_is_taken_and_stated(tmp_path):
    days = [date(2025, 1, 1) + timedelta(days=n) for n in range(100)]
    (tmp_path / "sales.csv").write_text("date,revenue\n" + "".join(f"{day},10\n" for day in days))
    [overall] = explained(tmp_path, "revenue", period=None)
    assert (overall.period.label, total(overall, "change")) == ("March 2025", 30)
    assert "March 2025, the latest complete month" in texts(overall.notes)[0]


def test_a_driver_claim_needs_a_bridge_that_sums(regions):
    overall, bridge = explained(regions, "revenue")
    with pytest.raises(Unfounded, match="not a bridge"):
        words(overall)
    with pytest.raises(Unfounded, match="do not sum"):
        words(bridge.model_copy(update={"lines": bridge.lines[1:]}))


def test_the_tool_returns_grids_with_lineage_or_the_engines_refusal(regions):
    with engine_for(regions) as engine:
        scope = SimpleNamespace(session=SimpleNamespace(engine=engine), evidence=Evidence())
        found = explain_change(Explain(metric="revenue", period="2025-04"), scope)
        refused = explain_change(Explain(metric="revenue", period="2019"), scope)
    lineage = found.artifacts[1].lineage
    assert lineage.query.dimensions == ("sales.region",)
    assert all((lineage.sql, lineage.formula, lineage.origins))
    assert refused.verdict.rule == "missing-is-not-zero"


def test_all_of_the_splits_take_one_scan_and_the_drill_one_more(tmp_path, monkeypatch):
    march = [
        f"{region},{channel},{size},100" for region in "NSEW" for channel in ("Web", "Shop", "Van") for size in "LM"
    ]
    april = [row.replace("100", "10") if row.startswith("N,") else row for row in march]
    folder, statements = write_months(tmp_path, "region,channel,size,revenue", march, april), []
    select = Workspace.select
    monkeypatch.setattr(Workspace, "select", lambda self, sql: statements.append(sql) or select(self, sql))
    assert leaders(explained(folder, "revenue")[1]) == ["N"]
    assert sum("SUM(" in sql for sql in statements) == 2
