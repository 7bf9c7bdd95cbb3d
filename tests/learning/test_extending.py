"""The examples of docs/extending.md. A package registers itself for the life of a process, so these run in others."""

import csv
import json
import os
import re
import tomllib
from datetime import date

import pytest

from milliner.demo.company import write_company
from milliner.store.home import open_tenant
from milliner.store.versions import Versions
from tests.grocer import answer, process, refusals, write
from tests.manual import blocks
from tests.reasoners.loopback import scripted_model


@pytest.fixture
def site(tmp_path, monkeypatch):
    examples = (block for kind in ("markdown", "yaml", "toml", "python") for block in blocks("extending.md", kind))
    files = {first.split()[1]: rest for first, _, rest in (block.partition("\n") for block in examples)}
    [(group, entries)] = tomllib.loads(files["pyproject.toml"])["project"]["entry-points"].items()
    files["house-1.dist-info/METADATA"] = "Name: house\nVersion: 1\n"
    files["house-1.dist-info/entry_points.txt"] = f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items())
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    return write(tmp_path / "site", files)


def run(*arguments):
    with process(*arguments) as running:
        printed = "".join(running.communicate())
    return running.returncode, printed


def test_the_pages_examples_all_work_on_the_demo(site, tmp_path, monkeypatch):
    data = write_company(tmp_path / "demo", date(2025, 9, 15)).folder
    assert run("registry", "sync", site / "overlay")[0] == 0
    undated = ("query", {"metrics": ["revenue"]})
    tools = [(name, {"month": "2025-01"}) for name in ("regional_sheet", "fuel_prices")]
    items = [{"kind": "level", "artifact": "a3"}, {"kind": "level", "artifact": "a2", "where": {"depot": "Harbour"}}]
    with scripted_model([undated, *tools, ("revenue_kept", {"inputs": ["a1"]}), answer(*items)]) as model:
        for name, value in model.environment.items():
            monkeypatch.setenv(name, value)
        _, printed = run("ask", "Tell the auditors how much is kept", "--data", data, "--model", model.id, "--json")

    with (data / "sales.csv").open() as file:
        january = [row for row in csv.DictReader(file) if row["date"].startswith("2025-01")]
    revenue, cogs = (sum(float(re.sub("[$,]", "", row[name])) for row in january) for name in ("revenue", "cogs"))
    outcome = json.loads(printed)
    assert [figure["value"] for figure in outcome["figures"]] == pytest.approx([revenue - cogs, 1.62])
    assert "$1.62" in outcome["text"] and any("the fleet system" in gap for gap in outcome["gaps"])
    first, second, third = map(json.dumps, model.requests[:3])
    assert "What we keep is revenue less COGS" in first and "never on the people" in first
    assert "Refused by rule queries-name-a-period" in second
    assert "# Now: answer the auditors" in third and "answer the auditors" not in second
    assert '"unit": "money"' in json.dumps(registered_tool("fuel_prices")["output"])

    code, printed = run("pack", "--data", data, "--today", "2025-09-15", "--out", tmp_path / "pack.xlsx", "--json")
    assert code == 0 and "queries-name-a-period" not in refusals(json.loads(printed)["run_id"])


def registered_tool(name):
    with open_tenant() as tenant:
        return Versions(tenant).read(f"tool/{name}", 1)


def test_an_extension_cannot_replace_a_shipped_gate(site):
    module = site / "house_tools.py"
    module.write_text(module.read_text().replace('"queries-name-a-period"', '"prose-holds-no-quantity"'))
    code, printed = run("registry", "check", site / "overlay")
    assert code == 2
    assert "house_tools cannot be loaded: prose-holds-no-quantity is already registered" in printed
