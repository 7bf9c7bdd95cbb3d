import io
import json
import sys
from subprocess import check_output

import openpyxl
import pytest

from tests import grocer
from tests.server.live.serving import LAST_QUARTER, QUESTION, ServedTenant, ask


@pytest.fixture
def unclear(server, tmp_path):
    with ServedTenant(server, tmp_path / "unclear", {"sales.csv": grocer.AMBIGUOUS_DATES}) as served:
        yield served


def events(response):
    blocks = [block for block in response.text.split("\n\n") if block.startswith("event")]
    return [dict(line.split(": ", 1) for line in block.splitlines()) for block in blocks]


def test_health_needs_no_token(acme):
    assert acme.client().get("/healthz").json() == {"status": "ok"}


def test_an_answer_is_the_object_that_the_command_line_prints(acme):
    ann = acme.client(acme.token("ann"))
    answer = ask(ann)
    printed = grocer.command("ask", QUESTION, "--tenant", acme.name, "--today", grocer.TODAY, "--json")
    assert dict(answer["table"]["rows"]) == LAST_QUARTER
    assert answer | {"run_id": None} == json.loads(printed.out) | {"run_id": None}
    assert ann.get(f"/v1/runs/{answer['run_id']}").json() == answer
    artifact = ann.get(f"/v1/runs/{answer['run_id']}/artifacts/{answer['figures'][0]['artifact']}").json()
    assert artifact["lineage"]["origins"][0]["origin"] == "sales.csv"


def test_a_run_that_is_not_waited_for_streams_its_steps_and_then_its_outcome(acme):
    ann = acme.user("ann")
    started = ann.post("/v1/runs", json={"question": "total revenue"})
    assert (started.status_code, started.json()["status"]) == (202, "running")
    *steps, last = events(ann.get(f"{started.headers['location']}/events"))
    assert [int(step["id"]) for step in steps] == list(range(1, len(steps) + 1))
    assert "query" in [json.loads(step["data"])["tool"] for step in steps]
    assert json.loads(last["data"])["table"]["rows"] == [[6818]]
    assert events(ann.get(f"{started.headers['location']}/events", headers={"Last-Event-ID": "2"})) == [
        *steps[2:],
        last,
    ]


def test_a_paused_run_takes_one_reply_from_the_person_who_asked(unclear):
    ann, bob = unclear.user("ann"), unclear.user("bob", "admin")
    paused = ask(ann, "revenue in February 2025")
    [day_first] = [option for option in paused["clarification"]["options"] if "day" in option.lower().split("-")[0]]
    address, reply, key = (
        f"/v1/runs/{paused['run_id']}/reply",
        {"answer": day_first, "wait": True},
        {"Idempotency-Key": "k"},
    )
    assert bob.post(address, json=reply).status_code == 403
    assert ann.post(address, json=reply, headers=key).json()["table"]["rows"] == [[10]]
    assert ann.post(address, json=reply, headers=key).json()["table"]["rows"] == [[10]]
    assert ann.post(address, json=reply).status_code == 409


def test_a_paused_run_holds_no_place_and_can_be_cancelled(unclear):
    unclear.policy(limits={"runs_at_once": 1})
    ann = unclear.user("ann")
    first, second = ask(ann, "revenue in February 2025"), ask(ann, "revenue in March 2025")
    assert first["status"] == second["status"] == "needs_input"
    assert ann.post(f"/v1/runs/{first['run_id']}/cancel").json()["status"] == "failed"
    assert ann.post(f"/v1/runs/{first['run_id']}/reply", json={"answer": "1"}).status_code == 409


def test_a_run_does_not_resume_on_a_source_that_was_removed(unclear):
    ann = unclear.user("ann")
    paused = ask(ann, "revenue in February 2025")
    unclear.admin("remove-source", unclear.folder / "books")
    assert ann.post(f"/v1/runs/{paused['run_id']}/reply", json={"answer": "1"}).status_code == 403
    assert ann.post("/v1/runs", json={"question": QUESTION}).status_code == 409


def test_an_idempotency_key_starts_one_run_for_each_user(acme):
    ann, bob, key = acme.user("ann"), acme.user("bob"), {"Idempotency-Key": "monday"}
    first, again, other = (c.post("/v1/runs", json={"question": QUESTION}, headers=key).json() for c in (ann, ann, bob))
    assert first["run_id"] == again["run_id"] != other["run_id"]
    assert ann.post("/v1/runs", json={"question": "total cost"}, headers=key).status_code == 409
    assert [run["user"] for run in ann.get("/v1/runs").json()["runs"]] == ["bob", "ann"]

    newest = ann.get("/v1/runs", params={"limit": 1}).json()
    older = ann.get("/v1/runs", params={"limit": 1, "before": newest["next"]}).json()
    assert [page["runs"][0]["run_id"] for page in (newest, older)] == [other["run_id"], first["run_id"]]
    assert older["next"] is None
    assert [run["user"] for run in bob.get("/v1/runs?mine=true").json()["runs"]] == ["bob"]


def test_a_pack_is_served_from_the_journal_and_never_written(acme, server):
    ann = acme.user("ann")
    pack = ann.post("/v1/packs", json={"period": "2025-Q2", "today": str(grocer.TODAY), "wait": True}).json()
    assert 3018 in [figure["value"] for figure in pack["figures"]]
    workbook = openpyxl.load_workbook(
        io.BytesIO(ann.get(f"/v1/runs/{pack['run_id']}/files/xlsx").content), data_only=True
    )
    assert 3018 in {cell for sheet in workbook for row in sheet.values for cell in row}
    assert [run["run_id"] for run in ann.get("/v1/runs?packs=true").json()["runs"]] == [pack["run_id"]]
    assert "file" not in pack
    assert not list(server.folder.iterdir())


@pytest.mark.parametrize("field", ["data", "sources", "out", "catalog", "model", "user", "tenant", "access"])
def test_a_request_cannot_choose_its_data_its_file_or_who_it_is(acme, field):
    refused = acme.user("ann").post("/v1/runs", json={"question": QUESTION, field: str(acme.folder)})
    assert (refused.status_code, refused.json()["status"]) == (422, "invalid_input")


def test_a_body_that_is_too_large_is_refused(acme):
    refused = acme.user("ann").post("/v1/runs", json={"question": "x" * 100_000})
    assert (refused.status_code, refused.json()["status"]) == (413, "invalid_input")


def test_a_one_shot_command_does_not_import_the_server(acme):
    script = (
        "import atexit, sys; from milliner import cli;"
        "atexit.register(lambda: print(*sys.modules)); cli.main(['ask', 'total revenue', '--tenant', sys.argv[1]])"
    )
    printed = check_output([sys.executable, "-c", script, acme.name], text=True).split()
    assert "milliner.runs.runner" in printed
    assert not {"milliner.server", "fastapi", "dbos", "uvicorn"} & set(printed)
