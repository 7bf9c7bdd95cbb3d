"""The backup and restore of docs/deployment.md, run as written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import milliner
from milliner.runs.results import outcome_of
from milliner.server.auth.tokens import Identity, open_tokens
from milliner.server.services.runs import RunService
from milliner.server.workers.queue import Dispatcher
from milliner.server.workers.supervision import authorise, oversee
from tests.grocer import AMBIGUOUS_DATES, ask, books, command, load, write
from tests.server.processes import deliveries, settled
from tests.store.backends import new_database

GUIDE = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text()


def follow(store, step, folder):
    block = re.findall(r"```sh\n(.*?)```", GUIDE.partition(f"### {store}\n")[2], re.DOTALL)[step]
    script = f'milliner() {{ {shlex.quote(sys.executable)} -m milliner "$@"; }}\n{block}'
    subprocess.run(["bash", "-ec", script], cwd=folder, check=True)


@pytest.fixture
def new_store(monkeypatch, tmp_path_factory):
    def move(store):
        monkeypatch.setenv("MILLINER_HOME", str(tmp_path_factory.mktemp("machine")))
        if store == "PostgreSQL":
            monkeypatch.setenv("MILLINER_DATABASE_URL", databases.enter_context(new_database()))
            monkeypatch.setenv("MILLINER_KEY", "A" * 43 + "=")

    with ExitStack() as databases:
        yield move


@pytest.mark.parametrize(("store", "program"), [("SQLite", "sqlite3"), ("PostgreSQL", "pg_dump")])
def test_a_restored_store_has_its_answers_and_tokens_and_carries_its_runs_on(store, program, new_store, tmp_path):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    new_store(store)
    command("admin", "add-source", books(tmp_path))
    token = command("admin", "token", "--user", "controller").out.strip()
    answered = ask("total cost", books(tmp_path))
    paused = ask("total revenue in April 2025", write(tmp_path / "vague", {"sales.csv": AMBIGUOUS_DATES}))
    controller = Identity(tenant="default", user="controller")
    with Dispatcher(works=False) as dispatcher:
        queued = RunService(controller, dispatcher).ask("total revenue")
        follow(store, 0, tmp_path)
    if store == "SQLite":
        shutil.copy(Path(os.environ["MILLINER_HOME"], "keys", "master.key"), tmp_path)

    new_store(store)
    follow(store, 1, tmp_path)
    assert outcome_of(load(answered.run_id)).table.rows == ((4000,),)
    assert milliner.reply(paused.run_id, "1").table.rows == ((20,),)
    with open_tokens() as tokens:
        assert tokens.holder(token).user == "controller"
    assert load(queued.id).ending is None
    with Dispatcher(authorise, oversee):
        assert outcome_of(settled(queued.id)).table.rows == ((6818,),)
    assert deliveries(queued.id) == 1
