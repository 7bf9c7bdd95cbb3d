"""One real `milliner serve` for all these tests. Each test makes tenants of its own on it."""

import pytest

from tests.server.live.serving import ServedTenant, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture(autouse=True)
def home(home, server, monkeypatch):
    monkeypatch.setenv("MILLINER_HOME", str(server.home))
    return server.home


@pytest.fixture
def acme(server, tmp_path):
    """A tenant that has the grocer's books."""
    with ServedTenant(server, tmp_path / "acme") as served:
        yield served


@pytest.fixture
def rival(server, tmp_path):
    with ServedTenant(server, tmp_path / "rival", {"sales.csv": "date,region,revenue\n2025-04-01,Moon,77\n"}) as served:
        yield served
