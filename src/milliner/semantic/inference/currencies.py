"""Finds the column that says which currency a row is in, and a table of exchange rates."""

from milliner.semantic.catalog import Field, Rates, Role
from milliner.semantic.inference.dates import documents_of
from milliner.semantic.inference.draft import CatalogDraft
from milliner.sources.tables import ColumnType


def find_currencies(draft: CatalogDraft) -> None:
    """Rule: currencies-stay-apart."""
    for table in draft.entities:
        fields = [field for source in (table, *documents_of(table, draft)) for field in _currency_fields(source, draft)]
        draft.revise_entity(table, currency=fields[0].name if fields else None)
    if ("", "rates") not in draft.settled:
        draft.rates = next(filter(None, (_rates(table, draft) for table in draft.entities)), None)
    if draft.rates:
        draft.revise_entity(draft.fields[draft.rates.rate].table, currency=None)


def _currency_fields(table: str, draft: CatalogDraft) -> list[Field]:
    fields = [field for field in draft.fields_of(table) if field.role not in (Role.MEASURE, Role.TIME)]
    named = [field for field in fields if draft.lexicon.ends(draft.headers[field.name], "currency")]
    keyed = [field for field in fields if draft.lexicon.names(draft.headers[field.name][:-1], "currency")]
    found = named or [field for field in keyed if field.role == Role.KEY]
    return sorted(found, key=lambda field: _is_target(field, draft))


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
