"""Kills workers at random while they work through a queue, and then audits every run's journal.

    source .ci/databases && python benchmarks/chaos.py [--runs 200] [--workers 3] [--kills 12] [--seed 1]

Each is a real `milliner worker`. One is killed outright each time that a random number of further runs has ended, and a
new process takes its place. Every fourth run is a workflow with two concurrent children. Nothing here queues a run
twice or recovers one. Exits with 1 on any fault.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psycopg
from firms import TODAY, Firm, Question, enrol, postgres_store, start, use_home

from milliner.agent.events import Delivered, decode
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.server.workers.queue import CHILD_QUEUE, Dispatcher
from milliner.store.home import open_tenant
from milliner.store.journal import Journal

TENANTS = 4
WORKFLOW_EVERY = 4
WORKER = ("worker", "--takeover", "5")
STALL_SECONDS = 180
JOBS = "SELECT count(*) FROM dbos.workflow_status WHERE "
TOP = f"queue_name IS DISTINCT FROM '{CHILD_QUEUE}'"
Asked = tuple[str, str, Question]


def queue_runs(folder: Path, count: int, draw: random.Random) -> list[Asked]:
    firms, asked = [Firm(f"firm-{number}", folder) for number in range(TENANTS)], []
    for firm in firms:
        enrol(firm.name, "analyst")
    with Dispatcher(works=False) as dispatcher:
        for number, firm in enumerate(draw.choices(firms, k=count)):
            question = firm.question(draw) if number % WORKFLOW_EVERY else firm.review(draw)
            with open_tenant(firm.name) as tenant:
                run = Runner(tenant).admit(prepare(tenant, question.text, (), today=TODAY, user="analyst"))
            dispatcher.submit(firm.name, run.id)
            asked.append((firm.name, run.id, question))
    return asked


def work_and_kill(store: psycopg.Connection, options: argparse.Namespace, draw: random.Random) -> int:
    """Until the queue is empty or stops moving. Gives the number of kills."""
    moments = sorted(draw.sample(range(1, options.runs), options.kills))
    workers, kills, ended, moved = [start(*WORKER) for _ in range(options.workers)], 0, 0, time.monotonic()
    try:
        while ended < options.runs and time.monotonic() - moved < STALL_SECONDS:
            time.sleep(0.1)
            [(now,)] = store.execute(JOBS + "status NOT IN ('ENQUEUED', 'PENDING') AND " + TOP)
            ended, moved = now, time.monotonic() if now > ended else moved
            if kills < len(moments) and ended >= moments[kills]:
                with workers.pop(draw.randrange(len(workers))) as victim:
                    victim.kill()
                workers.append(start(*WORKER))
                kills += 1
    finally:
        for worker in workers:
            with worker:
                worker.kill()
    return kills


def verdict(tenant_name: str, run_id: str, question: Question) -> str:
    with open_tenant(tenant_name) as tenant:
        run, journal = Runner(tenant).load(run_id), Journal(tenant)  # Reading verifies the chain.
        family = {run_id, *(child for child, _ in run.children)}.intersection(journal.run_ids())
        deliveries = [sum(isinstance(decode(event), Delivered) for event in journal.read(each)) for each in family]
    if set(deliveries) != {1} or len(family) <= len(run.children):
        return "delivered twice" if max(deliveries) > 1 else "lost"
    return "right" if question.is_answered_by(outcome_of(run).model_dump()) else "wrong"


def strays(asked: list[Asked]) -> int:
    """Runs that nobody asked for, as a child that was started twice would be."""
    count = 0
    for name in {name for name, _, _ in asked}:
        with open_tenant(name) as tenant:
            own = [Runner(tenant).load(run_id) for each, run_id, _ in asked if each == name]
            known = {run_id for run in own for run_id in (run.id, *(child for child, _ in run.children))}
            count += len(set(Journal(tenant).run_ids()) - known)
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"runs": 200, "workers": 3, "kills": 12, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        use_home(Path(folder))
        with postgres_store() as url, psycopg.connect(url, autocommit=True) as store:
            asked, started = queue_runs(Path(folder), options.runs, draw), time.monotonic()
            kills = work_and_kill(store, options, draw)
            seconds, verdicts = time.monotonic() - started, Counter(verdict(*each) for each in asked)
            verdicts["stray"] = strays(asked)
            [(taken_over,)] = store.execute(JOBS + "recovery_attempts > 1")
    print(
        f"{options.runs} runs, {options.workers} workers, {kills} kills, {taken_over} runs taken over, {seconds:.0f} s"
    )
    print(", ".join(f"{verdicts[name]} {name}" for name in ("right", "wrong", "lost", "delivered twice", "stray")))
    return int(verdicts["right"] != options.runs or verdicts["stray"] > 0)


if __name__ == "__main__":
    sys.exit(main())
