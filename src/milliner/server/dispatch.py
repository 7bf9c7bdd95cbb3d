"""The durable queue between whoever admits a run and the workers. It holds ids and nothing else."""

from pathlib import Path
from typing import Self

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from milliner.agent.runs import Run
from milliner.server.workers import Authoriser, Overseer, Worker, unwatched
from milliner.store.home import home_folder, open_tenant
from milliner.workflows.cancelling import cancel
from milliner.workflows.desk import Desk

QUEUE = "runs"
QUEUE_FORMAT = "1"
"""DBOS strands work that another application version queued. A job is two ids, so every release shares one."""
THREADS = 8
THREADS_FOR_A_TENANT = 6
POLL_SECONDS = 0.2
GRACE_SECONDS = 20


class Dispatcher:
    """Open one for the life of a process, which is then a worker too. Its methods block: call them from threads."""

    def __init__(
        self, authorise: Authoriser | None = None, oversee: Overseer = unwatched, *, home: Path | None = None
    ) -> None:
        self._home = (home or home_folder()).absolute()
        self._worker = Worker(self._home, authorise, oversee)

    def __enter__(self) -> Self:
        @DBOS.workflow(name="attend")
        def attend(tenant_name: str, run_id: str) -> None:
            self._worker.attend(tenant_name, run_id)

        self._attend = attend
        DBOS(config=self._config())
        DBOS.launch()
        self._queue = DBOS.register_queue(
            QUEUE,
            worker_concurrency=THREADS,
            partition_worker_concurrency=THREADS_FOR_A_TENANT,
            polling_interval_sec=POLL_SECONDS,
        )
        return self

    def __exit__(self, *_: object) -> None:
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=GRACE_SECONDS)
        self._worker.stopped.set()

    def submit(self, tenant_name: str, run_id: str) -> None:
        """Have some worker drive a run that was just admitted or replied to. A second call does nothing."""
        with open_tenant(tenant_name, self._home) as tenant:
            run = Desk(tenant).load(run_id)
        if run.ending or run.awaited:
            return
        replies = sum(step.reply is not None for step in run.steps)
        with SetWorkflowID(f"{tenant_name}/{run_id}/{replies}"), SetEnqueueOptions(queue_partition_key=tenant_name):
            self._queue.enqueue(self._attend, tenant_name, run_id)
        DBOS.wake_queue(QUEUE)

    def cancel(self, tenant_name: str, run_id: str) -> Run:
        """End a run that is queued, under way or paused. One that has ended is left as it is."""
        with open_tenant(tenant_name, self._home) as tenant:
            return cancel(tenant, run_id)

    def _config(self) -> DBOSConfig:
        folder = self._home / "data"
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        return {
            "name": "milliner",
            "system_database_url": f"sqlite:///{folder / 'queue.db'}",
            "application_version": QUEUE_FORMAT,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }
