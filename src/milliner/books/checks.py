"""The tie-outs that a set of books must pass. Each compares two figures that come from different places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from milliner.books.activity import Activity, uncovered
from milliner.books.ageing import CONTROLS, AgedList
from milliner.books.balances import Balances
from milliner.books.model import BALANCES, LEDGER, DateRange, TieOut
from milliner.books.months import UNDATED, extent, range_text, year_start
from milliner.books.readers.banks import BankBalances
from milliner.books.readers.open_items import PARTIES
from milliner.books.signs import CENT
from milliner.books.slices import Nets, SignedExtract, Slice, by_line
from milliner.books.sql import total
from milliner.books.vocabulary import BooksVocabulary

_FAR = Decimal("0.02")
"""Of all the figures in a column."""


@dataclass(frozen=True)
class _Comparison:
    dates: DateRange
    one: Decimal
    other: Decimal
    rounding: Decimal = CENT
    line: str | None = None

    @property
    def gap(self) -> Decimal:
        return abs(self.one - self.other)


@dataclass(frozen=True)
class Checker:
    vocabulary: BooksVocabulary
    sources: Sequence[SignedExtract]
    profit: Activity
    balances: Balances
    lists: Sequence[AgedList]
    banks: Sequence[BankBalances]

    def checks(self) -> Iterator[TieOut]:
        found = (
            *map(self._debits_equal_credits, self.sources),
            *map(self._adds_up_to_its_result, self.sources),
            self._balance_sheet_balances(),
            self._profit_ties_to_equity(),
            *self._statements_tie(),
            *map(self._open_items_tie, self.lists),
            *map(self._bank_ties, self.banks),
            self._intercompany_cancels(),
        )
        return filter(None, found)

    def _debits_equal_credits(self, source: SignedExtract) -> TieOut | None:
        extract = source.extract
        is_whole = source.keys("balance") and source.keys("profit") and extract.profit_basis == extract.balance_basis
        days = source.by_day if is_whole and extract.shape != "statement" and not extract.scenario else {}
        comparisons = [_sides(extract.periods[day], [net for _, _, net in cells]) for (_, day), cells in days.items()]
        title = f"Debits equal credits in {extract.origin}"
        return self._result(
            "debits-equal-credits", title, comparisons, ("debits are", "credits"), views=(LEDGER, BALANCES)
        )

    def _adds_up_to_its_result(self, source: SignedExtract) -> TieOut | None:
        extract, keys = source.extract, source.keys("profit")
        comparisons = [
            _Comparison(
                extract.periods[day],
                -_total(source.nets(entity, day, keys) for entity in source.entities),
                printed,
                source.rounding,
            )
            for day, printed in extract.results.items()
            if day in extract.periods
        ]
        title, views = f"The lines of {extract.origin} add up to its net profit", (extract.scenario or LEDGER,)
        words = ("the lines come to", "the printed figure is")
        is_used = bool(extract.scenario) or any(one.source is source for one in self.profit.chosen)
        return _decisive(self._result("statement-adds-up", title, comparisons, words, views=views), [source] * is_used)

    def _balance_sheet_balances(self) -> TieOut | None:
        rounding = max((one.source.rounding for one in self.balances.stated), default=CENT)
        comparisons = []
        for day in self.balances.dates:
            lines = by_line([self.balances.at(day)])
            sides = [
                sum((net for line, net in lines.items() if self.vocabulary.sign(line) == side), Decimal())
                for side in (1, -1)
            ]
            comparisons += [_Comparison(_on(day), sides[0], -sides[1], rounding)] if "equity" in lines else []
        words = ("assets are", "liabilities and equity")
        found = self._result("balance-sheet-balances", "The balance sheet balances", comparisons, words, (BALANCES,))
        return _decisive(found, [one.source for one in self.balances.stated if one.source.extract.shape == "statement"])

    def _profit_ties_to_equity(self) -> TieOut | None:
        """A printed balance sheet states the year's profit, which the profit and loss account must come to."""
        comparisons = []
        for stated in (*self.balances.stated, *self.balances.spare):
            earned = [net for holder, net in stated.nets().items() if "current_earnings" in holder.account.tags]
            year = DateRange(
                first=year_start(stated.dates.last, self.balances.reserves.first_month), last=stated.dates.last
            )
            slices = [
                one for one in self.profit.chosen if year.holds(one.dates) and stated.entity in (None, one.entity)
            ]
            if (
                earned
                and stated.source.extract.shape == "statement"
                and not uncovered(year, [one.dates for one in slices])
            ):
                rounding = max(one.source.rounding for one in (stated, *slices))
                comparisons.append(
                    _Comparison(
                        year, -_total(one.nets() for one in slices), -sum(earned, Decimal()), rounding, "equity"
                    )
                )
        words = ("profit is", "the balance sheet has")
        return self._result("profit-ties-to-equity", "Profit ties to equity", comparisons, words, views=(BALANCES,))

    def _statements_tie(self) -> Iterator[TieOut | None]:
        """Whatever was not used, because something more detailed was, must say the same."""
        profits: dict[str, list[_Comparison]] = defaultdict(list)
        for spare, used in self.profit.spare:
            profits[spare.source.extract.origin] += self._by_line(
                spare, [one.nets() for one in used], [spare.nets()], used
            )
        sheets: dict[str, list[_Comparison]] = defaultdict(list)
        for spare in self.balances.spare:
            own = {
                self.balances.reserves.holding(holder)._replace(currency=str(n)): net
                for n, (holder, net) in enumerate(spare.nets().items())
            }
            sheets[spare.source.extract.origin] += self._by_line(
                spare, [self.balances.at(spare.dates.last, spare.entity)], [own], ()
            )
        words = ("the books have", "it has")
        for origin, comparisons in profits.items():
            yield self._result(
                "statement-ties", f"Income and costs in {origin} tie to the ledger", comparisons, words, views=(LEDGER,)
            )
        for origin, comparisons in sheets.items():
            others = [one for one in comparisons if one.line != "cash"]
            yield self._result(
                "balances-tie", f"Balances in {origin} tie to the ledger", others, words, views=(BALANCES,)
            )
            cash = [one for one in comparisons if one.line == "cash"]
            yield self._result(
                "cash-rolls-forward", f"Cash rolls forward to the balance in {origin}", cash, words, views=(BALANCES,)
            )

    def _by_line(
        self, spare: Slice, used: Sequence[Nets], own: Sequence[Nets], others: Sequence[Slice]
    ) -> list[_Comparison]:
        ours, theirs = by_line(used), by_line(own)
        rounding = max(one.source.rounding for one in (spare, *others))
        is_excerpt = spare.source.extract.shape == "postings" and not spare.source.is_double_entry
        signs = {line: self.vocabulary.sign(line) for line in (theirs if is_excerpt else ours | theirs)}
        return [
            _Comparison(
                spare.dates, sign * ours.get(line, Decimal()), sign * theirs.get(line, Decimal()), rounding, line
            )
            for line, sign in signs.items()
        ]

    def _open_items_tie(self, aged: AgedList) -> TieOut | None:
        items = aged.items
        line, sign = CONTROLS[items.role]
        comparisons = []
        for dated, owed in items.totals.items():
            day = dated or aged.day
            lines = by_line([self.balances.at(day)]) if day in self.balances.dates and day else {}
            comparisons += [_Comparison(_on(day), owed, sign * lines[line], line=line)] if day and line in lines else []
        title = f"Open items of {PARTIES[items.role]}s in {items.export.table.origin} tie to {line}"
        return self._result(
            "open-items-tie", title, comparisons, ("the list comes to", "the books have"), views=(items.role, BALANCES)
        )

    def _bank_ties(self, bank: BankBalances) -> TieOut | None:
        """The statement is taken to be of the cash account that comes nearest to it."""
        days = [day for day in bank.closing if day in self.balances.dates]
        held: dict[str, dict[date, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        for day in days:
            for holder, net in self.balances.at(day).items():
                if holder.account.line == "cash":
                    held[holder.account.name][day] += net
        rivals = {
            name: [_Comparison(_on(day), bank.closing[day], nets[day], line="cash") for day in days]
            for name, nets in held.items()
        }
        name = min(rivals, key=lambda name: sum(one.gap for one in rivals[name]), default="")
        title, words = f"The balance in {bank.origin} ties to {name}", ("the bank has", "the books have")
        return self._result("bank-ties", title, rivals.get(name, ()), words, views=(BALANCES,))

    def _intercompany_cancels(self) -> TieOut | None:
        groups: dict[DateRange, list[Nets]] = defaultdict(list)
        for one in self.profit.chosen:
            groups[one.dates].append(one.nets())
        groups |= {_on(day): [self.balances.at(day)] for day in self.balances.dates}
        comparisons = []
        for dates, nets in groups.items():
            marked = [(h, net) for one in nets for h, net in one.items() if "intercompany" in h.account.tags and net]
            is_comparable = (
                len({h.entity for one in nets for h in one}) > 1 and len({h.currency for h, _ in marked}) == 1
            )
            comparisons += [_sides(dates, [net for _, net in marked])] if is_comparable else []
        return self._result(
            "intercompany-cancels",
            "Intercompany accounts cancel out",
            comparisons,
            ("debits are", "credits"),
            views=(LEDGER, BALANCES),
        )

    def _result(
        self, code: str, title: str, comparisons: Sequence[_Comparison], words: tuple[str, str], views: tuple[str, ...]
    ) -> TieOut | None:
        if not comparisons:
            return None
        failed = [one for one in comparisons if one.gap > one.rounding]
        if not failed:
            whole = extent(one.dates for one in comparisons)
            return TieOut(code=code, title=title, passed=True, detail=f"Checked{_when(whole)}.", views=views)
        worst = max(failed, key=lambda one: one.gap)
        subject = f" for {self.vocabulary.lines[worst.line].label.lower()}" if worst.line else ""
        figures = f"{words[0]} {worst.one:,.2f} and {words[1]} {worst.other:,.2f}"
        detail = f"They differ by {worst.gap:,.2f}{subject}{_when(worst.dates)}: {figures}."
        lines = () if any(one.line is None for one in failed) else tuple(dict.fromkeys(str(one.line) for one in failed))
        dates = tuple(dict.fromkeys(one.dates for one in failed))
        return TieOut(
            code=code,
            title=title,
            passed=False,
            detail=detail,
            difference=worst.gap,
            lines=lines,
            views=views,
            dates=dates,
        )


def _decisive(check: TieOut | None, sources: Sequence[SignedExtract]) -> TieOut | None:
    """A slip in one line is a warning. A subtotal that was taken for a line, or a lost section, is far more."""
    sizes = [total(abs(net) for _, _, net in cells) for source in sources for cells in source.by_day.values()]
    is_far = check is not None and bool(sizes) and check.difference > _FAR * max(sizes)
    return check.model_copy(update={"is_decisive": True}) if check and is_far else check


def _sides(dates: DateRange, nets: Sequence[Decimal]) -> _Comparison:
    return _Comparison(dates, total(net for net in nets if net > 0), -total(net for net in nets if net < 0))


def _total(nets: Iterable[Nets]) -> Decimal:
    return sum((net for one in nets for net in one.values()), Decimal())


def _on(day: date) -> DateRange:
    return DateRange(first=day, last=day)


def _when(dates: DateRange) -> str:
    return "" if dates.last == UNDATED else f" {'at' if dates.first == dates.last else 'for'} {range_text(dates)}"
