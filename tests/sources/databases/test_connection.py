import logging
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote

import certifi
import pytest

from milliner.errors import InvalidInput, MillinerError
from milliner.sources.databases import open_database
from milliner.sources.databases.driver import QueryLimits
from tests.grocer import ask
from tests.sources.databases import shop
from tests.sources.databases.relay import relayed

with_logins = pytest.mark.parametrize("empty", ["postgres", "mysql", "mariadb"], indirect=True)


def tables_at(url):
    connection, tables = open_database(url)
    connection.close()
    return {table.name: table for table in tables}


@pytest.fixture
def connection(data):
    return data.connections[data.tables[0].connection]


def test_tables_have_their_rows_and_types(data):
    tables = {table.name: table for table in data.tables}
    assert {name: table.rows for name, table in tables.items()} == {n: len(r) for n, (_, r) in shop.TABLES.items()}
    types = "integer integer date date text integer decimal decimal decimal"
    assert [column.type for column in tables["orders"].columns] == types.split()
    assert [column.name for column in tables["payments"].columns if column.zoned] == ["paid_at"]


def test_types_peculiar_to_a_server_read_as_plain_values(server, connection):
    sql = f"SELECT min(payment_id), min(paid_at), min(lower(method)), sum(fee) FROM {server.schema}.payments"
    assert connection.select(sql) == [(shop.PAYMENTS[0][0], datetime(2025, 5, 31, 21), "card", Decimal(360))]


def test_text_that_looks_like_a_table_stays_text(server, connection):
    text = f"FROM {server.schema}.payments; INTO -- 5%"
    assert connection.select(f"SELECT '{text}'") == [(text,)]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM {}.orders",
        "DROP TABLE {}.orders",
        "SELECT 1; DELETE FROM {}.orders",
        "SELECT * INTO copied FROM {}.orders",
        "SELECT 1 /*! , 2 */",
        "WITH gone AS (DELETE FROM {}.orders RETURNING 1) SELECT * FROM gone",
        "SELECT 'unclosed",
        "",
    ],
)
def test_anything_but_one_select_fails(server, connection, statement):
    with pytest.raises(MillinerError):
        connection.select(statement.format(server.schema))
    assert server.run("SELECT count(*) FROM orders") == [(len(shop.ORDERS),)]


def test_the_transaction_itself_refuses_a_write(server, connection, monkeypatch):
    monkeypatch.setattr("milliner.sources.databases.connection.prepare", lambda sql, *_: sql)
    with pytest.raises(MillinerError, match=r"(?i)read.only"):
        connection.select(f"INSERT INTO {server.schema}.budget SELECT * FROM {server.schema}.budget")
    assert server.run("SELECT count(*) FROM budget") == [(len(shop.BUDGET),)]


def test_a_query_past_a_limit_fails_and_the_next_one_works(empty):
    empty.load("orders")
    connection, _ = open_database(empty.url, QueryLimits(seconds=3 if empty.dialect == "trino" else 0.5, rows=50))
    with closing(connection):
        with pytest.raises(MillinerError, match="over 50 rows"):
            connection.select(f"SELECT a.order_id FROM {empty.schema}.orders a, {empty.schema}.orders b")
        assert len(connection.select(f"SELECT order_id FROM {empty.schema}.orders LIMIT 50")) == 50
        with pytest.raises(MillinerError, match="ran past"):
            connection.select(empty.slow)
        assert connection.select("SELECT 1") == [(1,)]


def test_threads_can_share_a_connection(connection):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(connection.select, [f"SELECT {n}" for n in range(8)])) == [[(n,)] for n in range(8)]


def test_the_fingerprint_changes_with_values_and_shape_only(empty):
    def fingerprint_of(select):
        empty.run("DROP TABLE IF EXISTS totals", f"CREATE TABLE totals AS {select}")
        return tables_at(empty.url)["totals"].fingerprint

    first = fingerprint_of("SELECT 1 AS amount UNION ALL SELECT 2")
    assert first == fingerprint_of("SELECT 2 AS amount UNION ALL SELECT 1")
    assert first != fingerprint_of("SELECT 1 AS amount UNION ALL SELECT 3")
    assert first != fingerprint_of("SELECT 1 AS price UNION ALL SELECT 2")


def test_views_are_read_and_what_cannot_be_is_noted(empty):
    binary = {"postgres": "bytea", "mysql": "blob", "trino": "varbinary"}[empty.dialect]
    empty.load("budget")
    empty.run(
        f"CREATE TABLE scans (id integer, image {binary})",
        "CREATE VIEW late AS SELECT * FROM budget WHERE revenue > 4400",
        "CREATE VIEW broken AS SELECT (SELECT revenue FROM budget) AS one",
    )
    tables = tables_at(empty.url)
    assert {name: table.rows for name, table in tables.items()} == {"budget": 6, "late": 2, "scans": 0}
    assert "image" in tables["scans"].layout[0].text
    assert "broken" in tables["budget"].layout[0].text


def test_a_product_of_integers_does_not_overflow(empty):
    empty.run("CREATE TABLE sold (price integer)", "INSERT INTO sold VALUES (2000000)")
    connection, _ = open_database(empty.url)
    with closing(connection):
        assert connection.select(f"SELECT price * price FROM {empty.schema}.sold") == [(4_000_000_000_000,)]


@pytest.mark.parametrize("empty", ["mysql", "mariadb"], indirect=True)
def test_a_zero_date_is_blank(empty):
    empty.run("CREATE TABLE sold (at datetime)", "INSERT INTO sold VALUES ('0000-00-00'), ('2025-01-02')")
    connection, _ = open_database(empty.url)
    with closing(connection):
        assert connection.select(f"SELECT count(at), min(at) FROM {empty.schema}.sold") == [(1, datetime(2025, 1, 2))]


def test_a_schema_with_no_tables_is_invalid_input(empty):
    with pytest.raises(InvalidInput, match="no table"):
        open_database(empty.url)


@with_logins
def test_a_user_who_may_only_read_sees_the_granted_tables_and_their_keys(empty):
    for name in ("customers", "orders", "budget"):
        empty.load(name)
    user, is_postgres = empty.schema, empty.dialect == "postgres"
    empty.run(*shop.KEYS, f"CREATE USER {user} {'PASSWORD' if is_postgres else 'IDENTIFIED BY'} 'p@ss/1'")
    try:
        empty.run(*(f"GRANT SELECT ON {name} TO {user}" for name in ("customers", "orders")))
        if is_postgres:
            empty.run(f"GRANT USAGE ON SCHEMA {empty.schema} TO {user}")
        tables = tables_at(empty.url_as(user, "p%40ss%2F1"))
    finally:
        empty.run(f"DROP OWNED BY {user}; DROP USER {user}" if is_postgres else f"DROP USER {user}")
    assert {name: table.primary_key for name, table in tables.items()} == {
        "customers": ("customer_id",),
        "orders": ("order_id",),
    }
    assert [(key.column, key.table) for key in tables["orders"].foreign_keys] == [("customer_id", "customers")]


@with_logins
@pytest.mark.parametrize("written", ["${SHOP_PASSWORD}", ""])
def test_a_password_from_the_environment_works_and_is_never_shown(empty, monkeypatch, caplog, written):
    password = unquote(empty.base.password)
    usual = "PGPASSWORD" if empty.dialect == "postgres" else "MYSQL_PWD"
    monkeypatch.setenv("SHOP_PASSWORD" if written else usual, password)
    empty.load("budget")
    with caplog.at_level(logging.DEBUG):
        connection, tables = open_database(empty.url_as(empty.base.username, written))
    with closing(connection):
        assert password not in f"{tables} {vars(connection)} {caplog.text}"


@with_logins
def test_a_wrong_password_is_one_line_that_does_not_show_it(empty):
    url = empty.url_as(empty.base.username, "hunter2")
    with pytest.raises(
        MillinerError, match=r"^Cannot connect .*(authentication failed|Access denied).*running\.$"
    ) as caught:
        open_database(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@with_logins
def test_a_server_that_freezes_fails_the_query_and_the_next_one_works(empty):
    empty.load("budget")
    with relayed(empty.url) as relay:
        connection, _ = open_database(relay.url, QueryLimits(seconds=1, grace=0.2))
        with closing(connection):
            relay.freeze()
            with pytest.raises(MillinerError, match="no answer within 1 seconds"):
                connection.select("SELECT 1")
            assert connection.select("SELECT 2") == [(2,)]


@pytest.mark.parametrize("empty", ["postgres"], indirect=True)
def test_infinite_values_are_blank_and_spoil_no_other_answer(empty):
    empty.run(
        "CREATE TABLE sales (sold_on date, revenue numeric)",
        "INSERT INTO sales VALUES ('2025-01-02', 5), ('2025-02-03', 7)",
        "CREATE TABLE contracts (ends date, signed timestamp, seen timestamptz, fee numeric, rate real)",
        """INSERT INTO contracts VALUES ('infinity', '-infinity', 'infinity', 'NaN', 'Infinity'),
           ('12000-01-01', '0044-03-15 BC', NULL, 3, 1), ('2025-06-30', '2025-01-01', '2025-01-01 00:00+00', 4, 2)""",
    )
    connection, (contracts, sales) = open_database(empty.url)
    with closing(connection):
        sql = f"SELECT count(ends), min(signed), max(seen), sum(fee), sum(rate) FROM {empty.schema}.contracts"
        assert connection.select(sql) == [(1, datetime(2025, 1, 1), datetime(2025, 1, 1), 7, 3)]
    assert "infinity (2 in all)" in contracts.model_dump_json() and "infinity" not in sales.model_dump_json()
    assert ask("total revenue", empty.url).figures[0].value == 12


@pytest.mark.parametrize("empty", ["mysql"], indirect=True)
def test_ssl_ca_checks_the_signer_and_the_host_name_only_on_request(empty):
    empty.load("budget")
    [(folder, version)] = empty.run("SELECT @@datadir, @@version")
    if "MariaDB" in version or not (authority := Path(folder, "ca.pem")).exists():
        pytest.skip("it needs the certificates that a MySQL on this machine made for itself")

    assert list(tables_at(f"{empty.url}?ssl_ca={authority}")) == ["budget"]
    for options in (f"ssl_ca={authority}&ssl_verify_identity=true", f"ssl_ca={certifi.where()}"):
        with pytest.raises(MillinerError, match="certificate verify failed"):
            open_database(f"{empty.url}?{options}")
