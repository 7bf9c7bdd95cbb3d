"""A catalog too large to show whole, and input too large to read."""

import duckdb
import pytest

from milliner.sources.files import limits
from tests.grocer import answer, ask, converse, write

COLUMNS = [f"{kind}_{part}" for kind in ("freight", "labour", "fuel", "rent", "toll") for part in "bcefghjk"]
WINDOW_CHARACTERS = 28_000 * 4


def test_the_right_metric_is_found_among_300_tables_within_the_briefs_budget(tmp_path):
    names = [f"depot{first}{second}" for first in "abcdefghijklmno" for second in "bcdfghjklmnpqrtvwxyz"]
    with duckdb.connect(tmp_path / "depots.duckdb") as database:
        for table, name in enumerate(names):
            cells = ", ".join(f"{table * 100 + place}.5 AS {column}" for place, column in enumerate(COLUMNS))
            database.execute(f"CREATE TABLE {name} AS SELECT {cells}")
    question = f"total fuel c of {names[217]}"
    exchange = converse(tmp_path / "depots.duckdb", answer({"kind": "level", "artifact": "a1"}), question=question)
    assert (len(names), len(COLUMNS)) == (300, 40)
    assert [figure.value for figure in exchange.outcome.figures] == [21700 + COLUMNS.index("fuel_c") + 0.5]
    assert f"{names[217]}_fuel_c" in exchange.told(0)
    assert len(exchange.told(0)) < WINDOW_CHARACTERS / 4


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.write(b"region,revenue\n")
        sparse.truncate(limits.COPIED_BYTES + 1)
    outcome = ask("revenue", tmp_path / "huge.csv")
    assert outcome.status == "invalid_input"
    assert "limit of 2,000,000,000" in outcome.text


@pytest.mark.parametrize(("limit", "named"), [("ROWS", "rows"), ("COLUMNS", "columns")])
def test_a_table_past_a_limit_is_refused_by_name(tmp_path, monkeypatch, limit, named):
    monkeypatch.setattr(limits, limit, 2)
    outcome = ask("revenue", write(tmp_path, {"sales.csv": "a,b,revenue\nx,y,1\nx,z,2\nw,z,3\n"}) / "sales.csv")
    assert outcome.status == "invalid_input"
    assert f"{named} is past the limit of 2" in outcome.text
