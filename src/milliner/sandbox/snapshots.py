"""An artifact as a script sees it: plain rows, under names that a reasoner can predict."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from milliner.evidence.artifacts import Grid, Line, Measure, Script
from milliner.evidence.collection import Evidence, short_name
from milliner.sandbox.worker import Inputs, Rows
from milliner.semantic.catalog import Unit
from milliner.semantic.results import Amount, Heading, Member


@dataclass(frozen=True)
class Snapshot:
    grid: Grid

    @cached_property
    def headings(self) -> dict[str, Heading]:
        return dict(zip(self._dimension_keys, self.grid.dimensions, strict=True))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return dict(zip(self._measure_keys, self.grid.measures, strict=True))

    @cached_property
    def _dimension_keys(self) -> list[str]:
        """Two dimensions with one short name keep their full ones. One that a query names twice has its key twice."""
        short = [short_name(heading.name) for heading in self.grid.dimensions]
        pairs = zip(short, self.grid.dimensions, strict=True)
        return [name if short.count(name) == 1 else heading.name for name, heading in pairs]

    @cached_property
    def _measure_keys(self) -> list[str]:
        return [m.metric if m.role == "value" else f"{m.metric}_{m.role}" for m in self.grid.measures]

    @cached_property
    def rows(self) -> Rows:
        keys = self._dimension_keys
        return [dict(zip(keys, line.members, strict=True)) | self._amounts(line) for line in self.grid.lines]

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Of every column that holds amounts. A listing has them among its dimensions."""
        listed = {
            name: heading.unit
            for name, heading in self.headings.items()
            if heading.unit.kind == "money" or any(isinstance(row[name], float) for row in self.rows)
        }
        return listed | {name: m.unit for name, m in self.measures.items() if m.unit.kind != "date"}

    @property
    def columns(self) -> list[str]:
        return [*self.headings, *self.measures]

    @property
    def total(self) -> dict[str, Member]:
        return self._amounts(self.grid.line(None))

    def numbers(self, column: str) -> list[float]:
        return [number for row in self.rows if (number := as_number(row[column])) is not None]

    def _amounts(self, line: Line) -> dict[str, Member]:
        return dict(zip(self._measure_keys, map(_plain, line.amounts), strict=False))


Snapshots = Mapping[str, Snapshot]
"""By the name that the script loads each under."""


def snapshots_of(script: Script, evidence: Evidence) -> Snapshots:
    return {name: Snapshot(evidence.grid(given)) for name, given in zip(script.names, script.inputs, strict=True)}


def inputs_of(snapshots: Snapshots) -> Inputs:
    return {name: snapshot.rows for name, snapshot in snapshots.items()}


def as_number(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _plain(amount: Amount) -> Member:
    """Floats, since a decimal cannot be multiplied by the 0.03 that a script will write."""
    if isinstance(amount, Decimal):
        return float(amount)
    return amount.isoformat() if isinstance(amount, date) else None
