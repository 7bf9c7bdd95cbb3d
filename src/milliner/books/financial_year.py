"""Finds the month in which the financial year starts, where the books show it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise, permutations

from milliner.books.bases import resets
from milliner.books.months import DAY, UNDATED, YEAR, extent, is_month_end, month_count, month_index
from milliner.books.readers.report_dates import is_of_a_split_year
from milliner.books.signs import CENT
from milliner.books.slices import SignedExtract
from milliner.books.sql import total
from milliner.books.titles import year_ending_in

_PERIOD = re.compile(r"(?i)(?:(?:FY ?)?\d{2,4}(?:/\d\d)?[ /.-]*?)??(?:P|Per|Period)? ?(0?[1-9]|1[0-2])")
_NEARLY_ALL = 0.9
_FEWEST_MONTHS = 3
_UNDER_TWO_MONTHS = Decimal("1.4")
_APRIL, _USUAL_STARTS = 4, (4, 7, 10)


def first_month_of_year(
    sources: Sequence[SignedExtract], openings: Sequence[SignedExtract], year_ends: Sequence[date]
) -> int | None:
    """By the best evidence that there is. Evidence that points to several months is none."""
    actuals = [source for source in sources if not source.extract.scenario]
    evidence = (
        [(day + DAY).month for day in year_ends],
        [month for source in actuals for month in _after_resets(source)],
        [dates.first_month for source in sources if (dates := source.extract.export.dates) and dates.first_month],
        [source.extract.export.first_month for source in sources if source.extract.export.first_month],
        [month for source in actuals for month in _by_numbered_periods(source)],
        list(_by_adding_up_months(actuals)),
        list(_after_profit_reached_reserves(actuals)),
        [month for source in sources for month in _start_of_its_dates(source)],
        list(_after_a_comparative(actuals)),
        [month for source in actuals for month in _starting_from_one_month(source)],
        [month for month, is_likely in _start_of_the_books(actuals, openings) if is_likely],
    )
    return next((months[0] for months in evidence if len(set(months)) == 1), None)


def possible_first_month(sources: Sequence[SignedExtract], openings: Sequence[SignedExtract]) -> int | None:
    """Where nothing shows the year, it may start when the books do. That is too weak to assume."""
    actuals = [source for source in sources if not source.extract.scenario]
    return next((month for month, _ in _start_of_the_books(actuals, openings)), None)


def _after_resets(source: SignedExtract) -> Iterator[int]:
    periods = source.extract.periods
    for entity in source.entities if source.extract.profit_basis == "to date" else ():
        earlier = {later: day for day, later in pairwise(source.days(entity))}
        for day in resets(source, entity):
            last = periods[day].last
            is_closed = not any(source.nets(entity, day, source.keys("profit")).values())
            if month_index(last) - month_index(periods[earlier[day]].last) == 1:
                yield (last + DAY).month if is_closed else last.month


def _by_numbered_periods(source: SignedExtract) -> Iterator[int]:
    """October's postings are in period 7 of a year from April. Periods that follow the calendar show nothing."""
    export, sql = source.extract.export, source.extract.sql
    for column in export.all("accounting_period") if export.date and source.extract.shape == "postings" else ():
        assert export.date is not None
        columns = {"p": sql.text(column), "m": sql.month(sql.day(export.date)), "n": "COUNT(*)"}
        starts: Counter[int | None] = Counter()
        for period, month, count in sql.select(sql.query(columns, export.source, export.counted, 2)):
            number = _PERIOD.fullmatch(period or "") if month else None
            starts[(int(month) - int(number[1]) + 1) % YEAR + 1 if number else None] += count
        yield from (s for s, count in starts.items() if s and s > 1 and count >= _NEARLY_ALL * starts.total())


def _by_adding_up_months(sources: Sequence[SignedExtract]) -> Iterator[int]:
    """A profit to date is the sum of the monthly profits since the year began."""
    to_date = [pair for source in sources for pair in _profits_to_date(source).items()]
    for monthly in (_monthly_profits(source) for source in sources if source.extract.profit_basis == "movements"):
        found: Counter[int] = Counter()
        for last, profit in to_date:
            so_far = Decimal()
            for month in range(month_index(last), month_index(last) - YEAR, -1):
                if month not in monthly:
                    break
                so_far += monthly[month]
                found[month % YEAR + 1] += bool(profit) and abs(so_far - profit) <= CENT
        yield from (month for month, count in found.most_common(1) if count)


def _after_profit_reached_reserves(sources: Sequence[SignedExtract]) -> Iterator[int]:
    """Only the profit of a whole year is moved there."""
    profits = {day: profit for source in sources for day, profit in _profits_to_date(source).items()}
    reserves = {
        day: net for source in sources for day, net in _totals(source, _tagged(source, "retained_earnings")).items()
    }
    for earlier, later in pairwise(sorted(profits)):
        moved = reserves.get(later, Decimal()) - reserves.get(earlier, Decimal())
        if profits[earlier] and abs(moved - profits[earlier]) <= CENT:
            yield (earlier + DAY).month


def _start_of_its_dates(source: SignedExtract) -> Iterator[int]:
    """A budget is for whole financial years, and a year to date is from the start of one."""
    extract = source.extract
    first, last = min(d.first for d in extract.periods.values()), max(d.last for d in extract.periods.values())
    is_whole_years = first.day == 1 and is_month_end(last) and (last + DAY).month == first.month
    is_to_date = (
        extract.profit_basis == "to date" and len(extract.periods) == 1 and month_index(first) < month_index(last)
    )
    is_named = is_of_a_split_year(extract.export) or year_ending_in(extract.export.headlines) == first.year + 1
    is_named = is_named and first.month > 1 and len(extract.periods) > 1
    is_named = is_named and extract.shape == "statement" and month_index(last) - month_index(first) < YEAR
    if (extract.scenario == "budget" and is_whole_years) or ((is_to_date or is_named) and source.keys("profit")):
        yield first.month


def _after_a_comparative(sources: Sequence[SignedExtract]) -> Iterator[int]:
    """Beside a year to date, a column of some months before is the last year's end, if the reserves have moved."""
    for one, other in permutations((source for source in sources if len(source.extract.periods) == 1), 2):
        earlier, later = (next(iter(source.extract.periods.values())).last for source in (one, other))
        is_beside = one.extract.export.table.name == other.extract.export.table.name
        if is_beside and 1 < month_index(later) - month_index(earlier) < YEAR and _profits_to_date(one):
            before, after = (total(_totals(s, _tagged(s, "retained_earnings")).values()) for s in (one, other))
            yield from [(earlier + DAY).month] * (before != after)


def _starting_from_one_month(source: SignedExtract) -> Iterator[int]:
    """If the first of some years to date is only as large as the steps between them, it is a year's first month."""
    keys = frozenset(key for key in source.keys("profit") if source.accounts[key].line != "revenue")
    costs = sorted(_totals(source, keys).items()) if source.extract.profit_basis == "to date" else []
    steps = [b - a for (earlier, a), (later, b) in pairwise(costs) if month_index(later) - month_index(earlier) == 1]
    if len(steps) == len(costs) - 1 > 1 and 0 < costs[0][1] < _UNDER_TWO_MONTHS * min(steps):
        yield costs[0][0].month


def _start_of_the_books(
    sources: Sequence[SignedExtract], openings: Sequence[SignedExtract]
) -> Iterator[tuple[int, bool]]:
    """An export tends to start with a financial year, unless it is of the last twelve months or the like.

    With its month comes whether that is likely: it opens with balances alone, in April or within the last year."""
    ranges = [dates for source in sources for dates in source.extract.periods.values() if dates.last != UNDATED]
    whole = extent(ranges) if ranges else None
    if whole is None or whole.first.day != 1 or whole.first.month == 1 or month_count(whole) <= _FEWEST_MONTHS:
        return
    month, months = whole.first.month, month_count(whole)
    is_opened = bool(openings) and not any(opening.keys("profit") for opening in openings)
    signs = is_opened + (month in _USUAL_STARTS) + bool(months % YEAR)
    if signs > 1 and (is_opened or whole.first.year < whole.last.year):
        yield month, is_opened and (month == _APRIL or months < YEAR)


def _monthly_profits(source: SignedExtract) -> dict[int, Decimal]:
    single = {dates.last for dates in source.extract.periods.values() if month_count(dates) == 1}
    return {month_index(last): net for last, net in _totals(source, source.keys("profit")).items() if last in single}


def _profits_to_date(source: SignedExtract) -> dict[date, Decimal]:
    keys = source.keys("profit") if source.extract.profit_basis == "to date" else frozenset()
    return _totals(source, keys | _tagged(source, "current_earnings"))


def _tagged(source: SignedExtract, tag: str) -> frozenset[str]:
    keys = source.keys("balance") if source.extract.balance_basis == "to date" else ()
    return frozenset(key for key in keys if tag in source.accounts[key].tags)


def _totals(source: SignedExtract, keys: frozenset[str]) -> dict[date, Decimal]:
    totals: dict[date, Decimal] = defaultdict(Decimal)
    for entity, day in source.by_day if keys else ():
        totals[source.extract.periods[day].last] += total(source.nets(entity, day, keys).values())
    return totals
