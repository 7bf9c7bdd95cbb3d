import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

from milliner.sources.opening import open_sources
from milliner.sources.tables import ForeignKey
from tests.sources.files.saved import Opened, opened

SHOP = """
    CREATE TABLE orders (id INTEGER PRIMARY KEY, buyer REFERENCES CUSTOMERS, placed TEXT, paid TEXT, rate REAL);
    CREATE TABLE customers (code TEXT PRIMARY KEY, since DATE);
    INSERT INTO orders VALUES (1, '007', '2025-01-31', '1,200.50', 1.234), (2, NULL, NULL, '3', 0.1 + 0.2);
"""


def database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(SHOP)
    return path


def test_types_come_from_the_values(tmp_path):
    assert opened(database(tmp_path / "shop.db")).rows() == [
        (1, "007", date(2025, 1, 31), Decimal("1200.50"), Decimal("1.234")),
        (2, None, None, 3, Decimal("0.3")),
    ]


def test_declared_keys_are_kept(tmp_path):
    orders = opened(database(tmp_path / "shop.db")).table
    assert orders.primary_key == ("id",)
    assert orders.foreign_keys == (ForeignKey(column="buyer", table="customers", references="code"),)


def test_an_empty_table_keeps_its_declared_types(tmp_path):
    customers = Opened(opened(database(tmp_path / "shop.db")).data, index=1)
    assert (customers.table.rows, customers.column("since").type) == (0, "date")


def test_keys_follow_a_table_that_needs_another_name(tmp_path):
    data = open_sources([str(database(tmp_path / name)) for name in ("east.db", "west.db")])
    assert [table.name for table in data.tables] == ["orders", "customers", "west_orders", "west_customers"]
    assert data.tables[2].foreign_keys[0].table == "west_customers"
