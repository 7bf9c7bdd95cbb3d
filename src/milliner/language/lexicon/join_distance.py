"""Prices each sense of a word by how far its table is from those of the question's other words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from milliner.language.chart import Leaf, Position
from milliner.language.lexicon.owners import Owners
from milliner.language.schema import Schema
from milliner.language.tokens import Token, phrase_of
from milliner.naming import singular
from milliner.semantic.compiler.binding.routes import MANY

OTHER_SIDE = 0.9
"""What it costs to take "payments received" for the payments made, or a pivot table for its rows."""


def by_nearness(schema: Schema, leaves: list[Leaf], tokens: Sequence[Token]) -> list[Leaf]:
    """Of a word's senses, those in tables near to the other words' come first."""
    opposed = _other_sides(schema, tokens)
    headers = schema.vocabulary.headers
    secondary = {*headers.get("summary", ()), *headers.get("uncleaned", ()), "summary"}
    if secondary.isdisjoint(singular(token.word) for token in tokens):
        copies = {name for name, entity in schema.catalog.entities.items() if entity.is_secondary}
        leaves = [leaf._replace(unsure=leaf.unsure or leaf.table in copies) for leaf in leaves]
        opposed |= copies
    leaves = [
        leaf._replace(cost=leaf.cost + OTHER_SIDE * (leaf.table in opposed or _is_the_other_end(schema, leaf, tokens)))
        for leaf in (*leaves, *_copies(schema, leaves))
        if not _is_anothers_identifier(schema, leaf, leaves)
    ]
    owners = Owners(schema, leaves, tokens)
    leaves = list(owners.bound())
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
        owner = owners.likeliest(start, end)
        return (sum(gaps) / len(gaps) if gaps else 0) + (
            min(3 * _gap(schema, owner, table), 0.9) if owner else _unlikely(schema, table, spans.get((start, end), {}))
        )

    far = {(leaf.start, leaf.end, leaf.table): 0.0 for leaf in leaves if leaf.table}
    far = {(start, end, table): remoteness(table, start, end) for start, end, table in far}
    least = {span[:2]: min(cost for other, cost in far.items() if other[:2] == span[:2]) for span in far}
    return [
        leaf._replace(cost=leaf.cost + far[leaf.start, leaf.end, leaf.table] - least[leaf.start, leaf.end])
        if leaf.table
        else leaf
        for leaf in leaves
    ]


def _other_sides(schema: Schema, tokens: Sequence[Token]) -> set[str]:
    """Of tables whose names differ only by a participle, those that the question passes over by saying another's."""
    said = {token.word for token in tokens}
    sides: dict[frozenset[str], dict[str, bool]] = defaultdict(dict)
    for entity in schema.catalog.entities.values():
        words = frozenset(phrase_of(entity.label))
        if participles := set(filter(schema.language.is_participle, words)):
            sides[words - participles][entity.name] = participles <= said
    return {table for alike in sides.values() if any(alike.values()) for table in alike if not alike[table]}


def _is_the_other_end(schema: Schema, leaf: Leaf, tokens: Sequence[Token]) -> bool:
    """What goes "from Leeds" does not have Leeds as its destination."""
    kind = leaf.category == "Value" and {"from": "destinations", "to": "origins"}.get(tokens[int(leaf.start) - 1].word)
    return bool(kind and schema.is_called(leaf.node.field.partition(".")[2], kind))


def _copies(schema: Schema, leaves: Sequence[Leaf]) -> Iterator[Leaf]:
    """A table that is spoken of may keep its own "claim date", which need not agree with that of the claims."""
    nouns = [leaf for leaf in leaves if leaf.category in ("Noun", "Date")]
    named = dict.fromkeys(leaf.table for leaf in nouns if not leaf.node.field and leaf.cost < 1)
    known = {(leaf.start, leaf.end, leaf.node.field) for leaf in nouns}
    for leaf in nouns:
        field = schema.field(leaf.node.field)
        if field is None or field.table.removesuffix("s") not in field.short.split("_"):
            continue
        for copy in filter(None, (schema.field(f"{table}.{field.short}") for table in named)):
            is_new = (leaf.start, leaf.end, copy.name) not in known and copy.name not in schema.references
            if is_new and schema.looks_up(copy.table, field.table):
                yield leaf._replace(table=copy.table, node=replace(leaf.node, table=copy.table, field=copy.name))


def _is_anothers_identifier(schema: Schema, leaf: Leaf, leaves: Sequence[Leaf]) -> bool:
    """The number in "claim number" is no policy's, if claims have one of their own."""
    if not leaf.table or leaf.text.casefold().removesuffix("s") not in schema.language.names["identifiers"]:
        return False
    nouns = [other for other in leaves if other.category == "Noun"]
    owners = {(other.start, other.table) for other in nouns if other.end == leaf.start and not other.node.field}
    tables = {other.table for other in nouns if other.end == leaf.end and (other.start, other.table) in owners}
    return bool(tables) and leaf.table not in tables


def _unlikely(schema: Schema, table: str, rivals: Iterable[str]) -> float:
    """With nothing to say whose country is meant, it is the customer's and not the supplier's or the employee's."""
    has_buyers = any(schema.is_called(other, "buyers") for other in rivals)
    return 0.45 * (
        has_buyers and not schema.is_called(table, "buyers") and bool(schema.catalog.entities[table].display)
    )


def _gap(schema: Schema, table: str, other: str) -> float:
    joins = min(schema.routes.distance(table, other), schema.routes.distance(other, table))
    return 0.2 * joins if joins < MANY else 0.8
