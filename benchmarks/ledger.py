"""A profit and loss account from a million postings, as a ratio to a bare DuckDB script that is handed the SQL.

    python -m benchmarks.ledger [--rows N] [--repeats N] [--cpu]

Each side is a whole process, and they take turns. Milliner's first run, in a new store, is shown apart. On a
busy machine, --cpu counts processor time in place of the clock's.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import DRAW, HEADER, Work, bare, compare, measure, milliner

POSTINGS = """
WITH accounts AS (
    SELECT n, 1000 + 25 * n AS code, kind || ' ' || n AS name, kind FROM (
        SELECT n, CASE WHEN n < 3 THEN 'Bank' WHEN n < 20 THEN 'Current Asset' WHEN n < 40 THEN 'Current Liability'
            WHEN n < 70 THEN 'Income' WHEN n < 90 THEN 'Cost of Goods Sold' ELSE 'Expense' END AS kind
        FROM range(200) AS numbers(n))),
journals AS (
    SELECT i, date '2023-01-01' + (i * 912 // ({rows} // 2))::int AS day,
        40 + draw(i, 1, 160) AS own, draw(i, 2, 40) AS other,
        (if(own < 70, -6, 1) * (1 + draw(i, 3, 99999)) / 100)::decimal(12, 2) AS net
    FROM range({rows} // 2) AS numbers(i))
SELECT day AS "Date", 'J' || i AS "Journal", code AS "Account Number", name AS "Account Name", kind AS "Account Type",
    ['Sales', 'Works', 'Office'][1 + draw(i, 4, 3)] AS "Department",
    if(own < 70, 'Customer ', 'Supplier ') || draw(i, 5, 2000) AS "Name",
    if(side * net > 0, abs(net), NULL) AS "Debit", if(side * net < 0, abs(net), NULL) AS "Credit"
FROM journals, (VALUES (1), (-1)) AS sides(side), accounts WHERE n = if(side = 1, own, other) ORDER BY i"""
PROFIT_AND_LOSS = """
SELECT "Account Type", "Account Name", sum(coalesce("Credit", 0) - coalesce("Debit", 0)) FROM '{}'
WHERE "Account Type" IN ('Income', 'Cost of Goods Sold', 'Expense') AND "Date" BETWEEN '2025-01-01' AND '2025-06-30'
GROUP BY ROLLUP (1, 2) ORDER BY 1, 2"""


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--cpu", action="store_true")
    given = parser.parse_args()
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        for ending in ("csv", "parquet"):
            path = Path(folder, f"general_ledger.{ending}")
            copy = f"{DRAW}; COPY ({POSTINGS.format(rows=given.rows)}) TO '{path}'"
            measure([sys.executable, "-c", "import duckdb, sys; duckdb.sql(sys.argv[1])", copy])
            ours = milliner(["ask", "Show me the P&L for the year to date"], path)
            compare(Work(path.name, 3, ours, bare(path, PROFIT_AND_LOSS)), given.repeats, cpu=given.cpu)


if __name__ == "__main__":
    main()
