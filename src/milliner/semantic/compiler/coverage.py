"""Which days a table really covers, so that a missing or partial period is never read as a low one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from milliner.notes import warning
from milliner.semantic.calendars import DAY, OPEN_END, OPEN_START, Calendar, Period
from milliner.semantic.catalog import Entity
from milliner.semantic.compiler import rows, sql
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.from_clause import FromClause
from milliner.semantic.compiler.refusals import MISSING, QueryRefused
from milliner.semantic.compiler.spans import Span
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import ColumnTerm, Condition
from milliner.sources.tables import Grain

DENSE_DAYS = 5
"""Fewer dates than this show no rhythm."""
DENSE_STEP = 7.5
"""Dense data has a row about once a week or more often."""
QUIET_STEPS = 3
"""Dense data with holes, such as weekends, has not stopped until it has missed this many of its usual steps."""
MONTHLY_DATES = 3
MONTHLY_STEPS = (28, 31.5)


@dataclass(frozen=True)
class Subset:
    """The rows that count as data, where actuals and plans share a table."""

    conditions: tuple[Condition, ...] = ()
    filled: tuple[ColumnTerm, ...] = ()
    """A row must have one of these, if there are any."""

    def where(self, scope: FromClause) -> list[Sql]:
        present = [sql.negated(sql.is_null(rows.value(scope, column))) for column in self.filled]
        return [rows.meets(scope, c) for c in self.conditions] + ([sql.any_of(present)] if present else [])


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
    carried: bool = False
    """Its figure is a running total, which a date with no rows has too."""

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
        return self.regular and days > (0 if self.grain or self.step == 1 else QUIET_STEPS * self.step)


def in_progress(period: Period, today: date) -> bool:
    return period.start <= today < period.end


def coverage_of(context: QueryContext, table: str, time: ColumnTerm, subset: Subset = ALL_ROWS) -> Coverage:
    scope = FromClause(context, table)
    clock = rows.clock(scope, time)
    columns = {
        "first": exp.Min(this=clock.value.copy()),
        "last": exp.Max(this=clock.value.copy()),
        "dates": sql.count(sql.cast(clock.value.copy(), "DATE"), distinct=True),
        "undated": exp.Sub(this=sql.count(), expression=sql.count(clock.value.copy())),
    }
    [(first, last, dates, undated)] = context.probe(scope.select(columns, subset.where(scope)))
    if first is None:
        raise QueryRefused(MISSING, f"No row of {scope.entity.label} has a {time.field.label} and a figure.")
    first, last = (min(max(clock.day(day), OPEN_START + DAY), OPEN_END - DAY) for day in (first, last))
    return Coverage(scope.entity, subset, time, context.catalog.calendar, first, last, dates, undated)


def keys_with_rows(context: QueryContext, coverage: Coverage, spans: Sequence[Span]) -> set[date]:
    """The spans in which the table has any row, whatever the query's filters."""
    scope = FromClause(context, coverage.entity.name)
    clock = rows.clock(scope, coverage.time)
    statement = scope.select({"period": clock.bucket(spans)}, [clock.within(spans), *coverage.subset.where(scope)])
    return {key for (key,) in context.probe(statement.distinct(copy=False))}


def latest_of(context: QueryContext, entity: Entity, period: Period | None) -> date | None:
    """The date of a table's newest row. Being older than expected is a gap, unless the period ended before it."""
    time = context.catalog.fields.get(entity.time or "")
    if time is None or time.ambiguity:
        return None
    expected = entity.fresh_within_days
    if expected is None or (time.last and (context.today - time.last).days <= expected):
        return time.last
    coverage = coverage_of(context, entity.name, ColumnTerm(time))
    age = (context.today - coverage.end + DAY).days
    if age > expected and (period is None or period.end > coverage.end):
        context.disclose(
            warning(
                "stale-source",
                f"The {entity.subject} data is stale: it ends on {context.day(coverage.end - DAY)}, {age:,} days ago, "
                f"and is expected to be at most {expected} days old.",
            )
        )
    return coverage.last
