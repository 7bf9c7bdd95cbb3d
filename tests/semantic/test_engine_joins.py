import pytest

from milliner.semantic.catalog import Join
from milliner.semantic.query import Query
from tests.semantic.books import answer, books, gaps, refusal, shop, table, where


@pytest.fixture(scope="module")
def engine():
    return shop()


def test_header_and_line_amounts_are_aggregated_apart(engine):
    result = answer(engine, "revenue", "freight", dimensions=["region"])
    assert table(result) == [("South", 90, 20), ("North", 60, 15), (None, 60, 40)]
    assert result.total.values == (210, 75)


@pytest.mark.parametrize(
    ("metric", "dimensions"),
    [("freight", ["category"]), ("avg(freight)", ["category"]), ("sum(lines.unit_price + orders.freight)", [])],
)
def test_an_amount_is_never_repeated_for_each_line(engine, metric, dimensions):
    assert refusal(engine, metric, dimensions=dimensions).rule == "joins-never-multiply"


def test_counts_split_by_a_many_side_field_through_the_bridge(engine):
    result = answer(engine, "count(orders)", "count(customers)", dimensions=["category"])
    assert table(result) == [("Tools", 3, 2), ("Garden", 2, 2)]
    assert result.total.values == (4, 4)


def test_a_many_side_filter_counts_each_parent_once(engine):
    assert table(answer(engine, "count(orders)", filters=[where("category", "is", "Tools")])) == [(3,)]


def test_an_exclusion_on_the_many_side_says_what_it_keeps(engine):
    result = answer(engine, "count(orders)", filters=[where("category", "is_not", "Tools")])
    assert table(result) == [(2,)]
    assert "any of its lines" in gaps(result)


def test_many_side_filters_hold_for_the_same_row(engine):
    filters = [where("category", "is", "Garden"), where("quantity", "gt", 2)]
    assert table(answer(engine, dimensions=["orders.id"], filters=filters)) == [(3,)]


def test_a_sum_under_a_many_side_filter_says_that_it_is_whole(engine):
    result = answer(engine, "freight", filters=[where("category", "is", "Tools")])
    assert table(result) == [(35,)]
    assert "taken whole" in gaps(result)


def test_a_sum_is_not_filtered_through_another_fact():
    engine = books(
        {
            "items": ("id:key", [(1,)]),
            "sales": ("item:key channel:text", [(1, "Web"), (1, "Shop")]),
            "plan": ("item:key target:money", [(1, 50)]),
        },
        joins=[("sales.item", "items.id"), ("plan.item", "items.id")],
    )
    assert refusal(engine, "sum(target)", filters=[where("channel", "is", "Web")]).rule == "joins-never-multiply"


def test_has_none_finds_rows_without_a_match(engine):
    assert table(answer(engine, dimensions=["customers"], has=[{"table": "orders", "exists": False}])) == [("Cole",)]
    quiet = {"table": "lines", "exists": False, "period": "2025-02"}
    assert table(answer(engine, dimensions=["products"], has=[quiet])) == [("Bolt 5%",), ("Seed",)]


def test_has_reaches_through_a_bridge(engine):
    bought_garden = {"table": "products", "filters": [where("category", "is", "Garden")]}
    result = answer(engine, "count(customers)", has=[bought_garden])
    assert (table(result), result.conditions) == ([(2,)], ("there are products in which Category is Garden",))


def test_a_table_without_a_date_asks_which_to_use(engine):
    refused = refusal(engine, "count(customers)", period="2025-02")
    assert table(answer(engine, "count(customers)", period="2025-02", **refused.choices[0].query)) == [(2,)]


def test_a_count_is_zero_for_a_member_that_only_another_fact_has(engine):
    assert table(answer(engine, "count(customers)", "count(orders)", dimensions=["customers"]))[-1] == ("Cole", 1, 0)


def test_a_repeating_key_serves_only_the_fields_that_it_determines():
    engine = books(
        {
            "sales": ("area_id:key amount:money", [(1, 100), (2, 30), (9, 1)]),
            "areas": ("area_id:key region:text state:text", [(1, "East", "NY"), (1, "East", "NJ"), (2, "West", "CA")]),
        },
        joins=[Join(many="sales.area_id", one="areas.area_id", determines=("areas.region",))],
    )
    assert table(answer(engine, "sum(amount)", dimensions=["region"])) == [("East", 100), ("West", 30), (None, 1)]
    assert "area_id" in refusal(engine, "sum(amount)", dimensions=["state"]).message
    assert "area_id" in refusal(engine, "sum(amount)", filters=[where("state", "is", "NY")]).message
    assert [field.name for field in engine.dimensions_for("sum(amount)")] == ["areas.region"]


@pytest.fixture(scope="module")
def transfers():
    return books(
        {
            "transfers": ("sender:key payee:key amount:money", [(1, 2, 5), (1, 3, 7)]),
            "people": ("id:key name:name boss:key", [(1, "Ada", None), (2, "Bo", 1), (3, "Cy", 2)]),
            "notes": ("topic:text", [("tax",)]),
        },
        joins=[("transfers.sender", "people.id"), ("transfers.payee", "people.id"), ("people.boss", "people.id")],
    )


def test_two_equally_short_paths_are_a_question_whose_choices_run(transfers):
    choices = refusal(transfers, "sum(amount)", dimensions=["name"]).choices
    answers = [table(transfers.run(Query(metrics=["sum(amount)"], **choice.query))) for choice in choices]
    assert answers == [[("Ada", 12)], [("Cy", 7), ("Bo", 5)]]


def test_a_choice_of_path_in_a_stage_leaves_the_rest_of_the_query_alone(transfers):
    paid = {"name": "paid", "metrics": ["sum(amount)"], "dimensions": ["people.id"]}
    query = {"stages": [paid], "dimensions": ["name"], "filters": [{"field": "people.id", "among": "paid.id"}]}
    answers = [table(answer(transfers, **query | choice.query)) for choice in refusal(transfers, **query).choices]
    assert answers == [[("Ada",)], [("Bo",), ("Cy",)]]


def test_via_follows_a_table_back_to_itself(transfers):
    assert table(answer(transfers, dimensions=["name", "name via boss"])) == [
        ("Ada", None),
        ("Bo", "Ada"),
        ("Cy", "Bo"),
    ]


def test_via_chooses_the_path_of_has(transfers):
    assert table(answer(transfers, dimensions=["name"], has=[{"table": "transfers via sender"}])) == [("Ada",)]


def test_unrelated_tables_are_not_crossed(transfers):
    assert refusal(transfers, "sum(amount)", dimensions=["topic"]).rule == "joins-never-multiply"
    assert refusal(transfers, "sum(amount)", filters=[where("topic", "is", "tax")]).rule == "joins-never-multiply"


def test_facts_merge_on_a_column_that_each_has():
    engine = books(
        {
            "sales": ("region:text amount:money", [("North", 10), ("North", 5), ("South", 7)]),
            "costs": ("region:text cost:money", [("north ", 4), ("West", 1)]),
        }
    )
    result = answer(engine, "sum(amount) - sum(cost)", dimensions=["sales.region"])
    assert table(result) == [("North", 11), ("South", 7), ("West", -1)]
    assert '"cost" has no figure' in gaps(result)


def test_tables_of_two_sources_are_not_joined():
    engine = books({"a": ("x:money", [(1,)]), "b": ("y:money", [(1,)])}, entities={"b": {"connection": "other"}})
    assert "different sources" in refusal(engine, "sum(x)", "sum(y)").message


def test_a_member_of_the_many_side_is_tested_through_its_own_rows(engine):
    garden = {"table": "products", "of": "lines.order_id", "filters": [where("category", "is", "Garden")]}
    counts = [
        table(answer(engine, "distinct(lines.order_id)", has=[{**garden, "exists": exists}]))
        for exists in (True, False)
    ]
    assert counts == [[(2,)], [(2,)]]


@pytest.fixture(scope="module")
def lettings():
    return books(
        {
            "flat": ("id:key flat:name rooms:count", [(1, "Attic", 1), (2, "Barn", 3), (3, "Cellar", 2)]),
            "stays": ("flat_id:key guest:text ends:date", [(1, "Ada", "2025-01-09"), (2, "Bo", "2025-01-09")]),
            "meters": ("id:key reading:count", [(1, 70), (2, 50)]),
            "deposits": ("id:key held:money", [(1, 10), (3, 30)]),
            "repairs": ("flat_id:key cost:money", []),
        },
        joins=[(many, "flat.id") for many in ("stays.flat_id", "meters.id", "deposits.id", "repairs.flat_id")],
    )


def test_a_listed_row_is_not_kept_for_sharing_a_date_with_one_that_matches(lettings):
    large = {"table": "flat", "of": "stays.ends", "filters": [where("rooms", "gt", 2)]}
    result = answer(lettings, dimensions=["guest", "stays.ends"], has=[large])
    assert (table(result), result.conditions) == ([("Bo", "2025-01-09")], ("Rooms is above 2",))


def test_has_may_name_the_table_that_is_listed_but_not_test_it(lettings):
    assert len(table(answer(lettings, dimensions=["guest"], has=[{"table": "stays"}]))) == 2
    ada = {"table": "stays", "exists": False, "filters": [where("guest", "is", "Ada")]}
    assert '"of"' in refusal(lettings, dimensions=["guest"], has=[ada]).message


def test_tables_that_extend_another_are_listed_by_its_rows(lettings):
    result = answer(lettings, dimensions=["flat", "reading", "held"])
    assert table(result) == [("Attic", 70, 10), ("Barn", 50, None), ("Cellar", None, 30)]


def test_an_empty_table_answers_only_how_many_rows_it_has(lettings):
    assert "repairs has no rows" in refusal(lettings, "sum(cost)").message
    assert "repairs has no rows" in refusal(lettings, "count(flat)", has=[{"table": "repairs"}]).message
    result = answer(lettings, "count(repairs)")
    assert (table(result), gaps(result)) == ([(0,)], "The table of repairs has no rows.")


@pytest.fixture(scope="module")
def clinic():
    """Its keys are called after the table that they refer to, as is a column of that table."""
    return books(
        {
            "doctor": ("id:key name:name", [(1, "Ada"), (2, "Bo"), (3, "Cy")]),
            "visits": ("id:key doctor:key", [(7, 1)]),
            "orders": ("doctor:key visit:key", [(2, None)]),
        },
        joins=[("visits.doctor", "doctor.id"), ("orders.doctor", "doctor.id"), ("orders.visit", "visits.id")],
    )


def test_a_table_is_listed_by_its_own_rows_though_keys_share_its_name(clinic):
    assert table(answer(clinic, dimensions=["doctor"], has=[{"table": "visits", "exists": False}])) == [
        ("Bo",),
        ("Cy",),
    ]


def test_a_subquery_reads_an_outer_table_that_is_called_as_its_columns_are():
    engine = books(
        {"party": ("id:key party:text", [(1, "Red"), (2, "Blue")]), "seats": ("party:key", [(2,)])},
        joins=[("seats.party", "party.id")],
    )
    assert table(answer(engine, dimensions=["party.id"], has=[{"table": "seats", "of": "party.party"}])) == [(2,)]


def test_a_secret_key_joins_but_is_not_shown():
    engine = books(
        {"people": ("pin:key name:name", [(11, "Ada"), (12, "Bo")]), "bills": ("pin:key amount:money", [(11, 5)])},
        joins=[("bills.pin", "people.pin")],
        fields={"people.pin": {"secret": True}, "bills.pin": {"secret": True}},
    )
    assert table(answer(engine, "sum(amount)", dimensions=["name"])) == [("Ada", 5)]
    assert table(answer(engine, dimensions=["name"], has=[{"table": "bills", "exists": False}])) == [("Bo",)]
    assert "password" in refusal(engine, dimensions=["bills.pin"]).message


def helpdesk(second_name):
    return books(
        {
            "clients": ("id:key name:name tier:text", [(1, "Ash", "Gold"), (2, "Birch", "Tin")]),
            "tickets": ("client_name:text client_id:key", [("Ash", 1), (second_name, 1), (None, None)]),
        },
        joins=[("tickets.client_name", "clients.name"), ("tickets.client_id", "clients.id")],
    )


def test_two_keys_are_one_way_only_if_they_lead_every_row_to_the_same_row():
    result = answer(helpdesk("Ash"), "count(tickets)", dimensions=["tier"])
    assert (table(result), "linked to clients through client id" in gaps(result)) == ([("Gold", 2), (None, 1)], True)
    assert table(answer(helpdesk("Ash"), "count(clients)", has=[{"table": "tickets"}])) == [(1,)]
    choices = refusal(helpdesk("Birch"), "count(tickets)", dimensions=["tier"]).choices
    assert [choice.label for choice in choices] == ["Through client id", "Through client name"]


def insurer(link):
    return books(
        {
            "customers": ("id:key name:name", [(1, "Ada"), (2, "Bo")]),
            "policies": ("id:key kind:text", [(1, "Life")]),
            link: ("customer:key policy:key", [(1, 1), (2, 1)]),
            "claims": ("customer:key policy:key cause:text", [(1, 1, "Fire")]),
        },
        joins=[
            (f"{between}.{key}", f"{end}.id")
            for between in (link, "claims")
            for key, end in (("customer", "customers"), ("policy", "policies"))
        ],
    )


def test_a_table_that_is_called_after_both_ends_links_them_unless_the_query_names_another():
    engine = insurer("customer_policies")
    assert table(answer(engine, "count(customers)", dimensions=["kind"])) == [("Life", 2)]
    assert table(answer(engine, "count(customers)", dimensions=["kind", "cause"])) == [("Life", "Fire", 1)]
    choices = refusal(insurer("quotes"), "count(customers)", dimensions=["kind"]).choices
    assert [choice.label for choice in choices] == ["Through quotes", "Through claims"]
