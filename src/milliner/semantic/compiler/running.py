"""Running totals. Rows are first gathered into segments of time, so that no row is read once for each period."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from sqlglot import exp

from milliner.semantic.calendars import OPEN_START
from milliner.semantic.compiler import sql
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.coverage import coverage_of
from milliner.semantic.compiler.facts import Fact
from milliner.semantic.compiler.spans import PERIOD, Span
from milliner.semantic.compiler.sql import Sql


def looking_back(context: QueryContext, fact: Fact, spans: Sequence[Span]) -> list[Span]:
    """The days that each period's total covers. In a partial period, a window ends where the data does."""
    if fact.lead.window is None or fact.time is None:
        return [replace(span, start=OPEN_START) for span in spans]
    coverage, calendar = coverage_of(context, fact.table, fact.time), context.catalog.calendar
    ends = [coverage.extent(calendar.span(span.start, span.end), context.today)[1] for span in spans]
    return [Span(end - timedelta(days=fact.lead.window), end, span.key) for span, end in zip(spans, ends, strict=True)]


def segments(stretches: Sequence[Span]) -> list[Span]:
    """The pieces into which overlapping stretches cut time."""
    cuts = sorted({day for stretch in stretches for day in (stretch.start, stretch.end)})
    return [Span(start, end, start) for start, end in pairwise(cuts)]


def spread(gathered: exp.Select, stretches: Sequence[Span]) -> exp.Select:
    """Repeat each segment's row under every period whose total includes it."""
    days = [(stretch.key, stretch.start, stretch.end) for stretch in stretches]
    periods = sql.values([[sql.literal(day) for day in row] for row in days], "periods", (PERIOD, "since", "until"))
    segment = sql.column(PERIOD, "segments")
    includes = [sql.compare("gte", segment, sql.column("since")), sql.compare("lt", segment, sql.column("until"))]
    columns: dict[str, Sql] = {name: sql.column(name, "segments") for name in gathered.named_selects}
    statement = sql.select(columns | {PERIOD: sql.column(PERIOD, "periods")}, sql.subquery(gathered, "segments"))
    statement.set("joins", [exp.Join(this=periods, on=sql.all_of(includes))])
    return statement
