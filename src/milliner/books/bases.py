"""Tells from the figures whether they are each period's own or run on, and when the financial year starts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from milliner.books.extracts import Basis
from milliner.books.months import DAY, UNDATED, YEAR, is_month_end, month_count, month_index
from milliner.books.signs import CENT
from milliner.books.slices import SignedExtract

_MOSTLY = 0.8
_HALF = 0.5
_FEWEST_PERIODS = 3


def with_bases(source: SignedExtract) -> SignedExtract:
    extract = source.extract
    balance = extract.balance_basis or (_balance_basis(source) if source.keys("profit") else "to date")
    profit = extract.profit_basis or (balance if balance and source.is_double_entry else _profit_basis(source))
    return replace(source, extract=replace(extract, profit_basis=profit, balance_basis=balance or profit))


def resets(source: SignedExtract, entity: str | None) -> list[date]:
    """The days of a year-to-date series on which most accounts start again from nothing."""
    falls = [(day, [abs(new) < abs(old) for old, new in pairs if old]) for day, pairs in _steps(source, entity)]
    return [day for day, fell in falls if fell and sum(fell) > _HALF * len(fell)]


def first_month_of_year(sources: Sequence[SignedExtract], year_ends: Sequence[date]) -> int | None:
    """By the best evidence that there is. Where that points to several months, it is none."""
    actuals = [source for source in sources if not source.extract.scenario]
    evidence = (
        [(day + DAY).month for day in year_ends],
        [month for source in actuals for month in _months_of_resets(source)],
        [(d.last + DAY).month for source in sources if (d := source.extract.export.dates) and d.is_year],
        list(_months_that_add_up(actuals)),
        [month for source in sources if source.extract.scenario for month in _start_of_plan(source)],
    )
    return next((months[0] for months in evidence if len(set(months)) == 1), None)


def _balance_basis(source: SignedExtract) -> Basis | None:
    """Share capital stands on each date in a list of balances, and on one in a list of movements."""
    equity = frozenset(key for key in source.keys("balance") if source.accounts[key].line == "equity")
    steps = [
        (source.nets(entity, earlier, equity), source.nets(entity, later, equity))
        for entity in source.entities
        for earlier, later in pairwise(_days(source, entity))
    ]
    kept = [
        any(net and after.get(holder) == net for holder, net in before.items())
        for before, after in steps
        if any(before.values())
    ]
    if not kept:
        return None
    return (
        "to date"
        if sum(kept) >= _HALF * len(kept)
        else "movements"
        if not any(kept) and not any(any(after.values()) for _, after in steps[:1])
        else None
    )


def _profit_basis(source: SignedExtract) -> Basis:
    """In a year to date, nearly every account grows every month."""
    extract = source.extract
    is_balances = "trial_balance" in extract.export.reports or (
        extract.balance_basis == "to date" and extract.shape != "statement"
    )
    steps = [
        pairs
        for entity in source.entities
        for day, pairs in _steps(source, entity)
        if day not in resets(source, entity)
    ]
    rises = [abs(new) > abs(old) for pairs in steps for old, new in pairs if old]
    if len(extract.periods) == 1:
        [dates] = extract.periods.values()
        is_as_at = dates.first == dates.last
        return (
            "to date"
            if is_balances or (is_as_at and extract.shape != "statement") or (is_as_at and dates.last != UNDATED)
            else "movements"
        )
    if not rises or sum(rises) < _MOSTLY * len(rises):
        return "movements"
    return "to date" if is_balances or _grows_like_a_total(steps) else "movements"


def _grows_like_a_total(steps: Sequence[Sequence[tuple[Decimal, Decimal]]]) -> bool:
    """A business may grow every month too, but it does not double in its second month and then slow."""
    growth = [sum(abs(new) for _, new in pairs) / (sum(abs(old) for old, _ in pairs) or 1) for pairs in steps]
    never_falls = all(abs(new) >= abs(old) for pairs in steps for old, new in pairs)
    return (
        len(steps) >= _FEWEST_PERIODS
        and never_falls
        and max(growth) > Decimal("1.7")
        and min(growth) > Decimal("1.04")
        and len(steps[0]) > 1
        and growth[0] > growth[1] > growth[2]
    )


def _days(source: SignedExtract, entity: str | None) -> list[date]:
    return sorted(day for own, day in source.by_day if own == entity)


def _steps(source: SignedExtract, entity: str | None) -> Iterator[tuple[date, list[tuple[Decimal, Decimal]]]]:
    """From each day to the next, every account of income or cost before and after."""
    keys = source.keys("profit")
    nets = [(day, source.nets(entity, day, keys)) for day in _days(source, entity)]
    for (_, before), (day, after) in pairwise(nets):
        yield day, [(before.get(holder, Decimal()), after.get(holder, Decimal())) for holder in before | after]


def _months_of_resets(source: SignedExtract) -> Iterator[int]:
    periods = source.extract.periods
    for entity in source.entities if source.extract.profit_basis == "to date" else ():
        earlier = {later: day for day, later in pairwise(_days(source, entity))}
        for day in resets(source, entity):
            is_closed = not any(source.nets(entity, day, source.keys("profit")).values())
            if month_index(periods[day].last) - month_index(periods[earlier[day]].last) == 1:
                yield (periods[day].last + DAY).month if is_closed else periods[day].last.month


def _months_that_add_up(sources: Sequence[SignedExtract]) -> Iterator[int]:
    """A profit to date is the sum of the monthly profits since the year began."""
    for monthly in (_monthly_profits(source) for source in sources if source.extract.profit_basis == "movements"):
        found: Counter[int] = Counter()
        for last, profit in (pair for source in sources for pair in _profits_to_date(source)):
            total = Decimal()
            for month in range(month_index(last), month_index(last) - YEAR, -1):
                if month not in monthly:
                    break
                total += monthly[month]
                found[month % YEAR + 1] += bool(profit) and abs(total - profit) <= CENT
        yield from (month for month, count in found.most_common(1) if count)


def _monthly_profits(source: SignedExtract) -> dict[int, Decimal]:
    profits: dict[int, Decimal] = defaultdict(Decimal)
    keys = source.keys("profit")
    for entity, day in source.by_day if keys else ():
        if month_count(dates := source.extract.periods[day]) == 1:
            profits[month_index(dates.last)] += sum(source.nets(entity, day, keys).values())
    return profits


def _profits_to_date(source: SignedExtract) -> Iterator[tuple[date, Decimal]]:
    keys = frozenset(key for key in source.keys("balance") if "current_earnings" in source.accounts[key].tags)
    keys |= source.keys("profit") if source.extract.profit_basis == "to date" else frozenset()
    for day, dates in source.extract.periods.items() if keys and source.extract.balance_basis == "to date" else ():
        yield (
            dates.last,
            sum((net for entity in source.entities for net in source.nets(entity, day, keys).values()), Decimal()),
        )


def _start_of_plan(source: SignedExtract) -> Iterator[int]:
    """A budget is for whole financial years. A forecast may be for the next twelve months."""
    ranges = source.extract.periods.values()
    first, last = min(dates.first for dates in ranges), max(dates.last for dates in ranges)
    if (
        source.extract.scenario == "budget"
        and first.day == 1
        and is_month_end(last)
        and (last + DAY).month == first.month
    ):
        yield first.month
