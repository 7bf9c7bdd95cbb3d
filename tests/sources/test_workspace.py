from concurrent.futures import ThreadPoolExecutor

import pytest

from milliner.errors import MillinerError
from milliner.sources.workspace import Workspace


def sealed(**limits):
    workspace = Workspace(**limits)
    workspace.run("CREATE TABLE sales AS SELECT range AS amount FROM range(10)")
    workspace.seal()
    return workspace


@pytest.mark.parametrize("sql", ["DELETE FROM sales", "SELECT 1; DROP TABLE sales", "SET TimeZone = 'CET'", ""])
def test_only_one_select_runs(sql):
    workspace = sealed()
    with pytest.raises(MillinerError, match="read-only"):
        workspace.select(sql)
    assert workspace.select("SELECT count(*) FROM sales") == [(10,)]


def test_no_file_is_read_or_written(tmp_path):
    (tmp_path / "other.csv").write_text("a\n1\n")
    with pytest.raises(MillinerError, match="Permission"):
        sealed().select(f"FROM read_csv('{tmp_path}/other.csv')")
    with pytest.raises(MillinerError, match="read-only"):
        sealed().select(f"COPY sales TO '{tmp_path}/other.csv'")
    assert (tmp_path / "other.csv").read_text() == "a\n1\n"


def test_the_session_is_locked_in_utc_with_nowhere_to_spill():
    settings = ", ".join(f"current_setting('{name}')" for name in ("TimeZone", "temp_directory", "lock_configuration"))
    assert sealed().select(f"SELECT {settings}") == [("UTC", "", True)]


def test_a_result_past_the_row_limit_is_refused():
    with pytest.raises(MillinerError, match="over 9 rows"):
        sealed(row_limit=9).select("FROM sales")


def test_an_endless_query_is_stopped():
    with pytest.raises(MillinerError, match="ran past"):
        sealed(time_limit=0.05).select("SELECT max(hash(range)) FROM range(1000000000000)")


def test_threads_get_their_own_results():
    workspace = sealed()
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda n: workspace.select(f"SELECT sum(amount) + {n} FROM sales"), range(40))
    assert list(results) == [[(45 + n,)] for n in range(40)]
