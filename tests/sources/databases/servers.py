"""Scratch schemas on the real servers that MILLINER_TEST_* name, set up through each driver directly."""

import os
import secrets
from contextlib import closing, contextmanager
from datetime import date, datetime
from urllib.parse import urlsplit

import pytest
from sqlglot import exp

from tests.sources.databases import shop


class Server:
    def __init__(self, url):
        self.base = urlsplit(url)
        self.schema = f"milliner_{secrets.token_hex(4)}"
        self.session = self.connect()

    def run(self, *statements):
        for statement in statements:
            cursor = self.session.cursor()
            cursor.execute(statement)
            rows = cursor.fetchall() if cursor.description else []
        return [tuple(row) for row in rows]

    def load(self, name):
        columns, rows = shop.TABLES[name]
        values = ", ".join(f"({', '.join(map(self.literal, row))})" for row in rows)
        self.run(f"CREATE TABLE {name} ({columns.format(**self.types)})", f"INSERT INTO {name} VALUES {values}")

    def literal(self, value):
        if isinstance(value, datetime):
            return self.instant.format(value.replace(tzinfo=None))
        if isinstance(value, date):
            return f"DATE '{value}'"
        if isinstance(value, str) and value.startswith("00000000-"):
            return f"CAST('{value}' AS {self.types['uuid']})"
        return exp.convert(value).sql(self.dialect)

    def url_as(self, user, password):
        return self.url.replace(self.base.netloc, f"{user}:{password}@{self.base.hostname}:{self.base.port}")


class Postgres(Server):
    dialect = "postgres"
    instant = "TIMESTAMPTZ '{}+00'"
    slow = "SELECT pg_sleep(20)"

    def connect(self):
        self.url = f"{self.base.geturl()}?schema={self.schema}"
        self.types = {"uuid": "uuid", "instant": "timestamptz", "method": "method"}
        session = pytest.importorskip("psycopg").connect(self.base.geturl(), autocommit=True)
        session.execute(f"CREATE SCHEMA {self.schema}; SET search_path = {self.schema}")
        session.execute("CREATE TYPE method AS ENUM ('cash', 'card')")
        return session

    def drop(self):
        self.run(f"DROP SCHEMA {self.schema} CASCADE")


class MySql(Server):
    dialect = "mysql"
    instant = "'{}'"
    slow = "SELECT count(*) FROM (SELECT SLEEP(20) UNION ALL SELECT SLEEP(20)) AS naps"

    def connect(self):
        base = self.base
        self.url = base._replace(path=self.schema).geturl()
        login = {"host": base.hostname, "port": base.port, "user": base.username, "password": base.password}
        session = pytest.importorskip("pymysql").connect(**login, autocommit=True, sql_mode="STRICT_ALL_TABLES")
        for statement in (f"CREATE DATABASE {self.schema}", f"USE {self.schema}", "SET time_zone = '+00:00'"):
            session.query(statement)
        uuid = "uuid" if "MariaDB" in session.get_server_info() else "char(36)"
        self.types = {"uuid": uuid, "instant": "timestamp", "method": "enum('cash', 'card')"}
        return session

    def drop(self):
        self.run(f"DROP DATABASE {self.schema}")


class Trino(Server):
    dialect = "trino"
    instant = "TIMESTAMP '{} UTC' AT TIME ZONE 'Asia/Tokyo'"
    slow = "SELECT sum(a * b % c) FROM " + ", ".join(f"UNNEST(sequence(1, 9000)) AS t{n}({n})" for n in "abc")

    def connect(self):
        base, catalog = self.base, self.base.path.split("/")[1]
        self.url = base._replace(path=f"{catalog}/{self.schema}").geturl()
        self.types = {"uuid": "uuid", "instant": "timestamp with time zone", "method": "char(6)"}
        session = pytest.importorskip("trino").dbapi.connect(
            host=base.hostname, port=base.port, user=base.username, catalog=catalog, schema=self.schema
        )
        session.cursor().execute(f"CREATE SCHEMA {self.schema}").fetchall()
        return session

    def drop(self):
        for name, kind in self.run(
            f"SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = '{self.schema}'"
        ):
            self.run(f'DROP {kind.removeprefix("BASE ")} "{name}"')
        self.run(f"DROP SCHEMA {self.schema}")


SERVERS = {"postgres": Postgres, "mysql": MySql, "mariadb": MySql, "trino": Trino}


@contextmanager
def scratch_server(kind):
    variable = f"MILLINER_TEST_{kind.upper()}"
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    server = SERVERS[kind](os.environ[variable])
    with closing(server.session):
        try:
            yield server
        finally:
            server.drop()
