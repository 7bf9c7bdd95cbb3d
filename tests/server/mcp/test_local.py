from pathlib import Path

import pytest

from tests.grocer import BY_REGION, NORTH, TODAY, UNREADABLE, ask, books, command, converse, load, words
from tests.server.mcp.clients import over_stdio


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mcp")


@pytest.fixture(autouse=True)
def home(home, folder, monkeypatch):
    monkeypatch.setenv("MILLINER_HOME", str(folder / "home"))


@pytest.fixture(scope="module")
def call(folder):
    settings = "--data", books(folder), "--today", TODAY, "--folder", folder
    with over_stdio(*settings, MILLINER_HOME=str(folder / "home")) as caller:
        yield caller


@pytest.fixture
def run(call):
    return call("begin", question=UNREADABLE)["run_id"]


def test_ask_answers_with_cited_figures(call):
    result = call("ask", question="revenue by region last quarter")
    assert dict(result["table"]["rows"]) == {"North": 1010, "South": 1200, "East": 505, "West": 303}
    assert "3,018" in result["shown"] and not result["is_error"]
    assert call("get_run", run_id=result["run_id"]) == result


def test_a_clarification_is_answered_with_reply(call):
    paused = call("ask", question="revenue in Nouth")
    assert paused["status"] == "needs_input" and "1. " in paused["shown"]
    assert call("reply", run_id=paused["run_id"], answer="1")["figures"][0]["value"] == 2010


def test_a_pack_is_written_to_the_servers_folder(call, folder):
    result = call("pack", period="2025-Q2", format="xlsx")
    assert 3018 in [figure["value"] for figure in result["figures"]]
    assert Path(result["file"]).parent == folder and Path(result["file"]).read_bytes().startswith(b"PK")


def test_a_client_is_told_what_a_model_is_and_its_steps_are_journalled(call, folder):
    begun = call("begin", question=UNREADABLE)
    run = begun["run_id"]
    found = call("query", run_id=run, **BY_REGION[1])
    exchange = converse(folder / "books", BY_REGION, ("answer", {"items": [NORTH]}))
    assert all(part in exchange.told() for part in found["text"].split("\n\n")[:-1]) and "2,010" in found["text"]
    assert "Table sales (8 rows" in begun["text"]
    result = call("answer", run_id=run, items=[NORTH, words("Worth a closer look.")])
    assert (result["status"], result["reasoner"], result["figures"][0]["value"]) == ("answered", "mcp-client", 2010)
    steps = [(step.decided.actor, step.action.tool) for step in load(run).steps]
    assert steps[-3:] == [("model", "query"), ("model", "answer"), ("platform", "check")]
    assert command("runs", "verify", run).code == 0
    assert "has ended" in call("query", run_id=run, metrics=["cost"])["text"]


def test_a_client_cannot_type_a_figure_or_sql_and_runs_out_of_retries(call, run):
    call("query", run_id=run, **BY_REGION[1])
    assert call("query", run_id=run, sql="SELECT 987")["is_error"]
    results = [call("answer", run_id=run, items=[NORTH, words("Revenue was 987.")]) for _ in range(4)]
    assert all(result["is_error"] and "Refused by rule" in result["text"] for result in results[:-1])
    assert results[-1]["status"] == "answered" and "987" not in results[-1]["text"]
    assert "kept making calls that were refused" in results[-1]["shown"]


def test_a_clients_run_pauses_for_the_user_and_no_one_else_carries_it_on(call, run):
    assert call("ask_user", run_id=run, question="Which?", options=["North", "South"])["status"] == "needs_input"
    assert "waiting for the user" in call("query", run_id=run, metrics=["revenue"])["text"]
    assert "The user replies: South" in call("reply", run_id=run, answer="2")["text"]
    resumed = command("runs", "resume", run)
    assert resumed.code == 1 and "only that client" in resumed.out + resumed.err
    assert "6,818" in call("query", run_id=run, metrics=["revenue"])["text"]


def test_calls_sent_together_are_taken_in_turn(call, run):
    sent = [call.start("query", run_id=run, metrics=[metric]) for metric in ("revenue", "cost", "count(sales)")]
    assert sorted(each.result()["text"][:12] for each in sent) == ["Artifact a1:", "Artifact a2:", "Artifact a3:"]


def test_no_call_reaches_other_sources(call, tmp_path):
    other = ask("revenue in Nouth", books(tmp_path)).run_id
    for refused in (
        call("ask", question="revenue", data=str(tmp_path)),
        call("pack", out=str(tmp_path / "pack.html")),
        call("reply", run_id=other, answer="1"),
        call("get_run", run_id=other),
    ):
        assert (refused["status"], refused["is_error"]) == ("invalid_input", True)


def test_a_mistaken_call_says_what_to_do(call):
    asked = call("ask", question="revenue")["run_id"]
    assert "Call begin" in call("query", metrics=["revenue"])["text"]
    assert "reasoner of its own" in call("query", run_id=asked, metrics=["revenue"])["text"]
    assert "run_id" in call("query", run_id=7)["text"]
    assert "no such tool" in call("compose_pack", run_id=asked)["text"]
    assert "Call ask or pack" in call("begin", question="Build the management pack")["text"]


def test_every_governed_tool_takes_a_run(call):
    tools = call.tools()
    assert {"ask", "pack", "reply", "begin", "query", "explain_change", "answer"} <= set(tools)
    assert tools["answer"].input_schema["required"][0] == "run_id" and "check" not in tools
