import base64
import stat

import pytest

from milliner.store.home import open_database, open_tenant
from milliner.store.journal import Erased, Journal, RunTaken
from milliner.store.records import Records
from tests.grocer import ask, books, command


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def begin(user="ann", tenant="default"):
    with open_tenant(tenant) as opened:
        journal = Journal(opened)
        run_id = journal.begin(user, b"zero")
        for position, event in enumerate([b"one", b"two"], 1):
            journal.append(run_id, position, event)
    return run_id


def test_no_question_cell_user_or_source_lies_on_disk_in_the_clear(tmp_path, home):
    data = books(tmp_path)
    command("admin", "add-source", data)
    assert "Quinces" in ask("show me the total revenue by product", (), user="annabel").text
    secrets = ["show me the total", "Quinces", "annabel", "sales.csv", str(data)]
    assert [secret for secret in secrets if secret.encode() in on_disk(home)] == []
    assert stat.S_IMODE((home / "keys" / "master.key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE events SET body = (SELECT body FROM events WHERE position = 0) WHERE position = 1",
        "DELETE FROM events WHERE position = 1",
        "DELETE FROM events WHERE position = 2",
        "DELETE FROM events WHERE position = 2; UPDATE runs SET length = 2, head = "
        "(SELECT link FROM events WHERE position = 1)",
        "UPDATE events SET position = -position; UPDATE events SET position = 3 + position WHERE position < 0",
    ],
    ids=["edited", "removed", "cut short", "cut short and covered up", "reordered"],
)
@pytest.mark.usefixtures("either_store")
def test_tampering_fails_verification(tampering):
    run_id = begin()
    assert command("runs", "verify", run_id).code == 0
    with open_database() as database:
        for statement in tampering.split("; "):
            database.write(statement)
    for verb in ("verify", "show", "resume"):
        printed = command("runs", verb, run_id)
        assert (printed.code, "tampered with" in printed.err) == (1, True)
    assert "damaged" in command("runs", "list").out


@pytest.mark.usefixtures("either_store")
def test_one_position_takes_one_event():
    run_id = begin()
    with open_tenant() as tenant, pytest.raises(RunTaken):
        Journal(tenant).append(run_id, 2, b"another two")


@pytest.mark.usefixtures("either_store")
def test_a_tenant_cannot_see_anothers_run():
    run_id = begin(tenant="theirs")
    assert command("runs", "verify", run_id, "--tenant", "theirs").code == 0
    assert command("runs", "verify", run_id).code == 2
    assert run_id not in command("runs", "list").out


@pytest.mark.usefixtures("either_store")
def test_destroying_a_runs_key_erases_that_run_alone():
    gone, kept = begin(), begin()
    with open_tenant() as tenant:
        tenant.keyring.destroy(tenant.run_key_id(gone))
        with pytest.raises(Erased):
            Journal(tenant).read(gone)
        assert Journal(tenant).read(kept) == [b"zero", b"one", b"two"]
        assert Journal(tenant).verify(gone).fault is None


@pytest.mark.usefixtures("either_store")
def test_destroying_a_users_key_erases_all_that_is_theirs(home):
    gone, kept = begin("ann"), begin("bob")
    with open_tenant() as tenant:
        notes = Records(tenant, "notes")
        notes.put("hers", 1, tenant.user_key("ann"))
        notes.put("his", 2, tenant.user_key("bob"))
        [(wrapped,)] = tenant.database.rows("SELECT wrapped FROM keys WHERE id = ?", tenant.user_key_id("ann"))
        tenant.keyring.destroy(tenant.user_key_id("ann"))
        assert wrapped not in on_disk(home)
        tenant.user_key("ann")
        with pytest.raises(Erased):
            Journal(tenant).read(gone)
        assert Journal(tenant).read(kept)[0] == b"zero"
        assert notes.all() == {"his": 2}


def test_a_key_from_the_environment_is_never_written(home, monkeypatch):
    key = base64.urlsafe_b64encode(b"k" * 32)
    monkeypatch.setenv("MILLINER_KEY", key.decode())
    assert command("runs", "verify", begin()).code == 0
    assert key not in on_disk(home)
    assert not (home / "keys").exists()


@pytest.mark.usefixtures("either_store")
def test_a_lost_key_is_not_replaced(home):
    begin()
    (home / "keys" / "master.key").unlink()
    assert "Restore the key" in command("runs", "list").err
    assert not (home / "keys" / "master.key").exists()
