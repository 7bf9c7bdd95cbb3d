"""Whom a decision holds for depends on the role of whoever makes it."""

import pytest

from tests import grocer
from tests.server.live.serving import ServedTenant, ask

QUESTION = "revenue in April 2025"


@pytest.fixture
def doubtful(server, tmp_path):
    with ServedTenant(server, tmp_path / "doubtful", {"sales.csv": grocer.AMBIGUOUS_DATES}) as served:
        yield served


def reply_day_first(client):
    paused = ask(client, QUESTION)
    [option] = [each for each in paused["clarification"]["options"] if each.lower().startswith(("day", "the day"))]
    return client.post(f"/v1/runs/{paused['run_id']}/reply", json={"answer": option, "wait": True}).json()


def test_an_analysts_reply_holds_for_their_own_runs_and_a_reviewers_for_everyones(doubtful):
    ann, bob, rita = doubtful.user("ann"), doubtful.user("bob"), doubtful.user("rita", "reviewer")
    assert reply_day_first(ann)["table"]["rows"] == [[20]]
    assert [ask(each, QUESTION)["status"] for each in (ann, bob)] == ["answered", "needs_input"]
    [own] = ann.get("/v1/decisions").json()
    assert (own["user"], bob.delete(f"/v1/decisions/{own['number']}").status_code) == ("ann", 404)

    reply_day_first(rita)
    assert ask(bob, QUESTION)["table"]["rows"] == [[20]]


def test_a_doubt_from_the_data_route_is_settled_and_opened_again(doubtful):
    rita = doubtful.user("rita", "reviewer")
    [doubt] = rita.get("/v1/data").json()["tables"][0]["doubts"]
    choice = {name: doubt[name] for name in ("kind", "subject", "folder", "evidence")}
    assert rita.post("/v1/decisions", json=choice | {"value": "sideways"}).status_code == 422
    made = rita.post("/v1/decisions", json=choice | {"value": "month-first"}).json()
    assert ask(rita, "revenue in March 2025")["table"]["rows"] == [[20]]
    assert rita.delete(f"/v1/decisions/{made['number']}").status_code == 204
    assert rita.get("/v1/data").json()["tables"][0]["doubts"] == [doubt]
