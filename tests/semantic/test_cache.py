import os
from contextlib import closing
from unittest import mock

import duckdb
import pytest

from milliner.demo.company import write_company
from milliner.errors import MillinerError
from milliner.semantic.cache import catalog_of, data_of
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources
from milliner.sources.tables import ReadOptions
from milliner.store.home import open_tenant
from milliner.store.records import Records
from tests.grocer import BALANCES, SALES, TODAY, ask, books, command


def test_a_kept_catalog_is_the_inferred_one_without_the_work(tmp_path):
    folder = write_company(tmp_path, TODAY).folder
    with open_tenant() as tenant, closing(open_sources([str(folder)])) as data:
        inferred = catalog_of(data, shipped_vocabulary(), None, tenant)
        with mock.patch("milliner.semantic.build.build_catalog", side_effect=AssertionError):
            assert catalog_of(data, shipped_vocabulary(), None, tenant) == inferred


def test_a_file_that_changes_without_its_size_or_date_is_not_answered_from_the_kept_catalog(tmp_path):
    sales = books(tmp_path) / "sales.csv"
    assert ask("revenue for East", sales).figures[0].value == 1005
    before = sales.stat()

    sales.write_text(SALES.replace("East", "Kent").replace("505", "905"))
    os.utime(sales, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert ask("revenue for Kent", sales).figures[0].value == 1405
    assert ask("revenue for East", sales).status != "answered"


@pytest.fixture
def large(tmp_path):
    """Files that DuckDB reads by itself."""
    folder = books(
        tmp_path, {"sales.csv": "Sales\nday,amount\n" + '01/31/2025,"$1,000.25"\n' * 15_000, "notes.md": "Hi."}
    )
    duckdb.sql(f"COPY (SELECT 7 AS units) TO '{folder}/stock.parquet'")
    return folder


def read(folder, sql="SELECT max(day)::text, sum(amount) FROM sales", **options):
    with open_tenant() as tenant, closing(data_of([str(folder)], ReadOptions(**options), tenant)) as data:
        return data.connections["files"].select(sql), data.tables, data.documents


def test_files_that_were_read_before_are_loaded_without_being_studied_and_are_as_sealed(large):
    first = read(large)
    assert first[0] == [("2025-01-31", 15_003_750)]
    with (
        mock.patch("milliner.sources.files.readers.read_file", side_effect=AssertionError),
        mock.patch("milliner.datasets.assembly.plan_assembly", side_effect=AssertionError),
    ):
        assert read(large) == first
        assert read(large, "SELECT units FROM stock")[0] == [(7,)]
        with pytest.raises(MillinerError, match="Permission"):
            read(large, f"FROM read_text('{large}/notes.md')")


def test_a_change_to_a_file_to_its_folder_or_to_how_it_is_read_is_studied_afresh(large):
    read(large)
    sales = large / "sales.csv"
    before = sales.stat()
    sales.write_text(sales.read_text().replace("01/31", "31/01").replace("$1,000.25", "€1.000,50"))
    os.utime(sales, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read(large)[0] == [("2025-01-31", 15_007_500)]

    (large / "stock.parquet").rename(large / "spares.parquet")
    assert read(large, "SELECT units FROM spares")[0] == [(7,)]
    assert read(large, dates="day-first")[1] != read(large)[1]


def copies(home):
    return [path.read_bytes() for path in (home / "cache").rglob("*") if path.is_file()]


def test_what_is_kept_is_encrypted_and_a_damaged_copy_is_read_again(tmp_path, home):
    folder = books(tmp_path)
    first = read(folder, "SELECT region, revenue FROM sales")
    assert [word in copy for copy in copies(home) for word in (b"Quinces", b"sales")] == [False, False]
    for path in (home / "cache").glob("*/*"):
        path.write_bytes(path.read_bytes()[:-9])
    assert read(folder, "SELECT region, revenue FROM sales") == first


def test_a_copy_goes_with_its_file_and_with_its_source(tmp_path, home):
    folder = books(tmp_path, {"cash.csv": BALANCES})
    command("admin", "add-source", folder)
    assert ask("revenue", ()).status == "answered"
    assert len(copies(home)) == 2
    (folder / "cash.csv").unlink()
    ask("revenue", ())
    assert len(copies(home)) == 1
    command("admin", "remove-source", folder)
    with open_tenant() as tenant:
        assert (copies(home), Records(tenant, "catalogs").count(), Records(tenant, "assemblies").count()) == ([], 0, 0)
