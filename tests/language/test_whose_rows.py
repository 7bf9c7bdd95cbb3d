"""Questions whose words fit one table or column at first sight, and are about another."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

INSURER = {
    "agents.csv": "agent_id,agent_name,region\n1,Alder,North\n2,Birch,North\n3,Cedar,South\n",
    "policies.csv": """policy_id,agent_id,gender,start_date,end_date,premium
11,1,Female,2024-01-01,2024-05-31,100
12,1,F,2024-02-01,2025-01-31,200
13,2,Male,2024-06-20,2025-06-19,300
14,3,M,2024-08-01,,400
""",
    "payments.csv": """payment_id,policy_id,payment_date,amount_paid,status
21,11,2024-02-01,50,Missed
22,11,2024-03-01,50,Missed
23,12,2024-03-01,70,Missed
24,13,2024-07-01,30,Received
""",
}
STOCK = {
    "inventory_log.csv": """transaction_id,date,transaction_type,location,sku,quantity
1,2025-01-02,Restock,Hall A,K1,100
2,2025-01-03,Sale,Hall A,K1,7
3,2025-01-04,Sale,Hall B,K1,5
4,2025-01-05,Return,Hall B,K1,1
"""
}
CHARITY = {
    "donors.csv": "donor_id,donor_name,join_date\n1,Alder,2023-01-05\n2,Birch,2023-02-05\n3,Cedar,2024-03-05\n",
    "donations.csv": "donation_id,donor_id,date,amount\n1,1,2024-02-01,5\n2,2,2024-03-01,7\n3,1,2023-03-01,9\n",
}
WORKS = {
    "warehouses.csv": "warehouse_id,warehouse_name,num_employees\n1,Leeds,30\n2,York,12\n",
    "runs.csv": "run_id,warehouse_id,total_parts,defective_parts,idle_hours\n1,1,100,4,2\n2,2,300,6,1\n",
}
GARAGE = {"fleet.csv": "vehicle_id,state,repair\n1,IL,Tyre\n2,IL,Tyre\n3,IL,Tyre\n4,MI,Tyre\n5,MI,Brake\n"}
CLUB = {
    "subscriptions.csv": """id,Customer Name,Status,Interval,Amount,Start Date,Canceled At
s1,Alder,active,month,40,2024-03-01,
s2,Birch,canceled,month,50,2024-01-01,2024-03-20
s3,Cedar,canceled,month,60,2024-03-05,2024-06-10
s4,Damson,active,month,70,2024-05-01,
"""
}
insurer, stock, charity, works, garage, club = map(shop_of, (INSURER, STOCK, CHARITY, WORKS, GARAGE, CLUB))


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("how many policies have missed two or more payments", 1),
        ("how many policies were running on 15 June 2024", 1),
        ("how many policies were in force in August 2024", 3),
        ("how many policies are for female", 2),
    ],
)
def test_policies_are_counted_by_what_was_said_of_them(insurer, question, count):
    assert insurer.rows(question) == [(count,)]


def test_a_figure_per_agent_in_each_region_may_be_an_average(insurer):
    question = "policies per agent in each region"
    doubt = insurer.read(question)

    assert sorted(insurer.rows(question, doubt.options[0])) == [("North", 1.5), ("South", 1)]


def test_what_was_collected_is_not_what_was_due(insurer):
    assert insurer.rows("how much premium did we collect in 2024") == [(200,)]


def test_units_sold_leave_out_the_other_movements_of_stock(stock):
    assert stock.rows("units sold") == stock.rows("how many units did we sell") == [(12,)]


def test_a_column_answers_to_the_word_that_all_its_values_share(stock):
    assert sorted(stock.rows("units sold by hall")) == [("Hall A", 7), ("Hall B", 5)]


def test_people_in_a_year_may_be_those_who_joined_or_those_who_gave(charity):
    question = "how many donors gave in 2024"
    found = charity.read(question)
    options = found.options if isinstance(found, Unresolved) else (found.text,)

    assert [(2,)] in [charity.rows(question, option) for option in options]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many employees work in our warehouses", [(42,)]),
        ("how many hours are idle", [(3,)]),
    ],
)
def test_how_many_asks_for_one_total(works, question, rows):
    assert works.rows(question) == rows


def test_a_rate_of_one_count_over_another_is_offered(works):
    doubt = works.read("defective parts rate")

    assert works.rows("defective parts rate", doubt.options[0]) == [(0.025,)]


def test_repairs_are_rows_and_not_kinds_of_repair(garage):
    assert garage.rows("which state has the most repairs") == [("IL", 3)]


def test_customers_who_churned_go_by_the_day_that_they_left(club):
    assert club.rows("which customers churned in March 2024") == [("Birch",)]
