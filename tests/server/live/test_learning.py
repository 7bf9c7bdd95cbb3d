import pytest

from milliner.registry.proposals import Proposal, Proposals, SkillDraft
from milliner.store.home import open_tenant
from tests.server.live.serving import ask


def test_a_correction_serves_its_author_until_a_reviewer_shares_it(acme):
    ann, bob, rita = acme.user("ann"), acme.user("bob"), acme.user("rita", "reviewer")
    run = ask(ann, "total dosh")
    correction = {"opinion": "correct", "text": "dosh means revenue"}
    assert "dosh" in ann.post(f"/v1/runs/{run['run_id']}/feedback", json=correction).json()["effects"][-1]
    assert ask(ann, "total dosh")["table"]["rows"] == [[6818]]
    assert (ask(bob, "total dosh")["table"], bob.get("/v1/lessons").json()) == (None, [])

    [lesson] = [each for each in rita.get("/v1/lessons").json() if each["say"] == "dosh"]
    shared = rita.post(f"/v1/lessons/{lesson['id']}/approve", params={"user": "ann"}).json()
    assert (shared["scope"], shared["status"]) == ("workspace", "active")
    assert ann.post(f"/v1/lessons/{lesson['id']}/disable").status_code == 403
    assert ann.post(f"/v1/lessons/{lesson['id']}/disable", params={"user": "ann"}).json()["status"] == "disabled"


def test_the_page_lists_the_shared_lessons_that_apply_to_me_and_no_name_beyond_my_view(acme):
    acme.policy(views=[{"to": ["group:north"], "rows": {"sales.region": ["North"]}}, {"to": ["everyone"]}])
    rita = acme.user("rita", "reviewer")
    for text in ("dosh means revenue", "sunbelt means South"):
        rita.post(
            f"/v1/runs/{ask(rita, text.split()[0])['run_id']}/feedback", json={"opinion": "correct", "text": text}
        )
    for lesson in rita.get("/v1/lessons").json():
        rita.post(f"/v1/lessons/{lesson['id']}/approve", params={"user": "rita"})
    ann, nina = acme.browser("ann"), acme.browser("nina", "analyst", "--group", "north")
    pages = [each.get("/learning").text for each in (ann, nina)]
    assert [("“dosh”" in page, "South" in page) for page in pages] == [(True, True), (True, False)]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("dosh means wibble", "Nothing in the data"),
        ("dosh means revenue of 4,500 dollars", "holds a figure"),
        ("Quinces ought to come first", "language model"),
    ],
)
def test_a_lesson_that_can_change_no_answer_is_neither_confirmed_nor_shown_as_in_use(acme, text, problem):
    ann = acme.browser("ann")
    api = acme.client(ann.token)
    said = api.post(f"/v1/runs/{ask(api, 'dosh')['run_id']}/feedback", json={"opinion": "correct", "text": text})
    assert problem in said.json()["effects"][-1]
    listed = ann.get("/learning").text.partition("What the badges mean")[0]
    assert (problem in listed, "Cannot be used" in listed, "In use" in listed) == (True, True, False)


def test_a_proposal_is_read_as_a_diff_and_rejected_once(acme):
    rita = acme.browser("rita", "reviewer")
    api = acme.client(rita.token)
    draft = SkillDraft(name="quinces", description="About quinces.", playbook="Count\u200b the <i>quinces</i>.")
    with open_tenant(acme.name) as tenant:
        Proposals(tenant).submit(Proposal(draft=draft, why="It recurs.", runs=(ask(api)["run_id"],)))
    [proposal] = api.get("/v1/proposals").json()
    assert "+ description: About quinces." in proposal["diff"]
    assert "\\u200b the &lt;i&gt;" in rita.get("/learning").text.replace("200B", "200b")

    address = f"/v1/proposals/{proposal['id']}/reject"
    assert api.post(address, json={"why": "No."}).json()["ruling"]["by"] == "rita"
    assert api.post(address, json={}).status_code == 409
