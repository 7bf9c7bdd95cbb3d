import subprocess
import sys

import pytest
from pydantic import BaseModel

from milliner.registry.definitions import Library
from milliner.registry.handlers import GATES, TOOLS, Tool
from milliner.semantic.catalog import Catalog
from tests.grocer import BY_REGION, books, converse, load


class Nothing(BaseModel):
    pass


def raising(arguments, scope):
    raise KeyError("region")


@pytest.mark.parametrize(
    ("handler", "message"),
    [(raising, "failed with KeyError: 'region'"), (lambda arguments, scope: {"rows": []}, "returned dict")],
)
@pytest.mark.parametrize("kind", ["tool", "gate"])
def test_a_package_s_fault_ends_the_run_with_its_name(tmp_path, monkeypatch, kind, handler, message):
    name = {"tool": "query", "gate": "thresholds-come-from-the-user"}[kind]
    registered, entry = (TOOLS, Tool(name, "", Nothing, handler)) if kind == "tool" else (GATES, handler)
    monkeypatch.setitem(registered, name, entry)
    outcome = converse(books(tmp_path), BY_REGION).outcome
    assert outcome.status == "failed"
    assert f"The {kind} {name} {message}" in load(outcome.run_id).ending.message


def reachable(value, depth=5):
    """All that public attributes lead to."""
    yield value
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    named = (each for name, each in getattr(value, "__dict__", {}).items() if not name.startswith("_"))
    for each in (*inner, *named) if depth and not isinstance(value, type | Library | Catalog) else ():
        yield from reachable(each, depth - 1)


def test_a_tool_is_given_neither_the_tenant_nor_its_store_or_keys(tmp_path, monkeypatch):
    held = set()

    def looking(arguments, scope):
        held.update(type(each).__module__ for each in reachable(scope))
        return TOOLS["answer"].handler(TOOLS["answer"].arguments(items=[{"kind": "decline"}]), scope)

    monkeypatch.setitem(TOOLS, "query", Tool("query", "", Nothing, looking))
    converse(books(tmp_path), BY_REGION)
    assert "milliner.semantic.session" in held
    assert [name for name in held if name.startswith("milliner.store")] == []


def test_each_name_is_registered_by_the_module_that_is_said_to_hold_it():
    assert all(TOOLS[name].handler.__module__ == module for name, module in TOOLS.modules.items())
    assert all(GATES[name].__module__ == module for name, module in GATES.modules.items())


def test_a_plain_question_imports_neither_the_sandbox_nor_reports(tmp_path):
    code = f"import sys, milliner; print(milliner.ask('revenue', {str(books(tmp_path))!r}).status, *sys.modules)"
    status, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert status == "answered"
    assert [name for name in modules if name.startswith(("milliner.sandbox", "milliner.reports"))] == []
