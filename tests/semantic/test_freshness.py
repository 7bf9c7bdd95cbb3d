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
    assert is_stale(infer(tmp_path, sales=daily_until(last)).run("revenue", period="2025")) is stale


@pytest.mark.parametrize(("period", "stale"), [("2025-05", False), ("2025-06", True)])
def test_a_period_that_the_data_covers_is_never_stale(tmp_path, period, stale):
    assert is_stale(infer(tmp_path, sales=daily_until(date(2025, 6, 10))).run("revenue", period=period)) is stale


def test_an_export_that_ended_long_ago_says_when_and_gives_no_warning(tmp_path):
    result = infer(tmp_path, sales=daily_until(date(2023, 6, 10))).run("revenue")
    assert not is_stale(result)
    assert "The sales data ends on 10 Jun 2023." in texts(result.notes)


def test_a_table_whose_freshness_a_catalog_file_sets_is_expected_to_go_on(tmp_path):
    export = infer(tmp_path, sales=daily_until(date(2023, 6, 10)))
    assert is_stale(export.rewritten("version: 1\ntables: {sales: {fresh_within_days: 3}}").run("revenue"))


@pytest.mark.parametrize("today", [date(2025, 3, 1), date(2025, 8, 31)])
def test_only_the_demo_companys_rebates_are_stale(tmp_path, today):
    write_company(tmp_path, today)
    data = open_sources([str(tmp_path)])
    engine = Engine(build_catalog(data, shipped_vocabulary()), data, today)
    stale = [table for table in engine.catalog.entities if is_stale(engine.run(Query(metrics=(f"count({table})",))))]
    assert stale == ["rebates"]
