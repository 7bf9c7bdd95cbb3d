"""Puts the chosen figures together as the books, with what each view can and cannot say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from milliner.books import limits
from milliner.books.account_views import AccountViews
from milliner.books.activity import Activity, activity_of
from milliner.books.ageing import AgedList, dated_list, most_detailed, open_items_view
from milliner.books.balances import Balances, Reserves, balances_of
from milliner.books.checks import Checker
from milliner.books.consolidation import Consolidation
from milliner.books.memoranda import memoranda_view
from milliner.books.model import BALANCES, LEDGER, Account, Books, BooksView, Half, LedgerMapping, StatementLine
from milliner.books.months import DAY, UNDATED, extent
from milliner.books.readers.open_items import PARTIES
from milliner.books.recognition import Recognised
from milliner.books.slices import SignedExtract, Slice
from milliner.books.vocabulary import BooksVocabulary
from milliner.naming import unused

_NO_OPENINGS = (
    "The ledger has no opening balances, so it gives movements but no balance. Add a trial balance or a balance sheet."
)
_NO_BALANCES = "These books have no balance sheet. Add one, or a trial balance or a full ledger."


@dataclass(frozen=True)
class BooksBuilder:
    vocabulary: BooksVocabulary
    found: Recognised
    chart: Sequence[Account]
    sources: Sequence[SignedExtract]
    openings: Sequence[SignedExtract]
    first_month: int | None

    def books(self) -> Books:
        views, sheet = tuple(self._views()), self._balances
        slices: dict[str, dict[Half, list[Slice]]] = {LEDGER: self._movements}
        slices |= {name: {"profit": chosen} for name, chosen in self._plans.items()}
        is_partial = any(note.code == "limited-access" for view in views for note in view.table.notes)
        checker = Checker(self.vocabulary, self.sources, self._profit, sheet, self._lists, self.found.banks)
        return Books(
            lines={
                n: StatementLine(label=x.label, statement=x.statement, normal=x.normal)
                for n, x in self.vocabulary.lines.items()
            },
            accounts=tuple(account for account in self._accounts if account in self._in_use),
            views=views,
            mappings=dict(self._mappings()),
            replaced=self.found.replaced,
            company=self.found.company if len(self._entities) <= 1 else None,
            entities=self._entities,
            year_starts=self.first_month,
            last_day=self._last_day,
            has_postings=bool(self._writer.postings),
            has_purchases=self._writer.has_purchases,
            balances_run=sheet.runs,
            balance_dates=tuple(day for day in sheet.dates if day != UNDATED),
            ageing={role: lists[0].ages for role, lists in self._chosen_lists.items()},
            summaries=tuple(
                s for view, halves in slices.items() for s in limits.summaries(view, halves, self.first_month)
            ),
            missing=(
                *limits.mixed_with_closing(LEDGER, self._movements["profit"], self._movements["balance"]),
                *limits.closed_in_place(LEDGER, self._actuals, self._movements["profit"]),
                *(one for view, halves in slices.items() for one in limits.missing(view, halves)),
            ),
            checks=() if is_partial else tuple(checker.checks()),
            lacking={} if sheet.dates else {BALANCES: _NO_OPENINGS if self._movements["balance"] else _NO_BALANCES},
        )

    def _views(self) -> Iterator[BooksView]:
        writer = self._writer
        yield from [writer.of_movements(LEDGER, self._chosen)] if self._chosen else []
        yield from filter(None, [writer.cashbook()])
        yield from [writer.of_balances(self._balances, self._in_use)] if self._balances.dates else []
        yield from (writer.of_movements(name, chosen) for name, chosen in self._plans.items())
        yield from (open_items_view(role, lists, writer.currency) for role, lists in self._chosen_lists.items())
        yield from map(memoranda_view, [one.extract for one in self._actuals if one.extract.memorandum_rows][:1])

    @cached_property
    def _writer(self) -> AccountViews:
        postings = [one for one in self._chosen if one.source.extract.shape == "postings"]
        consolidation = Consolidation.of(self._accounts, self.sources, self.found.rates)
        return AccountViews(self.vocabulary, self._accounts, self.sources, postings, consolidation)

    @cached_property
    def _actuals(self) -> list[SignedExtract]:
        return [source for source in self.sources if not source.extract.scenario]

    @cached_property
    def _profit(self) -> Activity:
        """Income and costs among the opening balances are the year so far, unless the year starts with the ledger."""
        first = self.first_month or 1
        openings = [one for one in self.openings if all((day + DAY).month != first for _, day in one.by_day)]
        return activity_of([*self._actuals, *openings], "profit", self.first_month)

    @cached_property
    def _movements(self) -> dict[Half, list[Slice]]:
        """Changes between stated balances are kept only for dates that have income and costs too."""
        profit, balance = self._profit.chosen, activity_of(self._actuals, "balance", self.first_month).chosen
        if profit:
            whole = extent(one.dates for one in profit)
            balance = [s for s in balance if s.source.extract.balance_basis == "movements" or whole.holds(s.dates)]
        return {"profit": profit, "balance": balance}

    @cached_property
    def _chosen(self) -> list[Slice]:
        return [one for slices in self._movements.values() for one in slices]

    @cached_property
    def _plans(self) -> dict[str, list[Slice]]:
        names = dict.fromkeys(source.extract.scenario for source in self.sources if source.extract.scenario)
        own = {name: [source for source in self.sources if source.extract.scenario == name] for name in names}
        plans = {name: activity_of(sources, "profit", self.first_month).chosen for name, sources in own.items()}
        return {name: chosen for name, chosen in plans.items() if chosen}

    @cached_property
    def _reserves(self) -> Reserves:
        def tagged(tag: str, name: str) -> Account:
            own = (account for account in self.chart if account.line == "equity" and tag in account.tags)
            free = unused({account.name for account in self.chart}, name)
            return next(own, Account(name=free, line="equity", tags=(tag,)))

        current, retained = (
            tagged("current_earnings", "Profit for the year"),
            tagged("retained_earnings", "Retained earnings"),
        )
        return Reserves(current, retained, self.first_month or 1, self.vocabulary.lines_of("profit"))

    @cached_property
    def _accounts(self) -> list[Account]:
        return list(dict.fromkeys([*self.chart, self._reserves.retained, self._reserves.current]))

    @cached_property
    def _in_use(self) -> set[Account]:
        sources, sheet = (*self.sources, *self.openings), self._balances
        posted = {source.accounts[key] for source in sources for key in source.keys("profit") | source.keys("balance")}
        return posted | {holder.account for day in sheet.dates[-1:] for holder in sheet.at(day)}

    @cached_property
    def _balances(self) -> Balances:
        return balances_of([*self.openings, *self._actuals], self._chosen, self._reserves)

    @cached_property
    def _entities(self) -> tuple[str, ...]:
        return tuple(sorted({entity for source in self._actuals for entity in source.entities if entity}))

    @cached_property
    def _last_day(self) -> date | None:
        days = [*(one.dates.last for one in self._chosen), *self._balances.dates]
        return max((day for day in days if day != UNDATED), default=None)

    @cached_property
    def _lists(self) -> list[AgedList]:
        return [dated_list(items, self._balances, self._last_day) for items in self.found.open_items]

    @cached_property
    def _chosen_lists(self) -> dict[str, list[AgedList]]:
        lists = {role: most_detailed([one for one in self._lists if one.items.role == role]) for role in PARTIES}
        return {role: chosen for role, chosen in lists.items() if chosen}

    def _mappings(self) -> Iterator[tuple[str, LedgerMapping]]:
        """How each plain table was read, which a catalog file can then settle."""
        tables = [source.extract.export.table.name for source in self.sources]
        for table, source in zip(tables, self.sources, strict=True):
            extract = source.extract
            is_one_amount = tables.count(table) == 1 and len(extract.amounts) <= 1 + bool(extract.mapping.debit)
            if is_one_amount and not extract.export.table.total_flag and extract.shape != "statement":
                placed = {key: account.line for key, account in source.accounts.items() if key and not account.rivals}
                lines = {
                    x: tuple(key for key in placed if placed[key] == x)
                    for x in self.vocabulary.lines
                    if x in placed.values()
                }
                holds = {("movements",) * 2: "movements", ("to date",) * 2: "balances"}.get(
                    (str(extract.profit_basis), str(extract.balance_basis))
                )
                yield (
                    table,
                    extract.mapping.model_copy(update={"holds": holds, "lines": lines, "scenario": extract.scenario}),
                )
