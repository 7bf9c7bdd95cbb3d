"""What the chosen figures cannot say: dates that only a total covers, and dates that nothing covers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from milliner.books.activity import uncovered
from milliner.books.extracts import CURRENCY
from milliner.books.model import DateRange, Half, MissingDates, Summary
from milliner.books.months import DAY, UNDATED, extent, is_month_end, month_count, months_to, range_text
from milliner.books.readers.postings import RUNNING_BALANCE
from milliner.books.slices import Holder, SignedExtract, Slice

_NEARLY_ALL = 0.8


def summaries(view: str, halves: Mapping[Half, Sequence[Slice]], first_month: int | None) -> Iterator[Summary]:
    """Whole months, in a view that holds nothing finer, need no mention."""
    slices = [one for chosen in halves.values() for one in chosen if one.dates.last != UNDATED]
    details = {name for one in slices for name in one.source.extract.details} - {RUNNING_BALANCE, CURRENCY}
    is_monthly = all(one.source.extract.shape != "postings" and is_month_end(one.dates.last) for one in slices)
    found = []
    for half, chosen in halves.items():
        for one in (one for one in chosen if one in slices and one.source.extract.shape != "postings"):
            extract = one.source.extract
            lacks = details - ({"entity"} & set(extract.details) if one.less else set(extract.details))
            is_assumed = (
                first_month is None
                and extract.profit_basis == "to date"
                and half == "profit"
                and len(extract.periods) == 1
            )
            is_assumed = is_assumed and month_count(next(iter(extract.periods.values()))) == 1 and not one.less
            if lacks or is_assumed or not is_monthly or month_count(one.dates) > 1:
                lacks |= {"customer", "supplier"} if "party" in lacks else set()
                found.append(
                    Summary(
                        view=view,
                        statement=half,
                        dates=one.dates,
                        origin=extract.origin,
                        lacks=tuple(sorted(lacks)),
                        is_start_assumed=is_assumed,
                    )
                )
    return iter(dict.fromkeys(found))


def mixed_with_closing(view: str, profit: Sequence[Slice], balance: Sequence[Slice]) -> Iterator[MissingDates]:
    """In totals of movements, a month in which nearly every account turns round holds the year's closing entry."""
    months = [(one, one.nets()) for one in profit if one.source.extract.shape == "trial balance"]
    sides: Counter[Holder] = Counter()
    for _, nets in months:
        sides.update({holder: int(net.compare(0)) for holder, net in nets.items()})
    for one, nets in months:
        turned = [net * sides[holder] < 0 for holder, net in nets.items() if net]
        others = (other.nets() for other in balance if other.dates == one.dates and other.entity == one.entity)
        moves_equity = any(net for own in others for holder, net in own.items() if holder.account.line == "equity")
        if moves_equity and len(turned) > 1 and sum(turned) >= _NEARLY_ALL * len(turned):
            reason = (
                f"{one.source.extract.origin} has the year's closing entry among its totals for {range_text(one.dates)}"
            )
            yield MissingDates(view=view, statement="profit", dates=one.dates, reason=reason)


def closed_in_place(view: str, sources: Sequence[SignedExtract], chosen: Sequence[Slice]) -> Iterator[MissingDates]:
    """A year to date that was taken after the year was closed says nothing of its last month."""
    for source in (one for one in sources if one.extract.profit_basis == "to date"):
        for (entity, day), keys in ((key, source.keys("profit")) for key in source.by_day):
            month = months_to(source.extract.periods[day].last)
            follows = any(one.source is source and one.dates.last + DAY == month.first for one in chosen)
            is_known = any(one.dates.overlaps(month) and one.entity in (None, entity) for one in chosen)
            if follows and not is_known and not any(source.nets(entity, day, keys).values()):
                reason = f"{source.extract.origin} was taken for {range_text(month)} after the year had been closed"
                yield MissingDates(view=view, statement="profit", dates=month, reason=reason)


def missing(view: str, halves: Mapping[Half, Sequence[Slice]]) -> Iterator[MissingDates]:
    """Rule: missing-is-not-zero. An entity is missing only once it has started."""
    slices = [one for chosen in halves.values() for one in chosen if one.dates.last != UNDATED]
    if not slices:
        return
    whole = extent(one.dates for one in slices)
    for half, chosen in halves.items():
        gaps = uncovered(whole, [one.dates for one in chosen])
        yield from (MissingDates(view=view, statement=half, dates=gap) for gap in gaps if chosen)
        for entity in sorted({one.entity for one in chosen if one.entity}):
            own = [one.dates for one in chosen if one.entity in (None, entity)]
            since = DateRange(first=min(dates.first for dates in own), last=whole.last)
            yield from (
                MissingDates(view=view, statement=half, dates=gap, entity=entity)
                for gap in uncovered(since, [*own, *gaps])
            )
