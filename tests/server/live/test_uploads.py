import os
import subprocess
import sys
from urllib.parse import quote

import pytest

from milliner.sources.uploads import MOST_VERSIONS, PREFIX, Uploads, private_folder
from milliner.store.home import open_tenant
from tests import grocer
from tests.server.live.serving import LAST_QUARTER, ServedTenant, ask


@pytest.fixture
def ada(server, tmp_path):
    with ServedTenant(server, tmp_path / "new", {}) as served:
        yield served.user("ada", "admin")


def test_an_upload_is_answered_from_and_is_stored_nowhere_in_the_clear(ada, server):
    assert ada.put("/v1/uploads/sales.csv", content=grocer.SALES).json()["size"] == len(grocer.SALES)
    assert ada.put("/v1/uploads/notes.md", content="Quinces were scarce." + " " * 100_000).status_code == 200
    understood = ada.get("/v1/data").json()
    assert ([table["rows"] for table in understood["tables"]], understood["documents"]) == ([8], ["notes.md"])
    assert dict(ask(ada)["table"]["rows"]) == LAST_QUARTER
    kept = [path for folder in (server.home, server.folder) for path in folder.rglob("*") if path.is_file()]
    assert not any(b"Quinces" in path.read_bytes() for path in kept)
    assert ada.delete("/v1/uploads/notes.md").status_code == 204
    assert not list(server.memory.rglob("notes.md"))


def total(client):
    return ask(client, "total revenue")["table"]["rows"][0][0]


def test_an_upload_of_the_same_name_keeps_the_earlier_one_to_go_back_to(ada):
    ada.put("/v1/uploads/sales.csv", content=grocer.SALES)
    for _ in range(2):
        replaced = ada.put("/v1/uploads/Sales.CSV", content="date,revenue\n2025-04-01,5\n").json()
    assert (replaced["name"], replaced["version"], total(ada)) == ("sales.csv", 2, 5)
    restored = ada.post("/v1/uploads/sales.csv/restore", json={"version": 1}).json()
    assert ([other["version"] for other in restored["other_versions"]], total(ada)) == ([2], 6818)
    assert ada.post("/v1/uploads/sales.csv/restore", json={"version": 3}).status_code == 404
    assert ada.delete("/v1/uploads/sales.csv").status_code == 204
    assert ada.post("/v1/runs", json={"question": "total revenue"}).status_code == 409


def test_what_is_not_a_table_is_refused_and_replaces_nothing(ada):
    first = ada.put("/v1/uploads/sales.csv", content=grocer.SALES).json()
    failed_downloads = [
        "",
        "date,revenue\n",
        "\ufeff\n<!DOCTYPE html>\n<html><body>Sorry, 502</body>\n<p>Try again, later</p>\n<p>a, 3</p></html>",
        "<html>\n<h1>Signed out, sorry</h1>\n<p>Code, 401</p>\n</html>".encode("utf-16"),
        '<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>',
        '{\n "error": "expired",\n "status": 401,\n "retry": 5\n}',
        "Service unavailable\nThe report could not be made\nPlease try again later\n",
        b"%PDF-1.7\n\x00\x01\x02",
    ]
    for content in failed_downloads:
        refusal = ada.put("/v1/uploads/sales.csv", content=content)
        assert (refusal.status_code, "sales.csv" in refusal.json()["text"]) == (422, True), content
    assert ada.get("/v1/uploads").json() == [first]


@pytest.mark.parametrize("name", ["P&L – Nov.csv", "Umsätze #3 [final], 100% 'ok'.csv", "_売上\u00a02025.csv"])
def test_an_ordinary_name_is_accepted(ada, name):
    assert ada.put(f"/v1/uploads/{quote(name)}", content=grocer.SALES).json()["name"] == name
    assert [table["rows"] for table in ada.get("/v1/data").json()["tables"]] == [8]


def test_only_the_latest_versions_are_kept():
    with open_tenant() as tenant:
        held = Uploads(tenant, "group")
        for number in range(MOST_VERSIONS + 1):
            upload = held.put("a.csv", str(number).encode())
        assert [held.content("a.csv", version) for version in (1, 2, upload.version)] == [None, b"1", b"10"]
        assert (len(upload.versions), Uploads(tenant).all()) == (MOST_VERSIONS, [])


@pytest.mark.parametrize(
    "name", ["..%2Fsales.csv", "..%5Csales.csv", ".sales.csv", "*.csv", "books.duckdb", "a%00.csv", "NUL.csv"]
)
def test_an_upload_cannot_name_a_place_or_be_a_database(ada, name):
    assert ada.put(f"/v1/uploads/{name}", content=grocer.SALES).status_code in (404, 422)
    assert ada.get("/v1/uploads").json() == []


def test_uploads_need_no_module_or_folder_that_only_posix_has():
    without = "import os, sys, filelock; sys.modules['fcntl'] = None; del os.O_DIRECTORY, os.O_NOFOLLOW"
    use = "from milliner.sources.uploads import private_folder\nwith private_folder() as folder: print(folder.is_dir())"
    environment = {name: value for name, value in os.environ.items() if name != "MILLINER_RAM_FOLDER"}
    assert subprocess.check_output([sys.executable, "-c", f"{without}\n{use}"], env=environment).strip() == b"True"


def test_what_a_crash_left_in_memory_is_swept_but_not_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("MILLINER_RAM_FOLDER", str(tmp_path))
    with private_folder() as in_use:
        left = grocer.write(tmp_path / f"{PREFIX}left", {"sales.csv": grocer.SALES})
        for folder in (in_use, left):
            os.utime(folder, (0, 0))
        with private_folder():
            assert (in_use.exists(), left.exists()) == (True, False)
    assert not list(tmp_path.iterdir())
