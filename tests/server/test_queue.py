"""Runs that one party admits are worked on by another."""

import asyncio
import subprocess
import sys
import threading
from contextlib import nullcontext

import pytest
from dbos import DBOS

from milliner.errors import MillinerError
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.server.workers.notifications import notifier_of
from milliner.server.workers.queue import Dispatcher
from milliner.store.home import open_tenant
from tests.grocer import AMBIGUOUS_DATES, TODAY, books, command, load, write
from tests.server import processes

QUESTION = "total revenue"
BARRED, HELD, FAULTY = set(), {}, set()


def authorise(tenant, run):
    if run.id in BARRED:
        raise MillinerError("This user may no longer ask.")


def watch(run):
    if run.id in FAULTY and not run.ending:
        raise ZeroDivisionError("Quinces")
    if gate := HELD.pop(run.id, None):
        gate.wait(30)
        gate.wait(30)


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def running(shared_home):
    with Dispatcher(authorise, lambda tenant, run: nullcontext(watch), home=shared_home) as dispatcher:
        yield dispatcher


@pytest.fixture
def dispatcher(running, shared_home, monkeypatch):
    monkeypatch.setenv("MILLINER_HOME", str(shared_home))
    return running


def admit(data, question=QUESTION):
    with open_tenant() as tenant:
        return Runner(tenant).admit(prepare(tenant, question, data, today=TODAY)).id


def settled(run_id):
    return outcome_of(processes.settled(run_id))


def test_a_run_submitted_twice_is_delivered_once(dispatcher, tmp_path):
    run_id = admit(books(tmp_path))
    dispatcher.submit("default", run_id)
    dispatcher.submit("default", run_id)
    assert settled(run_id).table.rows == ((6818,),)
    assert processes.deliveries(run_id) == 1


@pytest.mark.parametrize(("barred", "status"), [(False, "answered"), (True, "failed")])
def test_a_reply_is_authorised_again(dispatcher, tmp_path, barred, status):
    run_id = admit(write(tmp_path, {"sales.csv": AMBIGUOUS_DATES}), "revenue by month")
    dispatcher.submit("default", run_id)
    assert settled(run_id).status == "needs_input"
    BARRED.update([run_id] * barred)
    with open_tenant() as tenant:
        Runner(tenant).note_reply(run_id, "1")
    dispatcher.submit("default", run_id)
    assert settled(run_id).status == status


def test_a_workflows_children_are_jobs_of_their_own(dispatcher, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_id = admit(books(tmp_path), "profit review for Q2 2025")
    dispatcher.submit("default", run_id)
    outcome = settled(run_id)
    jobs = {job.workflow_id.split("/")[1]: job.queue_name for job in DBOS.list_workflows(load_output=False)}
    assert (outcome.status, outcome.figures[0].value) == ("answered", 3018)
    assert [jobs[child.run_id] for child in outcome.children] == ["children", "children"]


def test_a_run_cancelled_under_way_takes_no_further_step(dispatcher, tmp_path):
    run_id = admit(books(tmp_path))
    gate = HELD[run_id] = threading.Barrier(2)
    dispatcher.submit("default", run_id)
    gate.wait(30)
    length = dispatcher.cancel("default", run_id).length
    gate.wait(30)
    later = admit(books(tmp_path))
    dispatcher.submit("default", later)
    assert settled(later).status == "answered"
    assert (settled(run_id).text, load(run_id).length) == ("The run was cancelled.", length)
    assert outcome_of(dispatcher.cancel("default", later)).status == "answered"


def test_a_fault_fails_the_run_without_its_words(dispatcher, tmp_path):
    FAULTY.add(run_id := admit(books(tmp_path)))
    dispatcher.submit("default", run_id)
    assert settled(run_id).text == "Milliner has a fault of its own (ZeroDivisionError)."


def test_whoever_waits_hears_of_what_another_process_did(dispatcher, tmp_path):
    run_id = admit(books(tmp_path))
    notifier = notifier_of("default", run_id)
    assert command("runs", "cancel", run_id).code == 0
    asyncio.run(notifier.past(1, 30, every_step=False))
    assert notifier.settled_at == load(run_id).length == 2


def test_a_one_shot_command_imports_nothing_of_the_server(tmp_path):
    line = [sys.executable, "-X", "importtime", "-m", "milliner", "ask", QUESTION, "--data", books(tmp_path)]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    names = {row.rpartition("|")[2].strip() for row in imports.splitlines()}
    assert "milliner.runs.runner" in names
    assert not names & {"milliner.server", "dbos", "sqlalchemy", "psycopg", "croniter", "fastapi"}
