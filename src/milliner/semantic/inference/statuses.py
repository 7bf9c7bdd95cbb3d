"""Finds the members that mark a row as having come to nothing, and which rows and amounts they speak of."""

from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import keyed_thing


def find_void_members(draft: CatalogDraft) -> None:
    for field in list(draft.fields.values()):
        if void := tuple(value for value in field.values if value.strip().casefold() in draft.vocabulary.void):
            draft.revise_field(field.name, void=void, status_of=_part_of_row(field, draft))
    for table, entity in draft.entities.items():
        is_dated = entity.time is not None and draft.fields[entity.time].table == table
        is_of_lines = draft.lexicon.ends(draft.subject(table), "per_line", "breakdown", "document")
        draft.revise_entity(table, stands_alone=is_dated and not is_of_lines and not draft.is_of_books(table))


def _part_of_row(status: Field, draft: CatalogDraft) -> tuple[str, ...] | None:
    """A claim status beside a claim amount says nothing of the premium."""
    thing, fields = draft.headers[status.name][:-1], draft.fields_of(status.table)
    part = [field for field in fields if thing and draft.headers[field.name][: len(thing)] == thing]
    is_own = set(thing) <= {*draft.subject(status.table), *keyed_thing(status.table, draft)}
    if is_own or draft.lexicon.has(thing, "document", "either_way") or all(f.role is not Role.MEASURE for f in part):
        return None
    return tuple(field.name for field in part)
