from datetime import date
from random import Random

import pytest

from milliner.demo.company import write_company
from tests.evidence.bridges.trading import (
    CATEGORIES,
    CUSTOMERS,
    REGIONS,
    column,
    explained,
    in_second_quarter,
    invent_sales,
    leaders,
    scale,
    words,
    write_months,
    write_sales,
)

SEEDS = range(10)


def cost_rise_in_a_category(random, sales):
    category = random.choice(CATEGORIES)
    scale(in_second_quarter(sales, category=category), 1.25, "cogs")
    return "gross_margin", category, "Unit cost"


def cost_rise_in_one_product(random, sales):
    product = random.choice(sales)["product"]
    scale(in_second_quarter(sales, product=product), 1.6, "cogs")
    return "gross_margin", product, "Unit cost"


def price_cut_in_a_region(random, sales):
    region = random.choice(REGIONS)
    scale(in_second_quarter(sales, region=region), 0.8, "revenue")
    return "gross_profit", region, "Price"


def lost_customer(random, sales):
    customer = random.choice(CUSTOMERS)
    scale([row for row in sales if row["customer"] == customer], 3, "quantity", "revenue", "cogs")
    sales[:] = [row for row in sales if row["customer"] != customer or row["date"].month <= 3]
    return "revenue", customer, "Volume"


def shift_to_a_thin_margin(random, sales):
    scale(in_second_quarter(sales, category="Timber"), random.uniform(1.6, 2.5), "quantity", "revenue", "cogs")
    return "gross_margin", "Timber", "Mix"


PLANTS = [
    cost_rise_in_a_category,
    cost_rise_in_one_product,
    price_cut_in_a_region,
    lost_customer,
    shift_to_a_thin_margin,
]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("plant", PLANTS)
def test_a_planted_cause_is_named_first(tmp_path, plant, seed):
    random = Random(seed)
    sales = invent_sales(random)
    metric, member, cause = plant(random, sales)
    _, members, *_, causes = explained(write_sales(tmp_path, sales), metric, "2025-Q2")
    assert leaders(members) == [member]
    assert words(members).split(", ")[1].startswith(member)
    assert next(iter(column(causes))) == cause


@pytest.mark.parametrize("seed", SEEDS)
def test_the_demo_companys_dearer_category_is_named_first(tmp_path, seed):
    today = date(2025, 1 + seed, 14)
    company = write_company(tmp_path, today, seed)
    _, members, *_, causes = explained(tmp_path, "gross_margin", "last quarter", today=today)
    assert (members.dimensions[0].label, leaders(members)) == ("Category", [company.member])
    assert next(iter(column(causes))) == "Unit cost"


def test_the_drill_finds_where_in_the_leader_the_cause_lies(tmp_path):
    sales = invent_sales(Random(1))
    scale(in_second_quarter(sales, category="Paint", channel="Online"), 1.5, "cogs")
    _, members, inside, _ = explained(write_sales(tmp_path, sales), "gross_margin", "2025-Q2")
    assert (leaders(members), leaders(inside)) == (["Paint"], ["Online"])
    assert inside.conditions == ("Category is Paint",)
    assert words(inside).startswith("Within Paint, by channel, Online ")


def test_there_is_no_drill_when_the_whole_leader_moved_alike(tmp_path):
    sales = invent_sales(Random(1))
    scale(in_second_quarter(sales, category="Paint"), 1.25, "cogs")
    _, *bridges = explained(write_sales(tmp_path, sales), "gross_margin", "2025-Q2")
    assert [grid.bridge.by for grid in bridges] == ["member", "cause"]


def test_two_causes_are_named_together(tmp_path):
    sales = invent_sales(Random(2))
    scale(in_second_quarter(sales, category="Paint") + in_second_quarter(sales, category="Garden"), 1.25, "cogs")
    members = explained(write_sales(tmp_path, sales), "gross_margin", "2025-Q2")[1]
    assert sorted(leaders(members)) == ["Garden", "Paint"]


@pytest.mark.parametrize("seed", range(3))
def test_a_price_rise_everywhere_is_called_even(tmp_path, seed):
    sales = invent_sales(Random(seed))
    scale(in_second_quarter(sales), 1.3, "revenue")
    _, members, causes = explained(write_sales(tmp_path, sales), "revenue", "2025-Q2")
    assert "was spread evenly" in words(members)
    assert next(iter(column(causes))) == "Price"


def test_a_category_is_not_hidden_by_the_swings_of_its_own_products(tmp_path):
    products = [(f"{category} {n},{category}", 100 + 7 * n) for category in CATEGORIES[:3] for n in range(4)]
    march = [f"{names},{amount}" for names, amount in products]
    april = [f"{names},{amount * (0.7 if 'Paint' in names else 1) + amount % 3:.2f}" for names, amount in products]
    assert leaders(explained(write_months(tmp_path, "product,category,revenue", march, april), "revenue")[1]) == [
        "Paint"
    ]


def test_chance_alone_is_seldom_given_a_cause(tmp_path):
    quiet = (invent_sales(Random(seed), rows=1500) for seed in range(20))
    bridges = [explained(write_sales(tmp_path, sales), "revenue", "2025-Q2")[1] for sales in quiet]
    assert sum(bool(leaders(bridge)) for bridge in bridges) <= 3
    assert any("No single cause stands out" in words(bridge) for bridge in bridges)
