"""Stops a run, from any process."""

from contextlib import suppress

from milliner.agent.events import Failed, encode
from milliner.agent.state import Run, load_run
from milliner.store.journal import Erased, Journal, RunTaken
from milliner.store.tenancy import Tenant

CANCELLED = Failed(message="The run was cancelled.", cancelled=True)


def cancel(tenant: Tenant, run_id: str) -> Run:
    """Whoever is working on the run has their next event refused. A run that has ended is left as it is."""
    journal = Journal(tenant)
    with tenant.database.transaction():  # No child starts while this is held.
        while not (run := load_run(journal, run_id)).ending:
            with suppress(RunTaken):
                journal.append(run.id, run.length, encode(CANCELLED))
        for child, _ in run.children:
            if child in journal:
                with suppress(Erased):
                    cancel(tenant, child)
    return run
