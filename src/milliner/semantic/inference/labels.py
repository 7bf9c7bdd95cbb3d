"""Labels that read as a person would write them: "transactions" for stg_transaction, "Account balance" for acc_bal."""

from milliner.naming import Phrase, capitalised, label_of, plural, singular, words_of
from milliner.semantic.catalog import Field
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import names_subject, thing_of

_LONGEST_PREFIX = 3


def label_fields(draft: CatalogDraft) -> None:
    for field in list(draft.fields.values()):
        if field.column and " " not in field.column.strip():
            draft.revise_field(field.name, label=_spelt_out(field, draft))


def label_tables(draft: CatalogDraft) -> None:
    looked_up = {other for table in draft.entities for other in draft.lookups(table)}
    labels = {table: _rows_of(table, table in looked_up, draft) for table in draft.entities}
    for table, label in labels.items():
        if list(labels.values()).count(label) == 1:
            draft.revise_entity(table, label=label)


def _spelt_out(field: Field, draft: CatalogDraft) -> str:
    """A program's header, without the prefix that all its neighbours share and with its abbreviations in full."""
    words = label_of(field.column).split()
    shared = len(words_of(field.column)) - len(draft.headers[field.name])
    if len(words) == 1 and not words[0].isalpha():
        return field.label
    words = [_in_full(word, draft) for word in words[shared:]]
    if words[:1] == ["number"] and words[1:2] != ["of"] and words[-1].endswith("s"):
        words.insert(1, "of")
    return capitalised(" ".join(words)) or field.label


def _in_full(word: str, draft: CatalogDraft) -> str:
    if draft.lexicon.currencies.exactly((word.lower(),)):
        return word.upper()
    return draft.vocabulary.abbreviations.get(word.lower(), word)


def _rows_of(table: str, is_looked_up: bool, draft: CatalogDraft) -> str:
    """A table in the singular is a table of such things only if it shows signs of it. Otherwise it has "rows"."""
    *first, last = _plain_name(table, draft)
    if singular(last) != last or (first and singular(first[0]) != first[0] and last.endswith(("ed", "made"))):
        return " ".join([*first, last])
    entity = draft.entities[table]
    key = thing_of(draft.fields[entity.key], draft) if entity.key else ()
    is_things = is_looked_up or entity.display or names_subject(key, (*first, last))
    is_things = is_things or draft.tables[table].primary_key or draft.lexicon.names((last,), "countable")
    return " ".join([*first, plural(last)] if is_things else [*first, last, "rows"])


def _plain_name(table: str, draft: CatalogDraft) -> Phrase:
    words = words_of(table) or (table,)
    is_shared = len(draft.entities) > 1 and all(other.startswith(f"{words[0]}_") for other in draft.entities)
    unprefixed = words[1:] if is_shared and len(words[0]) <= _LONGEST_PREFIX else words
    plain = tuple(word for word in draft.lexicon.without(unprefixed, "decoration") if not word.isdecimal())
    if plain[1:] and draft.lexicon.names(plain[-1:], "rhythm"):
        return plain[:-1]
    return plain or words
