"""Balances: run on from the opening ones where there are postings, or else as they are stated on each date."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from milliner.books.activity import uncovered
from milliner.books.extracts import CURRENCY, DATE, ENTITY
from milliner.books.model import Account, DateRange
from milliner.books.months import DAY, UNDATED, extent, is_month_end, month_ends, year_start
from milliner.books.parts import NET, NUMBER, AccountNumbers, DatedNet, ViewPart, parts_of, united, written_out
from milliner.books.slices import Holder, Nets, SignedExtract, Slice, added
from milliner.books.sql import BooksSql

_DETAILS = (ENTITY, CURRENCY, "party")


@dataclass(frozen=True)
class Reserves:
    """The accounts of equity that income and costs end up in."""

    current: Account
    retained: Account
    first_month: int
    profit_lines: Sequence[str]

    def holding(self, holder: Holder) -> Holder:
        return holder._replace(account=self.current) if holder.account.line in self.profit_lines else holder


@dataclass(frozen=True)
class RunningBalances:
    """One entity's movements, over months with none missing, and where they start from."""

    entity: str | None
    slices: tuple[Slice, ...]
    reserves: Reserves
    anchor: Slice | None
    """The stated balances from which the opening ones are worked out. With none, the books start from nothing."""

    @cached_property
    def dates(self) -> DateRange:
        return extent(s.dates for s in self.slices)

    @cached_property
    def movements(self) -> list[DatedNet]:
        return [(s.dates.last, self.reserves.holding(h), net) for s in self.slices for h, net in s.nets().items()]

    @cached_property
    def additions(self) -> list[DatedNet]:
        """The opening balances, and each year's profit moved to reserves on the first day of the next."""
        start, anchor = self.dates.first - DAY, self.anchor
        stated = [(self.reserves.holding(holder), net) for holder, net in anchor.nets().items()] if anchor else []
        since = [(holder, -net) for day, holder, net in self.movements if anchor and day <= anchor.dates.last]
        nets: list[DatedNet] = [(start, holder, net) for holder, net in added([*stated, *since]).items()]
        is_rolled_back = (
            anchor is not None and year_start(anchor.dates.last, self.reserves.first_month) > self.dates.first
        )
        nets += self._transfers(nets, start) if is_rolled_back else []
        for day in month_ends(DateRange(first=start, last=self.dates.last))[:-1]:
            if (day + DAY).month == self.reserves.first_month:
                nets += [(day + DAY, holder, net) for _, holder, net in self._transfers([*nets, *self.movements], day)]
        return nets

    def at(self, day: date) -> Nets:
        return added((holder, net) for dated, holder, net in (*self.additions, *self.movements) if dated <= day)

    def _transfers(self, nets: Sequence[DatedNet], day: date) -> list[DatedNet]:
        earned = added(
            (holder, net) for dated, holder, net in nets if dated <= day and holder.account == self.reserves.current
        )
        return [
            (day, holder._replace(account=account), sign * net)
            for holder, net in earned.items()
            for account, sign in ((self.reserves.current, -1), (self.reserves.retained, 1))
            if net
        ]


@dataclass(frozen=True)
class Balances:
    running: tuple[RunningBalances, ...]
    stated: tuple[Slice, ...]
    """Those on dates that no postings reach."""
    spare: tuple[Slice, ...]
    """Those that can only be checked against the others."""
    reserves: Reserves

    @cached_property
    def runs(self) -> bool:
        """Whether a balance can be had for any day, and not only at month ends."""
        slices = [one for running in self.running for one in running.slices]
        currencies = {holder.currency for running in self.running for _, holder, _ in running.movements}
        is_posted = all(one.source.extract.shape == "postings" for one in slices)
        return bool(slices) and not self.stated and is_posted and len(currencies) <= 1

    @cached_property
    def dates(self) -> list[date]:
        """Those on which every entity that has started has its balances."""
        days: dict[str | None, set[date]] = defaultdict(set)
        for running in self.running:
            first = running.dates.first - DAY if running.anchor else running.dates.first
            days[running.entity].update(month_ends(DateRange(first=first, last=running.dates.last)))
        for one in self.stated:
            days[one.entity].add(one.dates.last)
        named = [own for entity, own in days.items() if entity]
        whole = days.get(None, set())
        return sorted(
            day
            for day in set().union(*days.values())
            if day in whole or all(day in own or day < min(own) for own in named)
        )

    def at(self, day: date, entity: str | None = None) -> Nets:
        stated = [one.nets() for one in self.stated if one.dates.last == day and entity in (None, one.entity)]
        running = [
            r.at(day) for r in self.running if r.dates.first - DAY <= day <= r.dates.last and entity in (None, r.entity)
        ]
        return added(
            (self.reserves.holding(holder), net) for nets in (*stated, *running) for holder, net in nets.items()
        )

    def parts(self, sql: BooksSql, numbers: AccountNumbers) -> list[ViewPart]:
        numbers = {account: numbers[self.reserves.holding(Holder(account, None, None)).account] for account in numbers}
        if self.runs:
            return _running_parts(sql, self.running, numbers, _DETAILS)
        stated = parts_of([one for one in self.stated if one.dates.last in self.dates], numbers, _DETAILS[:2])
        return [*stated, *(_at_month_ends(sql, running, self.dates, numbers) for running in self.running)]


def balances_of(sources: Sequence[SignedExtract], chosen: Sequence[Slice], reserves: Reserves) -> Balances:
    """Rule: missing-is-not-zero. Without opening balances, postings give only movements."""
    stated = [one for source in sources for one in _stated(source)]
    stated.sort(key=lambda one: (one.source.extract.shape == "statement", -len(one.keys)))
    running = [
        found for entity, slices in _movements(chosen).items() if (found := _running(entity, slices, stated, reserves))
    ]
    used: list[Slice] = []
    spare: list[Slice] = []
    for one in stated:
        day = one.dates.last
        is_run = any(r.dates.first - DAY <= day <= r.dates.last and r.slices[0].shares_entity(one) for r in running)
        is_known = is_run or any(other.dates.last == day and other.shares_entity(one) for other in used)
        (spare if is_known else used).append(one)
    anchors = [r.anchor for r in running]
    return Balances(tuple(running), tuple(used), tuple(one for one in spare if one not in anchors), reserves)


def _stated(source: SignedExtract) -> Iterator[Slice]:
    """A trial balance's income and costs are part of its equity; a printed balance sheet has them there already."""
    extract, keys = source.extract, source.keys("balance")
    if not keys or extract.balance_basis != "to date":
        return
    keys |= source.keys("profit") if extract.shape != "statement" and extract.profit_basis == "to date" else frozenset()
    for entity, day in sorted(source.by_day, key=lambda pair: pair[1]):
        last = extract.periods[day].last
        yield Slice(source, entity, DateRange(first=last, last=last), keys, ((day, 1),))


def _movements(chosen: Sequence[Slice]) -> Mapping[str | None, list[Slice]]:
    slices = defaultdict(list)
    for one in chosen:
        if one.source.is_double_entry and one.source.extract.balance_basis == "movements" and not one.less:
            slices[one.entity].append(one)
    return slices


def _running(
    entity: str | None, slices: Sequence[Slice], stated: Sequence[Slice], reserves: Reserves
) -> RunningBalances | None:
    running = RunningBalances(entity, tuple(slices), reserves, None)
    dates = running.dates
    if uncovered(dates, [one.dates for one in slices]):
        return None
    own = [one for one in stated if one.entity == entity and is_month_end(one.dates.last)]
    anchors = sorted(
        (one for one in own if dates.first - DAY <= one.dates.last <= dates.last), key=lambda one: one.dates.last
    )
    if anchors and anchors[0].dates.last < dates.first:
        return RunningBalances(entity, tuple(slices), reserves, anchors[0])
    if _starts_with_capital(slices) and not any(one.dates.last < dates.first for one in own):
        return running
    return RunningBalances(entity, tuple(slices), reserves, anchors[0]) if anchors else None


def _starts_with_capital(slices: Sequence[Slice]) -> bool:
    """A business's first entries, and a journal of opening balances, credit equity. A dividend does not."""
    posted = [(one.dates.last, nets) for one in slices if (nets := one.nets())]
    first = min((day for day, _ in posted), default=UNDATED)
    equity = [
        net for day, nets in posted if day == first for holder, net in nets.items() if holder.account.line == "equity"
    ]
    return any(net < 0 for net in equity)


def _running_parts(
    sql: BooksSql, running: Sequence[RunningBalances], numbers: AccountNumbers, kept: Sequence[str]
) -> list[ViewPart]:
    nets = [net for one in running for net in one.additions]
    nets += [(one.dates.last, holder, Decimal()) for one in running for _, holder, _ in one.movements[:1]]
    return [*parts_of([s for one in running for s in one.slices], numbers, kept), written_out(sql, nets, numbers)]


def _at_month_ends(sql: BooksSql, running: RunningBalances, dates: Sequence[date], numbers: AccountNumbers) -> ViewPart:
    rows, details = united(sql, _running_parts(sql, [running], numbers, _DETAILS[:2]))
    names = (DATE, NUMBER, *details)
    daily = sql.query(
        {name: sql.name(name) for name in names} | {NET: f"SUM({sql.name(NET)})"}, f"({rows}) AS u", grouped=len(names)
    )
    ends = sql.inline("e", (DATE,), ([day] for day in dates if running.dates.first - DAY <= day <= running.dates.last))
    columns = {name: sql.of("e" if name == DATE else "d", name) for name in names} | {NET: f"SUM({sql.of('d', NET)})"}
    totals = sql.query(
        columns, f"({daily}) AS d JOIN {ends} ON {sql.of('d', DATE)} <= {sql.of('e', DATE)}", grouped=len(names)
    )
    return ViewPart({name: sql.of("t", name) for name in columns}, f"({totals}) AS t", details)
