"""Which of a question's nouns the answer shows, and by which columns."""

from collections.abc import Sequence

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Term, search, tagged
from milliner.reasoners.planner.tokens import phrase_of
from milliner.semantic.catalog import Entity, Role
from milliner.semantic.query import Query

WIDEST_ROW = 12
MARKED = ("group", "asked", "ranked_noun")


def nouns_in(terms: Sequence[Term]) -> list[Term]:
    return [term for term in tagged(terms, "noun") if not term.has("unit")]


def names_a_row(noun: Term, context: Context) -> bool:
    entity = context.catalog.entities[noun.table]
    return noun.entity is not None or (entity.key is not None and noun.name in (entity.key, *entity.display))


def _is_setting(noun: Term, terms: Sequence[Term]) -> bool:
    """Whether a field only sets the scene, as "customers" does in "sales to customers in the West"."""
    if noun.has(*MARKED) or noun.field is None or not (noun.metric or noun.field.role is Role.NAME):
        return False
    place = next(index for index, term in enumerate(terms) if term is noun)
    before, after = terms[:place], terms[place + 1 :]
    if not tagged(before, "amount", "noun"):
        return False
    is_qualified = tagged(before, "amount") and tagged(after, "condition", "period", "membership")
    return bool(
        tagged(before[-1:], "link", "trade", "have") or (is_qualified and tagged(before[-1:], "of", "in", "to"))
    )


def shown_nouns(terms: Sequence[Term]) -> list[Term]:
    """The fields to show, and the tables to show by name because no field of theirs is."""
    nouns = [noun for noun in nouns_in(terms) if not _is_setting(noun, terms)]
    return [noun for noun in nouns if noun.field or noun.has(*MARKED) or _leads(noun, terms)]


def _leads(noun: Term, terms: Sequence[Term]) -> bool:
    """A table's name is asked for when it opens the question, or is one of a list."""
    place = next(index for index, term in enumerate(terms) if term is noun)
    before, after = terms[:place], terms[place + 1 :]
    if tagged(after[:1], "amount") or (tagged(before, "tally", "much") and not tagged(before[-1:], "and", "comma")):
        return False
    if tagged(before[-1:], "and", "comma"):
        return not search("(with|not|trade) both? entity (and|comma)+$", before)
    return not tagged(before, "noun", "amount", "not") and not any(
        term.table == noun.table for term in tagged(after, "aggregate")
    )


def dimensions_of(terms: Sequence[Term], query: Query, context: Context) -> list[str]:
    shown = [noun for noun in shown_nouns(terms) if not (noun.has("time") and noun.has("group") and query.grain)]
    names = [name for noun in shown for name in _grouped_by(noun, shown, context)]
    return list(dict.fromkeys(names + [term.field.name for term in tagged(terms, "contrast") if term.field]))


def _grouped_by(noun: Term, shown: Sequence[Term], context: Context) -> list[str]:
    """A table whose fields are shown needs its key too, unless they tell its rows apart."""
    entity = noun.entity
    if entity is None:
        return [noun.name, *_names_beside(noun, context)]
    own = [other.field for other in shown if other.field and context.target(other.field).table == entity.name]
    if own:
        is_unique = any(field.distinct == entity.rows or field.role is Role.KEY for field in own)
        return [entity.key] if entity.key and not is_unique and not noun.has("group") else []
    if not entity.display and not entity.key:
        raise Unclear(f"Nothing names the {entity.label} one by one. {context.session()}")
    return _naming(entity, context)


def _names_beside(noun: Term, context: Context) -> tuple[str, ...]:
    """Where "branch" is a bank's branch id, a person wants the bank's name too."""
    owner = context.catalog.entities[context.target(noun.field).table] if noun.field else None
    if owner is None or noun.field is None or context.target(noun.field).name != owner.key:
        return ()
    is_said = (
        context.language.stems(phrase_of(noun.text))[-1:] == context.language.stems(phrase_of(noun.field.label))[-1:]
    )
    return () if is_said else owner.display


def _naming(entity: Entity, context: Context) -> list[str]:
    """A lookup table with no name for its rows but one description, such as a product line, goes by that."""
    described = [field.name for field in context.catalog.fields_of(entity.name) if field.role is not Role.KEY]
    is_described = not entity.display and len(described) == 1 and not entity.time
    return described if is_described and context.catalog.fields[described[0]].distinct == entity.rows else [entity.name]


def columns_of(noun: Term, shown: Sequence[Term], terms: Sequence[Term], context: Context) -> list[str]:
    fields = [field.name for field in context.catalog.fields_of(noun.table)]
    if tagged(terms, "everything") and names_a_row(noun, context):
        return fields
    if noun.entity is None:
        return [noun.name]
    is_the_subject = noun is shown[0] and noun.has("plural")
    if not is_the_subject and any(other.field and other.table == noun.table for other in shown):
        return []
    if noun.entity.display:
        return list(noun.entity.display)
    return fields[:WIDEST_ROW] if noun is shown[0] else [noun.entity.key or fields[0]]
