"""Labels that read as a person would write them: "transactions" for stg_transaction, "Account balance" for acc_bal."""

from milliner.naming import Phrase, capitalised, label_of, plural, singular, words_of
from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import keyed_thing, names_subject, thing_of
from milliner.semantic.inference.measure_units import NEARLY_ALL
from milliner.sources.tables import ColumnType

_SIGN = "sign_of_"


def label_fields(draft: CatalogDraft) -> None:
    for field in list(draft.fields.values()):
        if field.column and " " not in field.column.strip():
            draft.revise_field(field.name, label=_spelt_out(field, draft))


def label_tables(draft: CatalogDraft) -> None:
    looked_up = {other for table in draft.entities for other in draft.lookups(table)}
    labels = {table: _rows_of(table, table in looked_up, draft) for table in draft.entities}
    for table, label in labels.items():
        if list(labels.values()).count(label) == 1:
            draft.revise_entity(table, label=" ".join(_in_full(word, draft) for word in label.split()))
    for field in list(draft.fields.values()):
        short = _after_initials(field, draft)
        if short and all(other.label != short for other in draft.fields_of(field.table)):
            draft.revise_field(field.name, label=short)


def _after_initials(field: Field, draft: CatalogDraft) -> str | None:
    """The "eid" of an employee is its ID, as is the "bu_id" of a business unit."""
    owner = draft.fields[draft.joins[field.name].one].table if field.name in draft.joins else field.table
    subject, short = draft.subject(owner), field.short.replace("_", "")
    initials = "".join(word[0] for word in subject)
    ending = {f"{initials}id": "ID", f"{initials}name": "name", f"{initials[:1]}id": "ID"}.get(short)
    is_a_word = draft.lexicon.has(words_of(field.column), "given_name", "family_name", "acronym") or initials[2:]
    if not (ending and subject and field.role in (Role.KEY, Role.NAME)) or is_a_word:
        return None
    return capitalised(" ".join([*(_in_full(word, draft) for word in subject), ending]))


def _spelt_out(field: Field, draft: CatalogDraft) -> str:
    """A program's header, without the prefix that all its neighbours share and with its abbreviations in full."""
    words = [piece for word in label_of(field.column).split() for piece in _pieces(word, draft)]
    shared = len(draft.compounds.words(field.column)) - len(draft.headers[field.name])
    if len(words) == 1 and not words[0].isalpha():
        return field.label
    joined = "".join(words[shared:]).lower()
    is_one = draft.lexicon.names((joined,), "given_name", "family_name") and joined in draft.vocabulary.abbreviations
    if joined.startswith("noshow"):  # this "no" is not short for "number"
        return field.label
    words = [_in_full(word, draft) for word in ([joined] if is_one else words[shared:])]
    if words[:1] == ["number"] and words[1:2] != ["of"] and words[-1].endswith("s"):
        words.insert(1, "of")
    return capitalised(" ".join(words)) or field.label


def _pieces(word: str, draft: CatalogDraft) -> Phrase:
    pieces = draft.compounds.pieces(word.lower())
    return pieces if pieces[1:] else (word,)


def _in_full(word: str, draft: CatalogDraft) -> str:
    lower, lexicon = word.lower(), draft.lexicon
    if lexicon.names((lower,), "preposition"):
        return lower
    if lower == "id" or lexicon.currencies.exactly((lower,)) or lexicon.names((lower,), "acronym"):
        return word.upper()
    return draft.vocabulary.abbreviations.get(lower, lower if lexicon.names((lower,), "common") else word)


def _rows_of(table: str, is_looked_up: bool, draft: CatalogDraft) -> str:
    """A table in the singular is a table of such things only if it shows signs of it. Otherwise its key says what
    its rows are, or they are only "rows"."""
    *first, last = _plain_name(table, draft)
    if repeated_id(table, draft):
        return " ".join([*draft.subject(table), "rows"])
    if noun := _noun_within(table, draft) or _misnamed(table, draft):
        return plural(noun)
    if first and draft.lexicon.names((last,), "preposition"):
        return " ".join([*first, last, "rows"])
    if (last == "summary" or draft.lexicon.names((*first, last), "decoration")) and (
        thing := keyed_thing(table, draft)
    ):
        return " ".join([*thing[:-1], plural(thing[-1])])
    if singular(last) != last or (first and singular(first[0]) != first[0] and last.endswith(("ed", "made"))):
        return " ".join([*first, last])
    entity, thing = draft.entities[table], keyed_thing(table, draft)
    key = thing_of(draft.fields[entity.key], draft) if entity.key else ()
    is_named = is_looked_up or names_subject(key, (*first, last))
    is_named = is_named or bool(draft.tables[table].primary_key) or draft.lexicon.names((last,), "countable")
    is_named = is_named or (bool(draft.lookups(table)) and draft.lexicon.names((last,), "occurrence", "entry"))
    is_named = is_named or (entity.key in draft.joins and draft.lexicon.names((last,), "individual", "agent"))
    is_a_noun = len(draft.entities) > 1 or draft.lexicon.is_word((last,))
    if is_named or (entity.display and is_a_noun and not thing):
        return " ".join([*first, plural(_in_full(last, draft))])
    if thing:
        return " ".join([*thing[:-1], plural(_in_full(thing[-1], draft))])
    return _shown_by_headers(table, draft) or " ".join([*first, last, "rows"])


def repeated_id(table: str, draft: CatalogDraft) -> str | None:
    """The table's own id, where it has several rows to some ids: so they are not employees."""
    ids = [draft.fields[join.one] for join in draft.joins.values() if join.determines is not None]
    rows = draft.entities[table].rows
    ids += (field for field in draft.fields_of(table, Role.KEY) if NEARLY_ALL * rows < (field.distinct or 0) < rows)
    own = (f.name for f in ids if f.table == table and names_subject(thing_of(f, draft), draft.subject(table)))
    is_of_people = draft.lexicon.ends(draft.subject(table), "individual", "agent")
    return next(own, None) if is_of_people and draft.entities[table].key is None else None


def _misnamed(table: str, draft: CatalogDraft) -> str | None:
    """A table of "regions" with a row for each state holds states, and "bank churners" keyed by client are clients."""
    entity, subject, lexicon = draft.entities[table], draft.subject(table), draft.lexicon
    own = draft.fields.get(entity.key or next(iter(entity.display), ""))
    thing = thing_of(own, draft) if own and own.name not in draft.joins else ()
    if not thing or names_subject(thing, subject):
        return None
    named = (f for f in draft.fields_of(table, Role.CATEGORY) if draft.headers[f.name] == subject)
    is_a_group = any(2 * (field.distinct or entity.rows) <= entity.rows for field in named)
    is_unknown = len(draft.entities) == 1 and len(subject) > 1 and not lexicon.is_word(subject[-1:])
    return " ".join(thing) if is_a_group or (is_unknown and lexicon.names(thing, "individual")) else None


def _shown_by_headers(table: str, draft: CatalogDraft) -> str | None:
    """Rows with an age or a sex, and a diagnosis, are patients, and rows with a drop-off are trips."""
    lexicon, fields = draft.lexicon, draft.fields_of(table)
    headers = [draft.headers[field.name] for field in fields]
    signs = (kind for kind in draft.vocabulary.headers if kind.startswith(_SIGN))
    nouns = [kind.removeprefix(_SIGN) for kind in signs if any(lexicon.has(header, kind) for header in headers)]
    is_told = lexicon.names(tuple(nouns), "occurrence") or any(lexicon.names(h, "personal") for h in headers)
    if len(draft.entities) > 1 or len(nouns) != 1 or not is_told:
        return None
    names = [draft.profiles[name].unique for name in draft.entities[table].display]
    is_each = all(names) if names else _has_one_row_each(nouns[0], table, draft)
    return plural(nouns[0]) if is_each else None


def _noun_within(table: str, draft: CatalogDraft) -> str | None:
    """The rows of "loans full schema" are loans, and those of "employee salaries" employees."""
    lexicon, subject, last = draft.lexicon, draft.subject(table), _plain_name(table, draft)[-1]
    nouns = [word for word in subject if lexicon.names((word,), "occurrence", "individual")]
    if len(draft.entities) > 1 or len(nouns) != 1 or nouns[0] == subject[-1] or draft.entities[table].line:
        return None
    is_of_others = singular(last) != last and not lexicon.names((singular(last),), "money")
    is_of_others = is_of_others or lexicon.names(subject[-1:], "countable", "rhythm")
    return nouns[0] if not is_of_others and _has_one_row_each(nouns[0], table, draft) else None


def _has_one_row_each(noun: str, table: str, draft: CatalogDraft) -> bool:
    """No column counts them, none that names them repeats, and no date could give one of them several rows."""
    lexicon, fields = draft.lexicon, draft.fields_of(table)
    whole = (draft.headers[f.name] for f in fields if f.type == ColumnType.INTEGER and f.role is Role.MEASURE)
    is_counted = any(noun in header and not lexicon.has(header, "amount") for header in whole)
    named = [field for field in fields if thing_of(field, draft) == (noun,)]
    is_repeated = not all(draft.profiles[field.name].unique for field in named)
    if is_counted or is_repeated or keyed_thing(table, draft) not in ((), (noun,)):
        return False
    is_dated = any(f.role is Role.TIME or lexicon.ends(draft.headers[f.name], "plain_date") for f in fields)
    return bool(named) or not is_dated or lexicon.names((noun,), "occurrence")


def _plain_name(table: str, draft: CatalogDraft) -> Phrase:
    words = draft.plain_name(table) or (table,)
    plain = tuple(word for word in words if not word.isdecimal())
    if plain[1:] and draft.lexicon.names(plain[-1:], "rhythm"):
        return plain[:-1]
    return plain or words
