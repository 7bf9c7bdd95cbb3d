"""Chooses, for each entity and date, the most detailed figures that the books hold. Rule: every-row-counts-once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

from milliner.books.bases import resets
from milliner.books.model import DateRange, Half
from milliner.books.months import DAY, UNDATED, month_count, month_index, year_start
from milliner.books.slices import SignedExtract, Slice
from milliner.books.sql import total

_SHAPES = ("postings", "trial balance", "statement")


@dataclass
class Activity:
    """The movements on the accounts of one statement."""

    chosen: list[Slice] = field(default_factory=list)
    spare: list[tuple[Slice, list[Slice]]] = field(default_factory=list)
    """Slices that others cover exactly, with those others, against which they can be checked."""

    def offer(self, candidate: Slice) -> None:
        rivals = [one for one in self.chosen if one.dates.overlaps(candidate.dates) and one.shares_entity(candidate)]
        if rivals and all(_is_excerpt(one.source) for one in rivals) and (rest := _other_accounts(candidate, rivals)):
            self.chosen.append(rest)
        elif not rivals:
            self.chosen.append(candidate)
        elif all(candidate.dates.holds(one.dates) for one in rivals):
            gaps = uncovered(candidate.dates, [one.dates for one in rivals])
            if not gaps:
                self.spare.append((candidate, rivals))
            elif len(gaps) == 1:
                self.chosen.append(replace(candidate, dates=gaps[0], less=tuple(rivals)))


def activity_of(sources: Sequence[SignedExtract], half: Half, first_month: int | None) -> Activity:
    """Shorter periods are more detailed than longer ones, whatever shape they came in."""
    offered = [one for source in sources for one in slices_of(source, half, first_month)]
    names = {source: {source.accounts[key] for key in source.keys(half)} for source in sources}
    summaries = [source for source in sources if source.extract.shape != "postings" and names[source]]

    def detail(one: Slice) -> tuple[bool, int, int, int, int]:
        source = one.source
        is_stray = _is_excerpt(source) and any(
            not names[source] <= names[other] and len(names[other]) > len(names[source]) for other in summaries
        )
        return (
            is_stray,
            month_count(one.dates),
            _SHAPES.index(source.extract.shape),
            -len(source.extract.details),
            -len(names[source]),
        )

    activity = Activity()
    for one in sorted(offered, key=detail):
        activity.offer(one)
    return activity


def slices_of(source: SignedExtract, half: Half, first_month: int | None) -> Iterator[Slice]:
    extract, keys = source.extract, source.keys(half)
    basis = extract.profit_basis if half == "profit" else extract.balance_basis
    for entity in source.entities if keys else ():
        days = list(extract.periods) if extract.shape == "postings" else source.days(entity)
        if basis == "movements":
            yield from (Slice(source, entity, extract.periods[day], keys, ((day, 1),)) for day in days)
        elif half == "profit":
            yield from _from_years_to_date(source, entity, days, first_month)
        else:
            yield from (_difference(source, entity, keys, earlier, later) for earlier, later in pairwise(days))


def uncovered(whole: DateRange, parts: Sequence[DateRange]) -> list[DateRange]:
    gaps, start = [], whole.first
    for part in sorted(parts, key=lambda part: part.first):
        if start < part.first and start <= whole.last:
            gaps.append(DateRange(first=start, last=min(part.first - DAY, whole.last)))
        start = max(start, part.last + DAY)
    return [*gaps, DateRange(first=start, last=whole.last)] if start <= whole.last else gaps


def _from_years_to_date(
    source: SignedExtract, entity: str | None, days: Sequence[date], first_month: int | None
) -> Iterator[Slice]:
    """A month is the difference of two. One that was taken after the year was closed says nothing of its month."""
    keys, periods = source.keys("profit"), source.extract.periods
    days = [day for day in days if any(source.nets(entity, day, keys).values())]
    starts = {day: year_start(periods[day].last, first_month or 1) for day in days}
    restarts = resets(source, entity)
    year_ends = [(a, b) for a, b in pairwise(days) if starts[a] != starts[b] and month_index(b) - month_index(a) == 1]
    runs_on = bool(year_ends) and not any(b in restarts or _was_closed(source, entity, a, b) for a, b in year_ends)
    for earlier, day in zip([None, *days], days, strict=False):
        own = periods[day]
        if earlier and day not in restarts and (runs_on or starts[earlier] == starts[day]):
            yield _difference(source, entity, keys, earlier, day)
        elif own.last == UNDATED or (len(periods) == 1 and month_count(own) > 1 and first_month is None):
            yield Slice(source, entity, own, keys, ((day, 1),))
        elif not earlier or starts[day] > periods[earlier].last:
            yield Slice(source, entity, DateRange(first=starts[day], last=own.last), keys, ((day, 1),))


def _was_closed(source: SignedExtract, entity: str | None, earlier: date, later: date) -> bool:
    """The profit to date went to reserves. After a first year of one month, nothing else shows a new year."""
    reserves = frozenset(key for key in source.keys("balance") if "retained_earnings" in source.accounts[key].tags)
    before, after = (total(source.nets(entity, day, reserves).values()) for day in (earlier, later))
    profit = total(source.nets(entity, earlier, source.keys("profit")).values())
    return bool(profit) and abs(after - before - profit) <= source.rounding


def _difference(source: SignedExtract, entity: str | None, keys: frozenset[str], earlier: date, later: date) -> Slice:
    periods = source.extract.periods
    return Slice(
        source,
        entity,
        DateRange(first=periods[earlier].last + DAY, last=periods[later].last),
        keys,
        ((later, 1), (earlier, -1)),
    )


def _is_excerpt(source: SignedExtract) -> bool:
    """The postings of only some accounts."""
    return source.extract.shape == "postings" and not source.is_double_entry


def _other_accounts(candidate: Slice, rivals: Sequence[Slice]) -> Slice | None:
    taken = {one.source.accounts[key] for one in rivals for key in one.keys}
    keys = frozenset(key for key in candidate.keys if candidate.source.accounts[key] not in taken)
    is_covered = not uncovered(candidate.dates, [one.dates for one in rivals])
    return replace(candidate, keys=keys) if keys and is_covered else None
