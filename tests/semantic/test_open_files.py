"""A live process reads unchanged files once, and never answers from files that have changed."""

import pytest

from milliner.errors import MillinerError
from milliner.semantic import open_files
from milliner.semantic.cache import data_of
from milliner.sources.uploads import Uploads
from milliner.store.home import open_tenant


@pytest.fixture
def lend():
    files, opened = open_files.OpenFiles(), []

    def lent(source, tenant="default"):
        with open_tenant(tenant) as owner:
            return files.lend(owner, [str(source)], (), lambda: opened.append(source) or data_of([str(source)]))

    lent.opened = opened
    yield lent
    files.clear()


def total(data):
    return data.connections["files"].select("SELECT sum(amount) FROM sales")[0][0]


def test_files_are_opened_again_only_when_they_change_or_for_another_tenant(tmp_path, lend):
    write = (tmp_path / "sales.csv").write_text
    write("region,amount\nNorth,5\nSouth,2")
    lend(tmp_path).close()
    reading = lend(tmp_path)
    assert len(lend.opened) == 1

    write("region,amount\nNorth,9\nSouth,2")
    assert (total(lend(tmp_path)), total(reading)) == (11, 7)
    reading.close()
    with pytest.raises(MillinerError):
        total(reading)
    lend(tmp_path, "other")
    assert len(lend.opened) == 3


def test_a_new_version_of_an_upload_is_read(lend):
    totals = []
    for amount in (5, 5, 9):
        with open_tenant() as tenant:
            Uploads(tenant).put("sales.csv", f"region,amount\nNorth,{amount}\nSouth,2".encode())
        totals.append(total(lend("upload://default")))
    assert (totals, len(lend.opened)) == ([7, 7, 11], 2)


def test_the_files_that_were_used_longest_ago_are_closed(tmp_path, lend, monkeypatch):
    monkeypatch.setattr(open_files, "MOST_OPEN", 2)
    for name in "abacab":
        if not (path := tmp_path / f"{name}.csv").exists():
            path.write_text("region,amount\nNorth,5\nSouth,2")
        lend(path).close()
    assert [path.stem for path in lend.opened] == list("abcb")
