"""Recipes attach to tables that have their columns, and give what working them out by hand gives."""

from datetime import date
from decimal import Decimal

import pytest

from milliner.semantic.authoring.writing import catalog_yaml
from milliner.semantic.build import build_catalog
from milliner.semantic.engine import Engine
from milliner.semantic.vocabulary import Vocabulary, parse_yaml, shipped_vocabulary
from tests.manual import blocks
from tests.semantic.books import answer
from tests.semantic.catalogs import Inferred, infer

# In March: A grows by 50, B shrinks by 20, C leaves with 40, D stays, and E joins with 70.
CONTRACTS = """
    Subscription ID,Customer,Start Date,Cancelled At,MRR
    1,A,2025-01-10,2025-03-15,100
    2,A,2025-03-15,,150
    3,B,2025-01-20,2025-03-01,80
    4,B,2025-03-01,,60
    5,C,2025-02-05,2025-03-31,40
    6,D,2025-01-01,,30
    7,E,2025-03-20,,70
"""
BILLED = """
    id,Customer Name,Status,Interval,Amount,Start Date (UTC),Canceled At (UTC)
    s1,A,canceled,month,100,2025-01-10,2025-03-15
    s2,A,active,year,1800,2025-03-15,
    s3,B,canceled,quarter,240,2025-01-20,2025-03-01
    s4,B,active,month,60,2025-03-01,
    s5,C,canceled,month,40,2025-02-05,2025-03-31
    s6,D,past_due,year,360,2025-01-01,
    s7,E,active,month,70,2025-03-20,
    s8,F,trialing,month,500,2025-03-25,
"""
HELD = {
    "01": {"A": 100, "B": 80, "D": 30},
    "02": {"A": 100, "B": 80, "C": 40, "D": 30},
    "03": {"A": 150, "B": 60, "D": 30, "E": 70},
}
SNAPSHOTS = "month,account_name,mrr\n" + "\n".join(
    f"2025-{m}-01,{who},{mrr}" for m, held in HELD.items() for who, mrr in held.items()
)
MARCH = {
    "mrr": 310, "arr": 3720, "opening_mrr": 250, "new_mrr": 70, "expansion_mrr": 50, "contraction_mrr": 20,
    "churned_mrr": 40, "net_new_mrr": 60, "subscribers": 4, "arpa": Decimal("77.5"), "churned_customers": 1,
    "churn_rate": Decimal("0.25"), "retention_rate": Decimal("0.75"),
    "net_revenue_retention": Decimal("0.96"), "gross_revenue_retention": Decimal("0.76"),
}  # fmt: skip


def figures(inferred, *metrics, **query):
    return answer(Engine(inferred.catalog, inferred.data, date(2025, 7, 1)), *metrics, **query)


@pytest.fixture(scope="module", params=[CONTRACTS, BILLED, SNAPSHOTS], ids=["contracts", "billed", "snapshots"])
def subscriptions(request, tmp_path_factory):
    return infer(tmp_path_factory.mktemp("subscriptions"), subscriptions=request.param)


def test_every_layout_gives_the_same_subscription_metrics(subscriptions):
    assert dict(zip(MARCH, figures(subscriptions, *MARCH, period="2025-03").total.values, strict=True)) == MARCH


def test_movements_lead_from_the_opening_to_the_closing_mrr_of_any_period(subscriptions):
    opening, moved, closing = figures(
        subscriptions, "opening_mrr", "net_new_mrr", "mrr", period="2025-02-01..2025-03-31"
    ).total.values
    assert (opening, moved, closing) == (210, 100, 310)


def test_a_churn_rate_with_no_period_is_the_latest_months(subscriptions):
    result = subscriptions.run("churn_rate")
    assert (result.period.label, result.total.values) == ("March 2025", (Decimal("0.25"),))


def test_the_catalog_file_holds_them(subscriptions):
    again = subscriptions.rewritten(catalog_yaml(subscriptions.catalog))
    assert again.catalog.metrics == subscriptions.catalog.metrics
    assert again.value("mrr", period="2025-03") == MARCH["mrr"]


def test_a_month_with_no_snapshot_is_not_one_in_which_everybody_left(tmp_path):
    rows = [line for line in SNAPSHOTS.splitlines() if "2025-02" not in line] + ["2025-04-01,A,150"]
    result = infer(tmp_path, subscriptions="\n".join(rows)).run("churned_mrr", grain="month")
    assert [(*row.members, *row.values) for row in result.rows] == [("2025-04-01", 160)]


def test_a_contract_that_runs_through_its_end_date_and_is_renewed_does_not_churn(tmp_path):
    rows = """
        client,start,end,annual_fee
        A,2024-01-01,2024-12-31,1200
        A,2025-01-01,2025-12-31,2400
        B,2024-02-01,2025-01-31,600
    """
    result = figures(
        infer(tmp_path, contracts=rows), "mrr", "churned_mrr", grain="month", period="2024-12-01..2025-02-28"
    )
    assert [row.values for row in result.rows] == [(150, 0), (250, 0), (200, 50)]


DEALS = """
    deal_id,stage,amount,probability,created_date,close_date
    1,Closed Won,100,100,2025-01-01,2025-02-10
    2,Closed Won,300,100,2025-01-11,2025-03-12
    3,Closed Lost,50,0,2025-01-20,2025-03-03
    4,Closed Lost,70,0,2025-02-02,2025-03-20
    5,Proposal,200,40,2025-03-01,
    6,Prospecting,500,10,2025-03-05,
"""
ADS = """
    date,campaign,impressions,clicks,cost,conversions,conv_value,ctr
    2025-03-01,A,1000,100,50,10,200,0.1
    2025-03-01,B,9000,100,150,30,400,0.011
"""
PURCHASES = """
    po_id,order_date,promised_date,received_date,qty_ordered,qty_received
    1,2025-01-01,2025-01-15,2025-01-15,10,10
    2,2025-01-05,2025-01-14,2025-01-21,20,15
    3,2025-01-09,2025-01-30,2025-01-18,10,10
    4,2025-01-20,2025-02-20,,10,
"""
STAFF = """
    Employee ID,Department,Hire Date,Termination Date
    1,Ops,2023-05-01,
    2,Ops,2024-02-01,2025-02-14
    3,Sales,2024-07-15,
    4,Sales,2025-01-06,
    5,Sales,2025-03-03,
"""


@pytest.mark.parametrize(
    ("rows", "period", "expected"),
    [
        (
            DEALS,
            None,
            {"win_rate": 0.5, "pipeline": 700, "weighted_pipeline": 130, "average_deal_size": 200, "sales_cycle": 50},
        ),
        (DEALS, "2025-03", {"win_rate": 1 / 3, "deals_won": 1}),
        (ADS, None, {"ctr": 0.02, "cpc": 1, "cpm": 20, "conversion_rate": 0.2, "cpa": 5, "roas": 3}),
        (PURCHASES, None, {"on_time_rate": 2 / 3, "late_deliveries": 1, "delivery_time": 13, "fill_rate": 0.7}),
        (STAFF, "2025-Q1", {"headcount": 4, "hires": 2, "leavers": 1, "attrition_rate": 1 / 3.5}),
        (STAFF, "2025-01", {"headcount": 4, "hires": 1, "leavers": 0, "attrition_rate": 0}),
        ("customer,Churn\nA,Yes\nB,No\nC,No\nD,No", None, {"churn_rate": 0.25, "retention_rate": 0.75}),
        (
            "order_id,item,status\n1,x,Returned\n1,y,Returned\n2,x,Shipped\n3,x,Cancelled\n4,y,Shipped",
            None,
            {"return_rate": 0.25},
        ),
    ],
)
def test_the_usual_rates_attach_by_themselves(tmp_path, rows, period, expected):
    values = figures(infer(tmp_path, export=rows), *expected, period=period).total.values
    assert list(map(float, values)) == pytest.approx(list(expected.values()))


def test_a_table_of_sales_gets_none_of_them(tmp_path):
    catalog = infer(
        tmp_path, sales="date,customer,amount,cost,status\n2025-01-01,A,5,2,Won\n2025-01-02,B,6,3,Paid"
    ).catalog
    assert {kpi.concept for kpi in shipped_vocabulary().kpis}.isdisjoint(catalog.metrics)


def test_the_manuals_own_recipe_attaches(tmp_path):
    data = infer(tmp_path, tickets="ticket_id,escalated\n1,yes\n2,no\n3,no\n4,no").data
    vocabulary = Vocabulary.of([shipped_vocabulary().model_dump(mode="json"), parse_yaml(blocks("kpis.md", "yaml")[0])])
    assert Inferred(data, build_catalog(data, vocabulary)).value("escalation_rate") == Decimal("0.25")
