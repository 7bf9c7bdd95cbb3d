"""Finds the field that identifies each row, and the fields that name it for a person."""

from milliner.naming import Phrase
from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.profiles import SAMPLE_ROWS
from milliner.sources.tables import ColumnType

_SHORTEST_ABBREVIATION = 3
_MOSTLY_DISTINCT, _NEARLY_ALL = 0.5, 0.9
_FEWEST_TO_TELL = 30
"""In fewer rows than this, any column may be unique by chance."""


def find_keys(draft: CatalogDraft) -> None:
    for table in draft.entities:
        draft.revise_entity(table, key=_key(table, draft))
        draft.revise_entity(table, display=tuple(field.name for field in _display(table, draft)))
        key, display = draft.entities[table].key, draft.entities[table].display
        for name in display:
            draft.revise_field(name, role=Role.NAME)
        if key and draft.fields[key].secret and any(is_unique(draft.fields[name], draft) for name in display):
            draft.revise_entity(table, key=None)  # no query may read it, and the names tell the rows apart


def thing_of(field: Field, draft: CatalogDraft) -> Phrase:
    """What a key or name column is of: "customer" for customer_id, and nothing for a bare id."""
    header = draft.headers[field.name]
    return (
        header if draft.lexicon.names(header, "article") else draft.lexicon.without(header, "key", "name", "reference")
    )


def keyed_thing(table: str, draft: CatalogDraft) -> Phrase:
    """What each row is, by the header of its own key: a ticket, for ticket_id."""
    key = draft.entities[table].key
    if key is None or key in draft.joins:
        return ()
    thing = tuple(draft.vocabulary.abbreviations.get(word, word) for word in thing_of(draft.fields[key], draft))
    is_a_noun = thing and (draft.lexicon.is_word(thing[-1:]) or thing == draft.subject(table)[:1])
    is_a_noun = is_a_noun and not draft.lexicon.names(thing, "serial", "article")
    return thing if is_a_noun and draft.lexicon.ends(draft.headers[key], "key") else ()


def names_subject(thing: Phrase, subject: Phrase) -> bool:
    """Whether "cust" or "customer" is the subject of a table called customers or crm_customers."""
    if len(thing) == 1 and len(thing[0]) >= _SHORTEST_ABBREVIATION and subject and subject[-1].startswith(thing[0]):
        return True
    return bool(thing) and (subject[-len(thing) :] == thing or "".join(subject) == "".join(thing))


def is_unique(field: Field, draft: CatalogDraft) -> bool:
    entity, sql = draft.entities[field.table], draft.sql(field.table)
    if not draft.profiles[field.name].unique or entity.rows <= SAMPLE_ROWS:
        return draft.profiles[field.name].unique
    [(distinct,)] = sql.select(f"SELECT COUNT(DISTINCT {sql.name(field.column)}) FROM {sql.name(*entity.path)}")
    return bool(distinct == entity.rows)


def _key(table: str, draft: CatalogDraft) -> str | None:
    fields, declared = draft.fields_of(table), draft.tables[table].primary_key
    if len(declared) == 1:
        return next((field.name for field in fields if field.column == declared[0]), None)
    own = [field for field in fields if field.role == Role.KEY and _is_own(field, draft)]
    first = [field for field in fields[:1] if field.role == Role.KEY]
    is_alone = len(draft.entities) == 1 and draft.entities[table].rows >= _FEWEST_TO_TELL
    others = [field for field in fields if is_alone and draft.lexicon.ends(draft.headers[field.name], "identifier")]
    return next((field.name for field in own + first + others if is_unique(field, draft)), None)


def _is_own(field: Field, draft: CatalogDraft) -> bool:
    thing = thing_of(field, draft)
    return not thing or names_subject(thing, draft.subject(field.table))


def _is_of_firms(table: str, name: Field, draft: CatalogDraft) -> bool:
    """Whether each row is of another company."""
    names_each = is_unique(name, draft) and not name.blanks and "company" in draft.headers[name.name]
    return names_each and bool(draft.lexicon.counted.exactly(draft.subject(table)[-1:]))


def _display(table: str, draft: CatalogDraft) -> list[Field]:
    texts = [field for field in draft.fields_of(table, Role.CATEGORY) if field.type == ColumnType.TEXT]
    headed = [(field, draft.headers[field.name]) for field in texts]
    given = [field for field, header in headed if draft.lexicon.ends(header, "given_name")]
    family = [field for field, header in headed if draft.lexicon.ends(header, "family_name")]
    named = [field for field, header in headed if draft.lexicon.ends(header, "name")]
    firms = [f for f in named if f not in given + family and (_is_own(f, draft) or "company" in draft.headers[f.name])]
    if given and firms and (_is_of_firms(table, firms[0], draft) or thing_of(given[0], draft)[:1] == ("contact",)):
        return firms[:1]  # a customer is not its contact
    is_a_contact = given and thing_of(given[0], draft)[:1] == ("contact",) and is_of_goods(table, draft)
    if given and family and not is_a_contact and (draft.entities[table].key or not draft.fields_of(table, Role.TIME)):
        return [given[0], family[0]]
    own = [field for field in named if _is_own(field, draft) or _names_the_person(field, draft)]
    entity = draft.entities[table]
    if draft.fields_of(table, Role.TIME) and not entity.key:  # a store's name on each of its days is no row's name
        own = [field for field in own if (field.distinct or entity.rows) > entity.rows * _MOSTLY_DISTINCT]
    if (
        draft.lexicon.has(draft.subject(table), "line_of") and entity.rows >= _FEWEST_TO_TELL
    ):  # nor an item's, on a line
        own = [field for field in own if (field.distinct or entity.rows) > entity.rows * _MOSTLY_DISTINCT]
    own += [field for field in texts if field.short == f"{table[0]}name"]  # bname, in banks
    own += [field for field, header in headed if header == ("description",) and is_of_goods(table, draft)]
    own.sort(key=lambda field: draft.headers[field.name][-1] != "name")
    return (own or _stand_ins(table, texts, named, draft) or _details(table, draft) or _person(texts, draft))[:1]


def is_of_goods(table: str, draft: CatalogDraft) -> bool:
    """Its key is an item's number or the like."""
    key = draft.fields.get(draft.entities[table].key or "")
    return key is not None and draft.lexicon.names(thing_of(key, draft), "price_list", "article")


def _person(texts: list[Field], draft: CatalogDraft) -> list[Field]:
    """An undated list that starts with an agent or a customer, of whom none repeats, is a list of them."""
    first = (f for f in texts[:1] if draft.lexicon.ends(draft.headers[f.name], "individual", "agent"))
    is_listed = len(draft.entities) > 1
    return [f for f in first if is_listed and not draft.fields_of(f.table, Role.TIME) and is_unique(f, draft)]


def _subjects(table: str, draft: CatalogDraft) -> list[Phrase]:
    """What its name says that its rows are, and what its own key does: "crs" for crs_code, in a table of courses."""
    key = draft.fields.get(draft.entities[table].key or "")
    is_own = key and all(link.column != key.column for link in draft.tables[table].foreign_keys)
    return [draft.subject(table), *([thing_of(key, draft)] if key and is_own else [])]


def _details(table: str, draft: CatalogDraft) -> list[Field]:
    """Where an undated list has no names, its "product details" or "address details" are what a person knows."""
    entity = draft.entities[table]
    if not entity.key or draft.fields_of(table, Role.TIME) or draft.lexicon.has(draft.subject(table), "document"):
        return []
    details = [(*subject, "detail") for subject in _subjects(table, draft)]
    texts = (f for f in draft.fields_of(table, Role.TEXT) if (f.distinct or 0) > entity.rows * _MOSTLY_DISTINCT)
    texts = (field for field in texts if field.type is ColumnType.TEXT)
    return [field for field in texts if draft.headers[field.name] in details]


def _names_the_person(field: Field, draft: CatalogDraft) -> bool:
    """A full name that nearly no other row has, or a name of the thing that the table's key is of."""
    entity, thing = draft.entities[field.table], thing_of(field, draft)
    if thing == ("full",):
        return (field.distinct or 0) > entity.rows * _NEARLY_ALL
    return thing == keyed_thing(field.table, draft) and len(draft.entities) == 1


def _stand_ins(table: str, texts: list[Field], named: list[Field], draft: CatalogDraft) -> list[Field]:
    """A company name in a list of customers, or a description in a list of regions; nothing in a table of events."""
    entity, subject = draft.entities[table], draft.subject(table)
    subjects = [subject] if draft.fields_of(table, Role.TIME) else _subjects(table, draft)
    things = {f.name: draft.lexicon.without(draft.headers[f.name], "description") for f in texts}
    described = [f for f in texts if any(names_subject(things[f.name], one) for one in subjects)]
    keyed = entity.key is not None and not draft.lexicon.has(subject, "document", "either_way")
    named = [] if draft.lexicon.ends(subject, "occurrence") and draft.fields_of(table, Role.TIME) else named
    others = [f for f in named if keyed and (f.distinct or entity.rows) > entity.rows * _MOSTLY_DISTINCT]
    described = [
        field for field in described if not entity.key or (field.distinct or 0) > entity.rows * _MOSTLY_DISTINCT
    ]
    if draft.fields_of(table, Role.TIME):
        nearly = [f for f in described if keyed and (f.distinct or 0) > entity.rows * _NEARLY_ALL]
        described = [f for f in described if draft.profiles[f.name].unique or (f in nearly and f.short == table)]
    return described + [field for field in others if field in texts[:2]]
