"""Reads a ledger: flat, with each row naming its account, or grouped under account headings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from milliner.books.exports import NUMBERS, TEXT, Export
from milliner.books.extracts import Extract, ExtractKey
from milliner.books.model import DateRange
from milliner.books.months import month_ends, months_to
from milliner.books.readers.account_columns import (
    MOST_ACCOUNTS,
    AccountColumns,
    account_columns,
    accounts_under_headings,
)
from milliner.books.readers.amount_columns import Amount, amounts_by_their_figures, amounts_of, side_column, with_sides
from milliner.books.readers.codes import holds_parties, named
from milliner.books.readers.journals import with_dates_carried_down
from milliner.books.readers.rows import Detail, details_of, rows_of, scenario_column, scenarios_of, totals_of, traces_of
from milliner.naming import stems_of
from milliner.sources.files.layout.checks import totalled
from milliner.sources.tables import Column

RUNNING_BALANCE = "running_balance"
"""A detail that serves to find the opening balances, and reaches no view."""


def read_postings(export: Export) -> list[Extract]:
    if export.date is None or export.date.grain or export.reports & {"trial_balance", "balance_sheet", "cash_flow"}:
        return []
    if export.mapping.holds == "balances" or (accounts := _accounts(export)) is None:
        return []
    running = export.find("running_balance", NUMBERS)
    amounts = amounts_of(export, [*accounts.columns, *export.labels, running])
    amounts = [replace(a, member=None) for a in amounts if not a.member or (a.mapping.debit and len(amounts) == 1)]
    amounts = [a for a in amounts if a.kind.basis in (None, "period") and not (a.kind.earlier or a.kind.dates)]
    amounts = [amount for amount in amounts if amount.mapping.debit] or amounts
    amounts = amounts or amounts_by_their_figures(export, [*accounts.columns, *export.labels, running])
    if len(amounts) != 1:
        return []
    return _extracts(export, accounts, amounts[0], running)


def _accounts(export: Export) -> AccountColumns | None:
    """Under account headings, a column called Account repeats the heading or names the other side."""
    is_grouped = export.table.total_flag and not export.mapping.account and not export.find("account_code")
    if is_grouped and not (export.reports & {"profit_and_loss", "journals"} and export.find("account")):
        return accounts_under_headings(export) or account_columns(export)
    return account_columns(export, _category(export))


def _category(export: Export) -> Column | None:
    """A list of income and expenses by category is a ledger with one side."""
    category = next((column for column in export.all("line", TEXT) if column in export.all("bare_type", TEXT)), None)
    return category if len(export.all("bare_type", TEXT)) > 1 else None


def _extracts(export: Export, accounts: AccountColumns, amount: Amount, running: Column | None) -> list[Extract]:
    side = side_column(export) if amount.mapping.amount else None
    amount = with_sides(export, amount, side) if side else amount
    export = with_dates_carried_down(export, accounts.key, amount)
    assert export.date is not None
    scenarios, sql = scenario_column(export), export.sql
    codes = {account.code for account in accounts.accounts if account.code}
    repeats_account = export.all("account") if export.table.total_flag else []
    repeats_account = [column for column in repeats_account if not holds_parties(export, column, codes)]
    repeats = [column for column in export.columns if _repeats_amount(export, column)]
    taken = [*accounts.columns, *amount.columns, *repeats, *repeats_account, export.date, running, scenarios]
    taken += [
        *export.all("counter_account"),
        export.named(export.table.line_column) if _has_only_labels(export) else None,
    ]
    taken += [side] if side not in export.all("type") else []
    details = named(export, details_of(export, taken), codes) | traces_of(export)
    if running:
        details[RUNNING_BALANCE] = Detail(f"{sql.amount(running)} * {export.scale or 1}", running)
    extracts = []
    for scenario, where in scenarios_of(export, scenarios):
        rows, described = rows_of(export, accounts.key, sql.day(export.date), [amount], details, where)
        totals = totals_of(sql, rows, described, monthly=True)
        mapping = amount.mapping.model_copy(update={"account": accounts.columns[0].name})
        extract = Extract(
            export=export,
            shape="postings",
            rows=rows,
            details=described,
            accounts=accounts.accounts,
            totals=totals,
            periods=months_covered(totals),
            amounts=amount.columns,
            mapping=mapping,
            profit_basis="movements",
            balance_basis="movements",
            scenario=scenario,
            opening_rows=_opening_rows(export, accounts.key, amount, details),
        )
        extracts += [extract] if totals else []
    return extracts


def _has_only_labels(export: Export) -> bool:
    """Its column of lines names nothing but totals and opening balances."""
    line = export.named(export.table.line_column)
    return line is not None and not export.distinct(line, 0)


def _repeats_amount(export: Export, column: Column) -> bool:
    marks, rest = export.vocabulary.amounts.parsed(stems_of(column.name))
    return column.type in NUMBERS and bool(marks) and not rest


def months_covered(totals: Iterable[ExtractKey]) -> dict[date, DateRange]:
    """Every month from the first posting to the last."""
    days = [cell.day for cell in totals]
    months = month_ends(DateRange(first=min(days), last=max(days))) if days else []
    return {day: months_to(day) for day in months}


def _opening_rows(export: Export, key: str, amount: Amount, details: Mapping[str, Detail]) -> str | None:
    sql, label = export.sql, export.named(export.table.line_column)
    if not export.table.total_flag or label is None:
        return None
    flagged = replace(export, only=sql.name(export.table.total_flag))
    labels = [
        text
        for text in flagged.distinct(label, MOST_ACCOUNTS)
        if "opening_entry" in export.vocabulary.words.all(text) and totalled(text) is None
    ]
    where = [sql.among(sql.name(label.name), labels)]
    return rows_of(flagged, key, sql.constant(None), [amount], details, where)[0] if labels else None
