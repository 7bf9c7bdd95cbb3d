"""The pieces from which the views are written, in SQL that all four dialects share."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from milliner.sources.statements import Statements, union
from milliner.sources.tables import Column, ColumnType

Constant = str | int | Decimal | date | None
_NULL_TYPES = {ColumnType.INTEGER: "DECIMAL(18, 0)", ColumnType.DECIMAL: "DECIMAL(18, 2)", ColumnType.DATE: "DATE"}


class BooksSql(Statements):
    def constant(self, value: Constant) -> str:
        if isinstance(value, date):
            return f"DATE '{value.isoformat()}'"
        if isinstance(value, str):
            return self.literal(value)
        return "NULL" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)

    def null(self, kind: ColumnType) -> str:
        """PostgreSQL takes a bare NULL for text, which a later part of a union may not be."""
        if self.dialect != "postgres":
            return "NULL"
        return f"CAST(NULL AS {_NULL_TYPES.get(kind, kind.value)})"

    def text(self, column: Column) -> str:
        name = self.name(column.name)
        return name if column.type == ColumnType.TEXT and self.dialect == "duckdb" else self.as_text(name)

    def day(self, column: Column) -> str:
        name = self.name(column.name)
        return name if column.type == ColumnType.DATE else f"CAST({name} AS DATE)"

    def amount(self, column: Column) -> str:
        """All at one scale, since a sum or a union of the widest decimals is rounded to the fewest places."""
        return f"CAST({self.name(column.name)} AS DECIMAL(24, 4))"

    def among(self, sql: str, values: Iterable[Constant]) -> str:
        listed = ", ".join(map(self.constant, values))
        return f"{sql} IN ({listed})" if listed else "1 = 0"

    def between(self, sql: str, first: date, last: date) -> str:
        return f"{sql} BETWEEN {self.constant(first)} AND {self.constant(last)}"

    def month(self, sql: str) -> str:
        """Months counted from the year 0."""
        return f"(EXTRACT(YEAR FROM {sql}) * 12 + EXTRACT(MONTH FROM {sql}) - 1)"

    def query(self, columns: Mapping[str, str], source: str, where: Iterable[str] = (), grouped: int = 0) -> str:
        """`grouped` is how many of the first columns to group by."""
        listed = ", ".join(f"{sql} AS {self.name(name)}" for name, sql in columns.items())
        conditions = " AND ".join(f"({condition})" for condition in where)
        groups = ", ".join(str(n + 1) for n in range(grouped))
        return (
            f"SELECT {listed} FROM {source}"
            + f" WHERE {conditions}" * bool(conditions)
            + f" GROUP BY {groups}" * bool(groups)
        )

    def inline(self, alias: str, names: Sequence[str], rows: Iterable[Iterable[Constant]]) -> str:
        """A small table, written out."""
        cells = [list(map(self.constant, row)) for row in rows]
        if self.dialect != "mysql":
            listed = ", ".join(f"({', '.join(row)})" for row in cells)
            return f"(VALUES {listed}) AS {alias} ({', '.join(map(self.name, names))})"
        cells[0] = [f"{cell} AS {self.name(name)}" for cell, name in zip(cells[0], names, strict=True)]
        return f"({union('SELECT ' + ', '.join(row) for row in cells)}) AS {alias}"

    def on(self, one: str, other: str, column: str) -> str:
        return f"ON {self.of(one, column)} = {self.of(other, column)}"

    def of(self, alias: str, column: str) -> str:
        return f"{alias}.{self.name(column)}"


def total(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, Decimal())


def money(value: Decimal | float | None) -> Decimal:
    """A sum of floating-point amounts is exact to a hundredth of a cent."""
    return Decimal(str(round(value, 4))) if isinstance(value, float) else Decimal(value or 0)
