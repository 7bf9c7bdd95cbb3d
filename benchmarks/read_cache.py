"""How long the first and the second question about a large workbook take, each as a whole process.

python benchmarks/read_cache.py [--rows N]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import xlsxwriter


def write_workbook(path: Path, rows: int) -> None:
    chance, options = random.Random(1), {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Invoice", "Date", "Region", "Customer", "Quantity", "Revenue"])
        for row in range(1, rows + 1):
            day, region = date(2023, 1, 1) + timedelta(chance.randrange(900)), chance.choice(("North", "South", "East"))
            figures = chance.randint(1, 9), chance.randint(100, 90_000) / 100
            sheet.write_row(row, 0, [f"INV-{row}", day, region, f"Customer {chance.randrange(2000)}", *figures])


def timed(question: str, path: Path) -> tuple[float, float]:
    """Seconds by the clock, and of processor time."""
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "milliner", "ask", question, "--data", str(path)]
    subprocess.run(
        command, check=True, capture_output=True, env=os.environ | {"MILLINER_HOME": str(path.parent / "home")}
    )
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500_000)
    with tempfile.TemporaryDirectory() as folder:
        write_workbook(path := Path(folder, "sales.xlsx"), parser.parse_args().rows)
        first, second = timed("revenue by region", path), timed("quantity by month", path)
    for label, one, other in zip(("Clock", "Processor"), first, second, strict=True):
        print(f"{label}: first {one:.1f} s, second {other:.1f} s, {other / one:.0%} of the first")


if __name__ == "__main__":
    main()
