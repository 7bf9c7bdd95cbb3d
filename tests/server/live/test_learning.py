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
