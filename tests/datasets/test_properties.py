"""A table is split, overlapped, renamed, saved again and revised. Its totals survive, or a person is asked."""

import csv
import io
import os
import random
from collections import Counter
from datetime import date, timedelta

import pytest

from tests.datasets.folders import ASKS, run, session_on

SEEDS = int(os.environ.get("MILLINER_SEEDS", "14"))
CUSTOMERS = ("Ash Ltd", "Elm & Co", "Oak", "Yew", "Fir")
HEADERS = {
    "id": ("Invoice", "Invoice No", "invoice_number"),
    "day": ("Date", "date", "Invoice Date"),
    "customer": ("Customer", "Customer Name", "Client"),
    "amount": ("Revenue", "REVENUE", "Sales"),
    "status": ("Status",),
}
MONTH_NAMES = ("sales_%Y-%m", "Sales %b %y", "%Y%m sales FINAL", "sales %B %Y (1)")


def original(chance):
    days = sorted(date(2025, 1, 1) + timedelta(chance.randrange(118)) for _ in range(chance.randint(12, 60)))
    return [
        {
            "id": f"INV-{n}",
            "day": day,
            "customer": chance.choice(CUSTOMERS),
            "amount": chance.randint(1, 900),
            "status": "Paid",
        }
        for n, day in enumerate(days, 1001)
    ]


def by_month(rows, chance):
    """Each export may start some days early."""
    for month in sorted({row["day"].replace(day=1) for row in rows}):
        start = month - timedelta(chance.choice((0, 0, 1, 6)))
        yield (
            month.strftime(chance.choice(MONTH_NAMES)),
            [r for r in rows if start <= r["day"] and r["day"].month <= month.month],
        )


def cumulative(rows, chance):
    """Earlier exports have stale statuses and amounts."""
    for cut in sorted(chance.sample(range(4, len(rows)), 2)):
        yield f"sales export {rows[cut - 1]['day']} 09{cut % 60:02}", stale(rows[:cut], chance, deletions=False)
    yield "sales export 2025-05-02", rows


def at_random(rows, chance):
    places = [set(chance.sample(range(3), chance.choice((1, 1, 1, 2)))) for _ in rows]
    for part in range(3):
        yield f"sales part {part + 1}", [row for row, own in zip(rows, places, strict=True) if part in own]


def by_customer(rows, chance):
    for name in CUSTOMERS:
        yield f"sales_{name}", [row for row in rows if row["customer"] == name]


def stale(rows, chance, deletions=True):
    earlier = [
        row | {"amount": row["amount"] + 7 * (chance.random() < 0.2), "status": chance.choice(("Paid", "Open"))}
        for row in rows
    ]
    since_deleted = [chance.choice(rows) | {"id": "INV-9999", "amount": 5000}] * (deletions and chance.random() < 0.5)
    return earlier + since_deleted


def with_other_versions(parts, chance):
    for name, rows in parts:
        twist = chance.choice(("none", "none", "download", "version", "draft", "copy"))
        if twist == "version":
            yield f"{name} v1", stale(rows, chance)
        yield f"{name} v2" if twist == "version" else name, rows
        if twist == "download":
            yield f"{name} (2)", rows
        if twist in ("draft", "copy"):
            yield f"{name} old" if twist == "draft" else f"Copy of {name}", stale(rows, chance)


def saved(rows, fields, chance):
    ending, fields = chance.choice((".csv", ".csv", ".xlsx", ".parquet")), chance.sample(fields, len(fields))
    style = chance.choice(("%Y-%m-%d", "%d %b %Y", "%d.%m.%Y")) if ending == ".csv" else "%Y-%m-%d"
    extra, text = ["Channel"] * (chance.random() < 0.2), io.StringIO()
    writer = csv.writer(text, delimiter=chance.choice(",;") if ending == ".csv" else ",")
    writer.writerow([chance.choice(HEADERS[field]) for field in fields] + extra)
    for row in rows[:: chance.choice((1, -1))]:
        writer.writerow([row[f].strftime(style) if f == "day" else row[f] for f in fields] + ["Web"] * len(extra))
    return ending, text.getvalue()


def outcome(seed):
    chance = random.Random(seed)
    rows, fields = original(chance), list(HEADERS)[chance.choice((0, 0, 1)) :]
    parts = [
        (name, own) for name, own in chance.choice((by_month, cumulative, at_random, by_customer))(rows, chance) if own
    ]
    files = {}
    for name, own in with_other_versions(parts, chance):
        ending, content = saved(own, fields, chance)
        files[name + ending] = content
    expected = Counter()
    for row in rows:
        expected[row["day"].replace(day=1).isoformat()] += row["amount"]
    with session_on(files) as session:
        found = run(session, session.catalog.concept("revenue").name, grain="month")
    return (
        ({month: total for month, total in found.items() if total} if found != ASKS else found),
        dict(expected),
        files,
    )


@pytest.fixture(scope="module")
def outcomes():
    return {seed: outcome(seed) for seed in range(SEEDS)}


def test_the_totals_are_the_originals_or_a_person_is_asked(outcomes):
    assert {
        seed: list(files) for seed, (found, expected, files) in outcomes.items() if found not in (expected, ASKS)
    } == {}


def test_a_person_is_asked_only_about_copies_and_numbered_pieces(outcomes):
    asked = [" ".join(files) for found, _, files in outcomes.values() if found == ASKS]
    assert [names for names in asked if "Copy of" not in names and " part " not in names] == []
