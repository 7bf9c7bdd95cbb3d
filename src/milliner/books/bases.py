"""Tells from the figures whether they are each period's own, or run on from one period to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import median

from milliner.books.extracts import Basis
from milliner.books.months import UNDATED, YEAR
from milliner.books.slices import SignedExtract
from milliner.books.sql import total

Step = list[tuple[Decimal, Decimal]]
"""Every account of income or cost, before and after."""
_MOSTLY, _HALF = 0.8, 0.5
_FEWEST_STEPS = 3
_LAST_MONTHS_GROWTH, _SECOND_MONTHS_GROWTH = Decimal("1.04"), Decimal("1.7")
"""The least by which a year to date grows, allowing for a quiet month."""


def with_bases(source: SignedExtract) -> SignedExtract:
    """Where debits equal credits, the accounts of both statements must be on one basis."""
    extract = source.extract
    balance = extract.balance_basis or (_balance_basis(source) if source.keys("profit") else "to date")
    profit = extract.profit_basis or _profit_basis(source, is_likely_to_run=balance == "to date")
    if source.is_double_entry and not extract.profit_basis:
        balance = profit = "movements" if balance == "movements" else extract.balance_basis or profit
    return replace(source, extract=replace(extract, profit_basis=profit, balance_basis=balance or profit))


def resets(source: SignedExtract, entity: str | None) -> list[date]:
    """The days of a year-to-date series on which most accounts start again from nothing."""
    falls = [(day, [abs(new) < abs(old) for old, new in step if old]) for day, step in _steps(source, entity)]
    return [day for day, fell in falls if fell and sum(fell) > _HALF * len(fell)]


def _balance_basis(source: SignedExtract) -> Basis | None:
    """Share capital stands on each date in a list of balances, and on one in a list of movements."""
    equity = frozenset(key for key in source.keys("balance") if source.accounts[key].line == "equity")
    nets = [[source.nets(entity, day, equity) for day in source.days(entity)] for entity in source.entities]
    steps = [(before, after) for own in nets for before, after in pairwise(own) if any(before.values())]
    kept = [any(net and after.get(holder) == net for holder, net in before.items()) for before, after in steps]
    if kept and sum(kept) >= _HALF * len(kept):
        return "to date"
    return "movements" if any(not any(after.values()) for _, after in steps) else None


def _profit_basis(source: SignedExtract, *, is_likely_to_run: bool) -> Basis:
    """In a year to date hardly any account ever falls, but for once a year."""
    extract = source.extract
    is_likely_to_run = extract.shape != "statement" and (is_likely_to_run or "trial_balance" in extract.export.reports)
    if len(extract.periods) == 1:
        [dates] = extract.periods.values()
        is_as_at = dates.first == dates.last and (dates.last != UNDATED or extract.shape != "statement")
        return "to date" if is_likely_to_run or is_as_at else "movements"
    restarts = {entity: resets(source, entity) for entity in source.entities}
    steps = [step for entity, days in restarts.items() for day, step in _steps(source, entity) if day not in days]
    rises = [abs(new) > abs(old) for step in steps for old, new in step if old and new != old]
    if any(len(days) > 1 + len(extract.periods) / YEAR for days in restarts.values()) or sum(rises) < _MOSTLY * len(
        rises
    ):
        return "movements"
    growth = [
        total(abs(new) for _, new in step) / before for step in steps if (before := total(abs(old) for old, _ in step))
    ]
    if is_likely_to_run:
        return "to date" if not growth or median(growth) > _LAST_MONTHS_GROWTH else "movements"
    return "to date" if _grows_like_a_total(growth) else "movements"


def _grows_like_a_total(growth: Sequence[Decimal]) -> bool:
    """A business may grow every month too, but it does not double in its second month and then slow."""
    starts = (growth[n : n + _FEWEST_STEPS] for n, rate in enumerate(growth) if rate > _SECOND_MONTHS_GROWTH)
    slows = any(len(run) == _FEWEST_STEPS and list(run) == sorted(run, reverse=True) for run in starts)
    return slows and min(growth) > _LAST_MONTHS_GROWTH


def _steps(source: SignedExtract, entity: str | None) -> Iterator[tuple[date, Step]]:
    keys = source.keys("profit")
    nets = [(day, source.nets(entity, day, keys)) for day in source.days(entity)]
    for (_, before), (day, after) in pairwise(nets):
        yield day, [(before.get(holder, Decimal()), after.get(holder, Decimal())) for holder in before | after]
