"""A generated book of deals, in DuckDB or on a real server, and the same rows as plain Python."""

import random
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

import duckdb
from sqlglot import exp

from milliner.semantic.build import build_catalog
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.results import Result
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources
from tests.sources.databases.servers import scratch_server

TODAY = date(2025, 1, 15)
ENGINES = ("duckdb", "postgres", "mysql")
CATALOG = """
version: 1
tables: {deals: {time: opened}}
"""
COLUMNS = {
    "clients": "client_id INTEGER PRIMARY KEY, client_name VARCHAR(20), region VARCHAR(20)",
    "deals": "deal_id INTEGER PRIMARY KEY, client_id INTEGER, channel VARCHAR(20), phase VARCHAR(20), "
    "amount DECIMAL(12, 2), seats INTEGER, weight FLOAT4, opened DATE, closed DATE, called_at {moment}",
}


def _generate():
    chance = random.Random(7)
    regions = ["North", "South", "L'Est", None]
    clients = [SimpleNamespace(client_id=n, client_name=f"Firm {n % 13}", region=regions[n % 4]) for n in range(1, 16)]
    deals = []
    for number in range(1, 181):
        opened = date(2023, 10, 1) + timedelta(number * 5 // 2)
        deal = SimpleNamespace(
            deal_id=number,
            client_id=chance.randint(1, min(13, 2 + number // 10)),
            channel=chance.choice(["Web", "Web", "Field", "Partner", None]),
            phase=chance.choice(["Won", "Won", "Lost", "Live"]),
            amount=None if chance.random() < 0.05 else Decimal(chance.randint(100, 99_999)) / 100,
            seats=chance.randint(1, 30),
            weight=chance.choice([0.1, 0.3, 0.7]),
            opened=opened,
            closed=min(opened + timedelta(chance.randint(0, 120)), TODAY) if chance.random() < 0.8 else None,
            called_at=datetime.fromordinal(opened.toordinal()) + timedelta(minutes=chance.randint(480, 1080)),
        )
        deals.append(deal)
    return clients, deals


CLIENTS, DEALS = _generate()


def client_of(deal):
    return CLIENTS[deal.client_id - 1]


def _statements(dialect):
    def literal(value):
        return f"'{value}'" if isinstance(value, date) else exp.convert(value).sql(dialect)

    for name, rows in (("clients", CLIENTS), ("deals", DEALS)):
        yield f"CREATE TABLE {name} ({COLUMNS[name].format(moment='DATETIME' if dialect == 'mysql' else 'TIMESTAMP')})"
        values = (f"({', '.join(map(literal, vars(row).values()))})" for row in rows)
        yield f"INSERT INTO {name} VALUES {', '.join(values)}"


@contextmanager
def source(dialect, folder):
    if dialect == "duckdb":
        with closing(duckdb.connect(folder / "deals.duckdb")) as database:
            database.execute(";".join(_statements(dialect)))
        yield str(folder / "deals.duckdb")
        return
    with scratch_server(dialect) as server:
        server.run(*_statements(dialect))
        yield server.url


@contextmanager
def opened(*sources, catalog=CATALOG):
    with closing(open_sources(sources)) as data:
        yield Engine(build_catalog(data, shipped_vocabulary(), catalog), data, TODAY)


def run(engine, **query):
    result = engine.run(Query.model_validate(query))
    assert isinstance(result, Result), (result, query)
    return result


def plain(value):
    """Rounded, so that a figure from floating point compares with an exact one."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return round(float(value) + 1e-8, 5) if isinstance(value, Decimal | float | int) else value
