"""Concurrent users of one real `milliner serve`, and then runs that pause. For Linux.

    python benchmarks/load.py [--users 50] [--questions 6] [--paused 1000] [--postgres] [--workers 0]

Users are spread over five tenants, and every third sees one region only. Each asks again as soon as it is answered, and
every answer is compared with sums made here. `--postgres` needs `source .ci/databases`. Exits with 1 on any fault.
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
from firms import REGIONS, TODAY, Firm, Question, enrol, postgres_store, set_up, start, use_home

TENANTS = 5
AT_ONCE = 8
IDLE_SECONDS = 12
"""The web framework's spare threads end after ten."""
VAGUE_SALES = "date,region,revenue\n01/02/2025,North,10\n03/04/2025,South,20\n"
VAGUE = "total revenue in April 2025"


def post(client: httpx.Client, token: str, path: str, **body: str) -> dict:
    headers = {"Authorization": f"Bearer {token}"}
    state = client.post(path, json={"wait": True, **body}, headers=headers).raise_for_status().json()
    while state["status"] == "running":
        state = client.get(f"/v1/runs/{state['run_id']}?wait=true", headers=headers).raise_for_status().json()
    return state


def crowd(client: httpx.Client, folder: Path, options: argparse.Namespace, pids: list[int]) -> bool:
    firms, draw, users = [Firm(f"firm-{number}", folder) for number in range(TENANTS)], random.Random(1), []
    for number in range(options.users):
        firm, region = firms[number % TENANTS], None if number % 3 else draw.choice(REGIONS)
        questions = [firm.question(draw, region) for _ in range(options.questions)]
        users.append((enrol(firm.name, f"user-{number}", region), questions))

    def ask(token: str, question: Question) -> tuple[float, bool]:
        asked = time.monotonic()
        state = post(client, token, "/v1/runs", question=question.text, today=str(TODAY))
        if not (is_right := question.is_answered_by(state)):
            print(f"{question.text}: {state['status']}: {state['text']}", file=sys.stderr)
        return time.monotonic() - asked, is_right

    started, used = time.monotonic(), sum(map(cpu_seconds, pids))
    with ThreadPoolExecutor(options.users) as pool:
        results = [one for each in pool.map(lambda user: [ask(user[0], q) for q in user[1]], users) for one in each]
    seconds, used = time.monotonic() - started, sum(map(cpu_seconds, pids)) - used
    waits, right = statistics.quantiles([wait for wait, _ in results], n=20), sum(is_right for _, is_right in results)
    print(f"{options.users} users: {right} of {len(results)} right, {len(results) / seconds:.2f} answers a second")
    print(f"  median {waits[9]:.1f} s, p95 {waits[18]:.1f} s, {used / len(results):.2f} CPU seconds an answer")
    megabytes = status(pids[0], "VmHWM") // 1024
    print(f"  Milliner had {used / seconds:.2f} of {os.cpu_count()} cores, and the server at most {megabytes} MB")
    return right == len(results)


def pauses(client: httpx.Client, folder: Path, count: int, pid: int) -> bool:
    set_up("vague", folder, VAGUE_SALES)
    token, states, threads = enrol("vague", "analyst"), [], []
    for total in (count // 10, count):
        with ThreadPoolExecutor(AT_ONCE) as pool:
            states += pool.map(lambda _: post(client, token, "/v1/runs", question=VAGUE), range(total - len(states)))
        time.sleep(IDLE_SECONDS)
        client.get("/healthz")  # which is when the spare threads are counted out
        threads.append(status(pid, "Threads"))
        paused = sum(state["status"] == "needs_input" for state in states)
        print(f"{paused} paused runs: {threads[-1]} threads, {status(pid, 'VmRSS') // 1024} MB", flush=True)
    sample = states[:: max(1, count // 10)]
    replies = [post(client, token, f"/v1/runs/{state['run_id']}/reply", answer="1") for state in sample]
    right = sum((reply["table"] or {}).get("rows") == [[20]] for reply in replies)
    print(f"  {right} of {len(sample)} right after a reply")
    return paused == count and right == len(sample) and threads[1] <= threads[0] + AT_ONCE


def status(pid: int, name: str) -> int:
    return int(re.findall(rf"{name}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def cpu_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"users": 50, "questions": 6, "paused": 1000, "workers": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        use_home(folder)
        if options.postgres:
            stack.enter_context(postgres_store())
        pids, greetings = [], []
        for arguments in [("serve", "--port", "0"), *[("worker",)] * options.workers]:
            process = stack.enter_context(start(*arguments))
            stack.callback(process.terminate)
            pids.append(process.pid)
            greetings.append(process.stdout.readline())
        url = re.findall(r"http://[\d.]+:\d+", greetings[0])[0]
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        client = stack.enter_context(httpx.Client(base_url=url, timeout=300, limits=limits, trust_env=False))
        is_right = not options.users or crowd(client, folder, options, pids)
        sys.stdout.flush()
        is_right &= not options.paused or pauses(client, folder, options.paused, pids[0])
    return int(not is_right)


if __name__ == "__main__":
    sys.exit(main())
