"""Reads a table of each month's average and closing exchange rates."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from milliner.books.exports import NUMBERS, TEXT, Export
from milliner.books.months import month_index
from milliner.books.readers.rows import as_date
from milliner.naming import words_of
from milliner.sources.tables import Column

Rates = Mapping[tuple[str, int], Decimal]
"""By currency and month: what an amount is multiplied by."""
_PAIR = re.compile(r"\b([A-Z]{3}) ?(?:/|:|to) ?([A-Z]{3})\b")
_PLACES = 10


@dataclass(frozen=True)
class MonthlyRates:
    origin: str
    average: Rates
    closing: Rates
    quoted_in: str | None = None
    """The currency that they translate to, if the table says."""

    def into(self, currency: str) -> "MonthlyRates":
        """The rate between two currencies may be quoted either way round."""
        other = self.quoted_in
        if other is None or {own for own, _ in self.average} != {currency}:
            return self
        average, closing = (
            {(other, month): round(1 / rate, _PLACES) for (_, month), rate in rates.items()}
            for rates in (self.average, self.closing)
        )
        return MonthlyRates(self.origin, average, closing, currency)


def read_rates(export: Export) -> MonthlyRates | None:
    average, closing = (_rate_column(export, part) for part in ("average_rate", "closing_rate"))
    if not (average and closing and export.date) or not (currencies := _currencies(export, average)):
        return None
    sql = export.sql
    columns = {"c": currencies[0], "d": sql.day(export.date), "a": sql.name(average.name), "z": sql.name(closing.name)}
    found = sql.select(sql.query(columns | {"q": currencies[1]}, export.source, export.counted))
    rows = [row for row in found if all(row[:-1])]
    quotes = {row[-1] and row[-1].strip().upper() for row in rows}
    power = -1 if any("per" in words_of(text) for text in (*export.table.titles, average.name)) else 1

    def rates(place: int) -> Rates:
        return {
            (row[0].strip().upper(), month_index(as_date(row[1]))): round(Decimal(str(row[place])) ** power, _PLACES)
            for row in rows
        }

    return MonthlyRates(export.table.origin, rates(2), rates(3), quotes.pop()) if len(quotes) == 1 else None


def _rate_column(export: Export, part: str) -> Column | None:
    paired = (c for c in export.columns if c.type in NUMBERS and _PAIR.search(c.name))
    return export.find(part, NUMBERS) or next((c for c in paired if part in export.vocabulary.words.all(c.name)), None)


def _currencies(export: Export, rate: Column) -> tuple[str, str] | None:
    """SQL for the currency that a rate turns into another, and for that other. EUR/GBP is pounds for one euro."""
    sql, own = export.sql, export.find("from_currency", TEXT) or export.find("currency", TEXT)
    if own:
        other = export.find("to_currency", TEXT)
        return sql.text(own), sql.text(other) if other else "NULL"
    pair = next(filter(None, map(_PAIR.search, (rate.name, *export.table.titles))), None)
    return (sql.literal(pair[1]), sql.literal(pair[2])) if pair else None
