"""Workers as real processes. Run as a script, it is one, whose runs may stall while a file named "hold" exists."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

from milliner.agent.events import Delivered, decode
from milliner.runs.runner import Runner
from milliner.server.workers.queue import Dispatcher
from milliner.store.home import home_folder, open_tenant
from milliner.store.journal import Journal

TAKEOVER_SECONDS = 2


def until(condition):
    for _ in range(900):
        if found := condition():
            return found
        time.sleep(0.1)
    raise TimeoutError


def settled(run_id):
    def ended():
        with open_tenant() as tenant:
            run = Runner(tenant).load(run_id)
        return (run.ending or run.awaited) and run

    return until(ended)


def deliveries(run_id):
    with open_tenant() as tenant:
        return sum(isinstance(decode(event), Delivered) for event in Journal(tenant).read(run_id))


@contextmanager
def worker(*run_ids, stalls=False, **environment):
    line = [sys.executable, __file__, "stalls" if stalls else "works", *run_ids]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield process
        finally:
            process.kill()


def stall(run):
    if run.length == 3:
        os.write(1, f"{run.id}\n".encode())
        while (home_folder() / "hold").exists():
            time.sleep(0.1)


if __name__ == "__main__":
    watch = stall if sys.argv[1] == "stalls" else lambda run: None
    Path(home_folder(), "hold").touch()
    with Dispatcher(None, lambda tenant, run: nullcontext(watch), takeover_seconds=TAKEOVER_SECONDS) as dispatcher:
        for run_id in sys.argv[2:]:
            dispatcher.submit("default", run_id)
        for _ in range(1500):  # A signal that another thread receives does not cut a sleep short.
            time.sleep(0.2)
