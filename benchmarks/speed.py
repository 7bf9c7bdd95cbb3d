"""Whole-process time and peak memory, each as a ratio to a bare DuckDB script that is handed the SQL.

    python benchmarks/speed.py [--superstore FILE] [--parquet FILE] [--rows N] [--repeats N] [--only NAME]... [--cpu]

The two sides take turns. Milliner's first run, in a new store, is shown apart. The small file is generated, unless
Tableau's Superstore sample is given as CSV. Nothing is turned off: every run is gated, encrypted and synced to disk.
On a busy machine, --cpu counts processor time in place of the clock's.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

SALES = """
SELECT date '2023-01-01' + draw(i, 1, 912) AS date, ['North', 'South', 'East', 'West'][1 + draw(i, 2, 4)] AS region,
    ['Online', 'Field', 'Shop'][1 + draw(i, 3, 3)] AS channel, 'Product ' || draw(i, 4, 200) AS product,
    'Category ' || draw(i, 4, 200) // 20 AS category, 'Customer ' || draw(i, 5, 2000) AS customer,
    1 + draw(i, 6, 9) AS quantity, (quantity * (20 + draw(i, 4, 200) / 10))::decimal(12, 2) AS revenue,
    (revenue * if(category = 'Category 3' AND date >= '2025-04-01', 0.8, 0.6))::decimal(12, 2) AS cogs,
    revenue - cogs AS profit
FROM range({rows}) AS numbers(i)"""
DRAW = "CREATE MACRO draw(i, salt, size) AS (hash(i * 7 + salt) % size)::int"
PROFIT = "SELECT region, sum(regexp_replace(profit::varchar, '[$,]', '', 'g')::decimal) FROM '{}' GROUP BY 1"
BREAKDOWN = "SELECT region, sum(revenue) FROM '{}' GROUP BY 1"
WHY = """
SELECT date >= '2025-04-01' AS later, region, channel, product, category, customer,
    sum(revenue), sum(cogs), sum(quantity)
FROM '{}' WHERE date >= '2025-01-01' GROUP BY later, GROUPING SETS (region, channel, product, category, customer)"""

HEADER = "| Work | Milliner | Bare | Ratio | Aim | First | Peak memory | Bare |\n" + "|---" * 8 + "|"
BARE = "import duckdb, sys; print(duckdb.sql(sys.argv[1]).fetchall())"
LIVE = """
import statistics, sys, time, milliner
from datetime import date
clock, times = getattr(time, sys.argv[2]), []
for question in sys.argv[3:]:
    started = clock()
    assert milliner.ask(question, sys.argv[1], today=date(2025, 7, 10)).status == "answered", question
    times.append(clock() - started)
print(statistics.median(times[1:]))"""
QUESTIONS = [
    "profit by region",
    "profit by category",
    "quantity by region",
    "profit by year",
    "quantity by category",
    "total profit",
]
"""All different, so that none is answered from an earlier result."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


class Work(NamedTuple):
    name: str
    aim: float | None
    command: list[str]
    bare: list[str]


def measure(command: list[str], *, cpu: bool = False) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}\n{output.decode()}")
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - started
    return Cost(seconds, usage.ru_maxrss / 1024, output)


def compare(work: Work, repeats: int, *, cpu: bool = False) -> None:
    def ours() -> Cost:
        cost = measure(work.command, cpu=cpu)
        return cost._replace(seconds=float(cost.output)) if LIVE in work.command else cost

    with tempfile.TemporaryDirectory() as home:
        os.environ["MILLINER_HOME"] = home
        measure(work.bare)  # The file is then in the system's cache for both.
        first = ours().seconds
        rounds = [(*ours()[:2], *measure(work.bare, cpu=cpu)[:2]) for _ in range(repeats)]
    seconds, megabytes, least, bare_megabytes = map(statistics.median, zip(*rounds, strict=True))
    aim = f"{work.aim:g}×" if work.aim else ""
    times = f"{seconds:.2f} s | {least:.2f} s | {seconds / least:.2g}× | {aim} | {first / least:.2g}×"
    print(f"| {work.name} | {times} | {megabytes:.0f} MB | {bare_megabytes:.0f} MB |", flush=True)


def generate(path: Path, rows: int) -> Path:
    """In another process, since a child's peak memory starts from its parent's."""
    if not path.exists():
        copy = f"{DRAW}; COPY ({SALES.format(rows=rows)}) TO '{path}'"
        measure([sys.executable, "-c", "import duckdb, sys; duckdb.sql(sys.argv[1])", copy])
    return path


def milliner(arguments: list[str], data: Path) -> list[str]:
    return [sys.executable, "-m", "milliner", *arguments, "--data", str(data), "--today", "2025-07-10", "--json"]


def bare(data: Path, sql: str) -> list[str]:
    return [sys.executable, "-c", BARE, sql.format(data)]


def works(small: Path, large: Path, rows: int, out: Path, clock: str) -> dict[str, Work]:
    profit, why = bare(small, PROFIT), "why did gross margin drop last quarter"
    live = [sys.executable, "-c", LIVE, str(small), clock, *QUESTIONS]
    return {
        "question": Work("A question", 3, milliner(["ask", QUESTIONS[0]], small), profit),
        "breakdown": Work(
            f"A breakdown of {rows:,} rows", 2.5, milliner(["ask", "revenue by region"], large), bare(large, BREAKDOWN)
        ),
        "why": Work("A why question on those rows", 2, milliner(["ask", why], large), bare(large, WHY)),
        "pack": Work("An HTML pack", 12, milliner(["pack", "--out", str(out)], small), profit),
        "live": Work("A further question in a live process", 0.3, live, profit),
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--superstore", type=Path)
    parser.add_argument("--parquet", type=Path, help="Where to keep the large file, for another time.")
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", action="append", choices=["question", "breakdown", "why", "pack", "live"])
    parser.add_argument("--cpu", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        measure([sys.executable, "-m", "compileall", "-q", *find_spec("milliner").submodule_search_locations])
        small = given.superstore or generate(folder / "small.csv", 10_000)
        large = generate(given.parquet or folder / "sales.parquet", given.rows)
        print(HEADER)
        clock = "process_time" if given.cpu else "perf_counter"
        for key, work in works(small, large, given.rows, folder / "pack.html", clock).items():
            if key in (given.only or [key]):
                compare(work, given.repeats, cpu=given.cpu)


if __name__ == "__main__":
    main()
