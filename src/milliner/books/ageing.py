"""Ages open items as at their list's own date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from milliner.books.balances import Balances
from milliner.books.exports import NUMBERS
from milliner.books.model import OPEN_BILLS, OPEN_INVOICES, TODAY, BooksView
from milliner.books.months import UNDATED, day_text, month_end
from milliner.books.parts import ViewPart, united
from milliner.books.readers.open_items import OpenItems, is_not_due
from milliner.books.signs import CENT
from milliner.books.slices import by_line
from milliner.books.sql import BooksSql
from milliner.books.views import money_column, text_columns, view_of
from milliner.notes import Note, basis
from milliner.sources.tables import Column, ColumnType

AS_AT, AGE, OUTSTANDING, STATUS = "report_date", "ageing", "outstanding", "due_status"
OVERDUE, NOT_DUE = "Overdue", "Not due"
CONTROLS = {OPEN_INVOICES: ("receivables", 1), OPEN_BILLS: ("payables", -1)}
"""The line that each list should tie to, and its sign."""
_AGES = ((0, "Current"), (30, "1 - 30"), (60, "31 - 60"), (90, "61 - 90"))
_FEWEST_TO_SHOW_A_MONTH = 10
_OLDEST = "91 and over"


@dataclass(frozen=True)
class AgedList:
    items: OpenItems
    day: date | None
    """For a list with no column of dates. With none, it is aged as at the day of asking."""
    note: Note | None = None
    is_capped: bool = False
    """Its day may be yet to come, and is then the day of asking."""

    @property
    def days(self) -> set[date | None]:
        return set(self.items.totals) if self.items.as_at else {self.day}

    @property
    def ages(self) -> tuple[str, ...]:
        printed = tuple(age for age, _ in self.items.amounts if age)
        return printed or (*(age for _, age in _AGES), _OLDEST)


def dated_list(items: OpenItems, balances: Balances | None, last_day: date | None) -> AgedList:
    """A list that gives no date is as at the month end on which it ties to the books, or else where they end."""
    export = items.export
    if items.as_at or export.dates:
        return AgedList(items, export.dates.last if export.dates else None)
    if stated := next((part.as_at for part in export.table.parts if part.as_at), None):
        return AgedList(items, stated)
    line, sign = CONTROLS[items.role]
    later = [day for day in (balances.dates if balances else ()) if day >= (items.newest or UNDATED) and day != UNDATED]
    tied = [
        day
        for day in later
        if balances and abs(sign * by_line([balances.at(day)]).get(line, 0) - items.totals[None]) <= CENT
    ]
    is_within = last_day is not None and last_day >= (items.newest or last_day)
    day = tied[-1] if tied else month_end(last_day) if last_day and is_within else None
    reason = "when it ties to the ledger" if tied else "where the books end"
    if day is None and items.newest and export.table.rows >= _FEWEST_TO_SHOW_A_MONTH:
        text = f"{export.table.origin} gives no date, so it is aged at the end of its latest item's month, or today."
        return AgedList(items, month_end(items.newest), basis("ageing-date", text), is_capped=True)
    when = f"{day_text(day)}, {reason}" if day else "the day of asking"
    return AgedList(
        items, day, basis("ageing-date", f"{export.table.origin} gives no date, so it is taken to be as at {when}.")
    )


def most_detailed(lists: Sequence[AgedList]) -> list[AgedList]:
    """One list for each date: items before a summary of them."""
    chosen: list[AgedList] = []
    for one in sorted(lists, key=lambda one: (one.days == {None}, one.items.due is None, -one.items.export.table.rows)):
        is_new = all(one.days.isdisjoint(other.days) and None not in one.days for other in chosen)
        chosen += [one] * is_new
    return chosen


def open_items_view(role: str, lists: Sequence[AgedList], currency: str | None) -> BooksView:
    parts = [part for one in lists for part in _parts(one)]
    select, details = united(lists[0].items.export.sql, parts)
    amounts = [column for one in lists for _, column in one.items.amounts]
    header = amounts[0].name if len(amounts) == 1 else OUTSTANDING
    known = details | {AS_AT: Column(name=AS_AT, type=ColumnType.DATE)}
    known[OUTSTANDING] = money_column(header, amounts[0].currency or currency, amounts)
    columns = text_columns(dict.fromkeys(name for part in parts for name in part.columns), known)
    return view_of(
        role, [one.items.export for one in lists], select, columns, notes=[one.note for one in lists if one.note]
    )


def _parts(aged: AgedList) -> Iterator[ViewPart]:
    items, export = aged.items, aged.items.export
    sql = export.sql
    day = sql.day(items.as_at) if items.as_at else sql.constant(aged.day) if aged.day else TODAY
    day = f"LEAST({day}, {TODAY})" if aged.is_capped else day
    shared = ({AS_AT: day} if day != TODAY else {}) | {name: detail.sql for name, detail in items.details.items()}
    details = {name: detail.column for name, detail in items.details.items()}
    if items.due:
        shared |= {"due_date": sql.day(items.due), "days_overdue": _days_between(sql, day, sql.day(items.due))}
        details |= {"due_date": items.due.model_copy(update={"type": ColumnType.DATE})}
        details |= {"days_overdue": Column(name="days_overdue", type=ColumnType.INTEGER)}
    tells_overdue = items.due or any(age and is_not_due(export, age) for age, _ in items.amounts)
    for age, column in (pair for pair in items.amounts if pair[1].type in NUMBERS):
        amount = f"{sql.amount(column)} * {items.sign * (export.scale or 1)}"
        columns = shared | {
            AGE: sql.as_text(sql.literal(age)) if age else _age(sql, shared["days_overdue"]),
            OUTSTANDING: amount,
        }
        if items.due:
            columns[STATUS] = f"CASE WHEN {shared['days_overdue']} > 0 THEN '{OVERDUE}' ELSE '{NOT_DUE}' END"
        elif tells_overdue:
            columns[STATUS] = sql.as_text(sql.literal(NOT_DUE if is_not_due(export, str(age)) else OVERDUE))
        status = {STATUS: Column(name=STATUS, type=ColumnType.TEXT)} if tells_overdue else {}
        yield ViewPart(columns, export.source, details | status, [*export.counted, f"{sql.name(column.name)} <> 0"])


def _age(sql: BooksSql, days: str) -> str:
    """An item with no due date, such as a payment on account, is current."""
    cases = " ".join(f"WHEN COALESCE({days}, 0) <= {most} THEN {sql.literal(age)}" for most, age in _AGES)
    return f"CASE {cases} ELSE {sql.literal(_OLDEST)} END"


def _days_between(sql: BooksSql, later: str, earlier: str) -> str:
    forms = {"mysql": f"DATEDIFF({later}, {earlier})", "trino": f"DATE_DIFF('day', {earlier}, {later})"}
    return forms.get(sql.dialect, f"({later} - {earlier})")
