"""What a worker does with a run. Any of it may be repeated, or overlap with another worker: the journal decides."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from milliner.agent.events import Failed, encode
from milliner.agent.loop import Watcher
from milliner.agent.state import Run, load_run
from milliner.errors import InvalidInput, MillinerError
from milliner.runs.runner import Runner
from milliner.store.database import StoreUnavailable
from milliner.store.home import open_tenant
from milliner.store.journal import Erased, Journal, RunTaken
from milliner.store.tenancy import Tenant

Authoriser = Callable[[Tenant, Run], None]
"""Called before each spell of work on a run, which it fails by raising a MillinerError."""
Overseer = Callable[[Tenant, Run], AbstractContextManager[Watcher]]
"""Surrounds each spell of work, and gives what to call after each event."""
RETRY_SECONDS = 1.0
CHILD_POLL_SECONDS = 0.1
log = logging.getLogger(__name__)


class WorkerStopped(BaseException):
    """The worker leaves a run to another. The queue would take a return, or any Exception, for the job's end."""


def unwatched(tenant: Tenant, run: Run) -> AbstractContextManager[Watcher]:
    return nullcontext(lambda run: None)


@dataclass(frozen=True)
class Worker:
    home: Path
    authorise: Authoriser | None = None
    oversee: Overseer = unwatched
    enqueue: Callable[[str, Run], None] | None = None
    """Queues a child of a run for any worker. Without it, children get threads of this process."""
    stopped: threading.Event = field(default_factory=threading.Event)

    def attend(self, tenant_name: str, run_id: str) -> None:
        """Return only once the run has ended or waits for its user, since whoever else is at it may yet die."""
        while True:
            try:
                with open_tenant(tenant_name, self.home) as tenant:
                    return self._take_up(tenant, run_id)
            except Erased:
                return None
            except (RunTaken, StoreUnavailable):
                if self.stopped.wait(RETRY_SECONDS):
                    raise WorkerStopped from None

    def _take_up(self, tenant: Tenant, run_id: str) -> None:
        run = Runner(tenant).load(run_id)
        if not (run.awaited or isinstance(run.ending, Failed)):
            with self.oversee(tenant, run) as watch:
                attend = partial(self._await_children, tenant) if self.enqueue else None
                self._drive(Runner(tenant, lambda now: self._after_event(now, watch), attend), run)

    def _await_children(self, tenant: Tenant, children: Sequence[Run]) -> None:
        """Should this worker die, the one that takes the parent over queues the same jobs, which does nothing."""
        assert self.enqueue
        for child in children:
            self.enqueue(tenant.name, child)
        journal = Journal(tenant)
        for child in children:
            while child.status == "running":
                if self.stopped.wait(CHILD_POLL_SECONDS):
                    raise WorkerStopped
                child = child if journal.length(child.id) == child.length else load_run(journal, child.id)

    def _after_event(self, run: Run, watch: Watcher) -> None:
        watch(run)
        if self.stopped.is_set():
            raise WorkerStopped

    def _drive(self, runner: Runner, run: Run) -> None:
        try:
            if self.authorise:
                self.authorise(runner.tenant, run)
            runner.resume(run.id)
        except (RunTaken, StoreUnavailable):
            raise
        except MillinerError as error:
            fail(runner, run.id, error)
        except Exception as error:
            log.exception("Run %s met a fault", run.id)
            fail(runner, run.id, MillinerError(f"Milliner has a fault of its own ({type(error).__name__})."))


def fail(runner: Runner, run_id: str, error: MillinerError) -> None:
    run = runner.load(run_id)
    if run.ending:
        log.warning("After run %s ended: %s", run_id, error)
        return
    failed = Failed(message=str(error), invalid_input=isinstance(error, InvalidInput))
    for child, _ in run.children:
        with suppress(InvalidInput, RunTaken):  # It never started, was erased, or has just moved on.
            if not runner.load(child).ending:
                fail(Runner(runner.tenant), child, error)
    Journal(runner.tenant).append(run.id, run.length, encode(failed))
    runner.watch(run.after(failed))
