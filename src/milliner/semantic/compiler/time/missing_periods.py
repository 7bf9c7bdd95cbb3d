"""Whether the data can speak for a period at all, and what to say when it only partly can."""

from collections.abc import Sequence
from datetime import date
from typing import get_args

from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import ASK, MISSING, QueryRefused, listed
from milliner.semantic.compiler.time.coverage import Coverage, in_progress
from milliner.semantic.compiler.time.spans import DateSpan
from milliner.semantic.results import Choice
from milliner.sources.tables import Grain

GRAINS: tuple[Grain, ...] = get_args(Grain)


def whole(period: Period) -> DateSpan:
    return DateSpan(period.start, period.end, period.start)


def require_rows(context: QueryContext, coverages: Sequence[Coverage], period: Period, *, offer: bool = False) -> None:
    """Rule: missing-is-not-zero. Among several tables, one that is merely quiet for a period is only a gap."""
    needed = [c for c in coverages if not (c.carried and c.first <= period.start <= c.last)]
    empty = [coverage for coverage in needed if not coverage.has_rows(whole(period))]
    for coverage in empty:
        absence = f"The {coverage.entity.subject} data has no rows for {period.label}"
        if len(empty) < len(coverages) and coverage.first < period.start <= coverage.last:
            context.disclose(warning("no-data-for-period", f"{absence}."))
            continue
        choices = _latest_like(context, coverage, period) if offer else []
        raise QueryRefused(MISSING, f"{absence}, which is not the same as zero. It covers {coverage.label}.", choices)


def require_grain(context: QueryContext, coverage: Coverage, period: Period | None, grain: Grain | None) -> None:
    """Figures held by month cannot be cut into days."""
    held = coverage.time.field.grain
    if held is None:
        return
    subject = f"The {coverage.entity.subject} data is held by {held}"
    if grain and _finer(grain, held):
        choice = Choice(label=f"By {held}", query={"grain": held})
        raise QueryRefused(ASK, f"{subject}, so it cannot be shown by {grain}.", [choice])
    if period is None or (period.grain and not _finer(period.grain, held) and not period.to_date):
        return
    holder = context.catalog.calendar.period_of(period.start, held)
    starts_whole = holder.start == period.start or not period.bounded
    ends_whole = context.catalog.calendar.period_of(period.end, held).start == period.end
    if not starts_whole or not (ends_whole or period.to_date or period.last >= context.today):
        choice = Choice(label=holder.label, query={"period": holder.label})
        raise QueryRefused(ASK, f"{subject}, so it has no figure for {period.label} alone.", [choice])
    if not ends_whole and coverage.end > period.end:
        context.disclose(
            basis("period-counts-in-full", f"{subject}, so its last {held} in {period.label} counts in full.")
        )


def disclose_partial(context: QueryContext, coverage: Coverage, period: Period) -> None:
    start, end = coverage.extent(period, context.today)
    data = f"the {coverage.entity.subject} data"
    if not period.bounded or not coverage.dates:
        return
    if start > period.start:
        context.disclose(
            warning(
                "partial-period",
                f"{period.label} is partial: {data} starts on {context.day(start)}.",
                period=period.label,
            )
        )
    if end < period.end and _is_closed_to_date(context, coverage, period):
        text = f"The figures to date are those of the books, which run to {context.day(coverage.end - DAY)}."
        context.disclose(basis("to-the-last-close", text))
    elif end < period.end:
        context.disclose(
            warning(
                "partial-period",
                f"{period.label} is partial: {data} runs to {context.day(min(end, coverage.end) - DAY)}.",
                period=period.label,
            )
        )
    elif in_progress(period, context.today) and context.today < period.last:
        context.disclose(warning("period-in-progress", f"{period.label} is still in progress."))
    elif start == period.start and not coverage.entity.as_at and _misses_a_month(context, coverage, period):
        context.disclose(
            warning("partial-coverage", f"Within {period.label}, note that {data} covers only {coverage.label}.")
        )


def disclose_holes(
    context: QueryContext, coverage: Coverage, buckets: Sequence[Period], spans: Sequence[DateSpan]
) -> None:
    if missing := [bucket.label for bucket, span in zip(buckets, spans, strict=True) if not coverage.has_rows(span)]:
        context.disclose(
            warning(
                "missing-periods",
                f"The {coverage.entity.subject} data has no rows for {listed(missing)}; that is not a zero.",
            )
        )


def _is_closed_to_date(context: QueryContext, coverage: Coverage, period: Period) -> bool:
    """Books are kept by the month, so their year to date is whole once the last month is in."""
    books = context.catalog.books
    is_of_books = books is not None and books.role_of(coverage.entity.name) is not None
    return bool(is_of_books and period.to_date and period.start < coverage.end == context.today.replace(day=1))


def _misses_a_month(context: QueryContext, coverage: Coverage, period: Period) -> bool:
    first, last = (context.catalog.calendar.period_of(day, "month") for day in (coverage.start, coverage.end - DAY))
    return not coverage.regular and (first.start > period.start or last.end < period.end)


def _finer(grain: Grain, than: Grain) -> bool:
    return GRAINS.index(grain) < GRAINS.index(than)


def _latest_like(context: QueryContext, coverage: Coverage, period: Period) -> list[Choice]:
    if not period.relative or period.start <= coverage.last or not period.bounded:
        return []
    calendar = context.catalog.calendar
    if period.grain:
        latest = calendar.period_of(coverage.last, period.grain)
    else:
        end = calendar.period_of(coverage.last, "month" if period.start.day == period.end.day == 1 else "day").end
        latest = calendar.span(_as_long_before(end, period), end)
    return [Choice(label=latest.label, query={"period": latest.label})]


def _as_long_before(end: date, period: Period) -> date:
    if not end.day == period.start.day == period.end.day == 1:
        return end - (period.end - period.start)
    months = (period.end.year - period.start.year) * 12 + period.end.month - period.start.month
    year, month = divmod(end.year * 12 + end.month - 1 - months, 12)
    return date(year, month + 1, 1)
