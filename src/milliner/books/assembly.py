"""Puts the chosen figures together as the books' views, with what each can and cannot say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from milliner.books import limits
from milliner.books.activity import Activity, activity_of
from milliner.books.ageing import AGE, AS_AT, OUTSTANDING, AgedList, dated_list, most_detailed, parts_of_list
from milliner.books.balances import Balances, Reserves, balances_of
from milliner.books.checks import Checker
from milliner.books.consolidation import Consolidation
from milliner.books.exports import Export
from milliner.books.extracts import DATE
from milliner.books.model import (
    BALANCES,
    CASHBOOK,
    LEDGER,
    Account,
    Books,
    BooksView,
    DateRange,
    Half,
    LedgerMapping,
    StatementLine,
)
from milliner.books.months import DAY, UNDATED, is_month_end
from milliner.books.parties import cash_postings, customers_in_costs, has_purchases
from milliner.books.parts import NET, parts_of, placeholders, united, written_out
from milliner.books.readers.open_items import PARTIES
from milliner.books.recognition import Recognised
from milliner.books.slices import SignedExtract, Slice
from milliner.books.views import Rows, ViewWriter
from milliner.books.vocabulary import BooksVocabulary
from milliner.naming import unused
from milliner.sources.tables import Column, ColumnType

_NO_OPENINGS = (
    "The ledger has no opening balances, so it gives movements but no balance. Add a trial balance or a balance sheet."
)
_NO_BALANCES = "These books have no balance sheet. Add one, or a trial balance or a full ledger."


@dataclass(frozen=True)
class Assembly:
    vocabulary: BooksVocabulary
    found: Recognised
    chart: Sequence[Account]
    sources: Sequence[SignedExtract]
    openings: Sequence[SignedExtract]
    first_month: int | None

    def books(self) -> Books:
        views = [*self._ledger(), *self._balances(), *self._plans(), *self._open_items()]
        slices: dict[str, dict[Half, list[Slice]]] = {LEDGER: self._movements}
        slices |= {name: {"profit": plan.chosen} for name, plan in self._planned.items()}
        is_partial = any(note.code == "limited-access" for view in views for note in view.table.notes)
        checker = Checker(self.vocabulary, self.sources, self._profit, self._balance_sheet, self._lists)
        companies = [export.company for export in self._exports if export.company]
        return Books(
            lines={
                name: StatementLine(label=line.label, statement=line.statement, normal=line.normal)
                for name, line in self.vocabulary.lines.items()
            },
            accounts=tuple(account for account in self._accounts if account in self._in_use),
            views=tuple(views),
            mappings=self._mappings(),
            replaced=self._replaced(),
            company=companies[0] if companies and len(self._entities) <= 1 else None,
            entities=self._entities,
            year_starts=self.first_month,
            last_day=self._last_day,
            has_postings=bool(self._postings),
            has_purchases=bool(self._postings) and has_purchases(self._ledger_rows, self._writer),
            balances_run=self._balance_sheet.runs,
            balance_dates=tuple(day for day in self._balance_sheet.dates if day != UNDATED),
            ageing={one.items.role: one.ages for one in reversed(self._chosen_lists)},
            summaries=tuple(
                one for view, halves in slices.items() for one in limits.summaries(view, halves, self.first_month)
            ),
            missing=tuple(one for view, halves in slices.items() for one in limits.missing(view, halves)),
            checks=() if is_partial else tuple(checker.checks()),
            lacking={}
            if self._balance_sheet.dates
            else {BALANCES: _NO_OPENINGS if self._movements["balance"] else _NO_BALANCES},
        )

    @cached_property
    def _actuals(self) -> list[SignedExtract]:
        return [source for source in self.sources if not source.extract.scenario]

    @cached_property
    def _exports(self) -> list[Export]:
        return [*(source.extract.export for source in self.sources), *(items.export for items in self.found.open_items)]

    @cached_property
    def _profit(self) -> Activity:
        """Income and costs among the opening balances are the year so far, if the year is known to have begun."""
        openings = [
            one
            for one in self.openings
            if one.keys("profit") and all((day + DAY).month != (self.first_month or 1) for _, day in one.by_day)
        ]
        return activity_of([*self._actuals, *openings], "profit", self.first_month)

    @cached_property
    def _movements(self) -> dict[Half, list[Slice]]:
        """Changes between stated balances are kept only for dates that have income and costs too."""
        profit = self._profit.chosen
        balance = activity_of(self._actuals, "balance", self.first_month).chosen
        if profit:
            whole = DateRange(first=min(one.dates.first for one in profit), last=max(one.dates.last for one in profit))
            balance = [
                one for one in balance if one.source.extract.balance_basis == "movements" or whole.holds(one.dates)
            ]
        return {"profit": profit, "balance": balance}

    @cached_property
    def _chosen(self) -> list[Slice]:
        return [one for slices in self._movements.values() for one in slices]

    @cached_property
    def _postings(self) -> list[Slice]:
        return [one for one in self._chosen if one.source.extract.shape == "postings"]

    @cached_property
    def _planned(self) -> dict[str, Activity]:
        names = dict.fromkeys(source.extract.scenario for source in self.sources if source.extract.scenario)
        plans = {
            name: activity_of([s for s in self.sources if s.extract.scenario == name], "profit", self.first_month)
            for name in names
        }
        return {name: plan for name, plan in plans.items() if plan.chosen}

    @cached_property
    def _reserves(self) -> Reserves:
        def tagged(tag: str, name: str) -> Account:
            own = (account for account in self.chart if account.line == "equity" and tag in account.tags)
            return next(
                own, Account(name=unused({account.name for account in self.chart}, name), line="equity", tags=(tag,))
            )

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
        posted = {
            source.accounts[cell.key] for source in (*self.sources, *self.openings) for cell in source.extract.totals
        }
        return posted | {
            holder.account for day in self._balance_sheet.dates[-1:] for holder in self._balance_sheet.at(day)
        }

    @cached_property
    def _balance_sheet(self) -> Balances:
        return balances_of([*self.openings, *self._actuals], self._chosen, self._reserves)

    @cached_property
    def _entities(self) -> tuple[str, ...]:
        return tuple(sorted({entity for source in self._actuals for entity in source.entities if entity}))

    @cached_property
    def _last_day(self) -> date | None:
        days = [*(one.dates.last for one in self._chosen), *self._balance_sheet.dates]
        return max((day for day in days if day != UNDATED), default=None)

    @cached_property
    def _lists(self) -> list[AgedList]:
        return [dated_list(items, self._balance_sheet, self._last_day) for items in self.found.open_items]

    @cached_property
    def _chosen_lists(self) -> list[AgedList]:
        return [
            one for role in PARTIES for one in most_detailed([one for one in self._lists if one.items.role == role])
        ]

    @cached_property
    def _consolidation(self) -> Consolidation:
        return Consolidation(self._accounts, self.sources, self.found.rates)

    @cached_property
    def _ledger_rows(self) -> Rows:
        return self._rows(self._chosen)

    @cached_property
    def _writer(self) -> ViewWriter:
        marked = [column.currency for source in self.sources for column in source.extract.amounts if column.currency]
        texts = [
            text
            for s in self.sources
            for text in (*s.extract.export.table.titles, *(c.name for c in s.extract.amounts))
        ]
        named = Counter([*marked, *filter(None, map(self.vocabulary.currency_in, texts))])
        writer = ViewWriter(self.vocabulary, self._accounts, self._consolidation.currency or next(iter(named), None))
        return (
            ViewWriter(
                self.vocabulary, self._accounts, writer.currency, customers_in_costs(self._rows(self._postings), writer)
            )
            if self._postings
            else writer
        )

    def _rows(self, slices: Sequence[Slice]) -> Rows:
        sql, numbers = slices[0].source.extract.sql, {account: n for n, account in enumerate(self._accounts)}
        noughts = placeholders(slices)
        parts = [*parts_of(slices, numbers), *([written_out(sql, noughts, numbers)] if noughts else [])]
        return self._consolidation.of_movements(Rows.of(sql, parts))

    def _ledger(self) -> Iterator[BooksView]:
        if self._chosen:
            yield self._of_movements(LEDGER, self._chosen, self._ledger_rows)
        if found := self._postings and cash_postings(self._rows(self._postings), self._writer):
            yield self._writer.view(
                CASHBOOK,
                [one.source.extract.export for one in self._postings],
                found[0],
                found[1] | _date_column(self._postings),
            )

    def _plans(self) -> Iterator[BooksView]:
        for name, plan in self._planned.items():
            yield self._of_movements(name, plan.chosen, self._rows(plan.chosen)).model_copy(update={"is_plan": True})

    def _of_movements(self, role: str, slices: Sequence[Slice], rows: Rows) -> BooksView:
        accounts = {one.source.accounts[key] for one in slices for key in one.keys}
        columns, source = self._writer.described(rows, [one for one in self._accounts if one in accounts], "amount")
        has_postings = any(one.source.extract.shape == "postings" for one in slices)
        if has_postings and role == LEDGER:
            net = columns[NET]
            columns |= {
                "debit": f"CASE WHEN {net} > 0 THEN {net} ELSE 0 END",
                "credit": f"CASE WHEN {net} < 0 THEN -{net} ELSE 0 END",
            }
        is_monthly = not has_postings and all(is_month_end(one.dates.last) for one in slices)
        return self._view(role, slices, rows, columns, source, accounts, is_monthly)

    def _balances(self) -> Iterator[BooksView]:
        sheet = self._balance_sheet
        if sheet.dates:
            slices = [*sheet.stated, *(one for running in sheet.running for one in running.slices)]
            sql = slices[0].source.extract.sql
            rows = self._consolidation.of_balances(Rows.of(sql, sheet.parts(sql, self._writer.numbers)))
            accounts = [one for one in self._accounts if not self.vocabulary.is_profit(one.line)]
            columns, source = self._writer.described(rows, accounts, "balance")
            yield self._view(
                BALANCES, slices, rows, columns, source, self._in_use.intersection(accounts), is_monthly=False
            )

    def _view(
        self,
        role: str,
        slices: Sequence[Slice],
        rows: Rows,
        columns: dict[str, str],
        source: str,
        accounts: set[Account],
        is_monthly: bool,
    ) -> BooksView:
        amounts = list(dict.fromkeys(column for one in slices for column in one.source.extract.amounts))
        dated = _date_column(slices)
        columns = {name: sql for name, sql in columns.items() if dated or name != DATE}
        known = (
            dated
            | dict(rows.details)
            | {name: self._writer.money(name, amounts) for name in ("amount", "balance", NET, "debit", "credit")}
        )
        described = {name: known.get(name) or Column(name=name, type=ColumnType.TEXT) for name in columns}
        exports = [one.source.extract.export for one in slices]
        view = self._writer.view(
            role, exports, rows.sql.query(columns, source), described, "month" if is_monthly else None
        )
        lines = tuple(line for line in self.vocabulary.lines if any(account.line == line for account in accounts))
        notes = (*view.table.notes, *self._consolidation.notes(role))
        return view.model_copy(update={"lines": lines, "table": view.table.model_copy(update={"notes": notes})})

    def _open_items(self) -> Iterator[BooksView]:
        for role in PARTIES:
            lists = [one for one in self._chosen_lists if one.items.role == role]
            if parts := [part for one in lists for part in parts_of_list(one)]:
                select, details = united(lists[0].items.export.sql, parts)
                amounts = [column for one in lists for _, column in one.items.amounts]
                outstanding = self._writer.money(amounts[0].name if len(amounts) == 1 else OUTSTANDING, amounts)
                known = {AS_AT: Column(name=AS_AT, type=ColumnType.DATE), AGE: Column(name=AGE, type=ColumnType.TEXT)}
                known |= details | {
                    OUTSTANDING: outstanding.model_copy(
                        update={"currency": amounts[0].currency or outstanding.currency}
                    )
                }
                names = dict.fromkeys(name for part in parts for name in part.columns)
                view = self._writer.view(
                    role, [one.items.export for one in lists], select, {name: known[name] for name in names}
                )
                notes = (*view.table.notes, *filter(None, (one.note for one in lists)))
                yield view.model_copy(update={"table": view.table.model_copy(update={"notes": notes})})

    def _mappings(self) -> dict[str, LedgerMapping]:
        """How each flat table was read, which a catalog file can then settle."""
        mappings = {}
        for source in self.sources:
            extract, table = source.extract, source.extract.export.table
            is_alone = sum(other.extract.export.table.name == table.name for other in self.sources) == 1
            if (
                is_alone
                and not table.total_flag
                and extract.shape != "statement"
                and len(extract.amounts) <= 1 + bool(extract.mapping.debit)
            ):
                holds = (
                    {"movements": "movements", "to date": "balances"}[str(extract.profit_basis)]
                    if extract.profit_basis == extract.balance_basis
                    else None
                )
                placed = [(key, account) for key, account in source.accounts.items() if key and not account.rivals]
                lines = {
                    line: keys
                    for line in self.vocabulary.lines
                    if (keys := tuple(k for k, a in placed if a.line == line))
                }
                mappings[table.name] = extract.mapping.model_copy(
                    update={"holds": holds, "lines": lines, "scenario": extract.scenario}
                )
        return mappings

    def _replaced(self) -> tuple[str, ...]:
        figures = [one.export.table.name for one in self.found.extracts]
        lists = [items.export.table.name for items in self.found.open_items if not items.is_register]
        return tuple(dict.fromkeys([*figures, *(chart.table for chart in self.found.charts), *lists]))


def _date_column(slices: Sequence[Slice]) -> dict[str, Column]:
    """With whatever is in doubt about the dates that it is made from."""
    if all(one.dates.last == UNDATED for one in slices):
        return {}
    made_from = [column for one in slices if (column := one.source.extract.export.date)]
    lead = next(
        (column for column in made_from if column.ambiguity),
        next(iter(made_from), Column(name=DATE, type=ColumnType.DATE)),
    )
    return {DATE: lead.model_copy(update={"type": ColumnType.DATE, "zoned": False, "grain": None})}
