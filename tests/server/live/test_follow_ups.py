"""A follow-up builds on the run that it names, under its own asker's access."""

from tests.server.live.serving import LAST_QUARTER, ask

NORTH = {"to": ["group:north"], "rows": {"sales.region": ["North"]}}


def regions(answer):
    return dict(answer["table"]["rows"])


def test_under_an_older_answer_it_builds_on_that_answer(acme):
    ann = acme.user("ann")
    first = ask(ann, "revenue last quarter", thread="month end")["run_id"]
    latest = ask(ann, "total cost in Q1 2025", follows=first)["run_id"]
    for _ in range(2):
        assert regions(ask(ann, "and by region?", follows=first)) == LAST_QUARTER
    assert ask(ann, "and by region?", follows=latest)["table"]["columns"][1].startswith("Cost")


def test_under_a_colleagues_answer_it_has_the_askers_own_access(acme):
    acme.policy(views=[NORTH, {"to": ["everyone"]}])
    nina, nick, head = (
        acme.user("nina", "analyst", "--group", "north"),
        acme.user("nick", "analyst", "--group", "north"),
        acme.user("head"),
    )
    hers = ask(nina, "revenue last quarter")["run_id"]
    assert regions(ask(nick, "and by region?", follows=hers)) == {"North": 1010}
    whole = ask(head, "and by region?", follows=hers)
    assert regions(whole) == LAST_QUARTER
    assert nina.post("/v1/runs", json={"question": "and by product?", "follows": whole["run_id"]}).status_code == 404


def test_it_passes_over_a_decline_and_outlasts_a_new_source(acme):
    ada = acme.user("ada", "admin")
    declined = ask(ada, "wibble", follows=ask(ada, "revenue last quarter", thread="one")["run_id"])
    assert declined["status"] == "declined"
    ada.put("/v1/uploads/notes.md", content="Quinces were scarce.")
    assert regions(ask(ada, "and by region?", follows=declined["run_id"])) == LAST_QUARTER
