from contextlib import closing
from datetime import date

import pytest

from milliner.books.connections import with_books
from milliner.semantic.build import build_catalog
from milliner.semantic.inference import profiles
from milliner.semantic.search import find_values
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources
from tests.sources.databases.servers import SERVERS, scratch_server

STATEMENTS = (
    "CREATE TABLE accounts (account_code INTEGER, account_name VARCHAR(30), account_type VARCHAR(30))",
    "INSERT INTO accounts VALUES (1000, 'Bank', 'Asset'), (4000, 'O''Hara sales', 'Income')",
    "CREATE TABLE regions (region_id INTEGER, region VARCHAR(9), state VARCHAR(9))",
    "INSERT INTO regions VALUES (1, 'West', 'Utah'), (1, 'West', 'Ohio')",
    "CREATE TABLE gl (posted DATE, account_code INTEGER, region_id INTEGER, amount DECIMAL(9, 2))",
    "INSERT INTO gl VALUES (DATE '2025-01-31', 1000, 1, 5), (DATE '2025-02-28', 4000, 1, -5)",
)


@pytest.fixture(scope="module", params=SERVERS)
def data(request):
    with scratch_server(request.param) as server:
        server.run(*STATEMENTS)
        with closing(open_sources([server.url])) as data:
            yield data


def test_a_server_is_profiled_joined_and_mapped_as_files_are(data):
    catalog = build_catalog(data, shipped_vocabulary())
    assert {join.one: join.determines for join in catalog.joins} == {"regions.region_id": ("regions.region",)}
    assert catalog.fields["ledger.date"].last == date(2025, 2, 28)
    assert catalog.books.mappings["gl"].lines == {"revenue": ("4000",), "cash": ("1000",)}


def test_a_large_table_is_counted_in_full_and_searched_on_the_server(data, monkeypatch):
    monkeypatch.setattr(profiles, "SAMPLE_ROWS", 1)
    monkeypatch.setattr(profiles, "_REPEATS_IN_SAMPLE", 1)
    monkeypatch.setattr(profiles, "FEW_VALUES", 1)
    catalog = build_catalog(data, shipped_vocabulary())
    assert (catalog.fields["regions.state"].distinct, catalog.fields["regions.state"].values) == (2, ())
    matches = find_values("O'HARA SALES in utah \\", catalog, with_books(data, catalog.books))
    assert {match.value for match in matches if match.exact} == {"O'Hara sales", "Utah"}
