"""A doubted reading with another figure in place of its own, which is the part that is most often misread."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.validation import validated
from milliner.language.lexicon.guesses import GUESSED, guessed
from milliner.language.reading import Reading, reading_of
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Expression,
    Quantity,
    QuestionTree,
    Senseless,
    Tally,
    restrict,
    rewrite,
    unrestricted,
    walk,
)
from milliner.language.usual_figures import figures_of
from milliner.semantic.catalog import Role

MOST_FIGURES = 20


def variations(reading: Reading, schema: Schema, restater: Restater) -> Iterator[Reading]:
    plain = (each for each in walk(reading.question, Expression) if isinstance(each, Quantity | Tally))
    old = next(map(unrestricted, plain), None)
    if old is None or schema.catalog.books or getattr(schema.field(getattr(old, "column", None)), "first", None):
        return
    for new in islice(_figures(reading.question, old, schema), MOST_FIGURES):
        try:
            question = validated(PartialTree(**vars(_swapped(reading.question, old, new))), schema).question
            varied = reading_of(question, schema, restater)
        except Senseless:
            continue
        said, meaning = restater.measure(old), restater.measure(new)
        is_a_guess = any(note.code == GUESSED and note.fields["meaning"] == said for note in reading.notes)
        notes = (
            guessed(note.fields["words"], meaning) if note.code == GUESSED and note.fields["meaning"] == said else note
            for note in reading.notes
            if note.code != "default-metric"
        )
        yield replace(
            varied,
            notes=tuple(notes),
            leaves=reading.leaves,
            cost=reading.cost,
            is_varied=True,
            is_partial=reading.is_partial or not is_a_guess,  # a figure that was named is passed over
        )


def _figures(question: QuestionTree, old: Expression, schema: Schema) -> Iterator[Expression]:
    """Those of its own table, and then of any other that the rest of the question can be asked of."""
    home, rest = schema.home(old), schema.tables(_swapped(question, old, Expression()))
    actual = (
        entity.name for entity in schema.catalog.entities.values() if not (entity.scenario or entity.is_secondary)
    )
    others = (table for table in actual if table != home and all(schema.looks_up(table, other) for other in rest))
    for table in (home, *others):
        columns = (field for field in schema.catalog.fields_of(table) if field.role is Role.MEASURE)
        yield from (new for new in (Tally(schema.rows(table)), *figures_of(schema, columns)) if new != old)


def _swapped(question: QuestionTree, old: Expression, new: Expression) -> QuestionTree:
    def swap(node: object) -> object:
        if isinstance(node, Aggregation) and isinstance(node.of, Aggregation | Tally) and not node.per:
            return restrict(node.of, node.where) if node.function == "sum" else node
        return restrict(new, node.where) if isinstance(node, Expression) and unrestricted(node) == old else node

    return rewrite(question, swap)
