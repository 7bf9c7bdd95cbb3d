"""Dates the periods of a report that only numbers them, whether across its columns or down its rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from milliner.books.doubts import year_doubt
from milliner.books.exports import NUMBERS, Export
from milliner.books.months import YEAR, month_count, month_index, month_start, year_start
from milliner.books.titles import dates_in, year_ending_in, year_in
from milliner.naming import unused, words_of
from milliner.sources.files.dates import month_number
from milliner.sources.statements import union
from milliner.sources.tables import Column, ColumnType

_PERIOD = re.compile(r"(?i)(?<![a-z])(?:p|pd|per|period|m|mth|month)[ ._-]?(\d\d?)(?!\d)")
_BARE = re.compile(r"(.*?\d[ /.-]|20\d\d|)(\d\d?)")
_MOST_PERIODS = 400


@dataclass(frozen=True)
class _NumberedPeriod:
    number: int
    rest: str
    """The other words of its label, which may name its month or its year."""


def with_periods_dated(export: Export) -> Export:
    """Where nothing shows when the year starts, the table is in doubt until someone says."""
    if export.date or not any(export.find(part) for part in ("account_code", "account", "line")):
        return export
    across = {column: period for column in export.columns if (period := _period_in(column.name))}
    if len({period.number for period in across.values()}) > 1:
        return _across(export, across) or export
    return _down(export) or export


def _period_in(label: str) -> _NumberedPeriod | None:
    found = _PERIOD.search(label)
    return _NumberedPeriod(int(found[1]), _PERIOD.sub(" ", label).strip()) if found else None


def _across(export: Export, periods: Mapping[Column, _NumberedPeriod]) -> Export | None:
    """Other figures are totals of the periods, but for the balances brought forward into the first."""
    sql, months = export.sql, _months(export, set(periods.values()))
    if months is None:
        return None
    figures = [c for c in export.columns if c.type in NUMBERS and c not in (*periods, *_codes(export))]
    kept = [column for column in export.table.columns if column not in (*periods, *figures)]
    cells: dict[date, dict[str, Column]] = {month: {} for month in sorted(months.values())}
    for column, period in periods.items():
        cells[months[period]] |= {_subject(period): column} if column.type in NUMBERS else {}
    cells[min(cells)] |= {c.name: c for c in figures if "opening" in export.vocabulary.amounts.all(c.name)}
    amounts = {name: column for own in cells.values() for name, column in own.items()}
    dated = _date_column(export)
    selects = (
        sql.query(
            {column.name: sql.name(column.name) for column in kept}
            | {dated.name: sql.constant(month)}
            | {name: sql.amount(own[name]) if name in own else sql.null(ColumnType.DECIMAL) for name in amounts},
            export.source,
        )
        for month, own in cells.items()
    )
    added = (c.model_copy(update={"name": name, "type": ColumnType.DECIMAL}) for name, c in amounts.items())
    return _with_doubt(export, set(periods.values())).reshaped(union(selects), (*kept, dated, *added))


def _down(export: Export) -> Export | None:
    sql, year = export.sql, export.find("financial_year")
    column = next((c for c in export.all("accounting_period") if c.type not in NUMBERS or _is_small(export, c)), None)
    if column is None:
        return None
    label = sql.text(column) if year is None else f"CONCAT({sql.text(year)}, ' ', {sql.text(column)})"
    rows = sql.query({"label": label}, export.source, [f"{sql.name(column.name)} IS NOT NULL"], grouped=1)
    found = {text: _period_in(text) or _bare_period(text) for (text,) in sql.select(f"{rows} LIMIT {_MOST_PERIODS}")}
    periods = {text: period for text, period in found.items() if period}
    months = _months(export, set(periods.values())) if 0 < len(periods) == len(found) < _MOST_PERIODS else None
    if months is None:
        return None
    kept, dated = [one for one in export.table.columns if one not in (column, year)], _date_column(export)
    cases = " ".join(f"WHEN {sql.literal(text)} THEN {sql.constant(months[one])}" for text, one in periods.items())
    columns = {one.name: sql.name(one.name) for one in kept} | {dated.name: f"CASE {label} {cases} END"}
    return _with_doubt(export, set(periods.values())).reshaped(sql.query(columns, export.source), (*kept, dated))


def _bare_period(label: str) -> _NumberedPeriod | None:
    """Such as 8, 202608 or "2026/27 8"."""
    found = _BARE.fullmatch(label)
    return _NumberedPeriod(int(found[2]), found[1].strip(" /.-")) if found else None


def _is_small(export: Export, column: Column) -> bool:
    """A column called Period may hold the period's amounts."""
    return column.type == ColumnType.INTEGER and column in export.numbered_periods


def _codes(export: Export) -> list[Column]:
    return [*export.labels, *export.all("account_code"), *export.all("account")]


def _subject(period: _NumberedPeriod) -> str:
    """What a column holds, such as the budget, without the words that date it."""
    words = [word for word in words_of(period.rest) if word.isalpha() and word != "fy" and not month_number(word)]
    return " ".join(words) or "amount"


def _date_column(export: Export) -> Column:
    name = unused({column.name.casefold() for column in export.table.columns}, "period start")
    return Column(name=name, type=ColumnType.DATE, grain="month")


def _months(export: Export, periods: set[_NumberedPeriod]) -> dict[_NumberedPeriod, date] | None:
    """The first day of each. A thirteenth period, or a year that nothing names, cannot be put in time."""
    first_month = _first_month(export, periods) or 1
    months = {}
    for period in periods:
        start = _start_of_year(export, period, first_month)
        if start is None or not 1 <= period.number <= YEAR:
            return None
        months[period] = month_start(month_index(start) + period.number - 1)
    return months


def _start_of_year(export: Export, period: _NumberedPeriod, first_month: int) -> date | None:
    """A year that is named by one number is the one that ends in it."""
    if dates := dates_in([period.rest]) if _named_month(period) else None:
        return year_start(dates.last, first_month)
    ending = year_ending_in([period.rest]) or year_in([period.rest])
    if not ending and export.dates:
        return year_start(export.dates.last, first_month)
    ending = ending or year_ending_in(export.headlines) or year_in(export.headlines)
    return date(ending - (first_month > 1), first_month, 1) if ending else None


def _named_month(period: _NumberedPeriod) -> int | None:
    return next(filter(None, map(month_number, words_of(period.rest))), None)


def _first_month(export: Export, periods: set[_NumberedPeriod]) -> int | None:
    named = [(month - one.number) % YEAR + 1 for one in periods if (month := _named_month(one))]
    dates = export.dates
    covers_them = dates and dates.range and month_count(dates.range) in (YEAR, max(one.number for one in periods))
    titled = dates and (dates.first_month or (dates.first.month if covers_them and dates.first else None))
    return next(iter(named), None) or titled or export.first_month


def _with_doubt(export: Export, periods: set[_NumberedPeriod]) -> Export:
    table = export.table
    if first_month := _first_month(export, periods):
        return replace(export, first_month=first_month)
    doubt = year_doubt(table.origin, next((part.folder for part in table.parts), ""))
    return replace(export, table=table.model_copy(update={"doubts": (*table.doubts, doubt)}))
