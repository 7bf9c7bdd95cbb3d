"""What one whole `milliner ask` costs at ten times the rows, tables, stored runs and lessons.

python benchmarks/growth.py
"""

import os
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from speed import generate, measure, milliner

QUESTION, REPEATS = "revenue by region", 3
WORDS = ["zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=2)]


def csv_rows(data: Path, count: int) -> None:
    generate(data / "sales.csv", count)


def parquet_rows(data: Path, count: int) -> None:
    generate(data / "sales.parquet", count)


def tables(data: Path, count: int) -> None:
    generate(data / "sales.parquet", 1000)
    for word in WORDS[: count - 1]:
        (data / f"{word}.csv").write_text(f"{word}_kind,{word}_hours\nfirst,1\nsecond,2\n")


def stored_runs(data: Path, count: int) -> None:
    from milliner import ask

    generate(data / "sales.parquet", 10_000)
    for number in range(count):
        assert ask(f"revenue for Product {number % 200}", data).status == "answered"


def lessons(data: Path, count: int) -> None:
    from milliner import ask, feedback

    generate(data / "sales.parquet", 1000)
    for word in WORDS[:count]:
        assert feedback(ask(word, data).run_id, "correct", f"{word} means revenue").status == "answered"


def cost(prepare: Callable[[Path, int], None], count: int) -> str:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as data:
        os.environ["MILLINER_HOME"] = home
        with ProcessPoolExecutor(1) as elsewhere:  # A child's peak memory starts from its parent's.
            elsewhere.submit(prepare, Path(data), count).result()
        _, *rounds = [measure(milliner(["ask", QUESTION], Path(data)))[:2] for _ in range(REPEATS + 1)]
    seconds, megabytes = map(statistics.median, zip(*rounds, strict=True))
    return f"{count:,}: {seconds:.1f} s, {megabytes:.0f} MB"


def main() -> None:
    sizes = {csv_rows: 100_000, parquet_rows: 2_000_000, tables: 10, stored_runs: 50, lessons: 25}
    print("| Of | Some | Ten times as many |\n|---|---|---|")
    for prepare, count in sizes.items():
        print(f"| {prepare.__name__.replace('_', ' ')} | {cost(prepare, count)} | {cost(prepare, 10 * count)} |")


if __name__ == "__main__":
    main()
