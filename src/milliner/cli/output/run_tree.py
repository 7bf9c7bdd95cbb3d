"""The runs that a run started, on a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from milliner.cli.output.console import table, text
from milliner.workflows.tree import Branch


def tree_table(tree: Sequence[Branch]) -> list[RenderableType]:
    if not tree:
        return []
    return ["", text("Runs that it started", "bold"), table(["Run", "For", "Status", "Gave"], _rows(tree))]


def _rows(tree: Sequence[Branch], indent: str = "") -> Iterator[list[str]]:
    for branch in tree:
        yield [f"{indent}{branch.run_id}", branch.label, branch.status, ", ".join(branch.gave)]
        yield from _rows(branch.branches, f"{indent}- ")
