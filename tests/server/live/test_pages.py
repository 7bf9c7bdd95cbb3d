import csv

import pytest

from milliner.server.pages.wording import for_a_browser
from tests import grocer
from tests.server.live.serving import QUESTION, ServedTenant, ask


def test_every_page_renders_under_a_policy_that_loads_nothing_from_elsewhere(acme):
    ada = acme.browser("ada", "admin")
    run = ada.post("/runs", data={**ada.keys, "question": "<b>total</b> wibble"}).headers["location"]
    ada.get(f"{run}/events")
    for address in ("/", "/packs", "/runs", "/data", "/learning", run):
        page = ada.get(address)
        assert page.status_code == 200, address
        assert page.headers["content-security-policy"].startswith("default-src 'none'")
        assert "<b>total" not in page.text
    assert "&lt;b&gt;total" in page.text


def test_a_form_needs_its_own_sessions_key_and_its_own_site(acme):
    ann, bob = acme.browser("ann"), acme.browser("bob")
    form = {**ann.keys, "question": QUESTION}
    assert ann.post("/runs", data=form | {"form_key": ""}).status_code == 403
    assert ann.post("/runs", data=form | bob.keys).status_code == 403
    assert ann.post("/runs", data=form, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert ann.post("/runs", data=form, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert "/runs/" not in ann.get("/runs").text
    first, second = (ann.post("/runs", data=form).headers["location"] for _ in range(2))
    assert first == second


def test_a_form_posted_after_the_sign_in_has_ended_gives_its_words_back(acme):
    ann = acme.browser("ann")
    run = ask(acme.client(ann.token))["run_id"]
    ann.post("/sign-out", data=ann.keys)
    refusal = ann.post(f"/runs/{run}/feedback", data={**ann.keys, "opinion": "correct", "text": "dosh means <revenue>"})
    assert (refusal.status_code, "dosh means &lt;revenue&gt;" in refusal.text) == (401, True)


def test_a_table_downloads_whole_and_its_text_stays_text(server, tmp_path):
    rows = "".join(
        f"2025-04-01,{name},{n}.125\n" for n, name in enumerate(["=1+2", "Åre", *map("P{}".format, range(38))])
    )
    with ServedTenant(server, tmp_path / "wide", {"sales.csv": f"date,product,revenue\n{rows}"}) as served:
        ann = served.browser("ann")
        answer = ask(served.client(ann.token), "revenue by product")
        file = ann.get(f"/runs/{answer['run_id']}/tables/{answer['figures'][0]['artifact']}/csv")
    table = dict(csv.reader(file.content.decode("utf-8-sig").splitlines()))
    assert (len(table), table["'=1+2"], table["Åre"]) == (41, "0.125", "1.125")


def test_the_rows_behind_a_figure_are_those_of_its_own_run_and_are_withheld_once_the_data_changes(acme):
    acme.policy(views=[{"to": ["user:nina"], "rows": {"sales.region": ["North"]}}, {"to": ["everyone"]}])
    head = acme.browser("head")
    answer = ask(acme.user("nina"), "total revenue")
    figure = f"/runs/{answer['run_id']}/figures/{answer['figures'][0]['artifact']}.total.0"
    rows = list(csv.DictReader(head.get(f"{figure}/rows").content.decode("utf-8-sig").splitlines()))
    assert sorted(float(row["Revenue"]) for row in rows) == [1000, 1010]

    (acme.folder / "books" / "sales.csv").write_text(grocer.SALES.replace("1010", "1011"))
    page = head.get(f"{figure}/backing").text
    assert ("has changed" in page, "1,011" in page, head.get(f"{figure}/rows").status_code) == (True, False, 409)


def test_history_groups_by_conversation_and_is_searched(acme):
    ann = acme.browser("ann")
    api = acme.client(ann.token)
    ask(api, "only Medlars", follows=ask(api, thread="one")["run_id"])
    ask(api, "total cost", thread="two")
    listed, found = (ann.get("/runs", params={"search": words}).text for words in ("", "MEDLARS"))
    assert (listed.count('<a href="/runs/'), "2 questions" in listed) == (2, True)
    assert (QUESTION in found, "total cost" in found) == (True, False)


def test_completion_offers_only_names_in_the_callers_view(acme):
    acme.policy(views=[{"to": ["user:nina"], "rows": {"sales.region": ["North"]}}, {"to": ["everyone"]}])
    callers = (acme.user("head"), acme.user("nina"))
    offered = [each.get("/v1/completions", params={"text": "revenue in Sou"}).json()["completions"] for each in callers]
    assert ["revenue in South" in each for each in offered] == [True, False]
    starter = callers[1].get("/v1/completions").json()["completions"][0]
    assert ask(callers[1], starter)["status"] == "answered"


def test_advice_for_a_terminal_is_left_out():
    message = 'Column "Date" could be day-first. Pass --dates day-first. Or save it again. See: milliner data'
    assert for_a_browser(message) == 'Column "Date" could be day-first. Or save it again.'


def test_the_api_takes_no_cookie(acme):
    assert acme.browser("ann").get("/v1/runs").status_code == 401


def test_a_session_ends_at_sign_out_and_when_its_token_is_revoked(acme):
    ann, bob = acme.browser("ann"), acme.browser("bob")
    kept = dict(ann.cookies)
    ann.post("/sign-out", data=ann.keys)
    ann.cookies.update(kept)
    assert ann.get("/packs").headers["location"] == "/sign-in?then=%2Fpacks"

    [token_id] = [line.split()[0] for line in acme.admin("tokens").splitlines() if " bob " in line]
    acme.admin("revoke", token_id)
    assert bob.get("/").headers["location"] == "/sign-in"


@pytest.mark.parametrize(("then", "goes_to"), [("/packs", "/packs"), ("//elsewhere.example", "/"), ("/\\x", "/")])
def test_signing_in_leads_only_to_a_page_of_this_server(acme, then, goes_to):
    signed_in = acme.client().post("/sign-in", data={"token": acme.token("ann"), "then": then})
    assert signed_in.headers["location"] == goes_to
    assert "HttpOnly" in signed_in.headers["set-cookie"]
