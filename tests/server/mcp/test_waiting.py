"""In this process, so that the work can be held up and the sources watched."""

import threading

import pytest
from mcp import Client

from milliner.runs.runner import Runner
from milliner.semantic.session import DataSession
from milliner.server.mcp import protocol
from milliner.server.mcp.local import Local
from tests.grocer import BY_REGION, NORTH, TODAY, UNREADABLE, books
from tests.server.mcp.clients import _connected


@pytest.fixture
def call(tmp_path):
    host = Local("default", (str(books(tmp_path)),), tmp_path, {"user": "local", "today": TODAY})
    with _connected(Client(protocol.server_for(host))) as caller:
        yield caller


def test_a_slow_run_gives_its_id_first_and_its_answer_later(call, monkeypatch):
    released, resume = threading.Event(), Runner.resume
    monkeypatch.setattr(Runner, "resume", lambda *given: released.wait(60) and resume(*given))
    with monkeypatch.context() as hurried:
        hurried.setattr(protocol, "PATIENCE_SECONDS", 0.1)
        hurried.setattr(protocol, "PROGRESS_SECONDS", 0.05)
        waiting = call("ask", question="total revenue")
    assert (waiting["status"], waiting["is_error"]) == ("running", False)
    released.set()
    assert call("get_run", run_id=waiting["run_id"])["figures"][0]["value"] == 6818


def test_the_sources_stay_open_until_the_run_ends(call, monkeypatch):
    closed, close = [], DataSession.close
    monkeypatch.setattr(DataSession, "close", lambda session: (closed.append(session), close(session)))
    run = call("begin", question=UNREADABLE)["run_id"]
    found = call("query", run_id=run, **BY_REGION[1])
    assert call("get_run", run_id=run)["text"] == found["text"]
    assert closed == []
    assert call("answer", run_id=run, items=[NORTH])["status"] == "answered"
    assert len(closed) == 1


def test_only_tools_that_leave_a_file_or_a_proposal_are_not_read_only(call):
    hints = {name: tool.annotations for name, tool in call.tools().items()}
    assert {name.partition("_")[0] for name, hint in hints.items() if not hint.read_only_hint} == {"pack", "propose"}
    assert not any(hint.destructive_hint or hint.open_world_hint for hint in hints.values())
