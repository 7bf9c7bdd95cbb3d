"""An empty database on the PostgreSQL server that .ci/databases starts."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest


@contextmanager
def new_database():
    if not (server := os.environ.get("MILLINER_TEST_POSTGRES")):
        pytest.skip("MILLINER_TEST_POSTGRES is not set: source .ci/databases")
    name = f"store_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def cut_connections(url):
    with psycopg.connect(url, autocommit=True) as connection:
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        connection.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}")
