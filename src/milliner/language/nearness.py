"""Prices each sense of a word by how far its table is from those of the question's other words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from milliner.language.chart import Leaf, Position
from milliner.language.schema import Schema
from milliner.language.tokens import Token
from milliner.semantic.compiler.routes import MANY


def by_nearness(schema: Schema, leaves: list[Leaf], tokens: Sequence[Token]) -> list[Leaf]:
    """Of a word's senses, those in tables near to the other words' come first."""
    spans: dict[tuple[Position, Position], dict[str, float]] = defaultdict(dict)
    for leaf in sorted(
        (leaf for leaf in leaves if leaf.table and leaf.category != "Verb"), key=lambda leaf: -leaf.cost
    ):
        spans[leaf.start, leaf.end][leaf.table] = leaf.cost

    def remoteness(table: str, start: Position, end: Position) -> float:
        others = (tables for (first, last), tables in spans.items() if last <= start or first >= end)
        gaps = [
            min(_gap(schema, table, other) + cost - min(tables.values()) for other, cost in tables.items())
            for tables in others
        ]
        if tokens[int(start) - 1].word == "to":  # "sold to France"
            return 3 * _unlikely(schema, table, spans.get((start, end), {})) + min(gaps, default=0)
        owner = _owner(start, end, tables, tokens)
        return (sum(gaps) / len(gaps) if gaps else 0) + (
            min(3 * _gap(schema, owner, table), 0.9) if owner else _unlikely(schema, table, spans.get((start, end), {}))
        )

    nouns = sorted(
        (leaf for leaf in leaves if leaf.category == "Noun" and not leaf.node.field and leaf.cost < 1),
        key=lambda leaf: (leaf.start, leaf.cost - leaf.end),
    )
    tables = [leaf for at, leaf in enumerate(nouns) if not any(other.end > leaf.start for other in nouns[:at])]

    far = {(leaf.start, leaf.end, leaf.table): 0.0 for leaf in leaves if leaf.table}
    far = {(start, end, table): remoteness(table, start, end) for start, end, table in far}
    least = {span[:2]: min(cost for other, cost in far.items() if other[:2] == span[:2]) for span in far}
    return [
        leaf._replace(cost=leaf.cost + far[leaf.start, leaf.end, leaf.table] - least[leaf.start, leaf.end])
        if leaf.table
        else leaf
        for leaf in leaves
    ]


def _unlikely(schema: Schema, table: str, rivals: Iterable[str]) -> float:
    """With nothing to say whose country is meant, it is the customer's and not the supplier's or the employee's."""
    has_buyers = any(schema.is_called(other, "buyers") for other in rivals)
    return 0.45 * (
        has_buyers and not schema.is_called(table, "buyers") and bool(schema.catalog.entities[table].display)
    )


def _gap(schema: Schema, table: str, other: str) -> float:
    joins = min(schema.routes.distance(table, other), schema.routes.distance(other, table))
    return 0.2 * joins if joins < MANY else 0.8


def _owner(start: Position, end: Position, tables: Sequence[Leaf], tokens: Sequence[Token]) -> str | None:
    """The table that some words most likely belong to: the next if "of" leads to it, or else the last in the sentence,
    or else the first that was named."""
    earlier, later = [t for t in tables if t.end <= start], [t for t in tables if t.start >= end]
    if later:
        between = [token.word for token in tokens[int(end) : int(later[0].start)]]
        if not earlier or ({"of", "for"} & set(between) and not {"?", ".", "number"} & set(between)):
            return later[0].table
    is_same_sentence = earlier and not any(
        token.word in ("?", ".") for token in tokens[int(earlier[-1].end) : int(start)]
    )
    return earlier[-1 if is_same_sentence else 0].table if earlier else None
