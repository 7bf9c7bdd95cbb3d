"""What one query may consult, and the trail that it leaves: tables read, SQL run and gaps to disclose."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlglot import exp

from milliner.notes import Note
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Catalog, Entity, Field
from milliner.semantic.compiler.names import Names, unknown
from milliner.semantic.compiler.refusals import ASK, JOINS, NAMES, QueryRefused
from milliner.semantic.compiler.routes import Routes
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter
from milliner.semantic.results import Amount, Choice
from milliner.sources.tables import Connection, Data, Dialect

Records = list[tuple[Any, ...]]


@dataclass
class QueryContext:
    catalog: Catalog
    data: Data
    today: date
    routes: Routes
    names: Names
    probes: dict[tuple[str, str], Records]
    """Answers about the data itself, such as the dates that it covers, shared by an engine's queries."""
    overall: Callable[["QueryContext", Filter], Amount]
    """Works out the figure that a filter's `than` names."""
    tables: dict[str, Entity] = field(default_factory=dict)
    statements: list[str] = field(default_factory=list)
    notes: dict[Note, None] = field(default_factory=dict)
    figures: dict[Filter, Amount] = field(default_factory=dict)

    def disclose(self, *notes: Note) -> None:
        self.notes.update(dict.fromkeys(notes))

    def entity(self, name: str) -> Entity:
        entity = self.names.table(name)
        if entity is None:
            raise unknown("table", name, list(self.catalog.entities))
        return entity

    def use_table(self, name: str) -> Entity:
        entity = self.catalog.entities[name]
        first = next(iter(self.tables.values()), entity)
        if first.connection != entity.connection:
            raise QueryRefused(
                JOINS, f"The {first.label} and {entity.label} are in different sources. Query each apart."
            )
        self.tables[name] = entity
        self.disclose(*entity.notes)
        return entity

    def use_field(self, used: Field) -> None:
        """Rule: ask-before-guessing. A column that reads in two ways is never used."""
        if used.secret:
            raise QueryRefused(NAMES, f"{used.label} looks like a password or token, so no query may use it.")
        if doubt := used.ambiguity:
            choices = [Choice(label=choice, read={doubt.option: choice}) for choice in doubt.choices]
            raise QueryRefused(ASK, doubt.message, choices)
        self.disclose(*used.notes)

    def period(self, text: str) -> Period:
        period = parse_period(text, self.today, self.catalog.calendar)
        if period is None:
            examples = "2025, 2025-Q2, 2025-06, 2025-01-01..2025-03-15 or last quarter"
            raise QueryRefused(ASK, f'"{text}" is not a period. Write one such as {examples}.')
        return period

    def day(self, day: date) -> str:
        return self.catalog.calendar.period_of(day, "day").label

    def than(self, condition: Filter, *, is_date: bool) -> Amount:
        if condition not in self.figures:
            self.figures[condition] = self.overall(self, condition)
        if isinstance(self.figures[condition], date) != is_date:
            raise QueryRefused(
                ASK, f'"{condition.field}" cannot be compared with "{condition.than}": only one is a date.'
            )
        return self.figures[condition]

    @property
    def dialect(self) -> Dialect:
        return self._connection.dialect

    def fetch(self, select: exp.Select) -> Records:
        """Run a statement whose figures reach the result, and so belongs in its lineage."""
        self.statements.append(self._render(select))
        return self._once(self.statements[-1])

    def probe(self, select: exp.Select) -> Records:
        return self._once(self._render(select))

    def _once(self, statement: str) -> Records:
        """Within a run, every split of a figure shares one total, and a report's sections share their splits."""
        key = (next(iter(self.tables.values())).connection, statement)
        if key not in self.probes:
            self.probes[key] = self._connection.select(statement)
        return self.probes[key]

    def _render(self, select: exp.Select) -> str:
        """Rule: sources-are-read-only. A SELECT is the only statement that the compiler can build."""
        return select.sql(dialect=self.dialect, identify=True)

    @property
    def _connection(self) -> Connection:
        return self.data.connections[next(iter(self.tables.values())).connection]
