"""Formulas once their names are resolved against the catalog."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from milliner.semantic.catalog import Field, Join, Polarity, Unit
from milliner.semantic.formulas import NumberLiteral
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

DATES = (ColumnType.DATE, ColumnType.TIMESTAMP)
NUMBERS = (ColumnType.INTEGER, ColumnType.DECIMAL)
Timing = Literal["closing", "opening", "cumulative"]


@dataclass(frozen=True)
class ColumnTerm:
    field: Field
    via: Join | None = None
    """The join to go through, where there are two ways to the field."""


@dataclass(frozen=True)
class Aggregate:
    """One aggregate over the rows of one table."""

    function: str
    table: str
    term: "Term | None" = None
    unit: Unit = Unit()  # noqa: RUF009 (frozen)
    filters: tuple[Filter, ...] = ()
    timing: Timing | None = None
    window: int | None = None
    """For a cumulative measure, how many days it looks back."""
    baseline: bool = False
    """It is taken on the other side of a comparison."""

    @property
    def counts(self) -> bool:
        return self.function in ("count", "distinct")

    @property
    def is_converted(self) -> bool:
        """Its columns are headed with a currency, as "amount_usd" is, whatever currency each row was first in."""
        fields = [column.field for column in columns_in(self.term) if column.field.unit.kind == "money"]
        return bool(fields) and all((f.unit.currency or "?").casefold() in f.short.split("_") for f in fields)


@dataclass(frozen=True)
class Operation:
    """`+ - * /`, `negate`, `abs`, `days`, `growth`, or `words`, which puts the parts of a name together."""

    operator: str
    operands: tuple["Term", ...]


Term = NumberLiteral | ColumnTerm | Aggregate | Operation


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

    @property
    def field(self) -> Field | None:
        return self.term.field if isinstance(self.term, ColumnTerm) else None

    @property
    def is_time(self) -> bool:
        """A date, or a column of years."""
        return self.unit.kind == "date" or bool(self.field and self.field.grain == "year")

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
        return self.attribute.field is not None and self.attribute.field.name == name and not self.filter.alternatives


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
        return [leaf for leaf in leaves(self.term) if isinstance(leaf, Aggregate)]

    def with_measures(self, change: Callable[[Aggregate], Aggregate]) -> "MetricExpression":
        def changed(term: Term) -> Term:
            if isinstance(term, Operation):
                return Operation(term.operator, tuple(map(changed, term.operands)))
            return change(term) if isinstance(term, Aggregate) else term

        return replace(self, term=changed(self.term), parts=tuple(part.with_measures(change) for part in self.parts))


def leaves(term: Term | None) -> Iterator[Term]:
    if isinstance(term, Operation):
        for operand in term.operands:
            yield from leaves(operand)
    elif term is not None:
        yield term


def columns_in(term: Term | None) -> list[ColumnTerm]:
    return [leaf for leaf in leaves(term) if isinstance(leaf, ColumnTerm)]


def attribute_of(column: ColumnTerm, name: str | None = None) -> Attribute:
    field = column.field
    unit = Unit(kind="date") if field.type in DATES else field.unit
    return Attribute(name or field.name, field.label, column, field.type, unit)
