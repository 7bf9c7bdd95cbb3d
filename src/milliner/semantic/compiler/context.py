"""What one query may consult while it is planned, and the trail that it leaves: tables read and notes to give."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

from sqlglot import exp

from milliner.notes import Note, basis
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Catalog, Entity, Field, Join, Metric
from milliner.semantic.compiler.binding.names import NameResolver, unknown
from milliner.semantic.compiler.binding.routes import Path, Routes
from milliner.semantic.compiler.binding.terms import StageTable
from milliner.semantic.compiler.facts.doubts import require_settled_field
from milliner.semantic.compiler.facts.population import Population
from milliner.semantic.compiler.refusals import ASK, JOINS, NAMES, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.rendering import NamedTable, render, step_name
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN, Data, Dialect
from milliner.sources.workspace import FILES

Records = list[tuple[Any, ...]]
MOST_CARRIED = 5000
"""Rows of a file that may be joined to a database."""


class PlanOnServer(Exception):
    """Planning began with a file and has met a database, whose dialect it must start again in."""

    def __init__(self, connection: str) -> None:
        super().__init__(connection)
        self.connection = connection


class NeedsData(Exception):
    """Planning has gone as far as it can without reading the sources."""


@dataclass
class Probes:
    """What an engine has learnt of the data itself, such as the dates that it covers. Its queries share it."""

    data: Data | None
    records: dict[tuple[str, str], Records] = field(default_factory=dict)
    days: dict[object, Any] = field(default_factory=dict)
    members: dict[str, set[object]] = field(default_factory=lambda: defaultdict(set))
    """Values that results have shown each field to hold."""

    def select(self, connection: str, statement: str) -> Records:
        if self.data is None:
            raise NeedsData
        if (connection, statement) not in self.records:
            self.records[connection, statement] = self.data.connections[connection].select(statement)
        return self.records[connection, statement]


@dataclass
class QueryContext:
    catalog: Catalog
    data: Data
    today: date
    routes: Routes
    names: NameResolver
    probes: Probes
    identity: Callable[..., Sql]
    """`row_expressions.identity`. A value may need a join to a stage, and that join is made on values."""
    label_of: Callable[["QueryContext", str], str]
    """Words a formula. A condition may hold a formula, and a formula's label holds its conditions."""
    choose_route: Callable[["QueryContext", Sequence[Path], str], Path]
    """Settles between paths. That may read the data, through joins that need a path themselves."""
    overall: Callable[[Filter, bool], Sql] | None = None
    """Plans the figure that a filter's `than` names, given whether it must be a date."""
    connection: str | None = None
    tables: dict[str, Entity] = field(default_factory=dict)
    named: dict[str, NamedTable] = field(default_factory=dict)
    """Tables that exist only in its statements: stages, and files that are joined to a database."""
    notes: dict[Note, None] = field(default_factory=dict)
    population: Population = field(default_factory=Population)
    named_tables: frozenset[str] = frozenset()
    """Those whose fields the selection that is being planned groups or filters by."""

    def __post_init__(self) -> None:
        self._follow(self.routes)

    def disclose(self, *notes: Note) -> None:
        self.notes.update(dict.fromkeys(notes))

    def entity(self, name: str) -> Entity:
        entity = self.names.table(name)
        if entity is None:
            raise unknown("table", name, list(self.catalog.entities))
        return entity

    def extend(
        self,
        *,
        stage: tuple[StageTable, Entity, Iterable[Field]] | None = None,
        joins: Iterable[Join] = (),
        metrics: Iterable[Metric] = (),
    ) -> None:
        """Add to the catalog, for this query alone."""
        parts = {name: getattr(self.catalog, name) for name in Catalog.model_fields}
        parts["joins"] = (*self.catalog.joins, *joins)
        parts["metrics"] = {**self.catalog.metrics, **{metric.name: metric for metric in metrics}}
        stages = dict(self.routes.stages)
        if stage:
            table, entity, fields = stage
            stages[table.name] = table
            parts["entities"] = {**self.catalog.entities, entity.name: entity}
            parts["fields"] = {**self.catalog.fields, **{field.name: field for field in fields}}
        self.catalog = Catalog.model_construct(**parts)
        self._follow(Routes(self.catalog, stages))

    def use_table(self, name: str) -> Entity:
        entity = self.catalog.entities[name]
        if name in self.routes.stages or name in self.tables:
            return self.tables.get(name, entity)
        self.connection = self.connection or entity.connection
        self.tables[name] = entity if entity.connection == self.connection else self._carried(entity)
        self.disclose(*entity.notes)
        return self.tables[name]

    def use_field(self, used: Field, *, as_key: bool = False) -> None:
        """Rule: ask-before-guessing. A column that reads in two ways is never used. A join shows no secret."""
        if used.secret and not as_key:
            raise QueryRefused(NAMES, f"{used.label} looks like a password or token, so no query may use it.")
        require_settled_field(used, self.catalog.entities.get(used.table))
        self.disclose(*used.notes)

    def period(self, text: str) -> Period:
        period = parse_period(text, self.today, self.catalog.calendar)
        if period is None:
            examples = "2025, 2025-Q2, 2025-06, 2025-01-01..2025-03-15 or last quarter"
            raise QueryRefused(ASK, f'"{text}" is not a period. Write one such as {examples}.')
        return period

    def day(self, day: date) -> str:
        return self.catalog.calendar.period_of(day, "day").label

    def than(self, condition: Filter, *, is_date: bool) -> Sql:
        assert self.overall is not None
        return self.overall(condition, is_date)

    @property
    def dialect(self) -> Dialect:
        return self.data.connections[str(self.connection)].dialect

    def render(self, select: exp.Select) -> str:
        if "text" not in select.meta:
            select.meta["text"] = render(select, self.dialect, self.named)
        return str(select.meta["text"])

    def probe(self, select: exp.Select) -> Records:
        return self.probes.select(str(self.connection), self.render(select))

    def _follow(self, routes: Routes) -> None:
        self.routes = routes.choosing(partial(self.choose_route, self))
        self.names = self.names.over(self.catalog, self.routes)

    def _carried(self, entity: Entity) -> Entity:
        """A small file meets a database inside the statement, which is all that a read-only session allows."""
        if self.connection == FILES:
            raise PlanOnServer(entity.connection)
        if entity.connection != FILES:
            raise QueryRefused(JOINS, f"The {entity.label} are in a second database. Query different sources apart.")
        if entity.rows > MOST_CARRIED:
            limit = f"only a file of up to {MOST_CARRIED:,} rows can be joined to a database"
            raise QueryRefused(JOINS, f"{entity.origin} has {entity.rows:,} rows, and {limit}. Query each apart.")
        name = step_name(sql.unique_name(entity.name, ()), f"file {len(self.named) + 1}")
        self.named = {name: lambda used: self._file_rows(entity, used), **self.named}
        self.disclose(basis("file-joined", f"The columns used from {entity.origin} went to the database in the query."))
        return entity.model_copy(update={"path": (name,)})

    def _file_rows(self, entity: Entity, used: set[str]) -> Sql:
        types = {field.column: field.type for field in self.catalog.fields_of(entity.name) if not field.groups}
        hidden = (entity.total_flag, SOURCE_COLUMN, ROW_COLUMN)
        names = [name for name in (*types, *hidden) if name and name in used]
        columns = {name: sql.column(name) for name in names} or {"one": sql.literal(1)}
        records = self.probes.select(FILES, render(sql.select(columns, sql.table(entity.path, "file")), "duckdb", {}))
        cells = [[sql.typed(cell, types.get(name)) for name, cell in zip(columns, row, strict=True)] for row in records]
        blank = [[sql.typed(None, types.get(name)) for name in columns]]
        source = sql.values(cells or blank, "file", list(columns))
        return sql.select({name: sql.column(name) for name in columns}, source, [] if cells else [exp.false()])
