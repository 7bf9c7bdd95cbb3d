import os

import pytest

from milliner.sources.uploads import PREFIX, memory_folder
from tests import grocer
from tests.server.live.serving import LAST_QUARTER, ServedTenant, ask


@pytest.fixture
def ada(server, tmp_path):
    with ServedTenant(server, tmp_path / "new", {}) as served:
        yield served.user("ada", "admin")


def test_an_upload_is_answered_from_and_lies_nowhere_in_the_clear(ada, server):
    assert ada.put("/v1/uploads/sales.csv", content=grocer.SALES).json()["size"] == len(grocer.SALES)
    assert ada.put("/v1/uploads/notes.md", content="Quinces were scarce." + " " * 100_000).status_code == 200
    understood = ada.get("/v1/data").json()
    assert ([table["rows"] for table in understood["tables"]], understood["documents"]) == ([8], ["notes.md"])
    assert not any(path.is_file() for path in server.memory.rglob("*"))
    assert dict(ask(ada)["table"]["rows"]) == LAST_QUARTER
    kept = [path for folder in (server.home, server.folder) for path in folder.rglob("*") if path.is_file()]
    assert not any(b"Quinces" in path.read_bytes() for path in kept)


def test_an_upload_replaces_its_namesake_unless_it_cannot_be_read(ada):
    ada.put("/v1/uploads/sales.csv", content=grocer.SALES)
    ada.put("/v1/uploads/sales.csv", content="date,revenue\n2025-04-01,5\n")
    assert ada.put("/v1/uploads/sales.csv", content="").status_code == 422
    assert ask(ada, "total revenue")["table"]["rows"] == [[5]]
    assert ada.delete("/v1/uploads/sales.csv").status_code == 204
    assert ada.post("/v1/runs", json={"question": "total revenue"}).status_code == 409


@pytest.mark.parametrize(
    "name", ["..%2Fsales.csv", "..%5Csales.csv", ".sales.csv", "*.csv", "books.duckdb", "a%00.csv"]
)
def test_an_upload_cannot_name_a_place_or_be_a_database(ada, name):
    assert ada.put(f"/v1/uploads/{name}", content=grocer.SALES).status_code in (404, 422)
    assert ada.get("/v1/uploads").json() == []


def test_what_a_crash_left_in_memory_is_swept_but_not_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("MILLINER_RAM_FOLDER", str(tmp_path))
    with memory_folder() as in_use:
        left = grocer.write(tmp_path / f"{PREFIX}left", {"sales.csv": grocer.SALES})
        for folder in (in_use, left):
            os.utime(folder, (0, 0))
        with memory_folder():
            assert (in_use.exists(), left.exists()) == (True, False)
    assert not list(tmp_path.iterdir())
