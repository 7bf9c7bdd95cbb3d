from contextlib import closing

import pytest

from milliner.sources.opening import open_sources
from tests.sources.databases import shop
from tests.sources.databases.servers import SERVERS, scratch_server


@pytest.fixture(scope="session", params=SERVERS)
def server(request):
    """Holds the shop. No test changes it."""
    with scratch_server(request.param) as server:
        for name in shop.TABLES:
            server.load(name)
        if server.dialect != "trino":
            server.run(*shop.KEYS)
        yield server


@pytest.fixture(scope="session")
def data(server):
    with closing(open_sources([server.url])) as data:
        yield data


@pytest.fixture(params=SERVERS)
def empty(request):
    with scratch_server(request.param) as server:
        yield server
