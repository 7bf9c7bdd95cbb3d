"""The store behaves alike in a file and in PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from milliner.errors import InvalidInput, MillinerError
from milliner.store.database import StoreUnavailable
from milliner.store.home import open_database, open_tenant
from milliner.store.journal import Journal, RunTaken
from milliner.store.migrations import STEPS
from milliner.store.records import Records
from milliner.store.versions import Versions
from tests.grocer import ask, books, closed_port, command
from tests.sources.databases.relay import relayed
from tests.store.backends import cut_connections

on_either = pytest.mark.usefixtures("either_store")


def together(work, threads=6):
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, range(threads)))


@on_either
def test_of_many_who_try_one_position_one_succeeds():
    with open_tenant() as tenant:
        run_id = Journal(tenant).begin("ann", b"zero")

    def attempt(number):
        with open_tenant() as tenant:
            try:
                return Journal(tenant).append(run_id, 1, b"%d" % number) or b"%d" % number
            except RunTaken:
                return None

    [winner] = filter(None, together(attempt))
    with open_tenant() as tenant:
        assert Journal(tenant).read(run_id) == [b"zero", winner]


@on_either
def test_a_transaction_loses_no_update_even_as_the_store_is_created():
    def count(_):
        for _ in range(5):
            with open_tenant() as tenant, tenant.database.transaction():
                counters = Records(tenant, "counters")
                counters.put("n", (counters.get("n") or 0) + 1)

    together(count)
    with open_tenant() as tenant:
        assert Records(tenant, "counters").get("n") == 30


@on_either
def test_a_transaction_that_fails_stores_nothing():
    with open_tenant() as tenant:
        with pytest.raises(ZeroDivisionError), tenant.database.transaction():
            Journal(tenant).begin("ann", b"zero")
            raise ZeroDivisionError
        assert Journal(tenant).run_ids() == []


@on_either
def test_runs_are_listed_by_user_and_in_pages():
    with open_tenant("other") as other, open_tenant() as tenant:
        Journal(other).begin("ann", b"theirs")
        journal = Journal(tenant)
        a, b, c, d = (journal.begin(user, user.encode()) for user in ("ann", "bob", "ann", "ann"))
        assert journal.run_ids() == [d, c, b, a]
        assert journal.run_ids(2, user="ann") == [d, c]
        assert journal.run_ids(2, user="ann", before=c) == [a]
        assert (journal.first(b), journal.length(b)) == (b"bob", 1)
        with pytest.raises(InvalidInput, match="no run"):
            journal.read("a\0b")


@on_either
def test_records_keep_the_order_in_which_they_were_first_put():
    with open_tenant() as tenant:
        notes = Records(tenant, "notes")
        for value, name in enumerate("cabc"):
            notes.put(name, value)
        assert list(notes.all().items()) == [("c", 3), ("a", 1), ("b", 2)]


@on_either
@pytest.mark.parametrize("change", ["DELETE FROM definitions", "UPDATE definitions SET digest = ''"])
def test_every_version_is_kept(change):
    with open_tenant() as tenant:
        versions = Versions(tenant)
        versions.save({"a": {"n": 1}, "b": {"n": 1}})
        versions.save({"a": {"n": 2}, "b": {"n": 1}})
        with pytest.raises(Exception, match="definition"):
            tenant.database.write(change)
        assert {name: version.number for name, version in versions.latest().items()} == {"a": 2, "b": 1}
        assert versions.read("a", 1) == {"n": 1}


@on_either
def test_a_migration_applies_only_the_missing_steps_and_keeps_the_data():
    with open_tenant() as tenant:
        Journal(tenant).begin("ann", b"zero")
    noted = ["ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'new'"]
    with open_database() as database:
        with pytest.raises(Exception, match="nowhere"):
            database.migrate([*STEPS, noted, ["DROP TABLE nowhere"]])
        assert database.schema_version() == len(STEPS)
        database.migrate([*STEPS, noted])
        assert database.rows("SELECT length, note FROM runs") == [(1, "new")]
    with pytest.raises(MillinerError, match="newer Milliner"), open_tenant():
        pass


def test_another_machine_needs_only_the_url_and_the_key(postgres_store, home, tmp_path, monkeypatch):
    run_id = ask("total revenue", books(tmp_path)).run_id
    assert not (home / "data" / "milliner.db").exists()
    monkeypatch.setenv("MILLINER_HOME", str(tmp_path / "elsewhere"))
    assert "set MILLINER_KEY" in command("runs", "show", run_id).err
    monkeypatch.setenv("MILLINER_KEY", (home / "keys" / "master.key").read_text())
    assert "6,818" in command("runs", "show", run_id).out


def test_a_lost_connection_is_reported_and_never_reused(postgres_store):
    with open_tenant() as tenant:
        with open_tenant():
            pass
        cut_connections(postgres_store)
        with pytest.raises(StoreUnavailable):
            Journal(tenant).begin("ann", b"zero")
    with open_tenant() as tenant:
        assert Journal(tenant).run_ids() == []


@pytest.mark.parametrize(
    "url",
    ["postgresql://ann:{}@127.0.0.1:{}/x", "postgresql://ann:{}%zz@127.0.0.1:{}/x", "mysql://ann:{}@127.0.0.1:{}"],
)
def test_a_url_that_cannot_be_used_is_one_line_without_its_password(url, monkeypatch):
    with closed_port() as port:
        monkeypatch.setenv("MILLINER_DATABASE_URL", url.format("hunter2", port))
        printed = command("runs", "list")
    assert printed.code and printed.err.count("\n") == 1
    assert "MILLINER_DATABASE_URL" in printed.err and "hunter2" not in printed.err


def test_a_store_that_freezes_is_reported_and_opens_again(postgres_store, monkeypatch):
    with relayed(postgres_store) as relay:
        monkeypatch.setenv("MILLINER_DATABASE_URL", relay.url)
        with open_tenant() as tenant, monkeypatch.context() as patch:
            patch.setattr("milliner.store.postgres.ANSWER_SECONDS", 0.3)
            relay.freeze()
            with pytest.raises(StoreUnavailable, match="no answer"):
                Journal(tenant).begin("ann", b"zero")
        with open_tenant() as tenant:
            assert Journal(tenant).run_ids() == []
