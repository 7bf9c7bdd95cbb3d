"""One real `milliner serve` for all these tests. Each test makes tenants of its own on it."""

import threading

import pytest

from tests.server.live.issuer import CLIENT_SECRET, Issuer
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
def issuer(acme, monkeypatch):
    """It vouches for the group `finance`, who may read and ask."""
    monkeypatch.setenv("MILLINER_CLIENT_SECRET", CLIENT_SECRET)
    with Issuer() as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        acme.admin("issuer", running.url, "--audience", acme.name, "--client-id", f"pages-{acme.name}")
        acme.policy(grants=[{"to": ["group:finance"], "actions": ["read", "ask"]}])
        yield running
        running.shutdown()
        acme.admin("remove-issuer")


@pytest.fixture
def rival(server, tmp_path):
    with ServedTenant(server, tmp_path / "rival", {"sales.csv": "date,region,revenue\n2025-04-01,Moon,77\n"}) as served:
        yield served
