"""The FROM clause of one SELECT: a table, and the lookups that its columns turn out to need."""

from collections.abc import Sequence

from sqlglot import exp

from milliner.semantic.catalog import Field
from milliner.semantic.compiler.binding.routes import Hop, Path
from milliner.semantic.compiler.binding.terms import NUMBERS, ColumnTerm
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import JOINS, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql
from milliner.sources.tables import ColumnType

MAX_NESTING = 12


class FromClause:
    """Rule: joins-never-multiply. It joins only lookups, so it always has one row for each row of its table."""

    def __init__(self, context: QueryContext, table: str, taken: set[str] | None = None) -> None:
        self.context = context
        self.entity = context.use_table(table)
        self._taken = set() if taken is None else taken
        self.alias = self.new_alias(table)
        self._aliases: dict[tuple[tuple[str, str], ...], str] = {}
        self._joins: list[exp.Join] = []
        self.outer: dict[ColumnTerm, FromClause] = {}
        """Columns that it reads from the row of an enclosing SELECT."""
        self._depth = 0

    def nested(self, table: str) -> "FromClause":
        if self._depth >= MAX_NESTING:
            raise QueryRefused(JOINS, "A filter goes through too many tables of many rows. Use a stage for each.")
        inner = FromClause(self.context, table, self._taken)
        inner._depth = self._depth + 1
        return inner

    def new_alias(self, wanted: str) -> str:
        """Never a column's name: in a subquery, DuckDB would read `party.name` as a part of the column `party`."""
        columns = [meaning.field.column for meaning in self.context.names.meanings(wanted) if meaning.field]
        self._taken.add(alias := sql.unique_name(wanted, [*self._taken, *columns]))
        return alias

    def path(self, column: ColumnTerm) -> Path:
        return self.context.routes.path(self.entity.name, column.field.table, column.via, column.field.name)

    def column(self, column: ColumnTerm) -> Sql:
        if column in self.outer:
            return self.outer[column].column(column)
        return self.reach(self.path(column), column.field)

    def reach(self, path: Path, field: Field) -> Sql:
        self.context.use_field(field)
        return self.key(path, field)

    def key(self, path: Path, field: Field) -> Sql:
        """A column that is only matched on, and never shown."""
        self.context.use_field(field, as_key=True)
        if not path and field.table != self.entity.name:
            return sql.column(field.column, self._stage(field.table))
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

    def link(self, path: Path, alias: str) -> Sql:
        """The condition on which the path's last hop reaches a row of the table with that alias."""
        hop = path[-1]
        pairs = ((hop.near, hop.far), *hop.also)
        return sql.all_of(
            equal(near, far, self.key(path[:-1], near), sql.column(far.column, alias)) for near, far in pairs
        )

    def _look_up(self, path: Path) -> str:
        alias = self.new_alias(path[-1].far.table)
        on = self.link(path, alias)
        self.join(self._source(path[-1], alias), on)
        return alias

    def _stage(self, name: str) -> str:
        """A stage has one row for each of its groups, so it is looked up by what it was grouped by."""
        if (key := ((name, name),)) not in self._aliases:
            routes, alias, on = self.context.routes, self.new_alias(name), []
            for column, term, own_key in routes.stage_keys(self.entity.name, routes.stages[name]) or ():
                ours = self.context.identity(self, own_key or term, fold=column.fold)
                theirs = sql.column(column.key_column or column.attribute.columns[0].field.column, alias)
                on.append(sql.compare("is", ours, theirs))
            self.join(sql.table(self.context.catalog.entities[name].path, alias), sql.all_of(on))
            self._aliases[key] = alias
        return self._aliases[key]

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


def equal(near: Field, far: Field, left: Sql, right: Sql) -> Sql:
    types = {near.type, far.type}
    if len(types) > 1 and not types <= set(NUMBERS) and ColumnType.TEXT in types:
        left, right = sql.cast(left, "TEXT"), sql.cast(right, "TEXT")
    return sql.compare("is", left, right)


def any_value(value: Sql, kind: ColumnType) -> Sql:
    return exp.LogicalOr(this=value) if kind is ColumnType.BOOLEAN else exp.Min(this=value)
