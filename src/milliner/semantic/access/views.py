"""Puts a user's access beneath the catalog, so that nothing above it can tell that there is more."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from milliner.errors import MillinerError
from milliner.naming import identifier
from milliner.notes import Note, basis, warning
from milliner.registry.access import Access
from milliner.semantic.access.catalog import Heritage
from milliner.semantic.access.columns import balances_across, lost_fields, totals_in
from milliner.semantic.access.copies import ColumnFinder
from milliner.semantic.access.hiding import hiding_of
from milliner.semantic.access.restricted_tables import RestrictedTable
from milliner.semantic.access.rows import Reach, RowAccess
from milliner.semantic.build import catalog_of_sources, document_of
from milliner.semantic.catalog import Catalog, Field
from milliner.semantic.inference.vocabulary_index import VocabularyIndex
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import Data

MOST_VALUES_SHOWN = 6
NO_DOCUMENTS = "Documents were not read, since they may quote what is hidden. An admin can grant them."
UNOPENED = "it could not be opened."


@dataclass(frozen=True)
class AccessView:
    data: Data
    catalog: Catalog
    disclosures: tuple[Note, ...]
    whole_data: Data
    whole_catalog: Catalog
    """The whole is only for finding what must not be shown."""


def narrow(data: Data, vocabulary: Vocabulary, authored: str | None, access: Access) -> AccessView | None:
    """Nothing, if access takes nothing from this data."""
    whole = catalog_of_sources(data, vocabulary, authored)
    hiding = hiding_of([own for name in access.hidden for own in _in_the_sources(_spelt(name), whole)], whole, data)
    if not (access.rows or hiding.fields or hiding.tables):
        return None
    filters = [
        (_filtered_field(name, whole, ColumnFinder(whole, data)), values) for name, values in access.rows.items()
    ]
    rows = Reach(whole, data, VocabularyIndex(vocabulary)).rows(filters) if filters else RowAccess({})
    tables = [t for t in whole.entities if t not in hiding.tables and (not filters or t in rows.conditions)]
    partly_unseen = totals_in(rows.looked_up, whole) | balances_across([field for field, _ in filters], whole)
    lost = lost_fields(hiding.fields | partly_unseen, tables, whole)
    tables = [table for table in tables if any(f.column and f.name not in lost for f in whole.fields_of(table))]
    partial = (_partial(filters, lost),) if filters else ()
    narrowed = _screened(data, whole, rows, tables, lost, partial)
    catalog = Heritage(whole, document_of(authored), tables, lost).catalog(narrowed, vocabulary)
    closed = (basis("documents-withheld", NO_DOCUMENTS),) if data.documents and not access.documents else ()
    return AccessView(narrowed, catalog, (*partial, *hiding.notes, *closed), data, whole)


def _screened(
    data: Data, whole: Catalog, rows: RowAccess, tables: Collection[str], lost: Collection[str], notes: tuple[Note, ...]
) -> Data:
    screens = {name: RestrictedTable(connection) for name, connection in data.connections.items()}
    shown = []
    for table, entity in zip(data.tables, whole.entities.values(), strict=True):
        if entity.name in tables:
            hidden = {field.column for field in whole.fields_of(entity.name) if field.name in lost and field.column}
            seen = screens[table.connection].show(table, entity, hidden, rows.conditions.get(entity.name))
            shown.append(seen.model_copy(update={"notes": (*notes, *seen.notes)}))
    unavailable = tuple(u.model_copy(update={"reason": UNOPENED}) if notes else u for u in data.unavailable)
    return replace(data, tables=tuple(shown), connections=screens, unavailable=unavailable, passed_over=())


def _spelt(name: str) -> str:
    """As the catalog spells it, from "Staff.Base Salary" too."""
    table, _, column = name.partition(".")
    if not column:
        raise MillinerError(f'Your access names "{name}", which is not of the form table.column. Ask an admin.')
    return f"{identifier(table)}.{identifier(column)}"


def _in_the_sources(name: str, whole: Catalog) -> list[str]:
    """A column of the books' views stands for those it was made from. One that was worked out withholds them all."""
    table, _, column = name.partition(".")
    view = whole.books.view(table) if whole.books and name not in whole.fields else None
    if view is None:
        return [name]
    made_from = view.headers.get(column) or [f"{one}.{column} in the books" for one in view.sources]
    return [*map(_spelt, made_from), name]


def _filtered_field(name: str, whole: Catalog, finder: ColumnFinder) -> Field:
    field = next((field for own in _in_the_sources(_spelt(name), whole) for field in finder.named(own)), None)
    if field is None:
        raise MillinerError(
            f"Your access is limited by {name}, but the sources have no such column, so nothing can be shown. "
            "Ask an admin to mend the policy or the source."
        )
    return field


def _partial(filters: Sequence[tuple[Field, Sequence[str]]], lost: Collection[str]) -> Note:
    limits = " and ".join(_limit(field, values, lost) for field, values in filters)
    return warning(
        "limited-access",
        f"Your access is limited to {limits}, so totals are partial, lists hold only what those rows refer to, "
        "and data that cannot be limited so is left out.",
    )


def _limit(field: Field, values: Sequence[str], lost: Collection[str]) -> str:
    if field.name in lost:
        return "some of the rows"
    is_few = 0 < len(values) <= MOST_VALUES_SHOWN
    return f"rows where {field.name} is {' or '.join(values) if is_few else 'one of those allowed'}"
