"""Whether the best reading of a question is well enough backed to be answered, or is only to be offered."""

from collections.abc import Sequence

from milliner.language.chart import Leaf
from milliner.language.lexicon import Scan
from milliner.language.lexicon.function_words import SHADOWED
from milliner.language.lexicon.senses import UNLIKELY, UNUSUAL
from milliner.language.lexicon.spans import WORD
from milliner.language.loose_readings import is_loose
from milliner.language.passed_over import passes_over_the_data
from milliner.language.reading import Reading, Unresolved
from milliner.language.repairs import NOT_SURE, STRAINED_READING
from milliner.language.schema import Schema
from milliner.language.search import CLOSE
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Expression,
    Quantity,
    columns_in,
)
from milliner.language.usual_figures import is_usual

STRAINED = 1.75
"""A reading that costs this much beyond the cheapest senses of its words is only offered."""
PER_WORD = 0.05
"""About what the plainest rule costs, so that a long question is not strained for its length."""
INVOLVED, IRREGULAR = 2.9, 1.15
"""Small liberties add up. A reading that costs this much in all, and this much beyond exact names and the plainest
rules, is wrong about one time in seven, so it too is only offered."""
SUSPECT = 2.4
"""In place of `INVOLVED`, if a plainer reading was thrown out or this one is somewhat strained."""
LESS_LIKELY = 0.25
"""How much more than another a sense of a word may cost, and be as likely."""


def doubt_about(
    text: str, readings: Sequence[Reading], scan: Scan, schema: Schema, *, is_trimmed: bool
) -> Unresolved | None:
    """`is_trimmed` is set if a remark was set aside, which may have held the figure that had to be guessed."""
    best, offered = readings[0], tuple(readings)
    is_a_stretch = best.guessed and (is_trimmed or not _is_usual(best.guessed, schema) or _names_another(best, schema))
    is_weak = (
        is_loose(best, schema) or passes_over_the_data(text, best, scan, schema) or _falls_back(best, scan, schema)
    )
    is_involved = best.is_sure and _is_involved(best, scan, schema) and phrase_of(text) != phrase_of(best.text)
    if _strain(best, scan) > STRAINED or is_a_stretch or is_weak or is_involved:
        return Unresolved(STRAINED_READING, NOT_SURE, "", offered)
    unsure = next((leaf.text.strip("?!., ") for leaf in best.leaves if leaf.unsure), None)
    message = f'I am not sure what "{unsure}" means in this data.'
    return Unresolved("near-words", message, unsure, offered) if unsure else None


def _is_involved(reading: Reading, scan: Scan, schema: Schema) -> bool:
    """To call a table by its name in the singular, a column "name", or a metric by its label is no liberty."""
    nouns = (leaf for leaf in reading.leaves if leaf.category == "Noun")
    plainest = (leaf for leaf in nouns if schema.is_row(leaf.node) or schema.is_generic(leaf.text))
    cost = reading.cost - UNLIKELY * bool(reading.guessed)  # whether the figure may be guessed is judged apart
    cost -= sum(min(leaf.cost, _cheapest(leaf, scan), 4 * WORD) - WORD for leaf in plainest)
    cost -= sum(leaf.cost - WORD for leaf in reading.leaves if _is_a_label(leaf, schema))
    again = (
        leaf
        for at, leaf in enumerate(reading.leaves)
        if leaf.table and leaf.node in (o.node for o in reading.leaves[:at])
    )
    cost -= sum(leaf.cost - WORD for leaf in again)  # what is named twice is no more in doubt
    plain = sum(PER_WORD + WORD * bool(leaf.table or leaf.category in ("Period", "Number")) for leaf in reading.leaves)
    is_suspect = reading.is_second_best or _strain(reading, scan) > UNUSUAL
    return cost > max(SUSPECT if is_suspect else INVOLVED, plain + IRREGULAR)


def _is_a_label(leaf: Leaf, schema: Schema) -> bool:
    metric = schema.metric(leaf.node) if leaf.category == "Figure" else None
    return metric is not None and phrase_of(metric.label) == phrase_of(leaf.text)


def _cheapest(used: Leaf, scan: Scan) -> float:
    return min((leaf.cost for leaf in scan.leaves if leaf.table and leaf[:2] == used[:2]), default=0)


def _strain(reading: Reading, scan: Scan) -> float:
    def unavoidable(used: Leaf) -> float:
        if not used.table:
            return used.cost * (used.category in ("Period", "Number"))
        return max(CLOSE, _cheapest(used, scan))

    return reading.cost - sum(PER_WORD + unavoidable(leaf) for leaf in reading.leaves)


def _is_usual(figure: Expression, schema: Schema) -> bool:
    """It is what such data is kept for, or the only thing that a bare number could be."""
    if not isinstance(figure, Quantity):
        return True
    is_planned = any(metric.plans == figure.metric for metric in schema.catalog.metrics.values() if metric.plans)
    return (
        is_planned or is_usual(schema, figure) or schema.is_money(figure) or schema.is_age(schema.field(figure.column))
    )


def _names_another(reading: Reading, schema: Schema) -> bool:
    """Beside a membership level, "the level" is not whatever figure is usual."""
    said = {leaf.text.casefold() for leaf in reading.leaves if leaf.category == "vague"}
    said -= {*schema.language.names["amounts"], *schema.language.names["moneys"]}
    unused = (field for field in schema.catalog.fields.values() if field.short not in columns_in(reading.guessed))
    return any(said.intersection(phrase_of(field.label)) for field in unused)


def _falls_back(reading: Reading, scan: Scan, schema: Schema) -> bool:
    """The plainest reading made no sense, and this one makes some only by giving a word a less likely meaning."""

    def is_less_likely(used: Leaf) -> bool:
        others = (leaf for leaf in scan.leaves if leaf[:2] == used[:2] and not leaf.unsure)
        rivals = (leaf for leaf in others if leaf.table or (leaf.category == "link" and used.cost > SHADOWED))
        meanings = (leaf for leaf in rivals if leaf.table != used.table or leaf.category == used.category)
        return any(used.cost > leaf.cost + LESS_LIKELY for leaf in meanings)

    words = (leaf for leaf in reading.leaves if leaf.category not in ("Period", "Number"))
    return reading.is_second_best and any(is_less_likely(leaf) for leaf in words if not _is_a_label(leaf, schema))
