"""Words that say what kind of answer is wanted, whichever phrase they are part of. Assembly reads them as marks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from milliner.language.chart import Leaf
from milliner.language.schema import Schema
from milliner.language.tree import Quantity
from milliner.naming import singular

_THEMSELVES = ("much", "along", "rate", "blank", "new")
_KINDS_OF_VERB = ("works", "manages", "buys", "receives")


def marks_of(leaves: Sequence[Leaf], schema: Schema) -> Iterator[str]:
    for before, leaf in pairwise((None, *leaves)):
        if leaf:
            yield from _of_word(leaf, before.category if before else "", schema)


def _of_word(leaf: Leaf, before: str, schema: Schema) -> Iterator[str]:
    category, text = leaf.category, leaf.text.casefold()
    is_vague = category in ("vague", "much") and text in schema.language.names["moneys"]
    marks = {
        category: category in _THEMSELVES,
        "together": category == "together" and before != "Extreme",  # "the highest combined balance" is only a total
        "many": category in ("Excess", "count") and "many" in text,
        "money": is_vague or (category == "absolute" and "absolute" not in text),
        "values": _is_a_columns_plural(leaf, schema),
        "linked": (before, category) == ("Negation", "link"),
        "top": text == "top",
        "total": category == "Figure" and text.startswith("total "),
        "how": (before, category, text) == ("", "ask", "how"),
        "compare": category == "Period" and text.startswith("same "),
    }
    yield from (mark for mark, is_said in marks.items() if is_said)
    if category in ("Verb", "link", "relate", "Owed"):
        yield from (kind for kind in _KINDS_OF_VERB if schema.is_called(text, kind))


def _is_a_columns_plural(leaf: Leaf, schema: Schema) -> bool:
    field = schema.field(leaf.node.column) if leaf.category == "Figure" and isinstance(leaf.node, Quantity) else None
    said = leaf.text.casefold().rpartition(" ")[2]
    label = field.label.casefold() if field else said
    return said != singular(said) in (label.rpartition(" ")[2], label.replace(" ", ""))
