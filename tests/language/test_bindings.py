"""A word is bound as firmly as the data allows, and no more."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import Shop, shop_of

claims = shop_of(
    {
        "claims_full_dump.csv": """claim_id,cover_date,incident_date,incident_type,incident_hour,auto_make,state,\
customer_type,no_of_children,injury_claim,claim_amount,expected_recovery,profit_centre
1,2023-05-01,2025-01-10,Parked Car,9,Ford,TX,Trade,0,10,100,5,East
2,2025-01-20,2025-01-25,Front Collision,9,Audi,CA,Retail,2,20,300,6,East
3,2024-07-01,2025-02-03,Rear Collision,14,Ford,TX,Retail,1,70,50,7,West
"""
    }
)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many claims", [(3,)]),
        ("how many incidents in January 2025", [(2,)]),
        ("how many claims include children", [(2,)]),
        ("how many collisions", [(2,)]),
        ("how many claims in Texas", [(2,)]),
        ("top 1 car makes by amount claimed", [("Audi", 300)]),
        ("claim amount for retail customers", [(350,)]),
    ],
)
def test_everyday_words_reach_the_thing_that_they_name(claims, question, rows):
    assert claims.rows(question) == rows


@pytest.mark.parametrize(
    "question", ["total recovery", "claim amount by profit", "how many customers", "how many people"]
)
def test_a_part_of_a_name_that_may_mean_something_else_is_never_answered(claims, question):
    assert isinstance(claims.read(question), Unresolved)


def test_a_period_is_run_against_each_date_that_it_could_be_of(claims):
    doubt = claims.read("how many claims in January 2025")

    assert sorted(claims.run(reading.query) for reading in doubt.readings) == [[(1,)], [(2,)]]


def test_an_unknown_word_is_offered_as_the_columns_that_it_may_mean(claims):
    assert "Claim amount by auto make" in claims.read("claim amount by marque").options


def test_nothing_is_offered_for_a_figure_that_the_data_lacks(claims):
    assert claims.read("what was the EBITDA for Ford in 2025").options == ()


def test_a_code_is_read_by_the_list_that_its_neighbours_are_in(tmp_path):
    shop = Shop.open(tmp_path, {"sales.csv": "market,revenue\nCA,1\nDE,2\nFR,4\nJP,8\n"})

    assert (shop.rows("revenue in Canada"), shop.rows("German revenue")) == ([(1,)], [(2,)])
    assert isinstance(shop.read("revenue in California"), Unresolved)


def test_the_last_word_of_a_value_does_not_pick_it_out(tmp_path):
    shop = Shop.open(tmp_path, {"gifts.csv": "appeal,amount\nAnnual Training,1\nFlood Relief,2\n"})

    assert shop.rows("amount for flood") == [(2,)]
    assert isinstance(shop.read("amount for training"), Unresolved)


def test_a_status_is_a_rival_of_a_flag_of_the_same_name(tmp_path):
    shop = Shop.open(tmp_path, {"clients.csv": "client_id,status,is_active\n1,Active,true\n2,Barred,true\n"})

    assert sorted(shop.run(r.query) for r in shop.read("how many active clients").readings) == [[(1,)], [(2,)]]
