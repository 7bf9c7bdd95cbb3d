"""A small file joined to a real database."""

from collections import Counter

import pytest

from milliner.semantic.compiler import context
from milliner.semantic.query import Query
from tests.semantic.deals import DEALS, opened, run, source

OWNERS = {"Web": "O'Hara \\ Sons", "Field": "Zoë", "Partner": "Zoë"}


@pytest.fixture(scope="module", params=["postgres", "mysql"])
def engine(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    months = [f"2024-{month:02}-01,{channel},{month * 100}" for month in range(1, 13) for channel in ("Web", "Field")]
    (folder / "budget.csv").write_text("\n".join(["month,channel,amount", *months]))
    owners = [f"{channel},{owner},private" for channel, owner in OWNERS.items()]
    (folder / "routes.csv").write_text("\n".join(["route,owner,remark", *owners]), encoding="utf-8")
    with source(request.param, folder) as address, opened(address, str(folder)) as found:
        yield found


def test_a_budget_in_a_file_stands_beside_actuals_in_a_database(engine):
    result = run(
        engine, metrics=["sum(budget.amount)", "sum(deals.amount)"], dimensions=["deals.channel"], period="2024-Q1"
    )
    web = sum(d.amount or 0 for d in DEALS if d.channel == "Web" and "2024-01" <= str(d.opened) < "2024-04")
    assert {row.members[0]: row.values for row in result.rows}["Web"] == (600, web)


def test_a_file_is_looked_up_and_only_the_columns_used_leave_it(engine):
    result = run(
        engine, metrics=["count(deals)"], dimensions=["owner"], joins=[{"many": ["deals.channel"], "one": ["route"]}]
    )
    assert {row.members[0]: row.values[0] for row in result.rows} == Counter(OWNERS.get(d.channel) for d in DEALS)
    assert "private" not in "".join(result.sql)


def test_a_large_file_is_refused(engine, monkeypatch):
    monkeypatch.setattr(context, "MOST_CARRIED", 10)
    assert "up to 10 rows" in engine.run(Query(metrics=["sum(deals.amount)", "sum(budget.amount)"])).message
