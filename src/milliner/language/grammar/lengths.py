"""Lengths of time that a column states: a term in months, a wait in minutes."""

from collections.abc import Iterator

from milliner.language.chart import rule
from milliner.language.grammar.bounds import SIZES, Bound, threshold
from milliner.language.lexicon import Numeral
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Aggregation,
    Criteria,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Quantity,
    Rank,
    only,
    restrict,
)
from milliner.semantic.catalog import Field, Role
from milliner.sources.tables import ColumnType


def _lengths(schema: Schema, unit: str) -> Iterator[tuple[Field, float]]:
    """The columns that say how long a thing lasts, each with how many of its own units this one is."""
    for field in schema.catalog.fields.values():
        is_a_length = field.type in (ColumnType.INTEGER, ColumnType.DECIMAL) and schema.is_called(
            field.label, "lengths"
        )
        for sizes in SIZES if is_a_length else ():
            if unit in sizes and (own := next((each for each in sizes if each in phrase_of(field.label)), None)):
                yield field, sizes[unit] / sizes[own]


@rule("Value", "Number Unit", cost=0.4)
def of_that_length(schema: Schema, number: Numeral, unit: str) -> list[FieldTest]:
    """ "36-month loans", "three-year contracts"."""
    return [FieldTest(field.name, values=(number.value * size,)) for field, size in _lengths(schema, f"{unit}s")]


@rule("Claim", "aux|have? endure|take for? Bound", cost=0.2)
def lasted(schema: Schema, limit: Bound) -> list[Criteria]:
    """ "Lasted more than an hour"."""
    fields = (field for field, size in _lengths(schema, limit.each or "") if size >= 1)
    lengths = (schema.amount_in(field) for field in fields if field.role is Role.MEASURE)
    return list(filter(None, (threshold(schema, length, limit) for length in lengths)))


@rule("Figure", "count? Span aux|be Noun|Value? take|endure", "count? Span aux take to link|relate Noun?", cost=0.1)
def stated_length(schema: Schema, unit: str, subject: MemberSet | FieldTest | None) -> list[Expression]:
    """ "How many weeks does a campaign run?", where a column says so."""
    where = (Has(subject),) if isinstance(subject, MemberSet) else (subject,) if subject else ()
    fields = [
        f for f in schema.catalog.fields.values() if f.role is Role.MEASURE and schema.is_called(f.label, "lengths")
    ]
    own = [field for field in fields if unit in phrase_of(field.label)]
    # "How long" is in days, unless the data has only shorter lengths.
    shorter = [f for f in fields if unit == "days" and not {"hours", "minutes"}.isdisjoint(phrase_of(f.label))]
    return [restrict(schema.amount_in(field), where) for field in own or shorter]


@rule("Figure", "count? Span aux? take to Length Noun?", "count? Span aux take on Function to Length Noun?", cost=0)
def time_stated(_: Schema, *parts: object) -> Expression | None:
    """ "How long does it take to resolve a ticket?", where a column has the time of resolution."""
    [length], things = only(Quantity, parts), tuple(map(Has, only(MemberSet, parts)))
    return Aggregation("avg", length, where=things) if set(only(str, parts)[1:]) <= {"avg"} else None


@rule("Predicate", "be|take? Pace to Length", cost=0)
def by_stated_pace(_: Schema, pace: str, length: Expression) -> Criteria:
    return (Rank(Aggregation("avg", length), pace == "slowest"),)


@rule("Claim", "aux|be? Length in? Bound", "take Bound to Length", cost=0)
def within_that_time(schema: Schema, *parts: Expression | Bound) -> Criteria | None:
    """ "Resolved within 7 days"."""
    [length], [limit] = only(Expression, parts), only(Bound, parts)
    return threshold(schema, length, limit) if limit.each else None
