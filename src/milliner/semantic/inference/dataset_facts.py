"""Carries what is known of each dataset's rows into the catalog."""

from collections.abc import Iterable, Mapping

from milliner.datasets import words
from milliner.datasets.model import Dataset, Direction, Exclusion
from milliner.semantic.catalog import VOID, Field, Sides, Uncounted
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

_REASONS = {
    "void": VOID,
    "memo": "only memos",
    "balance": "balances, not transactions",
    "pending": "not booked yet",
}


def describe_datasets(draft: CatalogDraft) -> None:
    for table in draft.entities:
        dataset = Dataset.of(draft.tables[table])
        fields = {field.column: field for field in draft.fields_of(table)}
        draft.revise_entity(
            table,
            doubts=dataset.doubts,
            traced=dataset.traced,
            as_at=fields[dataset.as_at].name if dataset.as_at in fields else None,
            exclusions=tuple(_uncounted(e, fields[e.column]) for e in dataset.exclusions if e.column in fields),
        )
        if dataset.direction:
            _describe_transactions(table, dataset.direction, fields, draft)
            _name_account(table, dataset.direction, draft)
        _name_order(table, draft)
        _name_voucher(table, draft)
        for column in dataset.columns:
            if column.balance_of is not None and all(name in fields for name in column.balance_of):
                accounts = tuple(fields[name].name for name in column.balance_of)
                draft.revise_field(fields[column.name].name, accounts=accounts)
        if dataset.entity in fields and not draft.columns[fields[dataset.entity].name].origins:
            _name_entity(fields[dataset.entity], draft)


def _describe_transactions(table: str, direction: Direction, fields: Mapping[str, Field], draft: CatalogDraft) -> None:
    if direction.mark is not None and direction.mark in fields:
        flows = tuple(field.name for name, field in fields.items() if name != direction.amount)
        draft.revise_entity(
            table, sides=Sides(field=fields[direction.mark].name, credits=direction.inward, exempt=flows)
        )
    texts = [field for field in fields.values() if field.type is ColumnType.TEXT]
    for field in (field for field in texts if words.mentions(field.column, "descriptions", "unnamed")):
        draft.revise_field(field.name, is_narrative=True)
    named = (field for kind in ("payees", "descriptions") for field in texts if words.is_a(field.column, kind))
    if party := next(named, None):
        taken = {field.short for field in fields.values()}
        draft.revise_field(
            party.name, synonyms=tuple(name for name in words.entries("party_names") if name not in taken)
        )


def _name_account(table: str, direction: Direction, draft: CatalogDraft) -> None:
    """The words "on the card" mean all of a card's transactions, unless some column is called so."""
    taken = {word for field in draft.fields_of(table) for word in draft.headers[field.name]}
    names = (name for name in direction.account_names if taken.isdisjoint(name.split()))
    draft.revise_entity(table, synonyms=(*draft.entities[table].synonyms, *names))


def _name_order(table: str, draft: CatalogDraft) -> None:
    """A shop's export has a row for each line of an order, and calls the order's number its "name"."""
    fields = draft.fields_of(table)
    headers = [draft.headers[field.name] for field in fields]
    has_lines = any(header[:1] == ("lineitem",) or header[:2] == ("line", "item") for header in headers)
    if has_lines and headers[0] == ("name",) and not any(header[:1] == ("order",) for header in headers):
        draft.headers[fields[0].name] = ("order", "number")
        draft.revise_field(fields[0].name, label="Order", synonyms=("order number", "order name"))
        draft.settled.add((fields[0].name, "label"))


def _name_voucher(table: str, draft: CatalogDraft) -> None:
    """A day book's vouchers are told apart by their numbers, and not by their types."""
    for field in draft.fields_of(table):
        if words.is_a(field.column, "voucher_numbers"):
            draft.revise_field(field.name, synonyms=("voucher", "voucher number"))


def _uncounted(exclusion: Exclusion, field: Field) -> Uncounted:
    rows = Filter(field=field.name, values=tuple(_typed(exclusion.values, field.type)))
    rows = rows if exclusion.values else Filter(field=field.name, op="not_blank")
    return Uncounted(rows=rows, reason=_REASONS[exclusion.reason])


def _typed(values: Iterable[str], kind: ColumnType) -> Iterable[str | int | bool]:
    return (v == "true" if kind is ColumnType.BOOLEAN else int(v) if kind is ColumnType.INTEGER else v for v in values)


def _name_entity(field: Field, draft: CatalogDraft) -> None:
    """What a file's name adds may be called a region or a store, unless some column is."""
    taken = {word for header in draft.headers.values() for word in header}
    free = (name for name in words.entries("entity_names") if name not in taken)
    draft.revise_field(field.name, synonyms=tuple(free))
