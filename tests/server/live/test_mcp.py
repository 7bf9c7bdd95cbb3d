import pytest

from tests.grocer import BY_REGION, NORTH, TODAY, UNREADABLE
from tests.server.live.serving import LAST_QUARTER, QUESTION
from tests.server.mcp.clients import over_http


def connect(served, user, role="analyst", **settings):
    return served.enter_context(over_http(served.server.url, served.token(user, "--role", role), **settings))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_asks_and_reasons(acme, mode):
    call = connect(acme, "ann", mode=mode)
    assert dict(call("ask", question=QUESTION, today=str(TODAY))["table"]["rows"]) == LAST_QUARTER
    run = call("begin", question=UNREADABLE)["run_id"]
    assert call("get_run", run_id=run)["status"] == "running"
    call("query", run_id=run, **BY_REGION[1])
    assert call("answer", run_id=run, items=[NORTH])["figures"][0]["value"] == 2010
    assert acme.user("ann").get(f"/v1/runs/{run}").json()["reasoner"] == "mcp-client"


def test_a_pack_is_fetched_from_the_api_and_no_file_is_written(acme):
    result = connect(acme, "ann")("pack", period="2025-Q2", format="xlsx", today=str(TODAY))
    assert acme.user("ann").get(result["file"]).content.startswith(b"PK")
    assert list(acme.server.folder.iterdir()) == []


def test_a_call_needs_a_token_and_has_a_limit_on_size(acme):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert acme.client().post("/mcp", json=listing).status_code == 401
    assert acme.user("ann").post("/mcp", json=listing | {"params": {"x": "x" * 100_000}}).status_code == 413


def test_only_whoever_began_a_run_works_on_it(acme, rival):
    run = connect(acme, "ann")("begin", question=UNREADABLE)["run_id"]
    stranger, viewer = connect(rival, "ann"), connect(acme, "vic", "viewer")
    assert stranger("query", run_id=run, metrics=["revenue"])["text"] == "There is no such run."
    assert stranger("get_run", run_id=run)["text"] == "There is no such run."
    assert "Only the person" in connect(acme, "bob", "admin")("query", run_id=run, metrics=["revenue"])["text"]
    assert "does not let vic" in viewer("begin", question=QUESTION)["text"] and "query" not in viewer.tools()


def test_a_client_is_held_to_the_view_in_force(acme):
    call = connect(acme, "ann")
    earlier = call("begin", question=UNREADABLE)["run_id"]
    acme.policy(views=[{"to": ["everyone"], "rows": {"sales.region": ["North"]}}])
    assert call("query", run_id=earlier, **BY_REGION[1])["text"] == "There is no such run."
    begun = call("begin", question=UNREADABLE)
    found = call("query", run_id=begun["run_id"], **BY_REGION[1])["text"]
    assert "2,010" in found and "South" not in begun["text"] + found
