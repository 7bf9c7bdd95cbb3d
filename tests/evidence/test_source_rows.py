from datetime import date

import pytest

from milliner.evidence.bridges.explain import explain
from milliner.evidence.grids import grid_of
from milliner.evidence.source_rows import source_rows
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from tests.semantic.books import shop
from tests.semantic.catalogs import infer

SALES = """date,region,revenue
2025-03-01,North,100
2025-03-31,South,30
2025-04-01,North,50
2025-04-15,,4
2025-04-30,South,31
"""


def engine_for(folder, sales=SALES):
    inferred = infer(folder, sales=sales)
    return Engine(inferred.catalog, inferred.data, date(2025, 5, 10))


def grid(engine, **query):
    return grid_of(asked := Query(**query), engine.run(asked))


def column(found, label):
    [table] = found.tables
    return [row[[heading.label for heading in table.columns].index(label)] for row in table.rows]


def test_each_side_of_a_comparison_has_its_own_rows_and_a_change_has_both(tmp_path):
    engine = engine_for(tmp_path)
    compared = grid(engine, metrics=["revenue"], dimensions=["region"], period="2025-04", compare="prior_period")
    assert [column(source_rows(engine, compared, 0, side), "Revenue") for side in (0, 1)] == [[50], [100]]
    assert [table.count for table in source_rows(engine, compared, None, 2).tables] == [3, 2]


def test_the_rest_of_a_bridge_is_the_rows_of_no_named_member(tmp_path):
    engine = engine_for(tmp_path)
    _, bridge = explain(engine, Query(metrics=["revenue"], period="2025-04"))
    assert bridge.lines[-1].standing == "rest"
    assert column(source_rows(engine, bridge, len(bridge.lines) - 1, 1), "Revenue") == [4]


def test_a_source_that_has_changed_gives_no_rows(tmp_path):
    before = grid(engine_for(tmp_path), metrics=["revenue"])
    found = source_rows(engine_for(tmp_path, SALES.replace("100", "900")), before, None, 0)
    assert (found.changed, found.tables) == (True, ())


@pytest.mark.parametrize(("row", "orders"), [(0, [2]), (1, [1, 4])])
def test_namesakes_have_their_own_rows(row, orders):
    engine = shop()
    freight = grid(
        engine, metrics=["freight"], dimensions=["customers"], filters=[{"field": "region", "op": "not_blank"}]
    )
    assert column(source_rows(engine, freight, row, 0), "Id") == orders


def test_behind_a_stage_are_the_rows_that_it_was_made_from():
    engine = shop()
    stage = {
        "name": "loyal",
        "metrics": ["freight"],
        "dimensions": ["customers"],
        "having": [{"field": "count(orders)", "op": "gt", "values": [1]}],
    }
    found = source_rows(engine, grid(engine, metrics=["avg(loyal.freight)"], stages=[stage]), None, 0, limit=1)
    assert (column(found, "Id"), found.tables[0].count) == ([1], 2)
