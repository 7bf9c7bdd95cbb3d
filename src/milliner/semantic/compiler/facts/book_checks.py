"""What a set of books knows of its own figures, held against the very rows and dates that a fact takes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from milliner.books.doubts import account_doubt
from milliner.books.model import BALANCES, LEDGER, Books, DateRange, Half, Summary
from milliner.books.months import UNDATED, day_text, month_count, month_index, months_to, range_text
from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY, MONTHS
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.terms import ColumnTerm
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.doubts import choices_of
from milliner.semantic.compiler.facts.fact_rows import kept_rows
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.refusals import ASK, MISSING, QueryRefused
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.where_clause import bind_definition
from milliner.semantic.compiler.time.spans import DateSpan
from milliner.semantic.query import Filter
from milliner.semantic.results import Choice

_QUARTER = 3
_OF_ACCOUNTS = ("account", "account_type", "heading", "subheading", "lowest_heading", "line")
_ALL_TIME = DateRange(first=date.min, last=date.max)


def audit_books(
    context: QueryContext, fact: Fact, overall: Sequence[DateSpan] | None, trend: Sequence[DateSpan] | None
) -> None:
    books = context.catalog.books
    role = books.role_of(fact.table) if books else None
    if books is None or role is None:
        return
    spans = trend or overall
    asked = [DateRange(first=span.start, last=span.end - DAY) for span in spans] if spans else [_ALL_TIME]
    if fact.lead.months:
        asked = [_window(books, fact, dates, fact.lead.months, is_trend=trend is not None) for dates in asked]
    _require_its_own_accounts(books, fact, role)
    _require_some_accounts(context, books, fact, role)
    lines = _lines_of(books, fact)
    halves = {books.lines[line].statement for line in lines}
    for summary in (one for one in books.summaries if one.view == role and one.statement in halves):
        _require_whole(context, fact, summary, asked, is_trend=trend is not None)
    if role == BALANCES and not books.balances_run and overall and trend is None:
        _require_balance_date(books, asked[-1])
    _disclose_missing(context, books, role, halves, asked)
    _disclose_year(context, books, asked if spans else ())
    _require_placed(context, books, fact, lines, None if fact.lead.moving else overall)
    _disclose_failed_checks(context, books, role, lines, asked)


def _lines_of(books: Books, fact: Fact) -> set[str]:
    """The lines that its filters let through."""
    lines = set(books.lines)
    for condition in (*fact.defining, *fact.conditions):
        wanted = condition.filter
        if wanted.op == "is" and any(condition.is_on(f"{fact.table}.{name}") for name in _OF_ACCOUNTS):
            is_line = condition.is_on(f"{fact.table}.line")
            named = {name for name, line in books.lines.items() if is_line and line.label in wanted.values}
            lines &= named or {one.line for value in wanted.values for one in books.accounts_under(str(value))} or lines
        elif wanted.alternatives and condition in fact.defining:
            lines &= {name for name, line in books.lines.items() if line.label in wanted.values} or lines
    return lines


def _require_its_own_accounts(books: Books, fact: Fact, role: str) -> None:
    """The VAT account is no part of payables, which is not to say that no VAT is owed."""
    lines = _lines_of(books, replace(fact, conditions=()))
    for wanted in (c.filter for c in fact.conditions if c.filter.op == "is" and c.is_on(f"{fact.table}.account")):
        named = [one for value in wanted.values for one in books.accounts_under(str(value))]
        if not named or wanted.alternatives or any({one.line, *one.rivals} & lines for one in named):
            continue
        line = books.lines[named[0].line]
        metric = books.metric_for(named[0].name) if role == BALANCES else books.metrics.get("amount")
        choices = [Choice(label=f"{named[0].name} itself", query={"metrics": [metric]})] if metric else []
        message = f"{named[0].name} is under {line.label.lower()}, so it is no part of that figure."
        raise QueryRefused(MISSING, message, choices)


def _require_some_accounts(context: QueryContext, books: Books, fact: Fact, role: str) -> None:
    """Assets and liabilities, each positive on its own side, add up to nothing that has a meaning."""
    is_of_all = not (fact.defining or fact.conditions or fact.dimensions)
    term = fact.lead.term
    if role == BALANCES and is_of_all and isinstance(term, ColumnTerm) and term.field.column == "balance":
        names = filter(None, map(books.metrics.get, ("cash", "net_assets")))
        choices = [Choice(label=context.catalog.metrics[name].label, query={"metrics": [name]}) for name in names]
        raise QueryRefused(ASK, "A balance is that of an account. Name one, or choose one of these.", choices)


def _window(books: Books, fact: Fact, asked: DateRange, months: int, *, is_trend: bool) -> DateRange:
    """A ratio over the last three months is not one over the only month that there is."""
    window = months_to(min(asked.last, books.last_day or asked.last), months)
    first = fact.time.field.first if fact.time else None
    if first and not is_trend and month_index(first) > month_index(window.first):
        raise QueryRefused(
            MISSING,
            f"That needs figures from {day_text(window.first)}, and the books start later.",
        )
    return window


def _require_whole(
    context: QueryContext, fact: Fact, summary: Summary, asked: Sequence[DateRange], *, is_trend: bool
) -> None:
    """Rule: missing-is-not-zero. One trial balance cannot give a month."""
    dates = summary.dates
    touched = [one for one in asked if one.overlaps(dates)]
    if not touched:
        return
    when = f"the year to {day_text(dates.last)}" if summary.is_start_assumed else range_text(dates)
    is_cut = any(one.first > dates.first or one.last < min(dates.last, context.today) for one in touched)
    # If the year may have begun before January, even the whole of January is only a part of it.
    is_a_part = summary.is_start_assumed and any(
        one.last == dates.last and month_count(one) in (1, _QUARTER) for one in touched
    )
    if is_cut or is_a_part:
        whole = context.catalog.calendar.span(dates.first, dates.last + DAY)
        choice = Choice(label=whole.label, query={"period": f"{dates.first}..{dates.last}"})
        message = f"{summary.origin} gives one total for {when}, so it has no figure for a part of that time."
        raise QueryRefused(MISSING, message, [] if is_trend or is_a_part or fact.lead.baseline else [choice])
    attributes = (*fact.dimensions, *(condition.attribute for condition in fact.conditions))
    for field in (column.field for attribute in attributes for column in attribute.columns):
        if field.table == fact.table and field.column in summary.lacks:
            raise QueryRefused(
                MISSING,
                f"For {when} there are only the totals in {summary.origin}, which are not by {field.label.lower()}.",
            )
    if summary.is_start_assumed:
        text = f"{summary.origin} gives the year to date. Its start is not shown, so it is called {range_text(dates)}."
        context.disclose(basis("year-start-assumed", text))


def _require_balance_date(books: Books, asked: DateRange) -> None:
    """An earlier balance will do only for a period that the books end within."""
    dates = books.balance_dates
    if dates and asked.last not in dates and dates[0] < asked.last < dates[-1]:
        nearest = sorted(sorted(dates, key=lambda day: abs(day - asked.last))[:2])
        choices = [Choice(label=day_text(day), query={"period": day.isoformat()}) for day in nearest]
        raise QueryRefused(MISSING, f"The books state no balances at {day_text(asked.last)}.", choices)


def _disclose_missing(
    context: QueryContext, books: Books, role: str, halves: set[Half], asked: Sequence[DateRange]
) -> None:
    for gap in (one for one in books.missing if one.view == role and halves == {one.statement}):
        if gap.reason and any(one.overlaps(gap.dates) for one in asked):
            raise QueryRefused(MISSING, f"{gap.reason}, so it cannot give income or costs then. Add the ledger.")
        what = "income and costs" if gap.statement == "profit" else "movements in balances"
        text = f"The books have no {what}{f' of {gap.entity}' * bool(gap.entity)} for {range_text(gap.dates)}"
        if gap.entity is None and all(gap.dates.holds(one) for one in asked):
            raise QueryRefused(MISSING, f"{text}, which is not the same as zero.")
        if any(one.overlaps(gap.dates) for one in asked):
            context.disclose(warning("missing-periods", f"{text}, so the figure leaves them out."))


def _disclose_year(context: QueryContext, books: Books, asked: Sequence[DateRange]) -> None:
    starts = books.year_starts or 1
    if starts > 1 and any(month_count(one) > 1 and (one.first.month - starts) % _QUARTER == 0 for one in asked):
        context.disclose(basis("financial-year", f"The financial year starts in {MONTHS[starts - 1]}."))


def _require_placed(
    context: QueryContext, books: Books, fact: Fact, lines: set[str], spans: Sequence[DateSpan] | None
) -> None:
    """Rule: ask-before-guessing. An account in doubt holds up only the figures that it could change."""
    account, line = (f"{fact.table}.{name}" for name in ("account", "line"))
    is_by_line = any(column.field.name == line for dimension in fact.dimensions for column in dimension.columns)
    is_named = any(condition.is_on(account) and condition.filter.op == "is" for condition in fact.conditions)
    lines = (
        _lines_of(books, replace(fact, conditions=tuple(c for c in fact.conditions if c.is_on(line))))
        if is_named
        else lines
    )
    doubtful = {
        one.name: one
        for one in books.accounts
        if one.rivals and (is_by_line or len({rival in lines for rival in (one.line, *one.rivals)}) > 1)
    }
    if (
        not doubtful
        or account not in context.catalog.fields
        or any(c.is_on(account) and c.filter.op == "is" for c in fact.defining)
    ):
        return
    those = tuple(bind_definition(context, [Filter(field=account, values=tuple(doubtful))], fact.table))
    scope = FromClause(context, fact.table)
    where, _ = kept_rows(
        scope,
        replace(fact, defining=those, conditions=tuple(c for c in fact.conditions if not c.is_on(line))),
        tuple(spans) if spans else None,
    )
    name = row_expressions.value(scope, ColumnTerm(context.catalog.fields[account]))
    found = {row[0] for row in context.probe(scope.select({"account": name}, where).distinct(copy=False))}
    for doubt in (account_doubt(one, books) for name, one in doubtful.items() if name in found):
        raise QueryRefused(ASK, doubt.question, choices_of(doubt))


def _disclose_failed_checks(
    context: QueryContext, books: Books, role: str, lines: set[str], asked: Sequence[DateRange]
) -> None:
    """A balance rests on everything that came before it. One fault may fail several checks, and is told once."""
    told = set()
    for check in (one for one in books.checks if not one.passed and role in one.views):
        is_cumulative = role == BALANCES and LEDGER in check.views
        reach = [DateRange(first=date.min, last=one.last) if is_cumulative else one for one in asked]
        is_then = any(dates.last == UNDATED or dates.overlaps(one) for dates in check.dates for one in reach)
        if is_then and check.is_decisive:
            advice = "Look for a wrong total, or label each subtotal with the word Total."
            failure = f"No figure can be given, since this check failed: {check.title}. {check.detail}"
            raise QueryRefused(MISSING, f"{failure} {advice}")
        if is_then and (not check.lines or lines & set(check.lines)) and check.difference not in told:
            told.add(check.difference)
            context.disclose(
                warning(
                    "check-failed",
                    f"A check failed: {check.title[0].lower()}{check.title[1:]}. {check.detail}",
                    check=check.code,
                )
            )
