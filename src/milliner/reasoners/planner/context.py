"""What one reading of a question can consult, and what it notes on the way."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from milliner.notes import Note
from milliner.reasoners.planner.language import Language
from milliner.reasoners.planner.reading import Doubt
from milliner.semantic.catalog import Catalog, Field, Metric, Role

MOST_OPTIONS = 6
_TOTALS = ("sum(", "-sum(", "closing(")


class Unclear(Exception):
    """Unwinds a reading from the pass that could not go on. It never leaves the planner."""

    def __init__(self, message: str, options: Sequence[str] = (), words: str = "") -> None:
        super().__init__(message)
        self.doubt = Doubt(message=message, options=tuple(options), words=words)


@dataclass
class Context:
    catalog: Catalog
    language: Language
    scenarios: Mapping[str, Sequence[str]]
    today: date
    answers: Mapping[str, str]
    """The option that the user chose, by the message that offered it."""
    home: str = ""
    """The table that the question is mostly about."""
    assumptions: list[Note] = field(default_factory=list)
    _lookups: dict[str, dict[str, int]] = field(default_factory=dict)

    def choose(self, message: str, options: Iterable[str], words: str = "") -> str:
        """The user's answer, or else the question back. Rule: ask-before-guessing."""
        if message not in self.answers:
            raise Unclear(message, list(dict.fromkeys(options))[:MOST_OPTIONS], words)
        return self.answers[message]

    def lookups(self, table: str) -> Mapping[str, int]:
        """The tables in which a row of this one has one match, itself included, and how many joins away each is."""
        if table not in self._lookups:
            distances, queue = {table: 0}, [table]
            for near in queue:
                further = [far for far in self._targets[near] if far not in distances]
                distances |= dict.fromkeys(further, distances[near] + 1)
                queue += further
            self._lookups[table] = distances
        return self._lookups[table]

    def bridge(self, tables: Iterable[str], *, dated: bool = False) -> str | None:
        """The nearest table that looks up all of these."""
        wanted = set(tables)
        candidates = [
            name
            for name, entity in self.catalog.entities.items()
            if wanted <= self.lookups(name).keys() and (entity.time or not dated)
        ]
        return min(candidates, key=lambda name: sum(self.lookups(name)[table] for table in wanted), default=None)

    def measures(self, table: str) -> list[Metric]:
        """A table's own actual amounts, without counts of its rows or members."""
        return [
            metric
            for metric in self.catalog.metrics.values()
            if metric.tables == (table,) and not metric.scenario and metric.formula.startswith(_TOTALS)
        ]

    def years(self, table: str) -> list[Field]:
        """A table's columns of years, such as a model year. One that is simply called "year" is the only one."""
        years = [f for f in self.catalog.fields_of(table) if f.grain == "year" and f.role is Role.CATEGORY]
        return [f for f in self.catalog.fields_of(table) if f.short == "year" and f.role is not Role.TIME] or years

    def target(self, key: Field) -> Field:
        """The key of another table that a foreign key refers to; any other field is its own."""
        target = self.catalog.fields[self.references.get(key.name, key.name)]
        return key if target.table == key.table else target

    def describe(self, column: Field) -> str:
        if len(self.catalog.entities) == 1:
            return column.label
        return f"{column.label} of {self.catalog.entities[column.table].label}"

    def session(self) -> str:
        metrics = [metric.label for metric in self.catalog.metrics.values()]
        fields = [f.label for f in self.catalog.fields.values() if f.role in (Role.CATEGORY, Role.NAME)]
        return f"The data has {_some(metrics) or 'no metrics'}" + (f", by {_some(fields)}." if fields else ".")

    @cached_property
    def references(self) -> Mapping[str, str]:
        return {join.many: join.one for join in self.catalog.joins}

    @cached_property
    def _targets(self) -> Mapping[str, set[str]]:
        targets = defaultdict(set)
        for many, one in self.references.items():
            targets[self.catalog.fields[many].table].add(self.catalog.fields[one].table)
        return targets


def either(words: Sequence[str]) -> str:
    return " or ".join(f'"{word}"' for word in words)


def _some(labels: Iterable[str], most: int = 12) -> str:
    names = list(dict.fromkeys(labels))
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
