"""The examples of docs/extending.md. A package registers itself for the life of a process, so these run in others."""

import json
import tomllib

import pytest

from tests.grocer import process, write
from tests.manual import blocks
from tests.reasoners.loopback import scripted_model
from tests.sandbox.shop import BY_REGION, QUESTION, cite, offered


@pytest.fixture
def site(tmp_path, monkeypatch):
    examples = (block for kind in ("markdown", "yaml", "toml", "python") for block in blocks("extending.md", kind))
    files = {first.split()[1]: rest for first, _, rest in (block.partition("\n") for block in examples)}
    [(group, entries)] = tomllib.loads(files["pyproject.toml"])["project"]["entry-points"].items()
    files["house-1.dist-info/METADATA"] = "Name: house\nVersion: 1\n"
    files["house-1.dist-info/entry_points.txt"] = f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items())
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return write(tmp_path / "site", files)


def run(*arguments):
    with process(*arguments) as running:
        printed = "".join(running.communicate())
    return running.returncode, printed


def test_the_pages_skill_rules_and_tools_all_work(site, shop, monkeypatch):
    assert run("registry", "sync", site / "overlay")[0] == 0
    calls = [BY_REGION, ("regional_sheet", {"month": "2025-01"}), ("revenue_kept", {"inputs": ["a1"]}), cite("a2")]
    with scripted_model(calls) as model:
        for name, value in model.environment.items():
            monkeypatch.setenv(name, value)
        _, printed = run("ask", QUESTION, "--data", shop, "--model", model.id, "--json")

    assert json.loads(printed)["text"].startswith("Kept in January 2025 was $1,850.50 overall (custom calculation).")
    first, second = model.requests[:2]
    assert {"revenue_kept", "regional_sheet"} <= offered(first)
    assert "Haulage is the freight metric" in first["messages"][0]["content"]
    assert "never on the people" in first["messages"][0]["content"]
    assert "Refused by rule queries-name-a-period" in second["messages"][-1]["content"]


def test_an_extension_cannot_replace_a_shipped_gate(site):
    module = site / "house_tools.py"
    module.write_text(module.read_text().replace('"queries-name-a-period"', '"prose-holds-no-quantity"'))
    code, printed = run("registry", "check", site / "overlay")
    assert code == 2
    assert "house_tools cannot be loaded: prose-holds-no-quantity is already registered" in printed
