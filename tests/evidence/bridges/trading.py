"""Invented sales for two quarters, and the ordinary path from a file to a worded explanation."""

import csv
from contextlib import closing, contextmanager
from datetime import date, timedelta
from fractions import Fraction

from milliner.evidence.bridges.explain import explain
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.collection import Evidence
from milliner.semantic.build import build_catalog
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources

TODAY = date(2025, 7, 10)
CATEGORIES = ("Tools", "Paint", "Timber", "Garden", "Lighting")
REGIONS = ("North", "South", "East", "West")
CUSTOMERS = [f"Buyer {letter}{other}" for letter in "ABCDEF" for other in "KLMN"]


def invent_sales(random, rows=4000):
    """Nothing but chance differs between the quarters. Timber has a thin margin, and sizes are uneven."""
    products = [
        (f"{category} {letter}", category, random.randint(30, 60)) for category in CATEGORIES for letter in "ABC"
    ]
    popularity, spend = [random.uniform(1, 4) for _ in products], [random.uniform(2, 4) for _ in CUSTOMERS]
    sales = []
    for number in range(rows):
        [(product, category, price)] = random.choices(products, popularity)
        [buyer] = random.choices(range(len(CUSTOMERS)), spend)
        quantity = random.randint(4, 8)
        sales.append(
            {
                "date": date(2025, 1, 1) + timedelta(days=number * 181 // rows),
                "product": product,
                "category": category,
                "customer": CUSTOMERS[buyer],
                "region": REGIONS[buyer % len(REGIONS)],
                "channel": random.choice(("Shop", "Online")),
                "quantity": quantity,
                "revenue": quantity * price,
                "cogs": quantity * price * (0.9 if category == "Timber" else 0.6),
            }
        )
    return sales


def in_second_quarter(sales, **members):
    return [row for row in sales if row["date"].month > 3 and all(row[key] == name for key, name in members.items())]


def scale(rows, factor, *columns):
    for row in rows:
        row.update({column: row[column] * factor for column in columns})


def write_sales(folder, sales):
    with (folder / "sales.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(sales[0]))
        writer.writeheader()
        writer.writerows({key: round(v, 2) if isinstance(v, float) else v for key, v in row.items()} for row in sales)
    return folder


def write_months(folder, header, march, april, name="sales"):
    """Each row is the text after its date."""
    rows = [f"2025-03-01,{row}" for row in march] + [f"2025-04-01,{row}" for row in april]
    (folder / f"{name}.csv").write_text("\n".join([f"month,{header}", *rows]) + "\n")
    return folder


@contextmanager
def engine_for(folder, today=TODAY):
    with closing(open_sources([str(folder)])) as data:
        yield Engine(build_catalog(data, shipped_vocabulary()), data, today)


def numbered(grids):
    return [grid.model_copy(update={"id": f"a{number}"}) for number, grid in enumerate(grids, start=1)]


def explained(folder, metric, period="2025-04", premise=None, today=TODAY, **query):
    with engine_for(folder, today) as engine:
        grids = explain(engine, Query(metrics=(metric,), period=period, **query), premise)
    return numbered(grids) if isinstance(grids, tuple) else grids


def sentences(grid, kind="driver", **where):
    return ClaimRenderer(Evidence([grid])).word(Item(kind=kind, artifact=grid.id, where=where))


def words(grid, kind="driver", **where):
    return " ".join(sentence.text for sentence in sentences(grid, kind, **where))


def column(grid, role="effect"):
    place = grid.column(grid.measures[0].metric, role)
    return {line.members[0]: line.amounts[place] for line in grid.lines}


def total(grid, role="effect"):
    return grid.total.amounts[grid.column(grid.measures[0].metric, role)]


def exactly(amounts):
    return sum(map(Fraction, amounts))


def leaders(grid):
    return list(column(grid))[: grid.bridge.leaders] if grid.bridge.spread == "concentrated" else []
