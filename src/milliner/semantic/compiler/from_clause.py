"""The FROM clause of one SELECT: a table, and the lookups that its columns turn out to need."""

from collections.abc import Iterator, Sequence
from itertools import count

from sqlglot import exp

from milliner.semantic.catalog import Field
from milliner.semantic.compiler import sql
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import JOINS, QueryRefused
from milliner.semantic.compiler.routes import Hop, Path
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import NUMBERS, ColumnTerm
from milliner.sources.tables import ColumnType


class FromClause:
    """Rule: joins-never-multiply. It joins only lookups, so it always has one row for each row of its table."""

    def __init__(self, context: QueryContext, table: str, numbers: Iterator[int] | None = None) -> None:
        self.context = context
        self.entity = context.use_table(table)
        self._numbers = numbers or count()
        self.alias = self.new_alias()
        self._aliases: dict[tuple[tuple[str, str], ...], str] = {}
        self._joins: list[exp.Join] = []

    def nested(self, table: str) -> "FromClause":
        return FromClause(self.context, table, self._numbers)

    def new_alias(self) -> str:
        return f"t{next(self._numbers)}"

    def path(self, column: ColumnTerm) -> Path:
        return self.context.routes.path(self.entity.name, column.field.table, column.via, column.field.name)

    def column(self, column: ColumnTerm) -> Sql:
        return self.reach(self.path(column), column.field)

    def reach(self, path: Path, field: Field) -> Sql:
        self.context.use_field(field)
        if not path:
            return sql.column(field.column, self.alias)
        self._check(path[-1], field)
        key = tuple((hop.near.name, hop.far.name) for hop in path)
        if key not in self._aliases:
            self._aliases[key] = self._look_up(path)
        return sql.column(field.column, self._aliases[key])

    def join(self, source: Sql, on: Sql) -> None:
        self._joins.append(exp.Join(this=source, on=on, side="LEFT"))

    def select(self, columns: dict[str, Sql], where: Sequence[Sql] = ()) -> exp.Select:
        statement = sql.select(columns, sql.table(self.entity.path, self.alias), where)
        statement.set("joins", [join.copy() for join in self._joins])
        return statement

    def matching(self, hop: Hop, near: Sql, far: Sql) -> Sql:
        types = {hop.near.type, hop.far.type}
        if len(types) > 1 and not types <= set(NUMBERS) and ColumnType.TEXT in types:
            near, far = sql.cast(near, "TEXT"), sql.cast(far, "TEXT")
        return sql.compare("is", near, far)

    def _look_up(self, path: Path) -> str:
        hop = path[-1]
        near, alias = self.reach(path[:-1], hop.near), self.new_alias()
        self.join(self._source(hop, alias), self.matching(hop, near, sql.column(hop.far.column, alias)))
        return alias

    def _source(self, hop: Hop, alias: str) -> Sql:
        table = sql.table(self.context.use_table(hop.far.table).path, alias)
        if hop.join.determines is None:
            return table
        fields = [self.context.catalog.fields[name] for name in hop.join.determines if name != hop.far.name]
        one_each = {field.column: any_value(sql.column(field.column), field.type) for field in fields}
        return sql.subquery(sql.grouped([hop.far.column], one_each, table), alias)

    def _check(self, hop: Hop, field: Field) -> None:
        far = self.context.catalog.entities[hop.far.table].label
        if hop.many:
            raise QueryRefused(
                JOINS, f"Each row of {self.entity.label} has many {far}, so it has no one {field.label}."
            )
        if hop.join.determines is not None and field.name not in (*hop.join.determines, hop.far.name):
            raise QueryRefused(
                JOINS,
                f'"{hop.far.column}" repeats in {far} with different values of "{field.column}", so rows of '
                f"{self.entity.label} would be counted more than once. Make {hop.far.column} unique there.",
            )


def any_value(value: Sql, kind: ColumnType) -> Sql:
    return exp.LogicalOr(this=value) if kind is ColumnType.BOOLEAN else exp.Min(this=value)
