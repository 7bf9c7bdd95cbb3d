"""Whether the best reading of a question is well enough backed to be answered, or is only to be offered."""

from collections.abc import Sequence

from milliner.language.lexicon import Scan
from milliner.language.loose_readings import is_loose
from milliner.language.passed_over import passes_over_the_data
from milliner.language.reading import Reading, Unresolved
from milliner.language.repairs import NOT_SURE, STRAINED_READING
from milliner.language.schema import Schema
from milliner.language.signs import SIGNS, Scrutiny, strain, weakest_word
from milliner.language.tokens import phrase_of
from milliner.language.tree import Aggregation, Expression, Quantity, columns_in
from milliner.language.usual_figures import is_usual

RISKY = 1.5
"""What the signs against a reading may add up to. See "When it asks" in docs/questions.md."""
FORCED = 3.0
"""With more strain than this, it would be too much to say that the question was followed."""
UNCERTAIN, NOT_CERTAIN = "uncertain-reading", "I think I follow, but I am not certain."
OF_AN_EDIT = (strain, weakest_word)
"""A follow-up is judged on its own words. The rest of its reading was settled before."""


def doubt_about(
    text: str, readings: Sequence[Reading], scan: Scan, schema: Schema, *, is_trimmed: bool, is_an_edit: bool
) -> Unresolved | None:
    """`is_trimmed` is set if a remark was set aside, which may have held the figure that had to be guessed."""
    best, offered = readings[0], tuple(readings)
    if unsure := next((leaf.text.strip("?!., ") for leaf in best.leaves if leaf.unsure), None):
        return Unresolved("near-words", f'I am not sure what "{unsure}" means in this data.', unsure, offered)
    is_a_stretch = best.guessed and (is_trimmed or not _is_usual(best.guessed, schema) or _names_another(best, schema))
    if is_a_stretch or is_loose(best, schema) or passes_over_the_data(text, best, scan, schema):
        return Unresolved(STRAINED_READING, NOT_SURE, "", offered)
    seen = Scrutiny(text, best, scan, schema)
    risk = sum(SIGNS[sign] * sign(seen) for sign in (OF_AN_EDIT if is_an_edit else SIGNS))
    if risk <= RISKY or _words(text) == _words(best.text):
        return None
    is_forced = strain(seen) > FORCED
    return Unresolved(*((STRAINED_READING, NOT_SURE) if is_forced else (UNCERTAIN, NOT_CERTAIN)), "", offered)


def _words(text: str) -> list[str]:
    return [word for word in phrase_of(text) if word not in ",.?!"]


def _is_usual(figure: Expression, schema: Schema) -> bool:
    """It is what such data is kept for, or the only thing that a bare number could be."""
    if not isinstance(figure, Quantity):
        return not isinstance(figure, Aggregation)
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
