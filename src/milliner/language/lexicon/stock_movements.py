"""In a log of stock movements, what was sold, issued or received is only some of the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from milliner.language.chart import Leaf
from milliner.language.lexicon.senses import Verb
from milliner.language.lexicon.spans import WORD
from milliner.language.schema import Schema
from milliner.language.tokens import Token, phrase_of
from milliner.language.tree import FieldTest, conjoin, restrict
from milliner.semantic.catalog import Role

SIDES = ("inward", "outward")
_PASSED_OVER = ("link", "relate", "have")


def sides_of(schema: Schema) -> dict[str, FieldTest]:
    """The rows that come in and those that go out, if one column of the table of quantities tells them apart."""
    units, names = schema.concept(["quantity"]), schema.language.names
    for field in schema.catalog.fields_of(units.table) if units else ():
        held = {side: tuple(v for v in field.values if " ".join(phrase_of(v)) in names[side]) for side in SIDES}
        if field.role is Role.CATEGORY and all(held.values()):
            return {side: FieldTest(field.name, values=values) for side, values in held.items()}
    return {}


def with_sides(leaves: list[Leaf], tokens: Sequence[Token], schema: Schema) -> list[Leaf]:
    sides = sides_of(schema)
    said = {at: test for at, token in enumerate(tokens) if (test := _meant(token.word, sides, schema))}
    return [*_restricted(leaves, said, schema), *_added(tokens, said, schema)] if said else leaves


def _meant(word: str, sides: dict[str, FieldTest], schema: Schema) -> FieldTest | None:
    """The values that the word itself names, or else its whole side."""
    for side, test in sides.items():
        if word in schema.language.names[f"{side}_words"]:
            root = schema.language.root
            forms = {root(word), root("sale" if root(word) == "sell" else word)}
            own = tuple(value for value in test.values if root(str(value).casefold()) in forms)
            return replace(test, values=own or test.values)
    return None


def _restricted(leaves: list[Leaf], said: dict[int, FieldTest], schema: Schema) -> Iterator[Leaf]:
    units = schema.concept(["quantity"])
    for leaf in leaves:
        test = said.get(int(leaf.end) - 1)
        if test and leaf.category == "Figure" and leaf.node == units:
            yield leaf._replace(node=restrict(leaf.node, (test,)))
        elif test and leaf.category == "Verb" and leaf.table == schema.tables(test)[0] and not leaf.node.where:
            yield leaf._replace(node=replace(leaf.node, where=conjoin(leaf.node.where, (test,))))
        elif not (test and leaf.category in _PASSED_OVER):
            yield leaf


def _added(tokens: Sequence[Token], said: dict[int, FieldTest], schema: Schema) -> Iterator[Leaf]:
    for at, test in said.items():
        word, table = tokens[at].word, schema.tables(test)[0]
        yield Leaf(at, at + 1, "Value", test, 2 * WORD, word, table)
        yield Leaf(at, at + 1, "Verb", Verb(where=(test,)), 2 * WORD, word, table)
