"""Whether a tree has lost something that the question's words put into it."""

from collections.abc import Sequence
from itertools import pairwise

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.chart import Leaf
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    FieldTest,
    MemberSet,
    Quantity,
    Tally,
    Threshold,
    columns_in,
    deciding,
    only,
    walk,
)


def drops_a_word(whole: PartialTree, leaves: Sequence[Leaf], schema: Schema) -> bool:
    """Rule: every-word-counts. A column that was named must be shown, tested, or said to make no difference."""
    nouns = [leaf for leaf in leaves if leaf.category == "Noun" and leaf.node.field and not leaf.node.unit]
    columns = [leaf.node for leaf in nouns if schema.is_generic(leaf.text.split()[-1])]
    counted = {count.members.table for count in only(Tally, whole.figures)}
    wares = [leaf for leaf in nouns if leaf.table in counted and schema.is_called(leaf.text, "goods")]
    kinds = [leaf.node for leaf in nouns if not (schema.is_thing(leaf.node) or leaf in wares[:1])]
    shown = (
        *(m.bare for m in whole.everyone),
        *whole.order,
        *walk(whole, FieldTest),
        *walk(whole, Tally),
        *walk(whole, Aggregation),
    )
    tables = (schema.catalog.entities[m.table] for m in walk(shown, MemberSet) if m.table and not m.field)
    displayed = tuple(MemberSet(entity.name, name) for entity in tables for name in entity.display)
    is_kept = columns_in(tuple(kinds)) <= columns_in(whole) and columns_in(tuple(columns)) <= columns_in(
        (shown, displayed)
    )
    said = " ".join(leaf.category for leaf in leaves if leaf.category != "comma")
    is_dangling = said.endswith("rel be link prep stop")  # "users that are logged in"
    is_dropped = is_dangling or _drops_an_amount(whole, leaves, schema) or _drops_different(whole, leaves, schema)
    is_nobody = said.startswith("who ") and not whole.members and whole.intent == "show"
    return not (is_kept or schema.catalog.books) or is_dropped or is_nobody


def _drops_different(whole: PartialTree, leaves: Sequence[Leaf], schema: Schema) -> bool:
    """ "Different items" are counted, listed or split by, and are not the rows that have one."""
    nouns = (noun.node for word, noun in pairwise(leaves) if (word.category, noun.category) == ("distinct", "Noun"))
    used = (*whole.everyone, *(count.members for count in walk(whole, Tally)))
    is_a_figure = whole.figures and not any(walk(whole, Threshold))
    return bool(is_a_figure) and not all(
        any(schema.is_same(one, m) for m in used if m.table) for one in nouns if one.table
    )


def _drops_an_amount(whole: PartialTree, leaves: Sequence[Leaf], schema: Schema) -> bool:
    """ "What did it cost?" is not answered by a list, nor "the negotiated price" by another price."""
    verbs = [leaf for leaf in leaves if leaf.category == "Verb" and leaf.node.measure and not leaf.node.of_goods]
    opening = [leaf.text.casefold() for leaf in leaves[:1] if leaves[1:] and leaves[1].category in ("aux", "have")]
    if verbs and opening == ["what"] and not (any(walk(whole.figures, Quantity)) or deciding(whole)):
        return True
    costs = [getattr(schema.metric(figure), "polarity", "") == "down" for figure in whole.figures]
    if costs and all(costs) and any(schema.is_called(leaf.text, "gains") for leaf in leaves if leaf.category == "link"):
        return True
    named = (verb.node.measure for verb in verbs if not schema.language.is_a(verb.text, "Trade", "link"))
    amounts = any(walk(whole.figures, Quantity))
    return amounts and not all(columns_in(measure) <= columns_in(whole) for measure in named)
