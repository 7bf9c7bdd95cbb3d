from contextlib import closing
from datetime import date

import pytest

from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.tables import ReadOptions
from tests.datasets.folders import ASKS, run
from tests.sources.databases.servers import SERVERS, scratch_server

STATEMENTS = (
    "CREATE TABLE bank (id INTEGER, posted DATE, account VARCHAR(9), description VARCHAR(30), "
    "amount DECIMAL(9, 2), balance DECIMAL(9, 2))",
    "INSERT INTO bank VALUES (1, DATE '2025-03-01', 'Savings', 'Interest', 1, 501), "
    "(2, DATE '2025-03-31', 'Current', 'Rent', -2, 98), (3, DATE '2025-03-31', 'Current', 'Fuel', -4, 94), "
    "(4, DATE '2025-03-31', 'Current', 'Internal transfer', -8, 86)",
    "CREATE TABLE sales (sold DATE, region VARCHAR(9), doc_type VARCHAR(12), status VARCHAR(9), revenue INTEGER)",
    "INSERT INTO sales VALUES (DATE '2025-03-03', 'North', 'Invoice', 'Paid', 16), "
    "(DATE '2025-03-04', 'South', 'Invoice', 'Void', 64), (DATE '2025-03-05', 'South', 'Credit Note', 'Paid', 1)",
    "CREATE TABLE costs (month DATE, team VARCHAR(9), cost INTEGER)",
    "INSERT INTO costs VALUES (DATE '2025-03-01', 'Ops', 1), (DATE '2025-03-01', 'Legal', 2), "
    "(DATE '2025-03-01', 'Total', 3)",
)


@pytest.mark.parametrize("kind", SERVERS)
def test_rows_on_a_server_are_read_as_those_of_a_file_are(kind):
    with scratch_server(kind) as server:
        server.run(*STATEMENTS)
        with closing(DataSession([server.url], ReadOptions(), shipped_vocabulary(), None, date(2025, 4, 1))) as session:
            figures = {metric: run(session, metric) for metric in ("spend", "balance", "revenue", "cost")}
    assert figures == {"spend": 6, "balance": 501 + 86, "revenue": 15, "cost": 3}


def test_a_servers_table_is_not_read_in_silence_beside_the_next_years():
    with scratch_server("postgres") as server:
        for year in (2024, 2025):
            server.run(
                f"CREATE TABLE sales_{year} (sold DATE, revenue INTEGER)",
                f"INSERT INTO sales_{year} VALUES (DATE '{year}-03-03', 1), (DATE '{year}-03-09', 2)",
            )
        with closing(DataSession([server.url], ReadOptions(), shipped_vocabulary(), None, date(2025, 4, 1))) as session:
            assert [run(session, "revenue"), run(session, "revenue", period="2024")] == [ASKS, 3]
