from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest

from milliner.errors import MillinerError
from milliner.sources.workspace import FILES
from tests.sources.files.saved import opened

ROW = """SELECT '2025-01-31' AS day, 1.50 AS price, 'nan'::DOUBLE AS rate, '007' AS code, [1] AS tags,
                TIMESTAMPTZ '2025-01-31 23:00:00-05' AS moment"""


def parquet(path, query=ROW):
    duckdb.connect().execute(f"COPY ({query}) TO '{path}'")
    return path


def test_parquet_is_a_typed_view(tmp_path):
    sales = opened(parquet(tmp_path / "sales [final].parquet"))
    assert sales.rows() == [(date(2025, 1, 31), Decimal("1.50"), None, "007", "[1]", datetime(2025, 2, 1, 4))]
    assert sales.column("moment").zoned
    assert sales.data.connections[FILES].select("SELECT count(*) FROM duckdb_tables()") == [(0,)]


def test_only_the_opened_parquet_file_can_be_read(tmp_path):
    other = parquet(tmp_path / "other.parquet")
    with pytest.raises(MillinerError, match="Permission"):
        opened(parquet(tmp_path / "sales.parquet")).data.connections[FILES].select(f"FROM '{other}'")


def test_a_duckdb_file_keeps_its_keys_and_is_left_unchanged(tmp_path):
    path = tmp_path / "shop.duckdb"
    with duckdb.connect(path) as shop:
        shop.execute(
            "CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b (a_id INT REFERENCES a); INSERT INTO a SELECT 7"
        )
    before = path.read_bytes()
    first = opened(path)
    assert (first.rows(), first.table.primary_key) == ([(7,)], ("id",))
    assert first.data.tables[1].foreign_keys[0].table == "a"
    assert opened(path).rows() == [(7,)]
    first.data.close()
    assert path.read_bytes() == before
