"""The runs that a run started, on a terminal."""

from collections.abc import Iterator

from milliner.agent.runs import Run, load_run
from milliner.cli.screen import say, table, text
from milliner.store.journal import Erased, Journal
from milliner.workflows.outcomes import outcome_of


def show_tree(run: Run, journal: Journal) -> None:
    if run.children:
        say("", text("Runs that it started", "bold"), table(["Run", "For", "Status", "Gave"], _rows(run, journal)))


def _rows(parent: Run, journal: Journal, indent: str = "") -> Iterator[list[str]]:
    gave = {part.run: ", ".join(part.artifacts) for part in parent.parts}
    for run_id, label in parent.children:
        try:
            child = load_run(journal, run_id) if run_id in journal else None
            status: str = "not started" if child is None else outcome_of(child).status if child.ending else "unfinished"
        except Erased:
            child, status = None, "erased"
        yield [f"{indent}{run_id}", label, status, gave.get(run_id, "")]
        yield from _rows(child, journal, f"{indent}- ") if child else ()
