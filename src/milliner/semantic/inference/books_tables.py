"""Puts the books' views in the catalog, in place of the tables that they were read from."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from milliner.books.ageing import AS_AT
from milliner.books.connections import with_books
from milliner.books.extracts import DATE
from milliner.books.model import (
    BALANCES,
    CASHBOOK,
    LEDGER,
    MEMORANDA,
    OPEN_BILLS,
    OPEN_INVOICES,
    Books,
    BooksView,
    LedgerMapping,
)
from milliner.books.parts import NET
from milliner.books.reading import read_books
from milliner.naming import identifier, label_of, stems_of, unused
from milliner.semantic.authoring.document import Document
from milliner.semantic.authoring.ledgers import mappings_in
from milliner.semantic.catalog import Field, Role, Sides, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.query import Filter
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import ColumnType, Data, Table

_CATEGORIES = (
    "account", "line", "account_type", "heading", "subheading", "lowest_heading", "entity", "department", "party",
    "customer", "supplier", "type", "bank_account", "direction", "ageing", "due_status",
)  # fmt: skip
_MEASURES = ("amount", NET, "debit", "credit", "balance", "money", "outstanding", "days_overdue")
_ROLES = {"account_code": Role.KEY, "document": Role.KEY, "memo": Role.TEXT}
_ROLES |= dict.fromkeys(_CATEGORIES, Role.CATEGORY) | dict.fromkeys(_MEASURES, Role.MEASURE)
_LOOKED_UP = ("party", "customer", "supplier", "department", "entity")
_SAME_START = len("admin")
_NEVER_A_CAUSE = ("type", "line", "account_type", "customer", "supplier", "currency")


@dataclass(frozen=True)
class WithBooks:
    data: Data
    """Its tables are those that the catalog is of."""
    document: Document
    books: Books | None = None


def with_views_in_place(
    data: Data,
    vocabulary: Vocabulary,
    document: Document,
    known: Mapping[str, LedgerMapping | None] | None = None,
    *,
    keep: bool = False,
) -> WithBooks:
    """A table that was read stays too if a team's own metric or field is made from it, or if `keep` says so."""
    written = document.calendar.year_starts if "year_starts" in document.calendar.model_fields_set else None
    mappings = mappings_in(document, data, vocabulary) if known is None else known
    books = read_books(data, vocabulary.for_books, mappings, written)
    if books is None:
        return WithBooks(data, document)
    gone = [
        table
        for table in data.tables
        if table.name in books.replaced and not keep and not _is_needed(table, document, data, books)
    ]
    tables = [table for table in data.tables if table not in gone]
    names: dict[str, str] = {}
    for view in books.views:
        names[view.role] = unused(
            {*(identifier(t.name) for t in tables), *names.values()}, view.role, f"books_{view.role}"
        )
    views = [view.table.model_copy(update={"name": names[view.role]}) for view in books.views]
    books = books.model_copy(update={"tables": names})
    return WithBooks(replace(with_books(data, books), tables=(*tables, *views)), _without(gone, views, document), books)


def settle_views(draft: CatalogDraft) -> None:
    """The model says what its own columns are, so inference is left only the columns that were carried over."""
    books = draft.books
    if books and books.year_starts:
        draft.calendar = draft.calendar.model_copy(update={"year_starts": books.year_starts})
    for view in (view for view in (books.views if books else ()) if view.role != MEMORANDA):
        assert books is not None
        _settle_table(view, books, draft)
        for field in draft.fields_of(books.tables[view.role]):
            _settle_field(field, view, draft)


def add_line_fields(draft: CatalogDraft) -> None:
    for table in draft.entities:
        if draft.books and draft.tables[table].name in draft.books.mappings and not draft.books.role_of(table):
            _add_line_field(table, draft.books, draft)


def finish_views(draft: CatalogDraft) -> None:
    if (books := draft.books) is None:
        return
    views = set(books.tables.values())
    draft.joins = {many: join for many, join in draft.joins.items() if draft.fields[join.one].table not in views}
    for view in books.views:
        _keep_one_join(books.tables[view.role], view, draft)
        _add_synonyms(view, books, draft)
    _leave_accounts_their_names(books, draft)
    fields = [f for f in draft.fields_of(books.tables.get(LEDGER, ""), Role.CATEGORY) if f.short not in _NEVER_A_CAUSE]
    first = [name for name in ("account", "department", "entity", "party") if any(f.short == name for f in fields)]
    splits = sorted(fields, key=lambda f: first.index(f.short) if f.short in first else len(first))
    draft.books = books.model_copy(
        update={"splits": tuple(field.name for field in splits if (field.distinct or 0) != 1 or field.blanks)}
    )


def _settle_table(view: BooksView, books: Books, draft: CatalogDraft) -> None:
    name, words = books.tables[view.role], draft.vocabulary.books.tables
    time: str | None = f"{name}.{AS_AT if view.role in (OPEN_INVOICES, OPEN_BILLS) else DATE}"
    time = time if time in draft.fields else None
    label, *synonyms = words.get(view.role, (f"{view.role.replace('_', ' ')} rows",))
    settled = {
        "label": label,
        "time": time,
        "as_at": time
        if view.role in (OPEN_INVOICES, OPEN_BILLS) or (view.role == BALANCES and not books.balances_run)
        else None,
        "scenario": view.role if view.is_plan else None,
        "scenario_field": None,
        "currency": f"{name}.currency" if f"{name}.currency" in draft.fields else None,
        "key": None,
        "display": (),
        "sides": Sides(field=f"{name}.line", credits=(), exempt=(f"{name}.debit", f"{name}.credit"))
        if f"{name}.line" in draft.fields and view.lines
        else None,
        **({"fresh_within_days": None} if view.role in (BALANCES, CASHBOOK) else {}),
    }
    own = [
        identifier(table)
        for table in view.sources
        if view.role not in (BALANCES, CASHBOOK) and identifier(table) not in draft.entities
    ]
    draft.revise_entity(
        name, **settled, synonyms=tuple(dict.fromkeys([*draft.entities[name].synonyms, *synonyms, *own]))
    )
    draft.settled.update((name, key) for key in (*settled, "synonyms"))
    if view.role == LEDGER:
        draft.revise_entity(name, notes=(*draft.entities[name].notes, *books.notes))


def _settle_field(field: Field, view: BooksView, draft: CatalogDraft) -> None:
    if field.name == draft.entities[field.table].time:
        draft.settled.add((field.name, "grain"))
    role = (
        _ROLES.get(field.short) if view.lines or field.short not in ("amount", NET, "line", "type", "balance") else None
    )
    if role is None:
        return
    column = draft.columns[field.name]
    changes = {"role": role} | (
        {"unit": Unit(kind="money", currency=column.currency)} if column.type == ColumnType.DECIMAL else {}
    )
    draft.revise_field(field.name, **changes)
    draft.settled.update((field.name, key) for key in (*changes, *(() if field.short in _LOOKED_UP else ("join",))))


def _keep_one_join(table: str, view: BooksView, draft: CatalogDraft) -> None:
    """A customer's name and its code lead to the same customer, and a view's own source has nothing to add."""
    targets = {many: draft.fields[join.one].table for many, join in draft.joins.items()}
    reached = {targets.get(f"{table}.{name}") for name in _LOOKED_UP} - {None}
    for field in draft.fields_of(table):
        is_a_second_way = field.short not in _LOOKED_UP and targets.get(field.name) in reached
        if is_a_second_way or targets.get(field.name) in set(map(identifier, view.sources)):
            del draft.joins[field.name]


def _add_synonyms(view: BooksView, books: Books, draft: CatalogDraft) -> None:
    """A column answers to the header that it had, unless that is now another column's name."""
    fields = draft.fields_of(books.tables[view.role])
    taken = {field.short for field in fields}
    for field in fields:
        headers = [header.partition(".")[2] for header in view.headers.get(field.column, ())]
        words = [*(label_of(header).lower() for header in headers), *draft.vocabulary.books.fields.get(field.short, ())]
        new = [
            text
            for text in words
            if identifier(text) not in taken and identifier(text) not in ("name", "section", "column_1")
        ]
        draft.revise_field(field.name, synonyms=tuple(dict.fromkeys([*field.synonyms, *new])))


def _leave_accounts_their_names(books: Books, draft: CatalogDraft) -> None:
    """Where there is an account of purchases, "purchases" is that account. So too for a department."""
    names = [set(stems_of(text)) for account in books.accounts for text in (account.name, *account.headings)]
    departments = draft.fields.get(f"{books.tables.get(LEDGER)}.department")
    starts = {value[:_SAME_START].casefold() for value in (departments.values if departments else ())}
    for concept, name in books.metrics.items():
        taken = [
            text
            for text in draft.vocabulary.finance[concept].yields
            if any(map(set(stems_of(text)).issubset, names)) or text[:_SAME_START] in starts
        ]
        if taken and name in draft.metrics:
            draft.revise_metric(name, synonyms=tuple(t for t in draft.metrics[name].synonyms if t not in taken))


def _add_line_field(table: str, books: Books, draft: CatalogDraft) -> None:
    """So that a team's own metric over the table can be of some lines only."""
    mapping = books.mappings[draft.tables[table].name]
    account = next((field for field in draft.fields_of(table) if field.column == mapping.account), None)
    if account and f"{table}.line" not in draft.fields:
        groups = {
            books.lines[line].label: (Filter(field=account.name, values=keys),) for line, keys in mapping.lines.items()
        }
        line = Field(
            name=f"{table}.line", table=table, column="", label="Line", type=ColumnType.TEXT, role=Role.CATEGORY
        )
        draft.add_field(line.model_copy(update={"distinct": len(groups), "values": tuple(groups), "groups": groups}))


def _is_needed(table: Table, document: Document, data: Data, books: Books) -> bool:
    name, columns = identifier(table.name), {identifier(column.name) for column in table.columns}
    metrics = [metric for metric in document.metrics.values() if metric]
    texts = [text for metric in metrics for text in (metric.formula, *(wanted.field for wanted in metric.filters))]
    mentioned = {found for text in texts for found in re.findall(r"\w+(?:\.\w+)?", text)}
    elsewhere = {
        identifier(c.name)
        for other in (*data.tables, *(v.table for v in books.views))
        if other is not table
        for c in other.columns
    }
    is_in_a_metric = any(
        f"{name}.{column}" in mentioned or (column in mentioned and column not in elsewhere) for column in columns
    )
    is_grouped = (
        name in document.tables
        and name not in books.tables
        and any(c.groups for c in document.tables[name].columns.values())
    )
    is_looked_up = any(
        key.table == table.name
        for other in data.tables
        if other.name not in books.replaced
        for key in other.foreign_keys
    )
    return is_in_a_metric or is_grouped or is_looked_up


def _without(gone: Collection[Table], views: Collection[Table], document: Document) -> Document:
    """What a catalog file says of a table that was replaced has been used in reading it."""
    names = {identifier(table.name) for table in gone}
    fields = {f"{view.name}.{column.name}" for view in views for column in view.columns}
    own = {view.name for view in views}

    def exists(field: str | None) -> bool:
        return field is None or field.partition(".")[0] not in names or field in fields

    tables = {name: table for name, table in document.tables.items() if name not in names or name in own}
    for name in tables.keys() & names:
        columns = {
            c: written
            for c, written in tables[name].columns.items()
            if exists(f"{name}.{c}") and "scale" not in written.model_fields_set
        }
        words = {
            key: getattr(tables[name], key)
            for key in {"label", "synonyms", "fresh_within_days"} & tables[name].model_fields_set
        }
        tables[name] = type(tables[name])(columns=columns, **words)
    joins = {many: one for many, one in document.joins.items() if exists(many) and exists(one)}
    return document.model_copy(update={"tables": tables, "joins": joins})
