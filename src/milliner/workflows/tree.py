"""The runs that a run started, and how each of them stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from milliner.agent.state import Run, Status, load_run
from milliner.store.journal import Erased, Journal

TreeStatus = Status | Literal["not started", "running", "cancelled", "erased"]


@dataclass(frozen=True)
class Branch:
    run_id: str
    label: str
    status: TreeStatus
    gave: tuple[str, ...] = ()
    """The ids that its artifacts have in its parent."""
    branches: tuple["Branch", ...] = ()


def tree_of(parent: Run, journal: Journal) -> tuple[Branch, ...]:
    return tuple(_branches(parent, journal))


def _branches(parent: Run, journal: Journal) -> Iterator[Branch]:
    gave = {part.run: part.artifacts for part in parent.parts}
    for run_id, label in parent.children:
        try:
            child = load_run(journal, run_id) if run_id in journal else None
        except Erased:
            yield Branch(run_id, label, "erased", gave.get(run_id, ()))
        else:
            below = tree_of(child, journal) if child else ()
            yield Branch(run_id, label, _status(child), gave.get(run_id, ()), below)


def _status(run: Run | None) -> TreeStatus:
    if run is None:
        return "not started"
    return "cancelled" if run.is_cancelled else run.status
