"""A run is its journal: any process can take it up, wherever it stopped."""

import json
import os
import signal
import threading
from unittest import mock

import pytest

import milliner
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import (
    AMBIGUOUS_DATES,
    BY_REGION,
    NORTH,
    TODAY,
    UNREADABLE,
    answer,
    ask,
    books,
    command,
    converse,
    load,
    process,
    write,
)  # fmt: skip
from tests.reasoners.loopback import Http, scripted_model


class Crash(BaseException):
    pass


def crash(run):
    raise Crash(run.id)


def test_a_crash_after_every_event_gives_the_same_answer(tmp_path):
    data, question = books(tmp_path), "Why did revenue fall last quarter?"
    whole = ask(question, data)
    with open_tenant() as tenant, pytest.raises(Crash) as crashed:
        Runner(tenant, crash).start(prepare(tenant, question, data, today=TODAY))
    [run_id] = crashed.value.args
    for _ in range(load(whole.run_id).length - 1):
        with open_tenant() as tenant, pytest.raises(Crash):
            Runner(tenant, crash).resume(run_id)
    assert whole.status == "answered"
    assert outcome_of(load(run_id)) == whole.model_copy(update={"run_id": run_id})


def test_a_killed_process_is_resumed_without_repeating_its_calls(tmp_path):
    waiting = threading.Event()

    def hang(_):
        waiting.set()
        return Http(delay=60)

    with scripted_model([BY_REGION, hang, answer(NORTH)]) as server, mock.patch.dict(os.environ, server.environment):
        with process("ask", UNREADABLE, "--data", books(tmp_path), "--model", server.id) as asking:
            waiting.wait(60)
            asking.kill()
        assert asking.returncode == -signal.SIGKILL
        with open_tenant() as tenant:
            [run_id] = Journal(tenant).run_ids()
        assert "unfinished" in command("runs", "list").out
        resumed = json.loads(command("runs", "resume", run_id, "--json").out)
    assert resumed["figures"] == [{"text": "2,010", "value": 2010, "artifact": "a1"}]
    assert server.requests[1] == server.requests[2]


def test_another_process_replies_to_a_pause(tmp_path):
    paused = ask("revenue in April 2025", write(tmp_path, {"sales.csv": AMBIGUOUS_DATES}))
    assert paused.status == "needs_input"
    day_first = next(option for option in paused.clarification.options if "day" in option.lower()[:5])
    out, _ = process("reply", paused.run_id, day_first, "--json").communicate()
    assert json.loads(out)["figures"][0]["value"] == 20
    assert milliner.reply(paused.run_id, "1").status == "invalid_input"


def test_a_models_question_pauses_and_it_hears_the_reply(tmp_path):
    data = books(tmp_path)
    paused = converse(data, BY_REGION, ("ask_user", {"question": "Which region?", "options": ["North"]})).outcome
    exchange = converse(data, answer(NORTH), reply_to=paused.run_id)
    assert "The user replies: North" in exchange.told()
    assert exchange.outcome.status == "answered"


def test_two_processes_make_and_use_one_home_at_once(tmp_path):
    data = books(tmp_path)
    both = [process("ask", metric, "--data", data, "--json") for metric in ("revenue", "cost")]
    outcomes = [json.loads(each.communicate()[0]) for each in both]
    assert [outcome["figures"][0]["value"] for outcome in outcomes] == [6818, 4000]
    assert [command("runs", "verify", outcome["run_id"]).code for outcome in outcomes] == [0, 0]


def test_a_failed_run_goes_on_once_its_source_is_back(tmp_path):
    failed = ask("revenue", tmp_path / "books")
    books(tmp_path)
    resumed = command("runs", "resume", failed.run_id, "--json")
    assert (failed.status, json.loads(resumed.out)["figures"][0]["value"]) == ("invalid_input", 6818)


def test_a_finished_run_needs_no_source_to_be_read_again(tmp_path):
    data = books(tmp_path)
    first = ask("revenue by region", data)
    (data / "sales.csv").unlink()
    assert command("runs", "resume", first.run_id, "--json").out.strip() == first.model_dump_json()
