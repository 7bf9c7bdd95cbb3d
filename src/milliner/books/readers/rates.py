"""Reads a table of each month's average and closing exchange rates."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from milliner.books.exports import NUMBERS, TEXT, Export
from milliner.books.months import month_index
from milliner.books.readers.rows import as_date
from milliner.naming import words_of


@dataclass(frozen=True)
class MonthlyRates:
    origin: str
    average: Mapping[tuple[str, int], Decimal]
    closing: Mapping[tuple[str, int], Decimal]
    """By currency and month: what an amount is multiplied by."""


def read_rates(export: Export) -> MonthlyRates | None:
    currency = export.find("currency", TEXT)
    average, closing = (export.find(part, NUMBERS) for part in ("average_rate", "closing_rate"))
    if not (currency and average and closing and export.date):
        return None
    sql = export.sql
    columns = {
        "c": sql.text(currency),
        "d": sql.day(export.date),
        "a": sql.name(average.name),
        "z": sql.name(closing.name),
    }
    rows = [row for row in sql.select(sql.query(columns, export.source, export.counted)) if all(row)]
    power = -1 if any("per" in words_of(text) for text in (*export.table.titles, average.name)) else 1

    def rates(place: int) -> dict[tuple[str, int], Decimal]:
        return {
            (row[0].strip().upper(), month_index(as_date(row[1]))): round(Decimal(str(row[place])) ** power, 10)
            for row in rows
        }

    return MonthlyRates(export.table.origin, rates(2), rates(3))
