"""Says how a run or a command turned out, and gives its exit code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from milliner.agent.budgets import NEARLY_FULL, occupancy
from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.runs.results import EXIT_CODES, Outcome, outcome_of, outcome_of_error
from milliner.runs.runner import Runner
from milliner.store.home import open_tenant

ACTIVITIES = {
    "describe_data": "Reading the data",
    "query": "Querying",
    "explain_change": "Trying each dimension",
    "check": "Checking the answer",
    "compose_presentation": "Painting",
    "checkpoint": "Checking the work",
}


@contextmanager
def open_runner(tenant_name: str) -> Iterator[Runner]:
    """On a terminal, a line on standard error says what the run is doing."""
    with open_tenant(tenant_name) as tenant:
        if not sys.stderr.isatty():
            yield Runner(tenant)
            return
        from rich.console import Console

        with Console(stderr=True).status("Starting") as status:
            yield Runner(
                tenant, lambda run: status.update(ACTIVITIES.get(run.pending.tool if run.pending else "", "Working"))
            )


def report(run: Run, as_json: bool, *, in_chat: bool = False) -> int:
    outcome = outcome_of(run)
    for stage, share in occupancy(run).items():
        if share > NEARLY_FULL:
            print(f"Warning: the model's window was {share:.0%} full in the {stage} stage.", file=sys.stderr)
    if as_json or outcome.status in ("failed", "invalid_input"):
        return _report_plainly(outcome, as_json)
    from milliner.cli.output.answers import show_run
    from milliner.cli.output.pack_summary import show_cover, show_file

    if outcome.file and run.rendered:
        show_cover(run, run.rendered.pack)
    else:
        show_run(run, in_chat=in_chat)
    for file in filter(None, (*(child.file for child in outcome.children), outcome.file)):
        show_file(file)
    return EXIT_CODES[outcome.status]


def report_failure(error: MillinerError, as_json: bool) -> int:
    return _report_plainly(outcome_of_error(error), as_json)


def _report_plainly(outcome: Outcome, as_json: bool) -> int:
    if as_json:
        print(outcome.model_dump_json(ensure_ascii=True))
    else:
        print(" ".join(outcome.text.split()), file=sys.stderr)
    return EXIT_CODES[outcome.status]
