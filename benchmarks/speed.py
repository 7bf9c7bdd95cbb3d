"""Whole-process time and peak memory, each as a ratio to a bare DuckDB script that is handed the SQL.

    python benchmarks/speed.py [--superstore FILE] [--rows N] [--repeats N]

The two sides take turns. Milliner's first run, in a new store, is shown apart. The small file is generated, unless
Tableau's Superstore sample is given as CSV. Nothing is turned off: every run is gated, encrypted and synced to disk.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds and megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def milliner(arguments: list[str], data: Path) -> list[str]:
    return [sys.executable, "-m", "milliner", *arguments, "--data", str(data), "--today", "2025-07-10", "--json"]


def compare(name: str, arguments: list[str], data: Path, sql: str, repeats: int) -> None:
    ours = milliner(arguments, data)
    bare = [sys.executable, "-c", "import duckdb, sys; print(duckdb.sql(sys.argv[1]).fetchall())", sql.format(data)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["MILLINER_HOME"] = home
        measure(bare)  # The file is then in the system's cache for both.
        first, _ = measure(ours)
        rounds = [(*measure(ours), *measure(bare)) for _ in range(repeats)]
    seconds, megabytes, bare_seconds, bare_megabytes = map(statistics.median, zip(*rounds, strict=True))
    times = f"{seconds:.2f} s | {bare_seconds:.2f} s | {seconds / bare_seconds:.1f}× | {first / bare_seconds:.1f}×"
    print(f"| {name} | {times} | {megabytes:.0f} MB | {bare_megabytes:.0f} MB |", flush=True)


def generate(path: Path, rows: int) -> Path:
    """In another process, since a child's peak memory starts from its parent's."""
    copy = f"{DRAW}; COPY ({SALES.format(rows=rows)}) TO '{path}'"
    measure([sys.executable, "-c", "import duckdb, sys; duckdb.sql(sys.argv[1])", copy])
    return path


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--superstore", type=Path)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = given.superstore or generate(folder / "small.csv", 10_000)
        large = generate(folder / "sales.parquet", given.rows)
        print("| Work | Milliner | Bare | Ratio | First run | Peak memory | Bare |\n|---|---|---|---|---|---|---|")
        compare("Profit by region", ["ask", "profit by region"], small, PROFIT, given.repeats)
        compare("An HTML pack", ["pack", "--out", str(folder / "pack.html")], small, PROFIT, given.repeats)
        compare(f"A breakdown of {given.rows:,} rows", ["ask", "revenue by region"], large, BREAKDOWN, given.repeats)
        why = ["ask", "why did gross margin drop last quarter"]
        compare(f"A why on {given.rows:,} rows", why, large, WHY, given.repeats)


if __name__ == "__main__":
    main()
