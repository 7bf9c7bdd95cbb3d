import socket

import pytest

from milliner.errors import InvalidInput, MillinerError
from milliner.sources.opening import open_sources

SALES = "region,revenue\nNorth,1\n"


def save(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return str(folder)


@pytest.fixture
def server_that_is_down():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"postgresql://analyst:secret@127.0.0.1:{reserved.getsockname()[1]}/books"


def test_a_folder_is_sorted_into_tables_documents_and_failures(tmp_path):
    files = {"sales.CSV": SALES, "memo.md": "Why", "a.yaml": "a: 1", ".hidden.csv": SALES, "~$lock.xlsx": "x"}
    data = open_sources([save(tmp_path, files | {"broken.parquet": "not parquet", "empty.csv": ""})])
    assert [table.name for table in data.tables] == ["sales"]
    assert data.documents == (str(tmp_path / "memo.md"),)
    assert [failure.origin for failure in data.unavailable] == ["broken.parquet", "empty.csv"]


def test_a_text_file_is_a_table_only_when_delimited(tmp_path):
    save(tmp_path, {"sales.txt": SALES, "memo.txt": "Sales fell, sadly.\nCosts rose, too.\n"})
    data = open_sources([str(tmp_path / "sales.txt"), str(tmp_path / "memo.txt")])
    assert (len(data.tables), len(data.documents)) == (1, 1)
    assert [table.name for table in open_sources([str(tmp_path)]).tables] == ["sales"]


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({}, "gone.csv", "no such file"),
        ({}, "", "no table or document"),
        ({"sales.csv": ""}, "", "empty"),
        ({"sales.csv": "region,revenue\n"}, "sales.csv", "no rows"),
        ({"sales.json": "{}"}, "sales.json", "cannot be read"),
    ],
)
def test_nothing_usable_is_one_clear_line(tmp_path, files, name, cause):
    save(tmp_path, files)
    with pytest.raises(InvalidInput, match=cause) as refusal:
        open_sources([str(tmp_path / name)])
    assert "\n" not in str(refusal.value)


def test_a_file_named_twice_is_read_once(tmp_path):
    assert len(open_sources([save(tmp_path, {"sales.csv": SALES}), str(tmp_path / "sales.csv")]).tables) == 1


def test_the_fingerprint_follows_the_content(tmp_path):
    def fingerprint(text):
        return open_sources([save(tmp_path, {"sales.csv": text})]).tables[0].fingerprint

    assert fingerprint(SALES) == fingerprint(SALES) != fingerprint(SALES.replace("1", "2"))


def test_a_server_that_is_down_is_fatal_only_alone(tmp_path, server_that_is_down):
    data = open_sources([save(tmp_path, {"sales.csv": SALES}), server_that_is_down])
    assert (len(data.tables), len(data.unavailable)) == (1, 1)
    assert "secret" not in repr(data.unavailable)
    with pytest.raises(MillinerError, match="Cannot connect"):
        open_sources([server_that_is_down])
