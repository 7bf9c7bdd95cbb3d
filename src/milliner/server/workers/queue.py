"""The durable queue between whoever admits a run and the workers. It holds ids and nothing else."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import Context
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.runs.cancel import cancel
from milliner.runs.fan_out import MOST_AT_ONCE
from milliner.runs.runner import Runner
from milliner.server.limits import WORKING, RunSlots
from milliner.server.workers.heartbeats import BEAT_SECONDS, Heartbeat
from milliner.server.workers.notifications import poll_other_processes
from milliner.server.workers.schedules import SCHEDULES, Schedules
from milliner.server.workers.worker import Authoriser, Overseer, Worker, fail, unwatched
from milliner.store.database import StoreUnavailable
from milliner.store.home import check_key, database_url, home_folder, open_database, open_tenant
from milliner.store.records import tenants_with
from milliner.store.tenancy import Tenant

QUEUES = TOP_QUEUE, WORKFLOW_QUEUE, CHILD_QUEUE = "runs", "workflows", "children"
"""A run holds its thread while it waits for its children, so each level of the run tree has a queue of its own."""
QUEUE_FORMAT = "1"
"""DBOS strands work that another application version queued. A job is two ids, so every release shares one."""
THREADS = 8
THREADS_FOR_A_TENANT = 6
POLL_SECONDS = 0.2
SCHEDULE_SECONDS = 5
SWEEP_SECONDS = 30
GRACE_SECONDS = 20
TAKEOVER_SECONDS = 15
MOST_DEATHS = 10
"""A run that exhausts a machine's memory must not go on to bring down every worker for ever."""
log = logging.getLogger(__name__)


class Dispatcher:
    """Open one for the life of a process, which is then a worker too. Its methods block: call them from threads."""

    def __init__(
        self,
        authorise: Authoriser | None = None,
        oversee: Overseer = unwatched,
        *,
        home: Path | None = None,
        works: bool = True,
        takeover_seconds: int = TAKEOVER_SECONDS,
    ) -> None:
        """Without `works`, it queues runs and leaves them all to other processes."""
        self._home, self._works = (home or home_folder()).absolute(), works
        self._worker = Worker(self._home, authorise, oversee, self._submit_child)
        self._heartbeat = Heartbeat(takeover_seconds // BEAT_SECONDS)

    def __enter__(self) -> Self:
        with open_database(self._home) as database:
            check_key(database, self._home)  # or it would take runs from the queue that it cannot read
            self._heartbeat.beat(database)
        with ExitStack() as opened:
            opened.callback(self._stop)
            self._launch()
            opened.enter_context(_every(BEAT_SECONDS, self._take_over))
            opened.enter_context(_every(SCHEDULE_SECONDS, self._keep_schedules))
            opened.enter_context(_every(SWEEP_SECONDS, self._sweep))
            opened.enter_context(_every(POLL_SECONDS, self._listen))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def submit(self, tenant_name: str, run_id: str) -> None:
        """Have some worker drive a run that was just admitted or replied to. A second call does nothing."""
        with open_tenant(tenant_name, self._home) as tenant:
            run = Runner(tenant).load(run_id)
        if not run.admitted.request.parent:
            self._enqueue(TOP_QUEUE, tenant_name, run)

    def _submit_child(self, tenant_name: str, child: Run) -> None:
        """Outside the parent's job, where DBOS would record it as a step that every retry must repeat in order."""
        queue = WORKFLOW_QUEUE if "start_runs" in child.admitted.tools else CHILD_QUEUE
        Context().run(self._enqueue, queue, tenant_name, child)

    def _enqueue(self, queue: str, tenant_name: str, run: Run) -> None:
        if run.status != "running":
            return
        replies = sum(step.reply is not None for step in run.steps)
        with SetWorkflowID(f"{tenant_name}/{run.id}/{replies}"), SetEnqueueOptions(queue_partition_key=tenant_name):
            self._queues[queue].enqueue(self._attend, tenant_name, run.id)
        if self._works:
            DBOS.wake_queue(queue)

    def cancel(self, tenant_name: str, run_id: str) -> Run:
        """End a run that is queued, under way or paused. One that has ended is left as it is."""
        with open_tenant(tenant_name, self._home) as tenant:
            return cancel(tenant, run_id)

    def _launch(self) -> None:
        @DBOS.workflow(name="attend")
        def attend(tenant_name: str, run_id: str) -> None:
            self._worker.attend(tenant_name, run_id)

        self._attend = attend
        DBOS(config=self._config())
        DBOS.listen_queues(list(QUEUES) if self._works else [])
        DBOS.launch()
        self._queues = {
            name: DBOS.register_queue(
                name,
                worker_concurrency=THREADS if name == TOP_QUEUE else MOST_AT_ONCE,
                partition_worker_concurrency=THREADS_FOR_A_TENANT if name == TOP_QUEUE else MOST_AT_ONCE - 1,
                polling_interval_sec=POLL_SECONDS,
            )
            for name in QUEUES
        }

    def _config(self) -> DBOSConfig:
        return {
            "name": "milliner",
            "system_database_url": database_url() or f"sqlite:///{self._home / 'data' / 'queue.db'}",
            "sys_db_pool_size": THREADS,
            "application_version": QUEUE_FORMAT,
            "executor_id": self._heartbeat.id,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }

    def _take_over(self) -> None:
        """Should a worker only seem dead, two drive its runs, and the journal takes each event from just one."""
        with open_database(self._home) as database:
            self._heartbeat.beat(database)
            jobs = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
            dead = self._heartbeat.dead(database, {job.executor_id for job in jobs if job.executor_id})
        for job in jobs:
            if job.executor_id in dead and (job.recovery_attempts or 0) >= MOST_DEATHS:
                tenant_name, run_id, _ = job.workflow_id.split("/")
                with suppress(MillinerError), open_tenant(tenant_name, self._home) as tenant:
                    fail(Runner(tenant), run_id, MillinerError("Every worker that took up this run died."))
        if dead and (taken := DBOS.recover_workflows(sorted(dead))):
            log.warning("Queued again the %d runs of a worker that has gone", len(taken))

    def _listen(self) -> None:
        poll_other_processes(self._home)

    def _keep_schedules(self) -> None:
        self._submit_for_each(SCHEDULES, lambda tenant: Schedules(tenant).admit_due(datetime.now(UTC)))

    def _sweep(self) -> None:
        """For runs that the queue lacks: their server died just after admitting them, or the store was restored."""
        jobs = DBOS.list_workflows(status=["ENQUEUED", "PENDING"], load_input=False, load_output=False)
        queued = {job.workflow_id.split("/")[1] for job in jobs}
        self._submit_for_each(WORKING, lambda tenant: RunSlots(tenant).holders(but=queued))

    def _submit_for_each(self, kind: str, runs_of: Callable[[Tenant], list[str]]) -> None:
        with open_database(self._home) as database:
            tenant_names = tenants_with(kind, database)
        for name in tenant_names:
            with _outliving_faults(), open_tenant(name, self._home) as tenant:
                for run_id in runs_of(tenant):
                    self.submit(name, run_id)

    def _stop(self) -> None:
        """Runs under way get a while to finish. Once this worker has left, the others take whatever remains."""
        with _every(BEAT_SECONDS, self._beat):
            DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=GRACE_SECONDS)
        self._worker.stopped.set()
        with suppress(StoreUnavailable), open_database(self._home) as database:
            self._heartbeat.leave(database)

    def _beat(self) -> None:
        with open_database(self._home) as database:
            self._heartbeat.beat(database)


@contextmanager
def _outliving_faults() -> Iterator[None]:
    """Such as a database that is restarting."""
    try:
        yield
    except Exception as error:
        log.warning("Will try again: %s", error if isinstance(error, MillinerError) else type(error).__name__)


@contextmanager
def _every(seconds: float, task: Callable[[], None]) -> Iterator[None]:
    """In a thread of its own, starting at once."""
    stop = threading.Event()

    def repeat() -> None:
        while True:
            with _outliving_faults():
                task()
            if stop.wait(seconds):
                return

    thread = threading.Thread(target=repeat, name=task.__name__, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
