"""Marks the senses that their neighbours make doubtful, so that a reading which rests on one is only offered."""

from collections.abc import Sequence

from milliner.language.chart import Leaf
from milliner.language.lexicon.spans import WORD
from milliner.language.lexicon.values import NEAR
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.naming import singular
from milliner.semantic.catalog import Role

PASSED_OVER = 0.8
"""How much further off than a word's likeliest column another may be, and still be taken without asking."""


def with_doubts(leaves: Sequence[Leaf], schema: Schema) -> list[Leaf]:
    nouns = [leaf for leaf in leaves if leaf.category == "Noun" and not leaf.unsure]
    values = {(leaf.start - gap, leaf.node.field) for leaf in leaves if leaf.category == "Value" for gap in (0, 1)}
    leaves = [  # "customers in Delhi" are of the customer location, if Delhi is one
        leaf._replace(unsure=False) if leaf.category == "Noun" and (leaf.end, leaf.node.field) in values else leaf
        for leaf in leaves
    ]
    counted = {leaf.end for leaf in leaves if leaf.category == "count"}
    counted |= {leaf.end for leaf in leaves if leaf.category == "Value" and leaf.start in counted}
    return [
        leaf._replace(unsure=True)
        if _is_passed_over(leaf, nouns)
        or _is_stray(leaf, nouns, schema)
        or _ends_a_compound(leaf, leaves)
        or _is_what_the_rows_are(leaf, schema)
        or (leaf.start in counted and _is_their_kind(leaf, schema))
        else leaf
        for leaf in leaves
    ]


def _is_their_kind(leaf: Leaf, schema: Schema) -> bool:
    """ "How many units" does not ask for the number of unit types, nor "how many part-timers" for two."""
    field = schema.field(leaf.node.field) if leaf.category == "Noun" else None
    if field is None or field.role is not Role.CATEGORY or not phrase_of(field.label)[1:]:
        return False
    if field.distinct == len(("one", "other")) and len(phrase_of(leaf.text)) < len(phrase_of(field.label)):
        return True
    return schema.is_called(phrase_of(field.label)[-1], "kinds") and not schema.is_called(
        leaf.text, "kinds", "statuses"
    )


def _is_passed_over(leaf: Leaf, nouns: Sequence[Leaf]) -> bool:
    """If the reading with a word's likeliest column fails, that is no reason to answer with a far one."""
    if leaf.category != "Noun" or not leaf.node.field:
        return False
    rivals = (other for other in nouns if (other.start, other.end) == (leaf.start, leaf.end) and other.node.field)
    return any(other.table != leaf.table and leaf.cost > other.cost + PASSED_OVER for other in rivals)


def _ends_a_compound(leaf: Leaf, leaves: Sequence[Leaf]) -> bool:
    """The last word of "steel works" names no customer who happens to have it in their name."""
    is_a_part = leaf.category == "Value" and leaf.text.islower() and leaf.cost >= WORD + NEAR
    return is_a_part and any(other.end == leaf.start and other.category == "Figure" for other in leaves)


def _is_stray(leaf: Leaf, nouns: Sequence[Leaf], schema: Schema) -> bool:
    """In "music genres", a playlist that happens to be called Music says nothing of genres."""
    if leaf.category != "Value" or not leaf.text.islower() or leaf.text in leaf.node.values:
        return False
    tables = {noun.table for noun in nouns if noun.start == leaf.end}
    is_near = any(schema.looks_up(table, leaf.table) or schema.looks_up(leaf.table, table) for table in tables)
    return bool(tables) and not is_near


def _is_what_the_rows_are(leaf: Leaf, schema: Schema) -> bool:
    """Where each row has a seller's id, "sellers" may be all of them, though one platform is called Seller."""
    if leaf.category != "Value" or not leaf.table or singular(leaf.text) == leaf.text:
        return False
    key = schema.field(schema.catalog.entities[leaf.table].key)
    return bool(key and phrase_of(key.label)[:-1] == (singular(leaf.text),))
