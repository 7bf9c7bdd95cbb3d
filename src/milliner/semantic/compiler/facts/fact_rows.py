"""Which rows a fact takes, and in which period each counts."""

from sqlglot import exp

from milliner.semantic.calendars import DAY, OPEN_END
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.terms import ColumnTerm, columns_in
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.select.where_clause import restrict, without_totals
from milliner.semantic.compiler.time import running_totals
from milliner.semantic.compiler.time.spans import PERIOD, DateSpan
from milliner.semantic.compiler.time.timeline import Spans

SINCE, UNTIL = "held since", "held until"


def kept_rows(scope: FromClause, fact: Fact, spans: Spans | None) -> tuple[list[Sql], Sql | None]:
    """The conditions for a row to count, and the period that it then counts in."""
    where, timing = restrict(scope, (*fact.conditions, *fact.defining, *fact.excluded), fact.related), fact.lead.timing
    if fact.time is None:
        return where, None
    if fact.lead.is_carried:
        return where + ([] if fact.lead.until else _filled(scope, fact)), None
    if timing in ("cumulative", "running") and spans:
        spans = tuple(running_totals.segments(running_totals.looking_back(scope.context, fact, spans)))
    elif timing in ("closing", "opening"):
        where.append(exp.In(this=scope.column(fact.time), query=exp.Subquery(this=_balance_dates(scope, fact, spans))))
    if spans is None:
        return where, None
    clock = row_expressions.clock(scope, fact.time)
    return [*where, clock.within(spans)], clock.bucket(spans)


def balance_rows(scope: FromClause, fact: Fact, spans: Spans | None, also: dict[str, Sql]) -> exp.Select:
    """The date of each row that holds a balance, whatever the filters on members: all of them close together."""
    assert fact.time is not None
    clock = row_expressions.clock(scope, fact.time)
    defining = () if scope.entity.as_at else fact.defining  # What a snapshot lacks was nothing on its date.
    kept = [*defining, *(condition for condition in fact.conditions if condition.attribute.term == fact.time)]
    where = _filled(scope, fact) + (restrict(scope, kept) if kept else without_totals(scope, fact.conditions))
    if spans is None:
        return scope.select({"moment": clock.value} | also, where)
    return scope.select({"moment": clock.value, PERIOD: clock.bucket(spans)} | also, [*where, clock.within(spans)])


def lifetime(scope: FromClause, fact: Fact) -> dict[str, Sql]:
    """From when and until when each row holds: an open item until it ends, and a balance until its account's next."""
    assert fact.time is not None
    since = scope.column(fact.time)
    if fact.lead.until:
        return {SINCE: since, UNTIL: scope.column(fact.lead.until)}
    names = [name for column in columns_in(fact.lead.term) for name in column.field.accounts or ()]
    accounts = [row_expressions.identity(scope, ColumnTerm(scope.context.catalog.fields[name])) for name in names]
    return {SINCE: since, UNTIL: sql.over(exp.Lead(this=since.copy()), accounts, [sql.ordered(since.copy())])}


def held_in(scope: FromClause, fact: Fact, lives: exp.Select, spans: Spans | None) -> exp.Select:
    """Each row under every period at whose end it holds."""
    assert fact.time is not None
    measure, tomorrow = fact.lead, scope.context.today + DAY
    starts, ends = (row_expressions.clock(scope, column) for column in (fact.time, measure.until or fact.time))
    records = []
    for span in (DateSpan(OPEN_END, OPEN_END, OPEN_END),) if spans is None else spans:
        day = span.start if measure.timing == "opening" else min(span.end, tomorrow) if measure.until else span.end
        records.append([sql.literal(span.key), starts.instant(day), ends.instant(day - DAY * measure.is_last_day)])
    since, until = sql.column(SINCE, "lives"), sql.column(UNTIL, "lives")
    is_unended = sql.any_of([sql.is_null(until), sql.compare("gte", until, sql.column("ends from", "periods"))])
    on = [sql.compare("lt", since, sql.column("starts before", "periods")), is_unended]
    return running_totals.under_periods(
        lives, "lives", running_totals.periods_table(records, ("starts before", "ends from")), on
    )


def _filled(scope: FromClause, fact: Fact) -> list[Sql]:
    """A snapshot is whole even where it is blank. Elsewhere, a date has a balance only if a row gives one."""
    held = [row_expressions.value(scope, m.term) for m in fact.measures.values() if m.term and not m.tally]
    is_snapshot = scope.entity.as_at is not None
    return [] if is_snapshot or not held else [sql.any_of(sql.negated(sql.is_null(value)) for value in held)]


def _balance_dates(scope: FromClause, fact: Fact, spans: Spans | None) -> exp.Select:
    """A balance is summed across members on one date, never over time."""
    extreme = exp.Max if fact.lead.timing == "closing" else exp.Min
    dated = sql.subquery(balance_rows(scope.nested(fact.table), fact, spans, {}), "dated")
    statement = sql.select({"moment": extreme(this=sql.column("moment"))}, dated)
    return statement if spans is None else statement.group_by(sql.column(PERIOD), copy=False)
