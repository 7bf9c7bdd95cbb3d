"""What the engine gives back for a query: a result, or a refusal that says why not."""

import operator
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field

from milliner.decisions import Decision
from milliner.frozen import Frozen
from milliner.notes import Notes
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Polarity, Unit
from milliner.semantic.qualifiers import Qualifier, conditions_of

Member = str | bool | int | float | None
"""A dimension's value. Dates are ISO text, and a period is its first day."""
Amount = Decimal | date | None


class Heading(Frozen):
    name: str
    label: str
    unit: Unit = Unit()
    polarity: Polarity = "neutral"
    captions: Mapping[str, str] = {}
    """For a period column: how each first day reads, such as "Q3 2024"."""
    is_amount: bool = Field(False, exclude_if=operator.not_)
    """Its members are amounts, and not codes or years, so their digits are grouped."""
    what_if: bool = Field(False, exclude_if=operator.not_)
    """It rests on a number that the user gave, so it is not what happened."""
    parts: tuple["Heading", ...] = Field((), exclude_if=operator.not_)
    """For a ratio: its numerator and denominator."""


class Row(Frozen):
    members: tuple[Member, ...] = ()
    values: tuple[Amount, ...] = ()
    baseline: tuple[Amount, ...] = ()
    """In a comparison, each metric in the other period or scenario."""
    parts: tuple[tuple[Amount, ...], ...] = ()
    """For each of `values` and then of `baseline`: its numerator and denominator, if it is a ratio."""


class Origin(Frozen):
    table: str
    origin: str
    fingerprint: str
    latest: date | None = None


class Result(Frozen):
    dimensions: tuple[Heading, ...]
    metrics: tuple[Heading, ...]
    rows: tuple[Row, ...]
    total: Row | None
    """Computed over every row that the filters keep, whatever `having` and `limit` leave. None if it has no meaning."""
    groups: int
    """How many rows there were before any limit."""
    truncated: bool = False
    """The engine's own row limit cut it short."""
    is_largest_first: bool = False
    """Its rows are in order of their first metric."""
    additive: tuple[str, ...] = ()
    """The metrics whose members add up to their total."""
    period: Period | None = None
    baseline_period: Period | None = None
    scenario: str | None = None
    qualifiers: tuple[Qualifier, ...] = ()
    sql: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    notes: Notes = ()

    @property
    def conditions(self) -> tuple[str, ...]:
        return conditions_of(self.qualifiers)


class Choice(Frozen):
    """One way out of a refusal."""

    label: str
    query: Mapping[str, Any] = {}
    """The query's fields to replace."""
    read: Mapping[str, str] = {}
    """The `ReadOptions` to set before the sources are opened again."""
    decision: Decision | None = Field(None, exclude_if=operator.not_)
    """What choosing it settles about the data."""


class Refusal(Frozen):
    rule: str
    message: str
    choices: tuple[Choice, ...] = ()


class Shape(Frozen):
    """How a metric's total is made from its members, which decides how a change in it can be explained."""

    kind: Literal["additive", "ratio", "neither"]
    numerator: str | None = None
    """For a ratio: a metric or formula that a query accepts. So is `denominator`."""
    denominator: str | None = None
    distinct_denominator: bool = False
    """The denominator counts distinct values, so its members may add up to more than its total."""


class SourceTable(Frozen):
    """Rows of one table, each led by its file and sheet and, where that is known, its number there."""

    label: str
    columns: tuple[Heading, ...]
    rows: tuple[tuple[Member, ...], ...]
    count: int
    """How many there are in all."""
