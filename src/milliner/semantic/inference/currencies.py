"""Finds the column that says which currency a row is in, and a table of exchange rates."""

import re

from milliner.datasets import words
from milliner.datasets.columns import currency_in
from milliner.semantic.catalog import Field, Rates, Role
from milliner.semantic.inference.dates import documents_of
from milliner.semantic.inference.draft import CatalogDraft
from milliner.sources.tables import ColumnType


def find_currencies(draft: CatalogDraft) -> None:
    """Rule: currencies-stay-apart."""
    for table in draft.entities:
        fields = [field for source in (table, *documents_of(table, draft)) for field in _currency_fields(source, draft)]
        owned = {m.name: own for m in draft.fields_of(table, Role.MEASURE) if (own := _own_currency(m, fields, draft))}
        general = [field for field in fields if not _qualifier(field, draft) or field not in owned.values()]
        general = [field for field in general if not draft.lexicon.has(draft.headers[field.name], "foreign")]
        draft.revise_entity(table, currency=general[0].name if general else None)
        if general and (stated := _in_one_currency(table, general[0], draft)):
            others = (m.name for m in draft.fields_of(table, Role.MEASURE) if m.name not in stated)
            owned = dict.fromkeys(others, general[0]) | {name: own for name, own in owned.items() if name not in stated}
            draft.revise_entity(table, currency=None)
        for name, own in owned.items():
            draft.revise_field(name, currency=None if own.name == draft.entities[table].currency else own.name)
    if ("", "rates") not in draft.settled:
        draft.rates = next(filter(None, (_rates(table, draft) for table in draft.entities)), None)
    if draft.rates:
        draft.revise_entity(draft.fields[draft.rates.rate].table, currency=None)


def _in_one_currency(table: str, currency: Field, draft: CatalogDraft) -> set[str]:
    """The amounts whose headers name a currency, as "Amount (EUR)" does, though the rows were paid in several."""
    if len(currency.values) < 2 or currency.table != table or draft.columns[currency.name].is_rescaled:
        return set()
    columns = {field.name: draft.columns[field.name] for field in draft.fields_of(table, Role.MEASURE)}
    return {name for name, column in columns.items() if currency_in(next(iter(column.made_from), column.name))}


def _own_currency(amount: Field, currencies: list[Field], draft: CatalogDraft) -> Field | None:
    """A "Converted Currency" is that of "Converted Amount". Of two called "Currency", each follows its own amount."""
    source = next(iter(draft.columns[amount.name].made_from), amount.column)
    header, own = set(words.plain(source).split()), [field for field in currencies if field.table == amount.table]
    joined = "".join(words.plain(source).split())
    named = [
        f for f in own if (q := _qualifier(f, draft)) and (set(q) <= header or (not q[1:] and joined.startswith(q[0])))
    ]
    if named:
        return max(named, key=lambda field: len(_qualifier(field, draft)))
    settled = [field for field in own if draft.lexicon.has(draft.headers[field.name], "settled")]
    if settled and draft.lexicon.names(draft.headers[amount.name], "processor_fee", "taxed"):
        return settled[0]
    columns = [field.column for field in draft.fields_of(amount.table)]
    after = [field for field in own if source in columns and columns.index(field.column) == columns.index(source) + 1]
    return after[0] if after and own[1:] and not words.mentions(after[0].column, "foreign") else None


def _qualifier(currency: Field, draft: CatalogDraft) -> list[str]:
    """What its header says besides "currency"."""
    text = re.sub(
        f"(?:{'|'.join(words.entries('currency_headers'))})(?: code)?(?: \\d)?$", "", words.plain(currency.column)
    )
    return [word for word in text.split() if not draft.lexicon.names((word,), "amount")]


def _currency_fields(table: str, draft: CatalogDraft) -> list[Field]:
    fields = [field for field in draft.fields_of(table) if field.role not in (Role.MEASURE, Role.TIME)]
    named = [f for f in fields if draft.lexicon.ends(draft.headers[f.name], "currency") or _holds_currencies(f)]
    keyed = [field for field in fields if draft.lexicon.names(draft.headers[field.name][:-1], "currency")]
    found = named or [field for field in keyed if field.role == Role.KEY]
    return sorted(found, key=lambda field: _is_target(field, draft))


def _holds_currencies(field: Field) -> bool:
    """By its cells, whatever language its header is in."""
    return bool(field.values) and all(len(value) == len("USD") and currency_in(value) for value in field.values)


def _is_target(field: Field, draft: CatalogDraft) -> bool:
    return draft.lexicon.has(draft.headers[field.name], "rate_target")


def _rates(table: str, draft: CatalogDraft) -> Rates | None:
    currencies, measures = _currency_fields(table, draft), draft.fields_of(table, Role.MEASURE)
    if not currencies or len(measures) != 1 or currencies[0].type != ColumnType.TEXT:
        return None
    [rate] = measures
    if not draft.lexicon.has(draft.headers[rate.name] + draft.subject(table), "rates"):
        return None
    to = _target(rate, currencies, draft)
    return Rates(currency=currencies[0].name, rate=rate.name, time=draft.entities[table].time, to=to) if to else None


def _target(rate: Field, currencies: list[Field], draft: CatalogDraft) -> str | None:
    """The currency that the rates convert to, where a header or a column says so. "Per USD" is the other way round."""
    header = draft.headers[rate.name]
    if "per" in header:
        return draft.lexicon.currencies.within(header[: header.index("per")])
    stated = [field.values[0] for field in currencies[1:] if _is_target(field, draft) and len(field.values) == 1]
    return stated[0] if stated else draft.lexicon.currency_in(rate.column)
