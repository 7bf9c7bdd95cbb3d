"""Works on several runs at once, in this process. A server uses its queues instead."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from milliner.agent.loop import Watcher
from milliner.agent.state import Run
from milliner.store.tenancy import Tenant

MOST_AT_ONCE = 4


class Abandoned(BaseException):
    """Stops a thread at its next event, once another has met a fault or the user has interrupted."""


def in_threads(
    run_ids: Sequence[str], tenant: Tenant, watch: Watcher, resume: Callable[[Tenant, Watcher, str], object]
) -> None:
    stopping = threading.Event()

    def watch_or_stop(run: Run) -> None:
        watch(run)
        if stopping.is_set():
            raise Abandoned

    def work(run_id: str) -> None:
        with tenant.reopen() as own:
            resume(own, watch_or_stop, run_id)

    pool = ThreadPoolExecutor(MOST_AT_ONCE, "child-run")
    try:
        for done in as_completed([pool.submit(work, run_id) for run_id in run_ids]):
            done.result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
