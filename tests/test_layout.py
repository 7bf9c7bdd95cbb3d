"""What import-linter's layers leave open: circles inside a package, and one name for two types."""

import ast
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import milliner

SOURCE = Path(milliner.__file__).parent


@cache
def modules():
    return {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
            path.read_text(encoding="utf-8")
        )
        for path in SOURCE.rglob("*.py")
    }


def imported_by(tree):
    """Imports inside functions, and those made only for types, count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in modules() else node.module for name in names)


def test_no_module_imports_itself_by_way_of_others():
    imports = {name: set(imported_by(tree)) & modules().keys() for name, tree in modules().items()}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("milliner.agent.loop") < order.index("milliner.runs.runner")


def test_each_public_type_has_a_name_of_its_own():
    homes = defaultdict(list)
    for name, tree in modules().items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
