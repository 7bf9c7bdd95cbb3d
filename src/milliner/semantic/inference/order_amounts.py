"""Finds the amounts that belong to a whole order or invoice, in a table that has a row for each of its lines."""

from collections.abc import Sequence

from milliner.datasets.words import is_a
from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import thing_of
from milliner.sources.tables import ColumnType

_BEYOND_CHANCE = 3
_UNCOMPARABLE = (ColumnType.BOOLEAN, ColumnType.TEXT)  # on a server, "text" may be JSON


def find_document_amounts(draft: CatalogDraft) -> None:
    for table, entity in draft.entities.items():
        keys = [f for f in draft.fields_of(table, Role.KEY, Role.CATEGORY) if f.distinct != entity.rows]
        key = next((f for f in keys if draft.lexicon.ends(thing_of(f, draft), "itemised")), None)
        measures = draft.fields_of(table, Role.MEASURE)
        key = key or next((f for f in keys if any(_is_total_of(f, measure, draft) for measure in measures)), None)
        if key and not draft.is_of_books(table) and (amounts := _amounts_of_documents(key, draft)):
            others = [f for f in draft.fields_of(table) if f.role is not Role.MEASURE and f.column and not f.secret]
            _, shared = _shared_by_lines(key, others, draft)
            time = draft.fields.get(entity.time or "")
            if time is None or time.table != table or time in shared:  # else its rows are instalments, not lines
                for field in (*amounts, *shared):
                    draft.revise_field(field.name, per=key.name)


def _is_total_of(key: Field, measure: Field, draft: CatalogDraft) -> bool:
    """As "Booking Total" is of "Booking Ref", whatever the thing is called."""
    thing, header = thing_of(key, draft), draft.headers[measure.name]
    is_numbered = bool(thing) and thing != draft.headers[key.name]
    return is_numbered and header[:-1] == thing and is_a(header[-1], "vague_amounts")


def _amounts_of_documents(key: Field, draft: CatalogDraft) -> list[Field]:
    """Those that are the same on all of a document's lines, where their name or the other figures rule out chance."""
    totals = {metric.formula.partition(" ")[0] for metric in draft.metrics.values()}
    summed = [field for field in draft.fields_of(key.table, Role.MEASURE) if f"sum({field.name})" in totals]
    documents, shared = _shared_by_lines(key, summed, draft) if summed else (0, [])
    is_evident = documents >= _BEYOND_CHANCE and len(shared) < len(summed)
    return [
        field
        for field in shared
        if (
            draft.lexicon.has(draft.headers[field.name], "itemised", "per_document")
            and not draft.lexicon.has(draft.headers[field.name], "per_line", "count")
        )
        or _is_total_of(key, field, draft)
        or (is_evident and _varies(field, draft) and field.unit.kind != "count")
    ]


def _varies(field: Field, draft: CatalogDraft) -> bool:
    return bool(draft.profiles[field.name].low != draft.profiles[field.name].high)


def _shared_by_lines(key: Field, fields: Sequence[Field], draft: CatalogDraft) -> tuple[int, list[Field]]:
    """How many documents have several lines, and the fields that never differ among them."""
    sql = draft.sql(key.table)
    cells = [sql.as_text(sql.name(f.column)) if f.type in _UNCOMPARABLE else sql.name(f.column) for f in fields]
    differs = ", ".join(f"CASE WHEN COUNT(DISTINCT {c}) > 1 THEN 1 ELSE 0 END AS d{n}" for n, c in enumerate(cells))
    name, source = sql.name(key.column), sql.name(*draft.entities[key.table].path)
    each = f"SELECT {differs} FROM {source} WHERE {name} IS NOT NULL GROUP BY {name} HAVING COUNT(*) > 1"
    [(documents, *varied)] = sql.select(
        f"SELECT COUNT(*), {', '.join(f'MAX(d{n})' for n in range(len(fields)))} FROM ({each}) documents"
    )
    return documents, [field for field, differed in zip(fields, varied, strict=True) if documents and not differed]
