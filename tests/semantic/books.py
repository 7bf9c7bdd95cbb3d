"""Small books in a real DuckDB, with a catalog written out by hand rather than inferred."""

from datetime import date, datetime
from decimal import Decimal

from milliner.notes import texts
from milliner.semantic.catalog import Catalog, Entity, Field, Join, Metric, Role, Unit
from milliner.semantic.engine import Engine
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal, Result
from milliner.sources.tables import ColumnType, Data
from milliner.sources.workspace import Workspace

TODAY = date(2025, 5, 10)
MONEY, RATIO = Unit(kind="money"), Unit(kind="ratio")
KINDS = {
    "key": ("BIGINT", int, {"type": ColumnType.INTEGER, "role": Role.KEY}),
    "text": ("VARCHAR(80)", str, {"type": ColumnType.TEXT, "role": Role.CATEGORY}),
    "name": ("VARCHAR(80)", str, {"type": ColumnType.TEXT, "role": Role.NAME}),
    "flag": ("BOOLEAN", bool, {"type": ColumnType.BOOLEAN, "role": Role.CATEGORY}),
    "count": ("BIGINT", int, {"type": ColumnType.INTEGER, "role": Role.MEASURE, "unit": Unit(kind="count")}),
    "money": ("DECIMAL(18, 4)", Decimal, {"type": ColumnType.DECIMAL, "role": Role.MEASURE, "unit": MONEY}),
    "ratio": ("DECIMAL(18, 4)", Decimal, {"type": ColumnType.DECIMAL, "role": Role.MEASURE, "unit": RATIO}),
    "date": ("DATE", date.fromisoformat, {"type": ColumnType.DATE, "role": Role.TIME}),
    "month": ("DATE", date.fromisoformat, {"type": ColumnType.DATE, "role": Role.TIME, "grain": "month"}),
    "moment": ("TIMESTAMP", datetime.fromisoformat, {"type": ColumnType.TIMESTAMP, "role": Role.TIME}),
}


def load(tables):
    workspace = Workspace()
    for name, (kinds, rows) in tables.items():
        columns = ", ".join(f'"{column}" {KINDS[kind][0]}' for column, kind in kinds.items())
        workspace.run(f'CREATE TABLE "{name}" ({columns})')
        if rows:
            marks = ", ".join([f"({', '.join('?' * len(kinds))})"] * len(rows))
            workspace.run(f'INSERT INTO "{name}" VALUES {marks}', [cell for row in rows for cell in row])
    workspace.seal()
    return workspace


def books(tables, *, joins=(), metrics=None, entities=None, fields=None, today=TODAY, **catalog):
    """`tables` maps a name to its header ("id:key amount:money") and rows. The other mappings adjust the catalog."""
    typed = {name: _typed(*table) for name, table in tables.items()}
    all_fields = {
        f"{table}.{column}": _field(
            table, column, kind, [row[n] for row in rows], (fields or {}).get(f"{table}.{column}", {})
        )
        for table, (kinds, rows) in typed.items()
        for n, (column, kind) in enumerate(kinds.items())
    }
    whole = Catalog(
        entities={name: _entity(name, *table, (entities or {}).get(name, {})) for name, table in typed.items()},
        fields=all_fields,
        metrics={name: _metric(name, definition) for name, definition in (metrics or {}).items()},
        joins=tuple(join if isinstance(join, Join) else Join(many=join[0], one=join[1]) for join in joins),
        **catalog,
    )
    return Engine(whole, Data(tables=(), connections={"books": load(typed)}), today)


def where(field, op, *values, **rest):
    return Filter(field=field, op=op, values=values, **rest)


def answer(engine, *metrics, **query):
    result = engine.run(Query(metrics=metrics, **query))
    assert isinstance(result, Result), result
    return result


def refusal(engine, *metrics, **query):
    result = engine.run(Query(metrics=metrics, **query))
    assert isinstance(result, Refusal), result
    return result


def table(result):
    return [(*row.members, *row.values, *row.baseline) for row in result.rows]


def gaps(result):
    return " ".join(texts(result.notes))


def _typed(header, rows):
    kinds = dict(column.split(":") for column in header.split())
    readers = [KINDS[kind][1] for kind in kinds.values()]
    return kinds, [
        [None if cell is None else read(cell) for read, cell in zip(readers, row, strict=True)] for row in rows
    ]


def _field(table, column, kind, cells, changes):
    named = {"name": f"{table}.{column}", "table": table, "column": column, "blanks": cells.count(None)}
    return Field(**{"label": column.replace("_", " ").capitalize()} | named | KINDS[kind][2] | changes)


def _entity(name, kinds, rows, changes):
    dates = [f"{name}.{column}" for column, kind in kinds.items() if KINDS[kind][2]["role"] is Role.TIME]
    found = {
        "key": f"{name}.id" if "id" in kinds else None,
        "display": tuple(f"{name}.{column}" for column, kind in kinds.items() if kind == "name"),
        "time": dates[0] if dates else None,
        "connection": "books",
    }
    return Entity(name=name, label=name, path=(name,), origin=name, fingerprint="f", rows=len(rows), **found | changes)


def _metric(name, definition):
    given = {"formula": definition} if isinstance(definition, str) else definition
    return Metric(**{"name": name, "label": name.replace("_", " ").capitalize(), "tables": ()} | given)


def shop(**changes):
    """Two customers share a name, one has no orders, and one order has two lines of one category."""
    tables = {
        "customers": (
            "id:key name:name region:text",
            [(1, "Ames", "North"), (2, "Ames", "South"), (3, "Boyd", None), (4, "Cole", "North")],
        ),
        "products": (
            "id:key name:name category:text unit_price:money",
            [
                (1, "Anvil", "Tools", 12),
                (2, "Bolt 5%", "Tools", 2),
                (3, "Rake_1", "Garden", 22),
                (4, "Seed", "Garden", 4),
            ],
        ),
        "orders": (
            "id:key customer_id:key placed:date shipped:date freight:money",
            [
                (1, 1, "2025-01-10", "2025-01-12", 10),
                (2, 2, "2025-02-03", "2025-02-09", 20),
                (3, 3, "2025-02-20", None, 40),
                (4, 1, "2025-03-31", "2025-04-01", 5),
            ],
        ),
        "lines": (
            "order_id:key product_id:key quantity:count unit_price:money discount:ratio",
            [
                (1, 1, 2, 10, 0),
                (1, 2, 5, 2, 0),
                (1, 3, 1, 20, "0.5"),
                (2, 1, 10, 10, "0.1"),
                (3, 3, 3, 20, 0),
                (4, 2, 10, 2, 0),
            ],
        ),
    }
    metrics = {
        "revenue": {
            "formula": "sum(lines.unit_price * lines.quantity * (1 - lines.discount))",
            "polarity": "up",
            "synonyms": ("turnover",),
            "assumption": "Revenue is after discounts.",
        },
        "freight": {"formula": "sum(orders.freight)", "polarity": "down"},
        "units": "sum(lines.quantity)",
        "price": "revenue / units",
        "order_value": "revenue / distinct(lines.order_id)",
        "tool_price": {"formula": "revenue / units", "filters": (where("category", "is", "tools"),)},
    }
    joins = [
        ("orders.customer_id", "customers.id"),
        ("lines.order_id", "orders.id"),
        ("lines.product_id", "products.id"),
    ]
    return books(tables, joins=joins, metrics=metrics, entities={"lines": {"time": "orders.placed"}}, **changes)
