"""Which days a table really covers, so that a missing or partial period is never read as a low one."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from itertools import pairwise

from sqlglot import exp

from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY, OPEN_END, OPEN_START, Calendar, Period
from milliner.semantic.catalog import Entity
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.terms import ColumnTerm, Condition
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import MISSING, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.spans import Clock, DateSpan
from milliner.sources.tables import ColumnType, Grain

DENSE_DAYS = 5
"""Fewer dates than this show no rhythm."""
DENSE_STEP = 7.5
"""Dense data has a row about once a week or more often."""
QUIET_STEPS = 3
"""Dense data with holes, such as weekends, has not stopped until it has missed this many of its usual steps."""
REPEATED = 2
MONTHLY_DATES = 3
MONTHLY_STEPS = (28, 31.5)


@dataclass(frozen=True)
class Subset:
    """The rows that count as data, where actuals and plans share a table."""

    conditions: tuple[Condition, ...] = ()
    filled: tuple[ColumnTerm, ...] = ()
    """A row must have one of these, if there are any."""

    def where(self, scope: FromClause) -> list[Sql]:
        present = [sql.negated(sql.is_null(row_expressions.value(scope, column))) for column in self.filled]
        return [row_expressions.meets(scope, c) for c in self.conditions] + ([sql.any_of(present)] if present else [])


ALL_ROWS = Subset()


@dataclass(frozen=True)
class Coverage:
    entity: Entity
    subset: Subset
    time: ColumnTerm
    calendar: Calendar
    first: date
    last: date
    dates: int
    undated: int
    days: tuple[date, ...] = ()
    """Those that have rows, in order. With none, every day from the first to the last has."""
    carried: bool = False
    """Its figure is a running total or a balance, which a date with no rows has too."""

    def has_rows(self, span: DateSpan) -> bool:
        """Whatever the query's filters."""
        if not self.days:
            return span.start <= self.last and self.first < span.end
        return bisect_left(self.days, span.start) < bisect_left(self.days, span.end)

    def last_before(self, end: date) -> date:
        return self.days[bisect_left(self.days, end) - 1] if self.days else min(self.last, end - DAY)

    @property
    def step(self) -> float:
        return (self.last - self.first).days / max(self.dates - 1, 1)

    @property
    def grain(self) -> Grain | None:
        """The period that each row stands for, if longer than a day."""
        if self.time.field.grain not in (None, "day"):
            return self.time.field.grain
        return "month" if self.dates >= MONTHLY_DATES and MONTHLY_STEPS[0] <= self.step <= MONTHLY_STEPS[1] else None

    @property
    def regular(self) -> bool:
        """Whether rows come so steadily that their absence means that the data has stopped."""
        return self.grain is not None or (self.dates >= DENSE_DAYS and self.step <= DENSE_STEP)

    @property
    def start(self) -> date:
        return self.calendar.period_of(self.first, self.grain or "day").start

    @property
    def end(self) -> date:
        return self.calendar.period_of(self.last, self.grain or "day").end

    @property
    def label(self) -> str:
        first, last = (self.calendar.period_of(day, self.grain or "day").label for day in (self.first, self.last))
        return first if first == last else f"{first} to {last}"

    def extent(self, period: Period, today: date) -> tuple[date, date]:
        """The part of a period that the data speaks for."""
        start = self.start if self._plainly_short((self.start - period.start).days) else period.start
        if not in_progress(period, today):
            return start, self.end if self._plainly_short((period.end - self.end).days) else period.end
        return start, min(period.end, self.end if self.regular else max(self.end, today + DAY))

    def _plainly_short(self, days: int) -> bool:
        if self.grain or self.step == 1:
            return self.regular and days > 0
        return self.regular and days > max(QUIET_STEPS * self.step, self._lull)

    @property
    def _lull(self) -> int:
        """The days of a gap between rows that the data has had several times, and so is no sign that it has stopped."""
        gaps = nlargest(REPEATED, ((later - earlier).days - 1 for earlier, later in pairwise(self.days)))
        return gaps[-1] if gaps else 0


def in_progress(period: Period, today: date) -> bool:
    return period.start <= today < period.end


def coverage_of(context: QueryContext, table: str, time: ColumnTerm, subset: Subset = ALL_ROWS) -> Coverage:
    scope, field, calendar = FromClause(context, table), time.field, context.catalog.calendar
    clock = row_expressions.clock(scope, time)
    is_profiled = subset == ALL_ROWS and field.table == table and not field.zoned
    if is_profiled and field.first and field.last and field.distinct == (field.last - field.first).days + 1:
        return Coverage(scope.entity, subset, time, calendar, field.first, field.last, field.distinct, field.blanks)
    statement = scope.select({"moment": clock.value}, subset.where(scope))
    key = (table, time, subset) if not context.named else context.render(statement.copy())
    if key not in context.probes.days:
        context.probes.days[key] = _days_with_rows(context, statement, clock)
    days, undated = context.probes.days[key]
    if not days:
        raise QueryRefused(MISSING, f"No row of {scope.entity.label} has a {field.label} and a figure.")
    return Coverage(scope.entity, subset, time, calendar, days[0], days[-1], len(days), undated, days)


def _days_with_rows(context: QueryContext, moments: exp.Select, clock: Clock) -> tuple[tuple[date, ...], int]:
    """A day in the business's zone holds the last moment of one day in UTC or the first of the next, or has none."""
    moment, day = sql.column("moment"), sql.cast(sql.column("moment"), "DATE")
    ends = {"first": exp.Min(this=moment), "last": exp.Max(this=moment.copy())}
    columns = {"size": sql.count()} | ({"day": day.copy()} if clock.field.type is ColumnType.DATE else ends)
    records = context.probe(sql.select(columns, sql.subquery(moments, "moments")).group_by(day, copy=False))
    found = {clock.day(held) for _, *moments_held in records for held in moments_held if held}
    days = {min(max(day, OPEN_START + DAY), OPEN_END - DAY) for day in found}
    return tuple(sorted(days)), sum(size for size, held, *_ in records if held is None)


def latest_of(context: QueryContext, entity: Entity, period: Period | None) -> date | None:
    """The date of a table's newest row.

    Its age is a warning only where newer rows were to be expected. Otherwise it is taken for a one-off export.
    """
    time = context.catalog.fields.get(entity.time or "")
    if time is None or time.ambiguity:
        return None
    expected = entity.fresh_within_days
    if expected is None or (time.last and (context.today - time.last).days <= expected):
        return time.last
    coverage = coverage_of(context, entity.name, ColumnTerm(time))
    age = (context.today - coverage.end + DAY).days
    if age <= expected or (period and period.end <= coverage.end):
        return coverage.last
    end, is_recent = context.day(coverage.end - DAY), period and (context.today - period.end).days <= expected
    if is_recent or entity.is_kept_fresh or any(_is_fresh(context, e) for e in context.catalog.entities.values()):
        text = f"it ends on {end}, {age:,} days ago, and is expected to be at most {expected} days old"
        context.disclose(warning("stale-source", f"The {entity.subject} data is stale: {text}."))
    else:
        context.disclose(basis("data-ends", f"The {entity.subject} data ends on {end}."))
    return coverage.last


def _is_fresh(context: QueryContext, entity: Entity) -> bool:
    time = context.catalog.fields.get(entity.time or "")
    if not (time and time.last and entity.fresh_within_days):
        return False
    last = context.catalog.calendar.period_of(time.last, time.grain or "day").last
    return (context.today - last).days <= entity.fresh_within_days
