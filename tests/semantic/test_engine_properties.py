"""Generated schemas and queries agree with plain Python."""

import random
import statistics
from collections import defaultdict
from decimal import Decimal

import pytest

from tests.semantic.books import answer, books, where

TAGS = ["red", "blue", "it's", "50%", None]
AGGREGATES = {
    "sum": sum,
    "avg": lambda values: Decimal(sum(values)) / len(values),
    "min": min,
    "max": max,
    "median": statistics.median,
    "count": len,
    "distinct": lambda values: len(set(values)),
}
TESTS = {
    "is": lambda cell, value: cell == value,
    "is_not": lambda cell, value: cell != value,
    "contains": lambda cell, value: cell is not None and value in cell,
    "gt": lambda cell, value: cell is not None and cell > value,
    "lte": lambda cell, value: cell is not None and cell <= value,
}


class Schema:
    """A random tree of tables. Each row may point at a row of its parent, at none, or at one that is not there."""

    def __init__(self, chance):
        self.parent = {0: None} | {table: chance.randrange(table) for table in range(1, chance.randint(2, 5))}
        self.rows = {table: [self._row(chance, n) for n in range(chance.randint(8, 25))] for table in self.parent}

    @staticmethod
    def _row(chance, number):
        return {
            "id": number,
            "up": chance.choice([None, 99, *range(8)]),
            "day": f"2024-{number % 4 + 1:02}-{chance.choice([1, 15, 28]):02}",
            "tag": TAGS[number] if number < len(TAGS) else chance.choice(TAGS),
            "value": None if chance.random() < 0.2 else Decimal(chance.randint(-300, 900)) / 4,
        }

    def engine(self):
        header = "id:key up:key day:date tag:text value:money"
        tables = {f"t{table}": (header, [list(row.values()) for row in rows]) for table, rows in self.rows.items()}
        return books(tables, joins=[(f"t{t}.up", f"t{up}.id") for t, up in self.parent.items() if up is not None])

    def ancestors(self, table):
        return [] if table is None else [table, *self.ancestors(self.parent[table])]

    def look_up(self, table, row, target):
        while row and table != target:
            table = self.parent[table]
            row = next((other for other in self.rows[table] if other["id"] == row["up"]), None)
        return row or {}

    def passes(self, table, row, test):
        target, column, op, value = test
        if target in self.ancestors(table):
            return TESTS[op](self.look_up(table, row, target).get(column), value)
        mine = [other for other in self.rows[target] if self.look_up(target, other, table) is row]
        return any(TESTS[op](other[column], value) for other in mine)

    def groups(self, table, dimensions, tests, months, by_month):
        found = defaultdict(list)
        for row in self.rows[table]:
            if row["day"][:7] in months and all(self.passes(table, row, test) for test in tests):
                tags = tuple(self.look_up(table, row, target).get("tag") for target in dimensions)
                found[(f"{row['day'][:7]}-01",) * by_month + tags].append(row["value"])
        return found


def figure(function, cells):
    values = [cell for cell in cells if cell is not None]
    return AGGREGATES[function](values) if values or function in ("count", "distinct") else None


def random_test(chance, table):
    if chance.random() < 0.5:
        return table, "value", chance.choice(["gt", "lte"]), chance.randint(-20, 150)
    return table, "tag", chance.choice(["is", "is_not", "contains"]), chance.choice(TAGS[:-1])


def filters(tests):
    return [where(f"t{table}.{column}", op, value) for table, column, op, value in tests]


@pytest.mark.parametrize("seed", range(12))
def test_several_facts_agree_with_plain_python(seed):
    chance = random.Random(seed)
    schema = Schema(chance)
    engine = schema.engine()
    for _ in range(8):
        metrics = [
            (chance.choice(list(AGGREGATES)), chance.choice(list(schema.rows))) for _ in range(chance.randint(1, 3))
        ]
        shared = [t for t in schema.rows if all(t in schema.ancestors(table) for _, table in metrics)]
        dimensions = chance.sample(shared, chance.randint(0, min(2, len(shared))))
        tests = [random_test(chance, chance.choice(shared)) for _ in range(chance.randint(0, 2))]
        period, months = chance.choice(
            [(None, "2024-01 2024-02 2024-03 2024-04"), ("2024-Q1", "2024-01 2024-02 2024-03")]
        )
        result = answer(
            engine,
            *(f"{function}(t{table}.value)" for function, table in metrics),
            dimensions=[f"t{table}.tag" for table in dimensions],
            filters=filters(tests),
            period=period,
        )
        groups = [schema.groups(table, dimensions, tests, months, False) for _, table in metrics]
        members = {key for found in groups for key in found} if dimensions else {()}
        expected = {key: tuple(figure(f, g[key]) for (f, _), g in zip(metrics, groups, strict=True)) for key in members}
        assert {row.members: row.values for row in result.rows} == expected
        assert result.total.values == tuple(
            figure(f, schema.groups(t, [], tests, months, False)[()]) for f, t in metrics
        )


@pytest.mark.parametrize("seed", range(12))
def test_trends_under_filters_on_either_side_agree_with_plain_python(seed):
    chance = random.Random(seed)
    schema = Schema(chance)
    engine = schema.engine()
    for _ in range(5):
        function, table = chance.choice(["sum", "avg", "max", "median"]), chance.choice(list(schema.rows))
        related = [t for t in schema.rows if t in schema.ancestors(table) or schema.parent[t] == table]
        tests = [random_test(chance, chance.choice(related))]
        dimensions = chance.sample(schema.ancestors(table), chance.randint(0, 1))
        result = answer(
            engine,
            f"{function}(t{table}.value)",
            dimensions=[f"t{other}.tag" for other in dimensions],
            filters=filters(tests),
            period="2024-Q1",
            grain="month",
        )
        groups = schema.groups(table, dimensions, tests, "2024-01 2024-02 2024-03", True)
        assert {row.members: row.values[0] for row in result.rows} == {
            k: figure(function, v) for k, v in groups.items()
        }
