"""What trial balances, printed statements and plans share: each kind of column is an extract, with its own dates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise

from milliner.books.exports import ACTUAL, NUMBERS, Export
from milliner.books.extracts import CURRENCY, ENTITY, Basis, Extract, Shape
from milliner.books.model import DateRange
from milliner.books.months import DAY, UNDATED, YEAR, is_month_end, month_count, month_end, month_index, months_to
from milliner.books.readers.account_columns import AccountColumns
from milliner.books.readers.amount_columns import Amount, AmountKind, amounts_of, side_column, with_sides
from milliner.books.readers.rows import details_of, rows_of, scenario_column, scenarios_of, totals_of
from milliner.books.titles import TitleDates, dates_in, year_in
from milliner.sources.tables import Column, ColumnType

_MONTHS_IN = {"month": 1, "quarter": 3, "year": YEAR}
_QUARTER = 3
_YEARS = range(1990, 2100)


def read_figures(export: Export, shape: Shape, accounts: AccountColumns, where: Sequence[str] = ()) -> list[Extract]:
    scenarios, side = scenario_column(export), side_column(export)
    labels = [column for part in (ENTITY, "department", "date", "bare_code") for column in export.all(part)]
    kinds: dict[AmountKind, list[Amount]] = defaultdict(list)
    for amount in amounts_of(export, [*accounts.columns, *labels, export.date]):
        kinds[amount.kind].append(with_sides(export, amount, side) if side and amount.mapping.amount else amount)
    numbers = [column for column in export.columns if column.type in NUMBERS and column not in labels]
    taken = [*accounts.columns, *numbers, export.date, _year_column(export), scenarios, side]
    taken += [column for amounts in kinds.values() for amount in amounts for column in amount.columns]
    details = details_of(export, taken, (ENTITY, "department", CURRENCY))
    extracts = []
    for kind, amounts in kinds.items():
        for scenario, chosen in scenarios_of(export, scenarios):
            rows, described = rows_of(export, accounts.key, _day(export), amounts, details, [*where, *chosen])
            totals = totals_of(export.sql, rows, described, monthly=False)
            periods = _periods(export, kind, sorted({cell.day for cell in totals}))
            mapping = amounts[0].mapping.model_copy(update={"account": accounts.columns[0].name})
            columns = tuple(column for amount in amounts for column in amount.columns)
            has_plans = any(other.scenario not in (None, ACTUAL) for other in kinds)
            planned = (
                None if kind.scenario == ACTUAL or (has_plans and not kind.scenario) else kind.scenario or scenario
            )
            bases = _bases(export, kind, shape)
            if periods:
                extracts.append(
                    Extract(
                        export,
                        shape,
                        rows,
                        described,
                        accounts.accounts,
                        totals,
                        periods,
                        columns,
                        mapping,
                        *bases,
                        planned,
                    )
                )
    return extracts


def _year_column(export: Export) -> Column | None:
    """Columns headed with years became a column of whole numbers."""
    for column in () if export.date else export.all("date", (ColumnType.INTEGER,)):
        if all(year in _YEARS for year in export.distinct(column)):
            return column
    return None


def _day(export: Export) -> str:
    sql = export.sql
    if export.date:
        return sql.day(export.date)
    if year := _year_column(export):
        return f"CAST(CONCAT({sql.as_text(sql.name(year.name))}, '-01-01') AS DATE)"
    return sql.constant(UNDATED)


def _bases(export: Export, kind: AmountKind, shape: Shape) -> tuple[Basis | None, Basis | None]:
    """For income and costs, and for the accounts of the balance sheet."""
    if export.mapping.holds:
        return ("to date", "to date") if export.mapping.holds == "balances" else ("movements", "movements")
    if kind.basis in ("year_to_date", "opening"):
        return "to date", "to date"
    if shape == "statement":
        return "movements" if kind.basis in ("month", "period") else None, "to date"
    if kind.basis in ("month", "period"):
        return "movements", "movements"
    return None, "to date" if kind.basis == "closing" else None


def _periods(export: Export, kind: AmountKind, days: Sequence[date]) -> dict[date, DateRange]:
    if not days:
        return {}
    if days == [UNDATED]:
        own = _titled(kind.dates or export.dates, export, kind)
        periods = {UNDATED: own or DateRange(first=UNDATED, last=UNDATED)}
    else:
        periods = dict(_dated(export, days))
    if any(dates.last == UNDATED for dates in periods.values()):
        return {} if kind.earlier or kind.basis == "opening" else periods
    return {
        day: _shifted(months_to(dates.last) if kind.basis == "month" else dates, kind) for day, dates in periods.items()
    }


def _titled(dates: TitleDates | None, export: Export, kind: AmountKind) -> DateRange | None:
    """A single day stands for figures as at that day."""
    if dates and kind.basis != "whole_year":
        return dates.range or DateRange(first=dates.last, last=dates.last)
    year = year_in([*export.table.titles, export.table.name]) if export.scenario and not dates else None
    return months_to(date(year, YEAR, 31), YEAR) if year else None


def _dated(export: Export, days: Sequence[date]) -> Iterator[tuple[date, DateRange]]:
    grain = export.date.grain if export.date else "year"
    own = _ranges_of_parts(export)
    are_starts = grain in _MONTHS_IN or (len(days) > 1 and all(day.day == 1 for day in days))
    title = export.dates.range if export.dates else None
    for day in days:
        months = _MONTHS_IN.get(grain or "", 1)
        last = month_end(day, months - 1) if are_starts else day
        if grain == "year" and export.dates and export.dates.is_year:
            last = month_end(date(day.year, export.dates.last.month, 1))
        if month_end(last) in own:
            yield day, own[month_end(last)]
        elif title and grain == "year" and title.first.year == title.last.year == day.year:
            yield day, title
        else:
            yield day, months_to(last, max(months, _length(days, title)))


def _ranges_of_parts(export: Export) -> Mapping[date, DateRange]:
    """Where each file is one column of figures, the dates that its own titles give."""
    if not export.table.as_at or export.date is None or export.date.name != export.table.as_at:
        return {}
    found = (dates_in(part.titles) for part in export.table.parts)
    return {month_end(dates.last): dates.range for dates in found if dates and dates.range}


def _length(days: Sequence[date], title: DateRange | None) -> int:
    """How many months each column covers, where it is headed with the last of them."""
    steps = [month_index(later) - month_index(earlier) for earlier, later in pairwise(days)]
    if title and month_index(title.last) == month_index(days[-1]) and all(s >= month_count(title) for s in steps):
        return month_count(title)
    is_quarterly = len(steps) > 1 and set(steps) == {_QUARTER} and all(map(is_month_end, days))
    return _QUARTER if is_quarterly else 1


def _shifted(dates: DateRange, kind: AmountKind) -> DateRange:
    if kind.basis == "opening":
        day = (dates.first if dates.first < dates.last else dates.last.replace(day=1)) - DAY
        return DateRange(first=day, last=day)
    if not kind.earlier or kind.dates:
        return dates
    last = month_end(dates.last, -YEAR if kind.earlier == "prior_year" else -month_count(dates))
    return months_to(last, month_count(dates)) if dates.first < dates.last else DateRange(first=last, last=last)
