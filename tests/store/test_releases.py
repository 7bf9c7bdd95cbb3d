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


@pytest.fixture(params=RELEASES, ids=lambda release: release.name, autouse=True)
def released(request, home, monkeypatch):
    shutil.copytree(request.param, home, dirs_exist_ok=True)
    monkeypatch.chdir(home)
    monkeypatch.setenv("MILLINER_KEY", KEY)


def test_a_released_store_is_read_and_resumed():
    with open_tenant() as tenant:
        paused, answered = Journal(tenant).run_ids()
    assert command("runs", "verify", answered).code == 0
    assert "SELECT" in command("runs", "show", answered).out
    figures = json.loads(command("runs", "resume", answered, "--json").out)["figures"]
    assert [figure["value"] for figure in figures[:2]] == [3018, 3018 - 3800]
    assert "Revenue in April 2025 was 20." in command("reply", paused, "day-first").out
    assert command("ask", "revenue", "--data", "ambiguous.csv").code == 0


def test_a_released_tenant_keeps_its_pack_users_and_memories(monkeypatch):
    monkeypatch.setenv("MILLINER_TENANT", "acme")
    with open_tenant("acme") as tenant:
        pack, *_ = Journal(tenant).run_ids()
    assert "down 782" in command("runs", "replay", pack).out
    assert "reviewer" in command("admin", "users").out
    assert "dosh" in command("lessons", "list").out
    assert "North" in command("memory", "show", "--user", "ada").out
