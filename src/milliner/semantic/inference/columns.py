"""Names every table and column, profiles them, and gives each column its role."""

from collections.abc import Sequence
from string import digits

from milliner.datasets.columns import is_measure, names_document
from milliner.naming import Phrase, identifier, label_of, singular, stems_of, unused, words_of
from milliner.semantic.catalog import Entity, Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.profiles import DATES, NUMBERS, Profile, profile_table
from milliner.semantic.inference.vocabulary_index import VocabularyIndex
from milliner.sources.tables import Column, ColumnType, Table

YEARS = range(1500, 2201)
_LONGEST_CATEGORY = 200
_FEWEST_TO_SHARE_PREFIX = 4
_FEWEST_SERIALS = 5
_FEWEST_FLAGS = 8
_LONGEST_ID_WORD = 4


def name_tables(draft: CatalogDraft) -> None:
    for table in draft.data.tables:
        name = unused(draft.tables, identifier(table.name))
        draft.tables[name] = table
        for column, header in _headers(table, draft):
            field = _field(name, unused(draft.fields, f"{name}.{identifier(column.name)}"), column)
            draft.columns[field.name], draft.headers[field.name] = column, header
            draft.add_field(field.model_copy(update={"secret": True}) if _is_secret(column, draft.lexicon) else field)
        draft.entities[name] = _entity(name, table, draft)


def profile_tables(draft: CatalogDraft) -> None:
    for name, table in draft.tables.items():
        fields = [field for field in draft.fields_of(name) if not field.secret and not field.groups]
        columns = [draft.columns[field.name] for field in fields]
        counted = [draft.columns[field.name] for field in fields if _is_worth_counting(field, draft)]
        profiles = profile_table(table, columns, counted, draft.sql(name))
        for position, field in enumerate(fields):
            profile = draft.profiles[field.name] = profiles[field.column]
            draft.revise_field(
                field.name,
                role=_role(field, position, draft),
                distinct=profile.distinct,
                blanks=table.rows - profile.filled,
                values=tuple(sorted(profile.values)) if field.type == ColumnType.TEXT else (),
                variants=profile.variants,
                is_flag=field.type == ColumnType.INTEGER and (profile.low, profile.high) == (0, 1),
            )


def _entity(name: str, table: Table, draft: CatalogDraft) -> Entity:
    return Entity(
        name=name,
        label=" ".join(words_of(name)) or name,
        path=table.path or (table.name,),
        connection=table.connection,
        origin=table.origin,
        fingerprint=table.fingerprint,
        rows=table.rows,
        total_flag=table.total_flag,
        line=next((field.name for field in draft.fields_of(name) if field.column == table.line_column), None),
        notes=table.notes,
    )


def _field(table: str, name: str, column: Column) -> Field:
    return Field(
        name=name,
        table=table,
        column=column.name,
        label=label_of(column.name),
        type=column.type,
        role=Role.TEXT,
        grain=column.grain,
        zoned=column.zoned,
        ambiguity=column.ambiguity,
        notes=column.notes,
    )


def _headers(table: Table, draft: CatalogDraft) -> list[tuple[Column, Phrase]]:
    """Each column with the words of its header, less a prefix that they all share, as in c_name and c_phone."""
    columns = [column for column in table.columns if column.name != table.total_flag]
    headers = [tuple(map(singular, draft.compounds.words(column.name))) for column in columns]
    while _share_first_word(headers):
        headers = [header[1:] for header in headers]
    return list(zip(columns, headers, strict=True))


def _share_first_word(headers: Sequence[Phrase]) -> bool:
    enough = len(headers) >= _FEWEST_TO_SHARE_PREFIX and all(len(header) > 1 for header in headers)
    return enough and len({header[0] for header in headers}) == 1


def _is_secret(column: Column, lexicon: VocabularyIndex) -> bool:
    header = stems_of(column.name)
    if column.type == ColumnType.TEXT:
        return lexicon.has(header, "secret")
    # A column of numbers called "tokens" is a count of them.
    return column.type == ColumnType.INTEGER and lexicon.ends(words_of(column.name), "secret")


def _is_worth_counting(field: Field, draft: CatalogDraft) -> bool:
    header = draft.headers[field.name]
    if field.type == ColumnType.INTEGER and _is_measured(header, draft.lexicon):
        return draft.lexicon.ends(header, "key", "ordinal", "flag")
    return field.type != ColumnType.DECIMAL


def _is_measured(header: Phrase, lexicon: VocabularyIndex) -> bool:
    return bool(lexicon.measures.exactly(header)) or lexicon.has(header, "money", "amount", "average", "count")


def _role(field: Field, position: int, draft: CatalogDraft) -> Role:
    header, profile, table = draft.headers[field.name], draft.profiles[field.name], draft.tables[field.table]
    if field.type in DATES:
        return Role.TIME
    if table.primary_key == (field.column,) or any(key.column == field.column for key in table.foreign_keys):
        return Role.KEY
    if field.type in NUMBERS:
        return _number_role(field, position, draft)
    return _text_role(header, profile, draft.lexicon)


def _text_role(header: Phrase, profile: Profile, lexicon: VocabularyIndex) -> Role:
    if lexicon.has(header, "postal"):
        return Role.CATEGORY
    is_long = profile.width > _LONGEST_CATEGORY and not lexicon.ends(header, "name")
    if is_long or _is_contact(header, lexicon) or lexicon.ends(header, "prose"):
        return Role.TEXT
    if lexicon.ends(header, "code") and not profile.unique:
        return Role.CATEGORY
    return Role.KEY if is_key_name(header, lexicon) else Role.CATEGORY


def _number_role(field: Field, position: int, draft: CatalogDraft) -> Role:
    header, profile, lexicon = draft.headers[field.name], draft.profiles[field.name], draft.lexicon
    column = draft.columns[field.name]
    if lexicon.ends(header, "ordinal") and _is_label(field, draft):
        return Role.CATEGORY
    is_part_of_a_date = header[1:2] == ("of",) and draft.compounds.words(field.column)[0] in ("day", "week", "month")
    if is_part_of_a_date and field.type == ColumnType.INTEGER:
        return Role.CATEGORY
    if column.currency or column.percent:
        return Role.MEASURE
    if lexicon.has(header, "postal") or _holds_years(header, profile, lexicon) or _is_coded(field, draft):
        return Role.CATEGORY
    if _is_contact(header, lexicon) or lexicon.ends(header, "coordinate") or header[-1:] == ("detail",):
        return Role.TEXT
    if field.type == ColumnType.INTEGER and lexicon.has_ending(header, "code_ending"):
        return Role.CATEGORY
    if is_key_name(header, lexicon) or (field.type == ColumnType.INTEGER and _is_serial(field, position, draft)):
        return Role.KEY
    is_a_count = field.type == ColumnType.INTEGER and draft.compounds.words(field.column)[-1] != header[-1]
    is_a_number = names_document(column) and not (is_measure(column) or is_a_count)  # "Invoice", but not "Invoices"
    return Role.KEY if is_a_number and any(map(is_measure, draft.tables[field.table].columns)) else Role.MEASURE


def is_key_name(header: Phrase, lexicon: VocabularyIndex) -> bool:
    return lexicon.ends(header, "key") or header[:1] == ("id",)


def _is_contact(header: Phrase, lexicon: VocabularyIndex) -> bool:
    """Not address_id or addr_city, whose last word says more."""
    unnumbered = tuple(filter(None, (word.rstrip(digits) for word in header)))
    told = lexicon.ends(lexicon.without(unnumbered, "key"), "contact") or lexicon.ends(unnumbered, "contact")
    return told and "id" not in header and "identifier" not in header


def _is_label(field: Field, draft: CatalogDraft) -> bool:
    """A number that names a month, a store or a bin; not "customers", "years at company" or "cost per store"."""
    header, lexicon = draft.headers[field.name], draft.lexicon
    *first, last = draft.compounds.words(field.column)
    if last != header[-1] or any(word.endswith("s") and lexicon.names((singular(word),), "span") for word in first):
        return False
    if header[-1] in ("bin", "bucket", "band") or (
        field.type == ColumnType.INTEGER and header[-1] in ("center", "centre")
    ):
        return True
    return field.type == ColumnType.INTEGER and not lexicon.has(header[:-1], "average", "count", "amount", "money")


def _holds_years(header: Phrase, profile: Profile, lexicon: VocabularyIndex) -> bool:
    return lexicon.has(header, "year", "year_of") and profile.low in YEARS and profile.high in YEARS


def _is_coded(field: Field, draft: CatalogDraft) -> bool:
    """Whole numbers that stand for yes and no, or for a sex. Zeros and ones under "clicks" or "quantity" are counts."""
    header, profile, lexicon = draft.headers[field.name], draft.profiles[field.name], draft.lexicon
    if field.type != ColumnType.INTEGER:
        return False
    if lexicon.names(header, "coded") or any(lexicon.names((word,), "coding") for word in header[:1] + header[-1:]):
        return not lexicon.has(header, "count", "average", "percent", "money")
    if header[-1:] == ("date",) and not lexicon.has(header, "preposition"):
        return True  # a day of the month, unlike "visits to date"
    plurals = [singular(word) for word in words_of(field.column) if singular(word) != word]
    is_timed = any(lexicon.names((word,), "span") for word in plurals)  # "hours worked"
    is_worded = lexicon.has(header, "flag") or ("".join(header).endswith("ed") and not is_timed)
    is_shown = profile.filled >= _FEWEST_FLAGS and profile.low != profile.high and not plurals
    return bool(profile.values) and set(profile.values) <= {"0", "1"} and (is_worded or is_shown)


def _is_serial(field: Field, position: int, draft: CatalogDraft) -> bool:
    header, profile, rows = draft.headers[field.name], draft.profiles[field.name], draft.tables[field.table].rows
    if draft.lexicon.has_ending(header, "id_ending"):
        return True
    if draft.lexicon.names(header, "serial") or (len(header) > 1 and draft.lexicon.ends(header, "reference")):
        return True
    if position or not profile.unique:
        return False
    abbreviated = field.short.endswith("id") and len(field.short) <= _LONGEST_ID_WORD
    return abbreviated or (rows >= _FEWEST_SERIALS and profile.low in (0, 1) and profile.high - profile.low == rows - 1)
