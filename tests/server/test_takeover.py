"""Workers die, freeze and are upgraded. Every run still ends, once."""

import shutil
import signal
from pathlib import Path

import pytest

import milliner
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.server.workers.heartbeats import Heartbeat
from milliner.store.home import open_database, open_tenant
from tests.grocer import AMBIGUOUS_DATES, TODAY, ask, books, load, write
from tests.server.processes import deliveries, settled, worker
from tests.store.backends import cut_connections, new_database


def admit(data, question="total revenue"):
    with open_tenant() as tenant:
        return Runner(tenant).admit(prepare(tenant, question, data, today=TODAY)).id


def under_way(process, run_ids):
    assert {process.stdout.readline().strip() for _ in run_ids} == set(run_ids)


def test_a_worker_is_dead_once_it_has_left_or_stayed_silent():
    watcher, steady, silent, gone = (Heartbeat(patience=2) for _ in range(4))
    busy, verdicts = [each.id for each in (watcher, steady, silent, gone)], []
    with open_database() as database:
        silent.beat(database)
        gone.beat(database)
        gone.leave(database)
        for _ in range(4):
            steady.beat(database)
            verdicts.append(watcher.dead(database, busy))
        silent.beat(database)
        assert verdicts == [{gone.id}, {gone.id}, {gone.id, silent.id}, {gone.id, silent.id}]
        assert watcher.dead(database, busy) == {gone.id}


def test_on_postgres_a_frozen_workers_runs_are_taken_over_and_delivered_once(home, tmp_path, monkeypatch):
    with new_database() as url:
        monkeypatch.setenv("MILLINER_DATABASE_URL", url)
        run_ids = [admit(books(tmp_path)) for _ in range(3)]
        with worker(*run_ids, stalls=True) as first:
            under_way(first, run_ids)
            first.send_signal(signal.SIGSTOP)
            with worker():
                assert [outcome_of(settled(run_id)).table.rows for run_id in run_ids] == [((6818,),)] * 3
                (home / "hold").unlink()
                cut_connections(url)
                first.send_signal(signal.SIGCONT)
                first.send_signal(signal.SIGINT)
                first.wait(60)
        assert list(map(deliveries, run_ids)) == [1, 1, 1]


@pytest.fixture
def upgraded(tmp_path):
    """A later release, whose workflow code and shipped definitions differ."""
    package = shutil.copytree(Path(milliner.__file__).parent, tmp_path / "release" / "milliner")
    for name, old, new in [
        (
            "server/workers/queue.py",
            "self._worker.attend(tenant_name, run_id)",
            "self._worker.attend(*[tenant_name, run_id])",
        ),
        ("library/policy.yaml", "denied_tools: []", "denied_tools: [query]"),
    ]:
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new))
    return str(package.parent)


def test_runs_that_a_kill_and_a_pause_left_behind_go_on_after_an_upgrade(tmp_path, upgraded):
    paused = ask("total revenue in April 2025", write(tmp_path / "vague", {"sales.csv": AMBIGUOUS_DATES}))
    cut_short = admit(books(tmp_path))
    with worker(cut_short, stalls=True) as old:
        under_way(old, [cut_short])
    assert load(cut_short).ending is None
    with open_tenant() as tenant:
        Runner(tenant).note_reply(paused.run_id, "1")
    with worker(paused.run_id, PYTHONPATH=upgraded):
        assert outcome_of(settled(cut_short)).table.rows == ((6818,),)
        assert outcome_of(settled(paused.run_id)).table.rows == ((20,),)
