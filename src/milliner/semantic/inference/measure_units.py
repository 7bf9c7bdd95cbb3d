"""The unit that a column of numbers is in, and how it adds up."""

from milliner.datasets import words
from milliner.datasets.columns import is_balance
from milliner.naming import Phrase, stems_of
from milliner.notes import basis
from milliner.semantic.catalog import Field, Role, Unit, UnitKind
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import is_unique, thing_of
from milliner.semantic.vocabulary import Aggregate

NEARLY_ALL = 0.9
"""Snapshots repeat most of their ids. A list in which only a few repeat is still a list."""


def unit_kind(field: Field, header: Phrase, concept: str | None, bare: bool, draft: CatalogDraft) -> UnitKind:
    lexicon = draft.lexicon
    if (field.name, "unit") in draft.settled:
        return field.unit.kind
    is_at_a_rate = len(header) > len(("5", "%")) and header[-2].isdecimal()  # "Tax 5%" is an amount
    if draft.columns[field.name].percent or (lexicon.has(header, "percent") and not is_at_a_rate):
        return "ratio"
    if concept:
        return draft.vocabulary.concepts[concept].unit
    if stated_currency(field, draft) or lexicon.names(header, "taxed") or draft.columns[field.name].meaning == "":
        return "money"
    is_for_one = "unit" in header[:-1] and lexicon.has(header[header.index("unit") :], "money")  # a unit retail price
    if lexicon.has(header, "count") and not is_for_one:
        return "count"
    profile = draft.profiles[field.name]
    if lexicon.ends(header, "fraction") and profile.filled and 0 <= profile.low < profile.high <= 1:
        return "ratio"
    is_money = lexicon.has(header, "money") or lexicon.ends(header, "worth")
    beside = (draft.headers[other.name] for other in draft.fields_of(field.table, Role.MEASURE))
    is_money = is_money or (header == ("total",) and any(lexicon.has(other, "money") for other in beside))
    return "money" if is_money and not lexicon.ends(header, "unitless") else "number"


def aggregate_of(field: Field, header: Phrase, concept: str | None, kind: UnitKind, draft: CatalogDraft) -> Aggregate:
    lexicon = draft.lexicon
    aggregate = draft.vocabulary.concepts[concept].aggregate if concept else "sum"
    if draft.fields[field.name].accounts is not None:
        return "closing"
    if draft.columns[field.name].dated_by:
        return "opening"
    is_mean = lexicon.has(header, "mean") or (lexicon.has(header, "average") and not lexicon.has(header, "amount"))
    if kind == "ratio" or (not concept and is_mean):
        return "avg"
    if not concept and lexicon.ends(draft.subject(field.table), "quotes") and kind != "count":
        return "avg"
    if aggregate == "sum" and (
        lexicon.has(header, "closing") or is_balance(draft.columns[field.name]) or _is_a_level(field, header, draft)
    ):
        aggregate = "closing"
    if aggregate != "closing":
        return aggregate
    if not _holds_snapshots(field.table, draft):
        return "sum"
    return "opening" if lexicon.has(header, "opening") else "closing"


def _is_a_level(field: Field, header: Phrase, draft: CatalogDraft) -> bool:
    """Debt or subscribers in a table of month ends, or any figure in a balance sheet."""
    lexicon, time = draft.lexicon, draft.fields.get(draft.entities[field.table].time or "")
    titles = [draft.subject(field.table), *map(stems_of, draft.tables[field.table].titles)]
    if any(lexicon.has(title, "balance_sheet") for title in titles):
        return True
    return bool(time and time.grain) and lexicon.names(lexicon.without(header, "amount", "count", "qualifier"), "level")


def _holds_snapshots(table: str, draft: CatalogDraft) -> bool:
    """Whether the same balance comes again on later dates. In a list of open invoices, each is there once."""
    entity = draft.entities[table]
    if entity.time is None:
        return False
    if entity.line or entity.as_at:
        return True
    dated_by = draft.fields[entity.time]
    if words.mentions(dated_by.label, "life_dates") or (words.is_a(dated_by.label, "starts") and not dated_by.grain):
        return False  # each person or loan is there once, on the day that it began
    members = [f for f in draft.fields_of(table, Role.KEY, Role.NAME) if thing_of(f, draft)]
    is_by_period = draft.fields[entity.time].grain is not None
    if entity.rows > 1 and not is_by_period and any(_names_each_row(field, draft) for field in members):
        return False  # a count of stock has one row for each product, whenever that was last counted
    if draft.lexicon.has(draft.subject(table), "snapshot"):
        return True
    documents = [f for f in draft.fields_of(table, Role.CATEGORY) if words.is_a(f.column, "documents")]
    ids = (*draft.fields_of(table, Role.KEY, Role.NAME), *documents)
    itemised = any(is_unique(field, draft) or (field.distinct or 0) > NEARLY_ALL * entity.rows for field in ids)
    return not itemised and not draft.lexicon.has(draft.subject(table), "open_items")


def _names_each_row(field: Field, draft: CatalogDraft) -> bool:
    return not draft.lexicon.has(draft.headers[field.name], "document") and is_unique(field, draft)


def settle_unit(field: Field, kind: UnitKind, aggregate: Aggregate, draft: CatalogDraft) -> None:
    titles = " ".join(draft.tables[field.table].titles)
    currency = stated_currency(field, draft) or _row_currency(field, draft)
    currency = currency or (None if _has_own_currencies(field.table, draft) else draft.lexicon.currency_in(titles))
    scalable = kind in ("money", "number") and aggregate != "avg"
    headers = () if (column := draft.columns[field.name]).is_rescaled else column.made_from or (field.column,)
    scale = draft.lexicon.scale_in(" ".join(headers)) or (draft.lexicon.scale_in(titles) if scalable else None)
    unit = Unit(kind=kind, currency=currency if kind == "money" else None)
    draft.revise_field(field.name, unit=unit, scale=scale or 1)
    if (scale := draft.fields[field.name].scale) != 1:
        note = basis(
            "scaled-column",
            f"{field.label} is stated in units of {scale:,}; metrics multiply it out, and single rows are as stated.",
        )
        draft.revise_field(field.name, notes=(*field.notes, note))


def stated_currency(field: Field, draft: CatalogDraft) -> str | None:
    if _has_own_currencies(field.table, draft):
        return None
    in_cells, in_header = draft.columns[field.name].currency, draft.lexicon.currency_in(field.column)
    return in_header if in_cells in (None, "$") and in_header else in_cells  # "$" does not say which dollar


def _has_own_currencies(table: str, draft: CatalogDraft) -> bool:
    """Its files were in different currencies, so the sign or the header of any one of them does not hold for all."""
    name = draft.entities[table].currency
    return name is not None and draft.columns[name].is_rescaled


def _row_currency(field: Field, draft: CatalogDraft) -> str | None:
    name = field.currency or draft.entities[field.table].currency
    return draft.fields[name].values[0].upper() if name and len(draft.fields[name].values) == 1 else None
