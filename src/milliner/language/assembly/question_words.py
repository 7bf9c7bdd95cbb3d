"""Whom or what "who", "when", "where" and "all the details" ask for."""

from collections.abc import Iterator

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import FEW, Schema
from milliner.language.tree import (
    NEWNESS,
    During,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Rank,
    Senseless,
    Threshold,
    only,
    restrict,
    senseless,
    walk,
    without,
)  # fmt: skip
from milliner.language.usual_figures import MOST_GUESSES
from milliner.semantic.catalog import Field, Role

UNTOLD = 2.0
"""Enough that a reading is only offered."""


def with_subject(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    marks, tables = draft.marks, schema.tables(draft)
    about = [m for m in (*draft.members, *(c.members for c in only(Has, draft.where))) if m.table]
    if any(m.implied and not only(Rank, m.where) for m in draft.everyone) and not marks & {"listing", "which", "who"}:
        raise Senseless
    if "everything" in marks:
        table = next((m.table for m in about), None) or next(iter(tables), None) or next(iter(schema.catalog.entities))
        fields = [field for field in schema.catalog.fields_of(table) if not field.secret]
        yield draft.plus(members=_columns(fields)) if not draft.figures else senseless()
    elif "when" in marks and not any(members.unit for members in draft.members):
        yield from _when(draft, schema)
    elif "who" in marks and not draft.members:
        known = _people(draft, schema)
        for place, people in enumerate(known or _named(draft, schema)):
            own = tuple(c for c in draft.where if isinstance(c, Rank | Threshold | Not | Has))
            rest = tuple(c for c in draft.where if c not in own)
            yield draft.but(members=(restrict(people, own),), where=rest).plus(0.1 * place + UNTOLD * (not known))
    elif "who" in marks and all(schema.is_event(m) or _is_named(m, draft, schema) for m in draft.members):
        yield from (draft.plus(0.1 * place, members=(one,)) for place, one in enumerate(_people(draft, schema)))
    elif (
        "location" in marks
        and "which" not in marks
        and not any(schema.is_called(m.field or m.table, "places") for m in draft.members)
    ):
        places = [
            f for table in tables[:1] for f in schema.catalog.fields_of(table) if schema.is_called(f.label, "places")
        ]
        places = [field for field in places if field.role is not Role.KEY]
        yield draft.plus(members=_columns(places)) if places and not draft.figures else senseless()
    elif (
        len(draft.members) == 1
        and not draft.figures
        and schema.is_event(draft.members[0])
        and schema.is_row(draft.members[0])
    ):
        told = [
            c for c in without(During, draft.members[0].where + draft.where) if getattr(c, "measure", None) != NEWNESS
        ]
        is_tally = not (marks & {"listing", "which"} or told or draft.names_columns(schema))
        yield draft.plus(1.3 * is_tally)
    else:
        yield draft


def _people(draft: PartialTree, schema: Schema) -> list[MemberSet]:
    """Staff sell and manage, and customers buy. With any other verb, either may be meant."""
    tables = schema.tables(draft)
    manager = schema.called("managers", tables) if "manages" in draft.marks else None
    staff, anyone = manager or schema.called("staff", tables), schema.called("people", tables)
    if draft.marks & {"works", "manages"}:
        return list(filter(None, [staff or (anyone if schema.called("buyers", tables) != anyone else None)]))
    return list(dict.fromkeys(filter(None, (anyone, None if "buys" in draft.marks else staff))))


def _named(draft: PartialTree, schema: Schema) -> list[MemberSet]:
    """Where no header says that it is of people, any column with many names may be."""
    tables = schema.tables(draft) or list(schema.catalog.entities)[:1]
    fields = (
        f for table in tables[:1] for f in schema.catalog.fields_of(table) if f.role in (Role.CATEGORY, Role.NAME)
    )
    many = sorted((f for f in fields if (f.distinct or 0) > FEW and not f.secret), key=lambda f: -(f.distinct or 0))
    return list(_columns(many[:MOST_GUESSES]))


def _is_named(members: MemberSet, draft: PartialTree, schema: Schema) -> bool:
    """In "who runs the Atlas project", the project is no answer."""
    tests = [MemberSet(members.table, test.field) for test in only(FieldTest, members.where + draft.where)]
    is_picked = any(schema.field(test.field) and schema.is_same(test, members) for test in tests)
    return is_picked and not schema.is_called(members.field or members.table, "people")


def _columns(fields: list[Field]) -> tuple[MemberSet, ...]:
    return tuple(MemberSet(field.table, field.name) for field in fields)


def _when(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """The date that a verb names, or else the usual one of what is spoken of."""
    dates = [f for test in walk(draft, FieldTest) if (f := schema.field(test.field)) and f.role is Role.TIME]
    ranked = [
        f for rank in walk(draft, Rank) if (f := schema.field(getattr(rank.by, "column", None))) and f.role is Role.TIME
    ]
    events = [m for m in walk(draft, MemberSet) if schema.is_event(m)]
    usual = [schema.catalog.fields[schema.catalog.entities[m.table].time or ""] for m in events]
    if draft.figures or not (dates or ranked or usual):
        raise Senseless
    yield draft.plus(members=_columns((dates or ranked or usual)[:1]))
