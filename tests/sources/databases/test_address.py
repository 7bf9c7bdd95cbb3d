import socket
import traceback
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.errors import InvalidInput, MillinerError
from milliner.sources.databases import open_database, redact
from milliner.sources.databases.address import parse_address

SECRET = "hunter2"


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def failure(url, kind):
    with pytest.raises(kind) as caught:
        open_database(url)
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgresql://ann:hunter2@db:5432/sales", "postgresql://ann@db:5432/sales"),
        ("mysql://ann@corp:hun@ter:2@[::1]/sales", "mysql://ann@corp@[::1]/sales"),
        ("postgresql://db/sales?password=hunter2", "postgresql://db/sales"),
        ("postgresql://db/sales?password=hun@ter2", "postgresql://***"),
        ("postgresql://ann:12/hunter2@db/sales", "postgresql://***"),
        ("postgresql://ann:hunter2", "postgresql://***"),
        ("trino://ann:${PASSWORD}@db:${PORT}/hive/sales", "trino://ann@db:${PORT}/hive/sales"),
        ("exports/sales.csv", "exports/sales.csv"),
    ],
)
def test_a_redacted_url_has_no_password(url, shown):
    assert redact(url) == shown


@settings(derandomize=True, database=None)
@given(st.text("@:/?#%[]& 1aé\n"), st.text("@:/?#%[]& 1aé\n"))
def test_no_password_survives_redaction_and_an_encoded_one_is_read_whole(before, after):
    password = f"{before}{SECRET}{after}"
    address = parse_address(f"mysql://ann:{quote(password, safe='')}@db/sales")
    assert address.password == password
    assert SECRET not in repr(address) + redact(f"mysql://ann:{password}@db/sales")


def test_variables_fill_any_part_and_need_no_encoding(monkeypatch):
    monkeypatch.setenv("SALES_PASSWORD", "a/b@c#d%41")
    monkeypatch.setenv("SALES_PORT", "6000")
    address = parse_address("postgresql+psycopg://ann:${SALES_PASSWORD}@db:${SALES_PORT}/sales")
    assert (address.scheme, address.password, address.host, address.port) == ("postgresql", "a/b@c#d%41", "db", 6000)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("oracle://{login}/sales", "not a supported database"),
        ("mysql://{login}", "names no database"),
        ("trino://{login}/hive", "CATALOG/SCHEMA"),
        ("mysql://{login}/sales?init_command=x", "option"),
        ("postgresql://{login}/${{MILLINER_UNSET}}", "needs the environment variable MILLINER_UNSET"),
        ("postgresql://ann:hunter2@127.0.0.1:99999/sales", "port"),
        ("postgresql://ann:hunter2#@127.0.0.1/sales", "percent-encoded"),
    ],
)
def test_a_url_that_cannot_be_used_says_why(closed_port, url, words):
    assert words in failure(url.format(login=f"ann:{SECRET}@127.0.0.1:{closed_port}"), InvalidInput)


@pytest.mark.parametrize("scheme", ["postgresql", "mysql", "mariadb", "trino"])
def test_a_server_that_is_down_is_one_line(closed_port, scheme):
    message = failure(f"{scheme}://ann:{SECRET}@127.0.0.1:{closed_port}/sales/main", MillinerError)
    assert message.startswith(f"Cannot connect to {scheme}://ann@127.0.0.1:{closed_port}/sales/main: ")


@pytest.mark.parametrize(("scheme", "module"), [("postgresql", "postgres"), ("mysql", "mysql"), ("trino", "trino")])
def test_a_server_that_never_speaks_is_given_up_on(monkeypatch, scheme, module):
    monkeypatch.setattr(f"milliner.sources.databases.{module}.CONNECT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"{scheme}://ann:{SECRET}@127.0.0.1:{silent.getsockname()[1]}/sales/main"
        assert "Cannot connect" in failure(url, MillinerError)
