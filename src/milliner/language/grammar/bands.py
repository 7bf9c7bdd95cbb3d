"""Bands of a number: "age bands of under 30, 30-49 and 50+"."""

from math import inf

from milliner.language.chart import rule
from milliner.language.grammar.bounds import Bound
from milliner.language.grammar.clauses import Clause
from milliner.language.lexicon import Numeral
from milliner.language.schema import Schema
from milliner.language.tree import Expression, MemberSet

Range = tuple[float, float]
"""Both ends are in it."""


@rule("Range", "Number to? Number", cost=0)
def closed(_: Schema, low: Numeral, high: Numeral) -> Range | None:
    return (low.value, high.value) if low.value < high.value else None


@rule("Range", "Bound", cost=0)
def open_ended(_: Schema, limit: Bound) -> Range | None:
    if len(limit.values) != 1 or limit.op == "is":
        return None
    edge = limit.values[0] + {"gt": 1, "lt": -1}.get(limit.op, 0)
    return (edge, inf) if limit.op in ("gt", "gte") else (-inf, edge)


@rule("Ranges", "Range comma? and? Range", "Range comma? and? Ranges", cost=-0.6)
def adjoining(_: Schema, first: Range, rest: Range | tuple[Range, ...]) -> tuple[Range, ...] | None:
    """They may share an end, which goes to the higher one, but leave no gap."""
    others = rest if isinstance(rest[0], tuple) else (rest,)
    return (first, *others) if 0 <= others[0][0] - first[1] <= 1 else None


@rule(
    "Noun", "Figure band of|comma|open? Ranges Unit? close?", "band of Figure comma|open? Ranges Unit? close?", cost=-1
)
def banded(schema: Schema, measure: Expression, ranges: tuple[Range, ...], unit: str | None) -> MemberSet | None:
    field = schema.field(getattr(measure, "column", None))
    if field is None or measure.where or (unit and not schema.is_in(field.label, unit)):
        return None
    edges = [low for low, _ in ranges if low not in (-inf, 0)] + [ranges[-1][1] + 1] * (ranges[-1][1] != inf)
    return MemberSet(field.table, f"band({field.name}, {', '.join(map(str, edges))})")


@rule("Clause", "prep Noun", cost=-0.5)
def in_bands(_: Schema, members: MemberSet) -> Clause | None:
    return Clause("by", members) if (members.field or "").startswith("band(") else None
