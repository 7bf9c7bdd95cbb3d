"""Reads a trial balance, at one date or many, and any other list of amounts by account and month."""

from milliner.books.exports import TEXT, Export
from milliner.books.extracts import Extract
from milliner.books.readers.account_columns import account_columns
from milliner.books.readers.columns_of_figures import read_figures
from milliner.books.readers.report_dates import ReportDates
from milliner.sources.tables import Column


def read_trial_balance(export: Export, *, has_both_sides: bool = False) -> list[Extract]:
    """Periods that could not be put in time must not be added up if they run on."""
    dated = ReportDates(export).column
    undated = [*export.numbered_periods, *_unread_dates(export)] if dated is None else []
    undated += [c for c in export.numbered_periods if c != dated] if dated in export.all("financial_year") else []
    if any(len(export.distinct(column, 1)) > 1 for column in undated):
        return []
    is_titled = has_both_sides or "trial_balance" in export.reports
    accounts = account_columns(export, _first_label(export) if is_titled or _has_sides(export) else None)
    return list(read_figures(export, "trial balance", accounts)) if accounts else []


def _unread_dates(export: Export) -> list[Column]:
    """Columns such as Period End, whose cells are not dates. One called Month may hold the month's amounts."""
    return [column for column in export.all("date") if column not in export.all("period_number")]


def _has_sides(export: Export) -> bool:
    marks = {mark for column in export.columns for mark in export.vocabulary.amounts.all(column.name)}
    return {"debit", "credit"} <= marks and export.date is None


def _first_label(export: Export) -> Column | None:
    texts = (column for column in export.columns if column.type in TEXT and column not in export.all("heading"))
    return export.named(export.table.line_column) or export.find("line", TEXT) or next(texts, None)
