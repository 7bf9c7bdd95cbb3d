"""`milliner open`, in a process of its own."""

import re
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from milliner.runs.requests import tenant_sources
from milliner.server.sources import SourceSet
from milliner.store.home import open_tenant
from tests import grocer
from tests.server.live.serving import ask, form_keys, serving
from tests.server.processes import until

RECORDER = "import sys, pathlib; pathlib.Path('browser.txt').write_text(sys.argv[1])"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opened")
    books = grocer.write(folder / "books", {"sales.csv": grocer.SALES})
    with serving(folder, str(books), command="open", BROWSER=f'"{sys.executable}" -c "{RECORDER}" %s') as running:
        yield running


@pytest.fixture
def browser(server):
    with httpx.Client(base_url=server.url, timeout=120) as client:
        assert client.get(server.printed).headers["location"] == "/"
        yield client


def test_only_its_link_signs_in(server, browser):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\S+", server.printed)
    assert browser.get("/").status_code == 200
    token = grocer.command("admin", "token", "--user", "eve", "--role", "admin").out.strip()
    with httpx.Client(base_url=server.url) as stranger:
        tries = [
            stranger.get(server.printed[:-1]),
            stranger.post("/sign-in", data={"token": token}),
            stranger.get("/v1/data", headers={"Authorization": f"Bearer {token}"}),
            stranger.get("/data"),
        ]
    assert [response.status_code for response in tries] == [401] * 4
    form = {**form_keys(browser), "question": "revenue"}
    assert browser.post("/runs", data=form, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the link is handed to the system")
def test_the_browser_gets_the_link_in_a_private_file_and_not_as_an_argument(server):
    record = server.folder / "browser.txt"
    address = urlsplit(until(lambda: record.exists() and record.read_text()))
    page = server.home / address.path
    assert (address.scheme, page.parent.stat().st_mode & 0o077) == ("file", 0)
    assert server.printed in page.read_text()


def test_it_follows_the_folder_and_keeps_its_uploads_from_other_companies(server, browser):
    api = httpx.Client(
        base_url=server.url, headers={"Authorization": f"Bearer {server.printed.partition('=')[2]}"}, timeout=120
    )
    before = browser.get("/data/changed").text
    assert "8 rows" in browser.get("/data").text
    (server.home.parent / "books" / "sales.csv").write_text("date,revenue\n2025-04-01,5\n2025-04-02,6\n")
    assert (browser.get("/data/changed").text != before, "2 rows" in browser.get("/data").text) == (True, True)

    with api:
        api.put("/v1/uploads/staff.csv", content="name,salary\nAl,3\nBo,4\n")
        assert [ask(api, f"total {what}")["table"]["rows"] for what in ("revenue", "salary")] == [[[11]], [[7]]]
    with open_tenant() as tenant:
        assert (tenant_sources(tenant).all(), SourceSet(tenant, ("/other",)).all()) == ({}, ("/other",))


def test_the_demo_companys_conversations_are_listed_only_while_it_is_shown(browser):
    keys = form_keys(browser)
    browser.post("/runs", data={**keys, "question": "wibble of the grocer"})
    browser.post("/demo", data=keys)
    run = browser.post("/runs", data={**keys, "question": "wobble of the demo"}).headers["location"]
    browser.get(f"{run}/events")
    in_the_demo = browser.get("/runs").text
    browser.post("/demo", data={**keys, "shown": "false"})
    assert [("wibble" in page, "wobble" in page) for page in (in_the_demo, browser.get("/runs").text)] == [
        (False, True),
        (True, False),
    ]
    follow_up = {**keys, "question": "and by region?", "follows": run.rpartition("/")[2]}
    assert browser.post("/runs", data=follow_up).status_code == 409


def test_a_source_that_is_not_there_is_refused_before_anything_is_served():
    refused = grocer.command("open", "no-such-folder", "--no-browser")
    assert (refused.code, "no-such-folder" in refused.err) == (2, True)
