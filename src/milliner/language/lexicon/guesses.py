"""What a word that the data lacks may stand for. A reading that rests on one of these is only ever offered."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from milliner.language.chart import Leaf
from milliner.language.lexicon.senses import Verb
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import Expression, FieldTest, MemberSet, Not
from milliner.language.usual_figures import figures_of, usual_figures
from milliner.naming import singular
from milliner.notes import Note, basis
from milliner.semantic.catalog import Field, Role

GUESSED = "guessed-word"
"""The code of the note that says what such a word was taken for, and of the clarification that offers it."""
IN_A_HEADER, ROWS, USUAL_FIGURE, COLUMN, NEXT = 0.5, 0.6, 0.7, 0.9, 0.01
MOST_TABLES, MOST_COLUMNS, MOST_VALUES, SHORTEST_STEM = 6, 8, 40, 4


def is_lacking(word: str, schema: Schema) -> bool:
    """It is a figure with a meaning of its own, such as profit, so nothing else in the data will do for it."""
    return singular(word) in schema.concept_words and not schema.is_called(word, "turnover")


def guessed(word: str, meaning: str) -> Note:
    return basis(GUESSED, f'"{word}" was read as {meaning}.', words=word, meaning=meaning)


def guesses(word: str, at: int, named: Sequence[Leaf], schema: Schema, *, is_a_breakdown: bool) -> Iterator[Leaf]:
    """A table's rows, its usual figure, or one of the columns that the question's other words do not name."""
    others = [leaf for leaf in named if not leaf.start <= at < leaf.end]
    return _leaves(word, at, _candidates(word, others, schema, is_a_breakdown=is_a_breakdown), schema)


def within_headers(word: str, at: int, schema: Schema) -> Iterator[Leaf]:
    root = schema.language.root
    roots = {root(other) for other in (word, *schema.language.stand_ins(word))}
    headed = ((field, phrase_of(field.label)) for field in schema.catalog.fields.values())
    fields = [f for f, words in headed if any(root(each) in roots or is_akin(word, each) for each in words)]
    fields.sort(key=lambda field: (root(word) not in map(root, phrase_of(field.label)), field.role is Role.KEY))
    nodes = (
        schema.amount_in(f) if f.role is Role.MEASURE else MemberSet(f.table, f.name) for f in fields[:MOST_COLUMNS]
    )
    return _leaves(word, at, _priced(nodes, IN_A_HEADER), schema)


def akin_values(word: str, at: int, schema: Schema) -> Iterator[Leaf]:
    """ "Rained" may be Rainy, and "refunded" a column that says whether there was a refund."""
    kinds = (field for field in schema.catalog.fields.values() if field.role is Role.CATEGORY)
    for field in kinds:
        flag = schema.flag(field) if any(is_akin(word, each) for each in phrase_of(field.label)) else None
        values = field.values if len(field.values) <= MOST_VALUES else ()
        akin = (value for value in values if any(is_akin(word, each) for each in phrase_of(value)))
        for test in [flag] if flag else [FieldTest(field.name, values=(value,)) for value in akin][:2]:
            note = guessed(word, field.label if flag else str(test.values[0]))
            yield Leaf(at, at + 1, "Flag" if flag else "Value", test, IN_A_HEADER, word, field.table, note)
            yield Leaf(at, at + 1, "Verb", Verb(where=(test,)), ROWS, word, field.table, note)


def flags(word: str, at: int, schema: Schema) -> Iterator[Leaf]:
    """An "attendance rate" may be of any column that says yes or no."""
    fields = [field for field in schema.catalog.fields.values() if schema.flag(field)]
    for place, field in enumerate(_most_like(word, fields)):
        note = guessed(word, field.label)
        leaf = Leaf(at, at + 1, "Flag", flag := schema.flag(field), IN_A_HEADER + NEXT * place, word, field.table, note)
        is_opposite = flag and schema.is_called(word, "ills") != schema.is_called(field.label, "ills")
        yield leaf._replace(category="Adjective", node=(Not((flag,)),)) if flag and is_opposite else leaf


def is_akin(word: str, other: str) -> bool:
    """They start alike, and differ only in what may be an ending."""
    shared = sum(1 for _ in takewhile(bool, map(eq, word, other)))
    return (
        shared >= SHORTEST_STEM
        and shared + 2 >= min(len(word), len(other))
        and shared * 2 >= max(len(word), len(other))
    )


def _leaves(
    word: str, at: int, senses: Iterable[tuple[MemberSet | Expression, float]], schema: Schema
) -> Iterator[Leaf]:
    restater, plural = Restater(schema), schema.language.is_plural(word)
    for node, cost in senses:
        if isinstance(node, MemberSet):
            category, meaning = "Noun", restater.noun(node)
            node = MemberSet(node.table, node.field, plural=plural)
        else:
            category, meaning = "Figure", restater.measure(node)
        yield (leaf := Leaf(at, at + 1, category, node, cost, word, schema.tables(node)[0], guessed(word, meaning)))
        if isinstance(node, Expression) and (
            schema.language.is_participle(word) or schema.language.is_a(word, "Trade")
        ):
            yield leaf._replace(category="Verb", node=Verb(leaf.table, measure=node))


def _candidates(
    word: str, named: Sequence[Leaf], schema: Schema, *, is_a_breakdown: bool
) -> Iterator[tuple[MemberSet | Expression, float]]:
    near = list(dict.fromkeys(leaf.table for leaf in named))[:1]
    tables = _tables(near, schema)
    if not is_a_breakdown:
        looked_up = {one.partition(".")[0] for one in schema.references.values()}
        yield from _priced((MemberSet(table) for table in tables if table not in looked_up), ROWS)
        yield from _priced((MemberSet(table) for table in tables if table in looked_up), USUAL_FIGURE)
        yield from _priced(usual_figures(schema, near), USUAL_FIGURE)
    if schema.catalog.books or (is_a_breakdown and schema.is_word(word)):
        return  # a column of states would be called so
    taken = {getattr(leaf.node, name, None) for leaf in named for name in ("field", "column")}
    fields = [field for table in tables for field in schema.catalog.fields_of(table) if field.name not in taken]
    kinds = [f for f in fields if f.role in (Role.CATEGORY, Role.NAME) and (f.distinct or 0) > 1 and not f.secret]
    yield from _priced((MemberSet(field.table, field.name) for field in _most_like(word, kinds)), COLUMN)
    amounts = [] if is_a_breakdown else _most_like(word, [field for field in fields if field.role is Role.MEASURE])
    yield from _priced(figures_of(schema, amounts), COLUMN)


def _tables(near: Sequence[str], schema: Schema) -> list[str]:
    """Those that are linked to what the question names come first, and then the largest."""

    def is_linked(table: str) -> bool:
        return any(schema.looks_up(table, other) or schema.looks_up(other, table) for other in near)

    actual = (entity for entity in schema.catalog.entities.values() if not entity.scenario)
    ordered = sorted(actual, key=lambda e: (e.is_secondary, e.name not in near, not is_linked(e.name), -e.rows))
    return [entity.name for entity in ordered[:MOST_TABLES]]


def _priced(nodes: Iterable[MemberSet | Expression], cost: float) -> Iterator[tuple[MemberSet | Expression, float]]:
    return ((node, cost + NEXT * place) for place, node in enumerate(nodes))


def _most_like(word: str, fields: Sequence[Field]) -> list[Field]:
    from rapidfuzz.fuzz import partial_ratio

    return sorted(fields, key=lambda field: -partial_ratio(word, field.label.lower(), score_cutoff=70))[:MOST_COLUMNS]
