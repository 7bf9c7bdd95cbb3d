"""Two customers called John Smith are two customers, where an id beside the name says so."""

from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import thing_of
from milliner.sources.tables import ColumnType


def find_namesakes(draft: CatalogDraft) -> None:
    for table, entity in draft.entities.items():
        fields = [field for field in draft.fields_of(table) if field.column and not field.secret]
        ids = {thing_of(f, draft): f for f in fields if draft.lexicon.ends(draft.headers[f.name], "key")}
        for name in (f for f in fields if f.type is ColumnType.TEXT and f.role in (Role.CATEGORY, Role.NAME)):
            thing = thing_of(name, draft)
            key = ids.get(thing) or (ids.get(("sku",)) if draft.lexicon.ends(thing, "price_list") else None)
            if thing and key and key is not name and key.name != entity.key and _has_namesakes(name, key, draft):
                draft.revise_field(name.name, identity=key.name)


def _has_namesakes(name: Field, key: Field, draft: CatalogDraft) -> bool:
    """Each id has one name, and a few names have several ids. Where most do, the id is of something finer."""
    sql = draft.sql(name.table)
    text, code = sql.as_text(sql.name(name.column)), sql.name(key.column)
    pairs = f"SELECT DISTINCT {text} AS n, {code} AS k FROM {sql.name(*draft.entities[name.table].path)}"
    [(rows, names, keys, keyed)] = sql.select(
        f"SELECT COUNT(*), COUNT(DISTINCT n), COUNT(DISTINCT k), COUNT(k) FROM ({pairs}) pairs WHERE n IS NOT NULL"
    )
    return bool(rows == keyed == keys and names < keys <= 2 * names)
