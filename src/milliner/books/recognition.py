"""Offers each table to the readers, and keeps what is plainly part of a set of books."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from milliner.books.chart import AccountList, MergedAccount, merge_accounts
from milliner.books.entities import by_department, with_companies
from milliner.books.exports import Export
from milliner.books.extracts import Extract
from milliner.books.months import UNDATED, is_month_end
from milliner.books.readers.banks import BankBalances, read_bank
from milliner.books.readers.charts import looked_up, read_chart
from milliner.books.readers.codes import with_lists
from milliner.books.readers.journals import with_a_row_for_each_side, with_its_journals
from milliner.books.readers.numbered_periods import with_periods_dated
from milliner.books.readers.open_items import OpenItems, read_open_items
from milliner.books.readers.postings import read_postings
from milliner.books.readers.rates import MonthlyRates, read_rates
from milliner.books.readers.rows import as_date
from milliner.books.readers.statements import read_statement
from milliner.books.readers.trial_balances import read_trial_balance
from milliner.books.signs import CENT
from milliner.books.sql import total
from milliner.books.vocabulary import BooksVocabulary
from milliner.sources.tables import ColumnType

_STATEMENTS = {"profit_and_loss", "balance_sheet"}
_AGED = {"receivables", "payables"}
_SOME, _MOST = 0.3, 0.5
_MOST_PERIODS = 400
_MOST_LINES = 150
"""A longer list with no title, types, totals or balance is statistics, such as a nation's receipts."""
_TRUSTED_FIRST = ("statement", "postings", "trial balance")


@dataclass
class Recognised:
    extracts: list[Extract] = field(default_factory=list)
    charts: list[AccountList] = field(default_factory=list)
    open_items: list[OpenItems] = field(default_factory=list)
    banks: list[BankBalances] = field(default_factory=list)
    rates: MonthlyRates | None = None

    @property
    def replaced(self) -> tuple[str, ...]:
        figures = [one.export.table.name for one in self.extracts]
        lists = [items.export.table.name for items in self.open_items if not items.is_register]
        return tuple(dict.fromkeys([*figures, *(chart.table for chart in self.charts), *lists]))

    @property
    def company(self) -> str | None:
        exports = (*(one.export for one in self.extracts), *(items.export for items in self.open_items))
        return next((export.company for export in exports if export.company), None)

    @property
    def folders(self) -> tuple[str, ...]:
        parts = (part for one in self.extracts for part in one.export.table.parts)
        return tuple(dict.fromkeys(part.folder for part in parts))

    @property
    def lists(self) -> list[AccountList]:
        """Every list of accounts, the most trusted first."""
        ranked = sorted(self.extracts, key=lambda one: (bool(one.scenario), _TRUSTED_FIRST.index(one.shape)))
        tables = {one.export.table.name: one for one in ranked}
        return [*(AccountList(name, one.accounts, one.export.company) for name, one in tables.items()), *self.charts]


def recognise(exports: Sequence[Export], vocabulary: BooksVocabulary) -> Recognised:
    found = Recognised()
    for export in exports:
        if not export.is_declared and (items := read_open_items(export)):
            found.open_items.append(items)
        elif rates := read_rates(export):
            found.rates = rates
        else:
            dated = with_periods_dated(with_its_journals(with_a_row_for_each_side(export), exports))
            found.extracts += [one for one in _read(with_lists(dated, exports)) if not _is_of_a_bank(one)]
    found.charts = list(_charts(exports, found.extracts))
    for chart in found.charts:
        found.extracts = [looked_up(extract, chart.accounts) for extract in found.extracts]
    merged = {key: account for account in merge_accounts(found.lists, vocabulary) for key in account.keys}
    actuals = [one for one in found.extracts if not one.scenario and _is_books(one, merged, vocabulary)]
    tables = {one.export.table.name for one in actuals}
    plans = [one for one in found.extracts if one.scenario and _is_plan(one, merged, tables, vocabulary)]
    found.extracts = with_companies([*actuals, *by_department(plans, actuals)])
    read = {one.export.table.name for one in found.extracts}
    found.charts = [chart for chart in found.charts if read and chart.table not in read]
    others = [export for export in exports if actuals and export.table.name not in tables]
    found.banks = [bank for export in others for bank in read_bank(export)]
    found.open_items = [items for items in found.open_items if actuals or not items.is_register]
    return found


def _read(export: Export) -> list[Extract]:
    if not export.table.rows or (export.find("lowest_code") and export.find("highest_code") and not export.date):
        return []
    if export.date and not _is_by_period(export):
        return read_postings(export)
    if "open_items" in export.reports and export.reports & _AGED and not export.is_declared:
        return []
    is_printed = export.table.total_flag or export.reports & _STATEMENTS
    may_be_printed = is_printed or not (export.find("account") or export.find("account_code"))
    statement = read_statement(export) if may_be_printed and not export.is_declared else []
    if statement and not is_printed and all(map(_nets_to_nothing, statement)):
        return read_trial_balance(export, has_both_sides=True) or statement
    return statement or read_trial_balance(export)


def _nets_to_nothing(extract: Extract) -> bool:
    return abs(total(extract.totals.values())) <= CENT


def _is_of_a_bank(extract: Extract) -> bool:
    """It lists money in and out, and nothing shows that its rows are the two sides of entries."""
    export = extract.export
    is_by_period = export.date and export.date.grain
    is_a_ledger = "ledger" in export.reports and export.find("account_code")
    is_both_sides = extract.shape == "postings" and _nets_to_nothing(extract)
    return bool(export.table.direction) and not (
        is_by_period or is_a_ledger or is_both_sides or export.is_declared or export.find("account_type")
    )


def _is_by_period(export: Export) -> bool:
    """Its dates name periods, and are not those of entries."""
    assert export.date is not None
    if export.date.grain or export.date.name == export.table.as_at or export.mapping.holds == "balances":
        return True
    if export.reports & {"trial_balance", "balance_sheet"}:
        return True
    account = (
        export.named(export.mapping.account)
        or export.find("account_code")
        or export.find("account")
        or export.find("line")
    )
    if (
        export.find("document")
        or account is None
        or (export.find("memo") and export.find("account") and export.find("account_code"))
    ):
        return False
    days = [as_date(day) for day in export.distinct(export.date, _MOST_PERIODS)]
    if not (all(map(is_month_end, days)) or all(day.day == 1 for day in days)):
        return False
    labels = [
        c
        for c in export.columns
        if (c.type == ColumnType.TEXT and c not in export.all("memo")) or c in (account, export.date)
    ]
    groups = export.sql.query(
        {f"c{n}": export.sql.name(c.name) for n, c in enumerate(labels)}, export.source, export.counted, len(labels)
    )
    return not export.sql.select(f"{groups} HAVING COUNT(*) > 1 LIMIT 1")


def _charts(exports: Sequence[Export], extracts: Sequence[Extract]) -> Iterator[AccountList]:
    """A chart with a column of balances looks like a trial balance, but has no date."""
    dated = {
        one.export.table.name: one for one in extracts if UNDATED not in (dates.last for dates in one.periods.values())
    }
    figures = dated or {one.export.table.name: one for one in extracts}
    for export in (export for export in exports if export.table.name not in figures):
        if accounts := read_chart(export, list(figures.values())):
            yield AccountList(export.table.name, accounts)


def _known_lines(
    extract: Extract, merged: Mapping[tuple[str, str], MergedAccount], vocabulary: BooksVocabulary
) -> list[tuple[str, ...]]:
    """For each account, the lines that its type or name suggests."""
    found = []
    for listed in extract.accounts:
        account = merged[extract.export.table.name, listed.key]
        texts = [text for one in account.listings.values() for text in (*one.types, *one.headings)]
        typed = next((lines for text in texts if (lines := vocabulary.types.best(text))), ())
        found.append(typed or vocabulary.marks.best(account.name) or vocabulary.accounts.best(account.name))
    return found


def _is_books(extract: Extract, merged: Mapping[tuple[str, str], MergedAccount], vocabulary: BooksVocabulary) -> bool:
    """A bank statement has debits and credits too, and a list of payments has accounts."""
    export, known = extract.export, _known_lines(extract, merged, vocabulary)
    share = sum(map(bool, known)) / len(known)
    sides = {_side_of(lines[0], vocabulary) for lines in known if lines}
    has_profit = any(statement == "profit" for statement, _ in sides)
    is_titled = export.reports & {*_STATEMENTS, "trial_balance"}
    if export.is_declared or (extract.results and export.table.total_flag and share) or (share >= _SOME and is_titled):
        return True
    if extract.mapping.positive == "debit" or "ledger" in export.reports:
        return has_profit and share >= _SOME
    nets_to_nothing = _nets_to_nothing(extract)
    accounts = (merged[export.table.name, listed.key] for listed in extract.accounts)
    is_typed = all(any(one.types for one in account.listings.values()) for account in accounts)
    if extract.shape != "postings":
        may_be = len(known) <= _MOST_LINES or nets_to_nothing or is_typed or bool(export.table.total_flag)
        return share >= _MOST and may_be and _is_like_a_statement(extract, known, vocabulary)
    return has_profit and share >= _MOST and (nets_to_nothing or (is_typed and len(sides) > 1))


def _is_like_a_statement(extract: Extract, known: Sequence[tuple[str, ...]], vocabulary: BooksVocabulary) -> bool:
    """It has lines of both sides, and they are neither teams called Sales and Marketing nor counts of things."""
    meanings = [vocabulary.words.exactly(account.name) for account in extract.accounts]
    sure = {_side_of(lines[0], vocabulary) for lines in known if len(lines) == 1}
    halves = ("profit", "balance") if extract.export.table.total_flag else ("profit",)
    has_both_sides = any({(half, "debit"), (half, "credit")} <= sure for half in halves)
    are_teams, has_counts = all("team" in one for one in meanings), any("not_money" in one for one in meanings)
    texts = (text for account in extract.accounts for text in (account.name, *account.types, *account.headings))
    names_income = bool(extract.export.table.total_flag) or any("revenue" in vocabulary.types.best(t) for t in texts)
    return has_both_sides and (names_income or extract.shape != "statement") and not are_teams and not has_counts


def _side_of(line: str, vocabulary: BooksVocabulary) -> tuple[str, str]:
    return vocabulary.lines[line].statement, vocabulary.lines[line].normal


def _is_plan(
    extract: Extract, merged: Mapping[tuple[str, str], MergedAccount], actuals: set[str], vocabulary: BooksVocabulary
) -> bool:
    """It is of the accounts that the actuals are of, or is a whole statement by itself."""
    accounts = [merged[extract.export.table.name, listed.key] for listed in extract.accounts]
    if sum(not actuals.isdisjoint(account.listings) for account in accounts) >= _MOST * len(accounts):
        return True
    is_statement = (
        extract.export.table.total_flag or extract.export.is_declared or actuals or extract.export.reports & _STATEMENTS
    )
    return bool(is_statement) and _is_books(extract, merged, vocabulary)
