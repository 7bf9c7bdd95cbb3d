import ast
import re
from pathlib import Path

from benchmarks.gates_off import WITNESSES
from milliner.registry.handlers import GATES

ROOT = Path(__file__).parents[2]


def is_defined(cell, folder):
    file, name = re.fullmatch(r" `(\S+\.py)::(\w+)` ", cell).groups()
    return name in (getattr(node, "name", None) for node in ast.parse((ROOT / folder / file).read_bytes()).body)


def test_each_threat_names_code_and_a_test_that_exist():
    _, page, *_ = (ROOT / "docs/security.md").read_text(encoding="utf-8").split("\n## ")
    _, *rows = (line.split("|")[1:4] for line in page.splitlines() if line.startswith("| "))
    unheld = [
        threat for threat, code, test in rows if not (is_defined(code, "src/milliner") and is_defined(test, "tests"))
    ]
    assert rows and unheld == []


def test_each_gate_has_a_test_to_be_turned_off_against():
    assert {rule for rule, gate in GATES.items() if gate.__module__.startswith("milliner.")} == set(WITNESSES)
