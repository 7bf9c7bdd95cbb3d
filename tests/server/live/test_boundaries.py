"""Every route, tried by each kind of person. A new route fails here until it is listed."""

from itertools import pairwise

import pytest
from fastapi.routing import iter_route_contexts

from milliner.server.app import create_app
from tests import grocer
from tests.server.live.serving import QUESTION, ServedTenant, ask

PUBLIC = {"GET /healthz", "GET /openapi.json", "GET /static/{name}"}
TESTED_APART = ("/mcp", "/sign-in", "/sign-out")
NO_DECISION = {"kind": "none", "subject": "sales", "value": "none"}
ROUTES = {
    # The least role that may use it, and a body that it accepts.
    "POST /v1/runs": ("analyst", {"question": "wibble", "wait": True}),
    "POST /v1/packs": ("analyst", {"audience": "nobody"}),
    "GET /v1/runs": ("viewer", None),
    "GET /v1/runs/{run_id}": ("viewer", None),
    "GET /v1/runs/{run_id}/events": ("viewer", None),
    "GET /v1/runs/{run_id}/artifacts/{artifact_id}": ("viewer", None),
    "GET /v1/runs/{run_id}/files/{format}": ("viewer", None),
    "POST /v1/runs/{run_id}/reply": ("owner", {"answer": "1"}),
    "POST /v1/runs/{run_id}/cancel": ("admin", None),
    "POST /v1/runs/{run_id}/feedback": ("analyst", {"opinion": "accept"}),
    "POST /v1/runs/{run_id}/issue": ("reviewer", {}),
    "GET /v1/data": ("analyst", None),
    "GET /v1/completions": ("analyst", None),
    "GET /v1/decisions": ("analyst", None),
    "POST /v1/decisions": ("reviewer", NO_DECISION),
    "POST /v1/decisions/preview": ("reviewer", NO_DECISION),
    "DELETE /v1/decisions/{number}": ("analyst", None),
    "GET /v1/uploads": ("admin", None),
    "PUT /v1/uploads/{name}": ("admin", None),
    "DELETE /v1/uploads/{name}": ("admin", None),
    "POST /v1/uploads/{name}/restore": ("admin", {"version": 1}),
    "GET /v1/lessons": ("analyst", None),
    "POST /v1/lessons/{lesson_id}/approve": ("reviewer", None),
    "POST /v1/lessons/{lesson_id}/disable": ("reviewer", None),
    "POST /v1/lessons/{lesson_id}/enable": ("reviewer", None),
    "GET /v1/proposals": ("reviewer", None),
    "POST /v1/proposals/{proposal_id}/reject": ("reviewer", {}),
    "GET /": ("viewer", None),
    "POST /runs": ("analyst", {"question": " "}),
    "GET /runs": ("viewer", None),
    "GET /packs": ("viewer", None),
    "POST /packs": ("analyst", {"audience": "nobody"}),
    "GET /runs/{run_id}": ("viewer", None),
    "GET /packs/{run_id}": ("viewer", None),
    "POST /packs/{run_id}/rebuild": ("analyst", {}),
    "POST /packs/{run_id}/edit": ("analyst", {}),
    "POST /packs/{run_id}/issue": ("reviewer", {}),
    "POST /packs/schedule": ("admin", {"action": "stop"}),
    "GET /starters": ("analyst", None),
    "GET /completions": ("analyst", None),
    "GET /runs/{run_id}/progress": ("viewer", None),
    "GET /runs/{run_id}/tables/{artifact_id}": ("viewer", None),
    "GET /runs/{run_id}/tables/{artifact_id}/csv": ("viewer", None),
    "GET /runs/{run_id}/figures/{cell}": ("viewer", None),
    "GET /runs/{run_id}/figures/{cell}/backing": ("analyst", None),
    "GET /runs/{run_id}/figures/{cell}/rows": ("analyst", None),
    "GET /runs/{run_id}/next": ("analyst", None),
    "GET /runs/{run_id}/events": ("viewer", None),
    "GET /runs/{run_id}/page": ("viewer", None),
    "GET /runs/{run_id}/files/{format}": ("viewer", None),
    "POST /runs/{run_id}/reply": ("owner", {"answer": "1"}),
    "POST /runs/{run_id}/cancel": ("admin", {}),
    "POST /runs/{run_id}/feedback": ("analyst", {"opinion": "accept"}),
    "GET /data": ("analyst", None),
    "PUT /uploads/{name}": ("admin", None),
    "POST /decisions": ("reviewer", NO_DECISION),
    "POST /decisions/preview": ("reviewer", NO_DECISION),
    "POST /decisions/{number}/undo": ("analyst", {}),
    "GET /data/changed": ("analyst", None),
    "GET /uploads/{name}": ("admin", None),
    "POST /uploads/{name}": ("admin", {"action": "remove"}),
    "POST /demo": ("owner", {}),
    "GET /learning": ("analyst", None),
    "POST /lessons/{lesson_id}": ("reviewer", {"ruling": "share"}),
    "POST /proposals/{proposal_id}/reject": ("reviewer", {}),
}
RANKS = ("viewer", "analyst", "reviewer", "admin", "owner")
NORTH = {"to": ["group:north"], "rows": {"sales.region": ["North"]}, "hidden": ["sales.cost"]}
SECRETS = ("South", "Medlars", "1200", "1,200", "takings")
"""What only an unnarrowed user of the tenant may come across."""


class Scene:
    """One person's run about the South, and the lesson that they drew from it."""

    def __init__(self, served):
        self.served = served
        served.policy(views=[NORTH, {"to": ["everyone"]}])
        owner = served.user("olive")
        run = ask(owner, "revenue in South last quarter")["run_id"]
        owner.post(f"/v1/runs/{run}/feedback", json={"opinion": "correct", "text": "takings means revenue"})
        self.lesson = owner.get("/v1/lessons").json()[0]
        self.names = {"run_id": run, "artifact_id": "a1", "format": "html", "name": "notes.csv"}
        self.names |= {"lesson_id": self.lesson["id"], "proposal_id": "0", "cell": "a1.0.0", "number": 1}

    def tour(self, browser, routes=ROUTES):
        """Each route's response. The API takes the token, and the pages take the session."""
        return {route: self.call(browser, route, ROUTES[route][1]) for route in routes}

    def call(self, browser, route, body):
        method, path = route.format(**self.names).split()
        if path.startswith("/v1/"):
            headers = {"Authorization": f"Bearer {browser.token}"}
            return browser.request(method, path, json=body, headers=headers, params={"user": "olive"})
        form = None if body is None else body | browser.keys | {"user": "olive"}
        return browser.request(method, path, data=form, headers={"Form-Key": browser.keys["form_key"]})


@pytest.fixture
def scene(acme):
    return Scene(acme)


def refused(responses, status):
    return {route for route, response in responses.items() if response.status_code == status}


def leaks(responses):
    return [(route, word) for route, response in responses.items() for word in SECRETS if word in response.text]


def test_every_route_is_listed():
    routes = (
        route for route in iter_route_contexts(create_app(None).routes) if not route.path.startswith(TESTED_APART)
    )
    assert {f"{method} {r.path}" for r in routes for method in r.methods - {"HEAD"}} == PUBLIC | ROUTES.keys()


def test_without_a_live_credential_every_route_is_closed(scene):
    gone = scene.served.browser("gone", "admin")
    scene.served.admin("remove-user", "--user", "gone")
    gone.headers["Accept"] = "*/*"
    assert refused(scene.tour(gone), 401) == ROUTES.keys()


def test_each_route_is_open_to_its_least_role_and_closed_to_the_one_below(scene):
    for role, above in pairwise(RANKS):
        own, closed = ([route for route, (least, _) in ROUTES.items() if least == each] for each in (role, above))
        responses = scene.tour(scene.served.browser(role, role), [*own, *closed])
        assert refused(responses, 403) == set(closed)
        assert max(response.status_code for response in responses.values()) < 500
        assert role != "viewer" or ("GET /runs/{run_id}/page", "1,200") in leaks(responses)


def test_to_another_tenants_admin_nothing_of_this_one_exists(scene, rival):
    responses = scene.tour(rival.browser("olive", "admin"))
    assert refused(responses, 404) >= {route for route in ROUTES if "_id}" in route}
    assert not leaks(responses)
    assert "Moon" in responses["GET /v1/data"].text


def test_a_row_filter_binds_every_route_even_for_an_admin(scene):
    responses = scene.tour(scene.served.browser("nina", "admin", "--group", "north"))
    assert refused(responses, 404) == {route for route in ROUTES if "{run_id}" in route or "{number}" in route}
    above = {
        route for route, (least, _) in ROUTES.items() if least in ("reviewer", "admin") and "{run_id}" not in route
    }
    assert refused(responses, 403) == above | {"POST /demo"}
    assert not leaks(responses)
    assert [column["name"] for column in responses["GET /v1/data"].json()["tables"][0]["columns"]] == [
        *("date", "region", "product", "revenue")
    ]


def test_a_run_is_shared_only_with_a_view_that_covers_it(acme):
    south = {"to": ["user:sam"], "rows": {"sales.region": ["South"]}}
    acme.policy(views=[NORTH, south, {"to": ["everyone"]}])
    nina, sam, head = acme.user("nina", "analyst", "--group", "north"), acme.user("sam"), acme.user("head", "viewer")
    answer = ask(nina, QUESTION)
    assert answer["table"]["rows"] == [["North", 1010]]
    address = f"/v1/runs/{answer['run_id']}"
    assert (head.get(address).status_code, sam.get(address).status_code) == (200, 404)

    acme.policy(views=[south | {"to": ["everyone"]}])
    assert nina.get(address).status_code == 404


def test_a_user_whom_no_row_names_can_do_nothing(server, tmp_path):
    with ServedTenant(server, tmp_path / "strict") as served:
        ann, bob = served.user("ann", "admin"), served.user("bob", "admin")
        served.policy(grants=[{"to": ["user:ann"], "actions": ["ask"]}], views=[{"to": ["user:bob"]}])
        assert ann.get("/v1/runs").status_code == bob.get("/v1/runs").status_code == 403

        served.policy(grants=[{"to": ["everyone"], "actions": ["ask"]}], views=[{"to": ["everyone"]}])
        address = f"/v1/runs/{ask(ann)['run_id']}"
        assert (ann.get(address).status_code, bob.get(address).status_code) == (200, 404)


def test_a_policy_keeps_its_versions_and_reads_values_as_text(acme):
    standard = acme.admin("policy", "show")
    text = "grants: []\nviews: [{to: [everyone], rows: {sales.region: [NO, 010]}, documents: true}]"
    file = grocer.write(acme.folder, {"policy.yaml": text}) / "policy.yaml"
    assert acme.admin("policy", "set", file).startswith("Version 1 ")
    assert "['NO', '010']" in (shown := acme.admin("policy", "show"))
    assert "documents: true" in shown
    assert acme.admin("policy", "show", "--version", "0") == standard

    for mistake in ("hidden: [sale.cost]", "row: {sales.region: [North]}"):
        file.write_text(f"grants: []\nviews: [{{to: [everyone], {mistake}}}]")
        assert acme.try_admin("policy", "set", file).code == 2
    assert acme.admin("policy", "show") == shown
