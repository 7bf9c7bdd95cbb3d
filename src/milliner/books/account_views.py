"""The views of accounts, as questions see them: the ledger, the balances, each plan, and the cashbook."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from milliner.books import parties
from milliner.books.balances import Balances
from milliner.books.consolidation import Consolidation
from milliner.books.extracts import DATE
from milliner.books.model import BALANCES, CASHBOOK, LEDGER, Account, BooksView
from milliner.books.months import UNDATED, is_month_end
from milliner.books.net_rows import NetRows
from milliner.books.parts import NET, NUMBER, AccountNumbers, parts_of, placeholders, written_out
from milliner.books.slices import SignedExtract, Slice
from milliner.books.views import money_column, text_columns, view_of
from milliner.books.vocabulary import BooksVocabulary
from milliner.sources.tables import Column, ColumnType, Grain

_MONEY = ("amount", "balance", NET, "debit", "credit")


@dataclass(frozen=True)
class AccountViews:
    vocabulary: BooksVocabulary
    accounts: Sequence[Account]
    sources: Sequence[SignedExtract]
    postings: Sequence[Slice]
    consolidation: Consolidation

    @cached_property
    def currency(self) -> str | None:
        columns = [column for source in self.sources for column in source.extract.amounts]
        titles = [title for source in self.sources for title in source.extract.export.table.titles]
        named = map(self.vocabulary.currency_in, [*titles, *(column.name for column in columns)])
        found = Counter(filter(None, [*(column.currency for column in columns), *named]))
        return self.consolidation.currency or next(iter(found), None)

    @property
    def has_purchases(self) -> bool:
        return bool(self.postings) and parties.has_purchases(self._rows(self.postings), self.accounts)

    def of_movements(self, role: str, slices: Sequence[Slice]) -> BooksView:
        rows, accounts = self._rows(slices), {one.source.accounts[key] for one in slices for key in one.keys}
        columns, source = self._described(rows, accounts, "amount")
        has_postings = any(one.source.extract.shape == "postings" for one in slices)
        if has_postings and role == LEDGER:
            columns["debit"], columns["credit"] = (f"GREATEST({sign}{columns[NET]}, 0)" for sign in ("", "-"))
        is_monthly = not has_postings and all(is_month_end(one.dates.last) for one in slices)
        view = self._view(role, slices, rows, columns, source, "month" if is_monthly else None)
        return view.model_copy(update={"lines": self._lines(accounts), "is_plan": role != LEDGER})

    def of_balances(self, sheet: Balances, in_use: Collection[Account]) -> BooksView:
        slices = [*sheet.stated, *(one for running in sheet.running for one in running.slices)]
        sql = slices[0].source.extract.sql
        rows = self.consolidation.of_balances(NetRows.of(sql, sheet.parts(sql, self._numbers)))
        accounts = [one for one in self.accounts if not self.vocabulary.is_profit(one.line)]
        view = self._view(BALANCES, slices, rows, *self._described(rows, accounts, "balance"), None)
        return view.model_copy(update={"lines": self._lines([one for one in accounts if one in in_use])})

    def cashbook(self) -> BooksView | None:
        posted = {one.source.accounts[key] for one in self.postings for key in one.keys}
        banks = {
            self._numbers[account]: account.name
            for account in self.accounts
            if account.line == "cash" and account in posted
        }
        if not banks:
            return None
        rows = self._rows(self.postings)
        select, names = parties.cash_postings(rows, banks)
        known = {**rows.details, **_date_column(self.postings), "money": money_column("money", self.currency)}
        return view_of(
            CASHBOOK, [one.source.extract.export for one in self.postings], select, text_columns(names, known)
        )

    @cached_property
    def _numbers(self) -> AccountNumbers:
        return {account: number for number, account in enumerate(self.accounts)}

    @cached_property
    def _customers(self) -> list[str]:
        return parties.customers_in_costs(self._rows(self.postings), self.accounts) if self.postings else []

    def _rows(self, slices: Sequence[Slice]) -> NetRows:
        sql, noughts = slices[0].source.extract.sql, placeholders(slices)
        parts = [*parts_of(slices, self._numbers), *([written_out(sql, noughts, self._numbers)] if noughts else [])]
        return self.consolidation.of_movements(NetRows.of(sql, parts))

    def _lines(self, accounts: Collection[Account]) -> tuple[str, ...]:
        return tuple(line for line in self.vocabulary.lines if any(account.line == line for account in accounts))

    def _described(self, rows: NetRows, wanted: Collection[Account], amount: str) -> tuple[dict[str, str], str]:
        """The view's columns, and what they are selected from. `amount` is positive on each account's own side."""
        sql, accounts = rows.sql, [account for account in self.accounts if account in wanted]
        chart = self._chart(accounts)
        own = ((self._numbers[one], self.vocabulary.sign(one.line), parties.role_on(one)) for one in accounts)
        cells = ((*first, *rest) for first, *rest in zip(own, *chart.values(), strict=True))
        table = sql.inline("a", (NUMBER, "sign", "role", *chart), cells)
        columns = {DATE: sql.of("u", DATE)} | {name: sql.of("a", name) for name in chart}
        columns |= {name: sql.of("u", name) for name in rows.details}
        columns |= (
            parties.roles(rows, sql.as_text(sql.of("a", "role")), self._customers) if "party" in rows.details else {}
        )
        columns |= {amount: f"{sql.of('u', NET)} * {sql.of('a', 'sign')}", NET: sql.of("u", NET)}
        return columns, f"{rows.source} JOIN {table} {sql.on('u', 'a', NUMBER)}"

    def _chart(self, accounts: Sequence[Account]) -> dict[str, list[str | None]]:
        chart: dict[str, list[str | None]] = {
            "account": [one.name for one in accounts],
            "account_code": [one.code if one.code != one.name else None for one in accounts],
            "line": [self.vocabulary.lines[one.line].label for one in accounts],
            "account_type": [one.type for one in accounts],
            "heading": [next(iter(one.headings), None) for one in accounts],
            "subheading": [next(iter(one.headings[1:]), None) for one in accounts],
            "lowest_heading": [next(reversed(one.headings[2:]), None) for one in accounts],
        }
        return {name: values for name, values in chart.items() if any(values)}

    def _view(
        self,
        role: str,
        slices: Sequence[Slice],
        rows: NetRows,
        columns: Mapping[str, str],
        source: str,
        grain: Grain | None,
    ) -> BooksView:
        amounts = list(dict.fromkeys(column for one in slices for column in one.source.extract.amounts))
        dated = _date_column(slices)
        columns = {name: sql for name, sql in columns.items() if dated or name != DATE}
        known = {**dated, **rows.details, **{name: money_column(name, self.currency, amounts) for name in _MONEY}}
        exports, notes = [one.source.extract.export for one in slices], self.consolidation.notes(role)
        return view_of(
            role, exports, rows.sql.query(columns, source), text_columns(columns, known), grain=grain, notes=notes
        )


def _date_column(slices: Sequence[Slice]) -> dict[str, Column]:
    """With whatever is in doubt about the dates that it is made from."""
    if all(one.dates.last == UNDATED for one in slices):
        return {}
    made_from = [column for one in slices if (column := one.source.extract.export.date)]
    lead = max(made_from, key=lambda column: bool(column.ambiguity), default=Column(name=DATE, type=ColumnType.DATE))
    return {DATE: lead.model_copy(update={"type": ColumnType.DATE, "zoned": False})}
