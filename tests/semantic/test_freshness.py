from datetime import date, timedelta

import pytest

from milliner.demo.company import write_company
from milliner.notes import texts
from milliner.semantic.build import build_catalog
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources
from tests.semantic.catalogs import infer


def is_stale(result):
    return any("stale" in gap for gap in texts(result.notes))


def daily_until(last):
    return "date,revenue\n" + "".join(f"{last - timedelta(days)},1\n" for days in range(90))


@pytest.mark.parametrize(("last", "stale"), [(date(2025, 5, 30), False), (date(2025, 6, 10), True)])
def test_rows_that_stop_at_a_month_end_are_given_a_month(tmp_path, last, stale):
    assert is_stale(infer(tmp_path, sales=daily_until(last)).run("revenue")) is stale


@pytest.mark.parametrize(("period", "stale"), [("2025-05", False), ("2025-06", True)])
def test_a_period_that_the_data_covers_is_never_stale(tmp_path, period, stale):
    assert is_stale(infer(tmp_path, sales=daily_until(date(2025, 6, 10))).run("revenue", period=period)) is stale


@pytest.mark.parametrize("today", [date(2025, 3, 1), date(2025, 8, 31)])
def test_only_the_demo_companys_rebates_are_stale(tmp_path, today):
    write_company(tmp_path, today)
    data = open_sources([str(tmp_path)])
    engine = Engine(build_catalog(data, shipped_vocabulary()), data, today)
    stale = [table for table in engine.catalog.entities if is_stale(engine.run(Query(metrics=(f"count({table})",))))]
    assert stale == ["rebates"]
