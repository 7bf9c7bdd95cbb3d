"""Formulas once their names are resolved against the catalog."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, cast

from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Field, Join, Polarity, Uncounted, Unit
from milliner.semantic.formulas import GRAINS, NumberLiteral
from milliner.semantic.qualifiers import Qualifier
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType, Grain

DATES = (ColumnType.DATE, ColumnType.TIMESTAMP)
NUMBERS = (ColumnType.INTEGER, ColumnType.DECIMAL)
Timing = Literal["closing", "opening", "cumulative", "running", "open"]


@dataclass(frozen=True)
class ColumnTerm:
    field: Field
    via: Join | None = None
    """The join to go through, where there are two ways to the field."""

    def __hash__(self) -> int:
        return hash((self.field.name, self.via))


@dataclass(frozen=True)
class DateLiteral:
    value: date


@dataclass(frozen=True)
class Operation:
    """Arithmetic, a function of one row, `or_zero`, `of`, or `words`, which puts the parts of a name together."""

    operator: str
    operands: tuple["Term", ...]


@dataclass(frozen=True)
class Cases:
    """The first member whose conditions a row meets."""

    members: tuple[tuple[str, tuple["Condition", ...]], ...]
    otherwise: str | None = None


@dataclass(frozen=True)
class Dating:
    """When a measure is taken, where that is not simply in the query's period."""

    period: str | None = None
    time: str | None = None
    against: str | None = None
    """It is one side of a comparison of its own, with `prior_period` or `prior_year`."""
    is_event: bool = False
    """Its date is of something that happens to some rows only, so a period without one has a count of nothing."""


@dataclass(frozen=True)
class MemberMovement:
    """How a balance moved, taken member by member."""

    kind: str
    member: "Term"


@dataclass(frozen=True)
class Aggregate:
    """One aggregate over the rows of one table."""

    function: str
    table: str
    term: "Term | None" = None
    unit: Unit = Unit()  # noqa: RUF009 (frozen)
    filters: tuple[Filter, ...] = ()
    """The catalog's, for the metrics that it is part of."""
    own_filters: tuple[Filter, ...] = ()
    """The query's, for this measure alone."""
    left_out: tuple[Uncounted, ...] = ()
    dating: Dating = Dating()
    timing: Timing | None = None
    window: int | None = None
    """For a cumulative measure, how many days it looks back."""
    months: int | None = None
    """Or how many months."""
    moving: int | None = None
    """It is added up over this many periods."""
    until: ColumnTerm | None = None
    """For what is open: the date on which a row stops being so."""
    is_last_day: bool = False
    """That date is the last on which it still is."""
    movement: MemberMovement | None = None
    baseline: bool = False
    """It is taken on the other side of a comparison."""
    tally: bool = False
    """It counts rows for a check, and is no part of any figure."""
    name: str = dataclasses.field(default="", compare=False)
    """What to call it in SQL."""

    @property
    def counts(self) -> bool:
        return self.function in ("count", "distinct") and not self.movement

    @property
    def is_amount(self) -> bool:
        """With no rows, in a period that the data has, it is nothing."""
        return self.function in ("sum", "count", "distinct") and not self.movement

    @property
    def is_plain(self) -> bool:
        """Each row counts in the period that holds its date."""
        return not self.timing and not self.moving

    @property
    def is_carried(self) -> bool:
        """A row holds from its own date until a later one: it is open, or it is an account's running balance."""
        is_running = any(column.field.accounts is not None for column in columns_in(self.term))
        return self.timing == "open" or (self.timing in ("closing", "opening") and is_running)

    @property
    def is_converted(self) -> bool:
        return is_converted(self.term)


@dataclass(frozen=True)
class Across:
    """What a group gets from the other groups: `total`, `rank`, `above`, `avg`, `min` or `max`.

    Or `known`, which is 1 in the periods for which the data has all that the measure looks back on.
    """

    function: str
    term: "Term"
    within: tuple[str, ...] = ()


Term = NumberLiteral | DateLiteral | ColumnTerm | Cases | Aggregate | Operation | Across


@dataclass(frozen=True)
class Attribute:
    """Something that each row has, to group, list, order or filter by."""

    name: str
    label: str
    term: Term
    type: ColumnType
    unit: Unit
    key: ColumnTerm | None = None
    """Keeps apart two rows of a table that share a name."""
    members: tuple[str, ...] = ()
    """All that it can be, in their own order, as weekdays and bands have."""

    @property
    def field(self) -> Field | None:
        return self.term.field if isinstance(self.term, ColumnTerm) else None

    @property
    def grain(self) -> Grain | None:
        is_period = isinstance(self.term, Operation) and self.term.operator in GRAINS
        return cast(Grain, cast(Operation, self.term).operator) if is_period else None

    @property
    def is_ordered(self) -> bool:
        """Its groups are read in their own order, not by size: dates, years, hours, weekdays and bands."""
        is_part = isinstance(self.term, Operation) and self.term.operator in ("hour", "day_of_month")
        is_year = bool(self.field and self.field.grain == "year")
        return self.unit.kind == "date" or is_year or is_part or bool(self.members)

    @property
    def columns(self) -> list[ColumnTerm]:
        return columns_in(self.term)


@dataclass(frozen=True)
class Condition:
    attribute: Attribute
    filter: Filter
    defined: bool = False
    """It is part of a catalog's definition, and may name a value that the data does not hold yet."""

    def is_on(self, name: str | None) -> bool:
        is_simple = not self.filter.alternatives and not self.filter.among
        return self.attribute.field is not None and self.attribute.field.name == name and is_simple


@dataclass(frozen=True)
class MetricExpression:
    """A metric or formula, as arithmetic on measures."""

    name: str
    label: str
    term: Term
    unit: Unit
    polarity: Polarity = "neutral"
    parts: tuple["MetricExpression", ...] = ()
    """The numerator and denominator of a ratio."""

    @property
    def measures(self) -> list[Aggregate]:
        return measures_in(self.term)

    def with_measures(self, change: Callable[[Aggregate], Term]) -> "MetricExpression":
        parts = tuple(part.with_measures(change) for part in self.parts)
        return replace(self, term=_changed(self.term, change), parts=parts)


def _changed(term: Term, change: Callable[[Aggregate], Term]) -> Term:
    if isinstance(term, Operation):
        return Operation(term.operator, tuple(_changed(operand, change) for operand in term.operands))
    if isinstance(term, Across):
        return replace(term, term=_changed(term.term, change))
    return change(term) if isinstance(term, Aggregate) else term


def leaves(term: Term | None) -> Iterator[Term]:
    if isinstance(term, Operation):
        for operand in term.operands:
            yield from leaves(operand)
    elif isinstance(term, Cases):
        for condition in (condition for _, conditions in term.members for condition in conditions):
            yield from leaves(condition.attribute.term)
    elif term is not None:
        yield term


def columns_in(term: Term | None) -> list[ColumnTerm]:
    return list(dict.fromkeys(leaf for leaf in leaves(term) if isinstance(leaf, ColumnTerm)))


def measures_in(term: Term) -> list[Aggregate]:
    found: list[Aggregate] = []
    for leaf in leaves(term):
        found += measures_in(leaf.term) if isinstance(leaf, Across) else [leaf] if isinstance(leaf, Aggregate) else []
    return found


def windows_in(term: Term) -> list[Across]:
    """Inner ones first."""
    return [found for leaf in leaves(term) if isinstance(leaf, Across) for found in (*windows_in(leaf.term), leaf)]


def is_additive(term: Term) -> bool:
    """Whether its members add up to its total."""
    match term:
        case Aggregate(function=function, movement=None):
            return function in ("sum", "count")
        case Operation(operator="+" | "-" | "negate" | "or_zero", operands=operands):
            return all(map(is_additive, operands))
        case Operation(operator="*" | "/", operands=(scaled, NumberLiteral() | Across(function="known"))):
            return is_additive(scaled)
        case Operation(operator="*", operands=(NumberLiteral(), scaled)):
            return is_additive(scaled)
    return False


def is_converted(term: Term | None) -> bool:
    """Its columns are headed with a currency, as "amount_usd" is, whatever currency each row was first in."""
    fields = [column.field for column in columns_in(term) if column.field.unit.kind == "money"]
    return bool(fields) and all((f.unit.currency or "?").casefold() in f.short.split("_") for f in fields)


def is_ratio(term: Term) -> bool:
    return isinstance(term, Operation) and any(
        (
            term.operator in ("/", "of") and not isinstance(term.operands[1], NumberLiteral),
            *map(is_ratio, term.operands),
        )
    )


def is_unknown_if_blank(term: Term) -> bool:
    """Rule: ratios-are-recomputed. A ratio without a value never counts as nothing, nor does a period without data."""
    looks_back = any(isinstance(leaf, Across) and leaf.function != "total" for leaf in leaves(term))
    return is_ratio(term) or looks_back or any(measure.movement for measure in measures_in(term))


def without_via(term: Term) -> Term:
    if isinstance(term, Operation):
        return Operation(term.operator, tuple(map(without_via, term.operands)))
    return replace(term, via=None) if isinstance(term, ColumnTerm) else term


def attribute_of(column: ColumnTerm, name: str | None = None) -> Attribute:
    field = column.field
    unit = Unit(kind="date") if field.type in DATES else field.unit
    return Attribute(name or field.name, field.label, column, field.type, unit)


@dataclass(frozen=True)
class StageColumn:
    attribute: Attribute
    """As the stage's own table has it."""
    stands_for: tuple[Term, ...] = ()
    """For a dimension: what it was made from, and then what else means the same, such as the key that it refers to."""
    key_column: str | None = None
    """Set if it was grouped by something other than what is shown."""
    key_term: Term | None = None
    """The key of another table that it was grouped by."""
    fold: bool = False


@dataclass(frozen=True)
class StageTable:
    """An earlier stage's result, which later ones read as a table."""

    name: str
    home: str
    """The table that it was made from."""
    columns: tuple[StageColumn, ...]
    is_unique: bool
    """It has one row for each combination of its dimensions, so that other tables can look it up."""
    description: str
    qualifiers: tuple[Qualifier, ...]
    period: Period | None
    cut: str = ""
    """What its limit keeps: "the top 5 customers by revenue"."""

    @property
    def dimensions(self) -> list[StageColumn]:
        return [column for column in self.columns if column.stands_for]

    def column_for(self, term: Term) -> StageColumn | None:
        return next((column for column in self.columns if term in (column.attribute.term, *column.stands_for)), None)
