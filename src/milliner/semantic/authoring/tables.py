"""Applies what a team wrote about tables, columns and joins, before inference fills in the rest."""

from collections.abc import Iterable
from typing import Any

from milliner.naming import identifier, label_of
from milliner.semantic.authoring.document import Document, WrittenColumn, given, mistake, unknown
from milliner.semantic.catalog import Field, Role, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.joins import DECLARED, Candidate, add_join, checked_join
from milliner.semantic.inference.keys import is_unique
from milliner.semantic.inference.profiles import DATES, NUMBERS
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

_FIELD_KEYS = ("key", "time", "currency", "scenario_field")


def field_named(name: str, table: str | None, place: str, draft: CatalogDraft) -> Field:
    """`table.column`, or a bare column of `table`."""
    if field := draft.fields.get(name) or draft.fields.get(f"{table}.{name}"):
        return field
    valid = [field.short for field in draft.fields_of(table)] if table and "." not in name else draft.fields
    raise unknown(place, "column", name, valid)


def qualified(filters: Iterable[Filter], table: str | None, place: str, draft: CatalogDraft) -> tuple[Filter, ...]:
    return tuple(f.model_copy(update={"field": field_named(f.field, table, place, draft).name}) for f in filters)


def apply_tables(document: Document, draft: CatalogDraft) -> None:
    draft.calendar = document.calendar
    for table, written in document.tables.items():
        place = f"tables.{table}"
        if not _is_open(table, place, draft):
            continue
        for name, column in written.columns.items():
            _apply_column(table, name, column, draft)
        changes = given(written, "columns")
        changes |= {
            k: field_named(changes[k], table, f"{place}.{k}", draft).name for k in _FIELD_KEYS if changes.get(k)
        }
        if written.display:
            changes["display"] = tuple(field_named(n, table, f"{place}.display", draft).name for n in written.display)
        draft.revise_entity(table, **changes, is_kept_fresh=bool(written.fresh_within_days))
        draft.settled.update((table, key) for key in changes)


def check_tables(document: Document, draft: CatalogDraft) -> None:
    """What only the profile can show. A key is trusted not to repeat, so a written one is checked too."""
    for table in document.tables.keys() & draft.entities.keys():
        entity = draft.entities[table]
        if (
            entity.key
            and entity.rows
            and draft.profiles[entity.key].distinct
            and not is_unique(draft.fields[entity.key], draft)
        ):
            raise mistake(f"tables.{table}.key", f"{entity.key} repeats or is blank in the data, so it is no key.")
        if entity.time and draft.fields[entity.time].type not in DATES:
            raise mistake(f"tables.{table}.time", f"{entity.time} does not hold dates. Name a column that does.")


def apply_joins(document: Document, draft: CatalogDraft) -> None:
    """Rule: joins-never-multiply. A written join is checked against the data like any other."""
    for name, target in document.joins.items():
        if _is_unavailable(name, draft) or _is_unavailable(target or "", draft):
            continue
        many = field_named(name, None, "joins", draft)
        draft.settled.add((many.name, "join"))
        if target is not None:
            one = field_named(target, None, f"joins.{name}", draft)
            join = None if many.groups or one.groups else checked_join(many, Candidate(one, DECLARED), draft)
            if join is None:
                raise mistake(f"joins.{name}", f"none of its values is in {target}. Check both names and their types.")
            add_join(join, draft)


def apply_rates(document: Document, draft: CatalogDraft) -> None:
    if "rates" in document.model_fields_set:
        draft.settled.add(("", "rates"))
    if document.rates:
        for key, name in given(document.rates, "to").items():
            if name is not None:
                field_named(name, None, f"rates.{key}", draft)
        draft.rates = document.rates


def _is_open(table: str, place: str, draft: CatalogDraft) -> bool:
    if table not in draft.entities and not _is_unavailable(table, draft):
        raise unknown(place, "table", table, draft.entities)
    return table in draft.entities


def _is_unavailable(name: str, draft: CatalogDraft) -> bool:
    """While a source is down, a table that cannot be found may be one of its own: the others must still answer."""
    return bool(name) and bool(draft.data.unavailable) and name.partition(".")[0] not in draft.entities


def _apply_column(table: str, name: str, written: WrittenColumn, draft: CatalogDraft) -> None:
    place = f"tables.{table}.columns.{name}"
    if written.groups:
        draft.add_field(_grouped_field(table, name, written, place, draft))
    field = field_named(name, table, f"tables.{table}.columns", draft)
    if written.role == Role.MEASURE and field.type not in NUMBERS:
        raise mistake(place, f"it holds {field.type} values, so it cannot be a measure.")
    changes: dict[str, Any] = given(written, "unit", "currency", "groups", "otherwise")
    if written.currency or "unit" in written.model_fields_set:
        changes["unit"] = Unit(kind="money" if written.currency else written.unit, currency=written.currency)
    draft.revise_field(field.name, **changes)
    draft.settled.update((field.name, key) for key in changes)


def _grouped_field(table: str, name: str, written: WrittenColumn, place: str, draft: CatalogDraft) -> Field:
    if f"{table}.{name}" in draft.fields or name != identifier(name):
        raise mistake(place, "a field with groups needs a new name, in lower case with underscores.")
    members = (*written.groups, *filter(None, [written.otherwise]))
    return Field(
        name=f"{table}.{name}",
        table=table,
        column="",
        label=label_of(name),
        type=ColumnType.TEXT,
        role=Role.CATEGORY,
        distinct=len(members),
        values=members,
        groups={member: qualified(filters, table, place, draft) for member, filters in written.groups.items()},
        otherwise=written.otherwise,
    )
