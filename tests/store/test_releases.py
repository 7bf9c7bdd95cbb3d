"""Stores written by each release, which every later one must open. Never write one again: add a folder.

Their sources have relative paths, which only a `Request` made directly can have, so they name no machine.
"""

import base64
import json
import shutil
from pathlib import Path

import pytest

from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import command

KEY = base64.urlsafe_b64encode(b"a key for stores that are public").decode()
RELEASES = sorted((Path(__file__).parent / "releases").iterdir())


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_store_is_read_and_resumed(release, home, monkeypatch):
    shutil.copytree(release, home, dirs_exist_ok=True)
    monkeypatch.chdir(home)
    monkeypatch.setenv("MILLINER_KEY", KEY)
    with open_tenant() as tenant:
        paused, answered = Journal(tenant).run_ids()
    assert command("runs", "verify", answered).code == 0
    assert "SELECT" in command("runs", "show", answered).out
    figures = json.loads(command("runs", "resume", answered, "--json").out)["figures"]
    assert [figure["value"] for figure in figures[:2]] == [3018, 3018 - 3800]
    assert "Revenue in April 2025 was 20." in command("reply", paused, "day-first").out
    assert command("ask", "revenue", "--data", "ambiguous.csv").code == 0
