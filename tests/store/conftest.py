import pytest

from tests.store.backends import new_database


@pytest.fixture
def postgres_store(monkeypatch):
    with new_database() as url:
        monkeypatch.setenv("MILLINER_DATABASE_URL", url)
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def either_store(request):
    if request.param == "postgres":
        request.getfixturevalue("postgres_store")
