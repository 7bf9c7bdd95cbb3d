"""Checks on the very rows that a fact aggregates: blanks, currencies, rates and the date of a balance."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlglot import exp

from milliner.notes import basis, warning
from milliner.semantic.calendars import DAY
from milliner.semantic.catalog import Entity, Field, Role
from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.terms import Aggregate, ColumnTerm, columns_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import currencies
from milliner.semantic.compiler.facts.fact_rows import balance_rows, kept_rows
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.refusals import CURRENCIES, QueryRefused, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.compiler.time.timeline import Spans

CURRENCIES_READ = 200
MOST_TOLD_APART = 2


def with_tallies(fact: Fact) -> Fact:
    """Counts of its rows and of their blanks, which the statement that sums them takes as it goes."""
    if any(measure.tally or measure.movement for measure in fact.measures.values()):
        return fact
    lead, doubtful = next(iter(fact.measures)), _doubtful(fact)
    tally = replace(fact.lead, function="count", term=None, unit=units.COUNT, tally=True)
    filled = {f"{lead} filled {n}": replace(tally, term=column) for n, column in enumerate(doubtful, 1)}
    return replace(fact, measures=fact.measures | {f"{lead} rows": tally} | filled) if doubtful else fact


def disclose_blanks(context: QueryContext, fact: Fact, total: Mapping[str, Any]) -> None:
    tallies = {m.term: int(total.get(name) or 0) for name, m in fact.measures.items() if m.tally}
    counted = (m for m in fact.measures.values() if m.function == "count" and not m.tally)
    averaged, size = [column for measure in counted for column in columns_in(measure.term)], tallies.get(None, 0)
    blanks = {c: size - count for c, count in tallies.items() if isinstance(c, ColumnTerm) and count < size}
    if len(summed := [column for column in blanks if column not in averaged]) > MOST_TOLD_APART:
        names = listed([f'"{column.field.column}"' for column in summed])
        context.disclose(basis("blank-values", f"The columns {names} are blank in some rows, which count as nothing."))
        blanks = {column: count for column, count in blanks.items() if column in averaged}
    for column, count in blanks.items():
        effect = "which are left out of the average" if column in averaged else "where it counts as nothing"
        lead = f'The column "{column.field.column}" is blank in'
        text = f"{lead} {count:,} of {size:,} rows, {effect}."
        context.disclose(basis("blank-values", text, in_general=f"{lead} some rows, {effect}."))


def _doubtful(fact: Fact) -> list[ColumnTerm]:
    summed = (m for m in fact.measures.values() if m.function == "sum" and not (m.timing and _is_explained(m)))
    return list(dict.fromkeys(c for measure in summed for c in columns_in(measure.term) if _may_be_blank(c, fact)))


def currencies_in(context: QueryContext, fact: Fact, spans: Spans | None) -> set[str]:
    """The currencies in which the fact's amounts will be, after any conversion. Rule: currencies-stay-apart."""
    currency, rates = currencies.currency_of(context, fact), context.catalog.rates
    if currency is None:
        return set()
    scope = FromClause(context, fact.table)
    where, _ = kept_rows(scope, fact, spans)
    if rate := currencies.rate(scope, fact):
        where.append(sql.is_null(rate))
    amounts = [m.term for m in fact.measures.values() if m.term and not m.tally and currencies.is_money(m)]
    if amounts:  # A row with neither a currency nor an amount is in no currency of its own.
        held = (row_expressions.value(scope, term) for term in (currency, *amounts))
        where.append(sql.any_of(sql.negated(sql.is_null(value)) for value in held))
    statement = scope.select({"currency": row_expressions.value(scope, currency)}, where).distinct(copy=False)
    found = {str(code or "no currency").strip().upper() for (code,) in context.probe(statement.limit(CURRENCIES_READ))}
    if rates is None:
        return found
    if found:
        message = f"Some rows in {listed(sorted(found))} have no single exchange rate to {rates.to}."
        raise QueryRefused(CURRENCIES, f"{message} Add the rates, or filter those rows out.")
    when = ", at the latest rate on or before each row's date" if rates.time else ""
    context.disclose(basis("currency-converted", f"Amounts are converted to {rates.to}{when}."))
    return {rates.to}


def disclose_balance_date(context: QueryContext, fact: Fact, spans: Spans | None) -> None:
    """Say which date a balance is taken on, and whether some members have none on that date."""
    timing = fact.lead.timing
    if fact.lead.movement:
        return
    if fact.lead.until and fact.time and not fact.lead.baseline:
        _disclose_open_date(context, fact.time, fact.lead.until, spans, is_last_day=fact.lead.is_last_day)
    if timing not in ("closing", "opening") or fact.time is None or fact.lead.is_carried:
        return
    scope = FromClause(context, fact.table)
    [(moment, absent)] = context.probe(_members_on_the_date(scope, fact, spans))
    if moment is None:
        return
    label = listed([units.inline(column.field.label) for column in columns_in(fact.lead.term)] or [scope.entity.label])
    day = row_expressions.clock(scope, fact.time).day(moment)
    held = context.catalog.calendar.period_of(day, fact.time.field.grain or "day")
    when = held.label
    if spans and len(spans) > 1:
        when = f"the {'last' if timing == 'closing' else 'first'} date in each period"
    if not (timing == "closing" and spans and len(spans) == 1 and held.end == spans[0].end):
        context.disclose(basis("balance-date", f"The {timing} figure for {label} is that of {when}."))
    if absent and not scope.entity.as_at and not (fact.lead.term and _is_explained(fact.lead)):
        context.disclose(
            warning(
                "members-left-out", f"Some members have a balance on other dates but none for {when}, and are left out."
            )
        )


def _disclose_open_date(
    context: QueryContext, since: ColumnTerm, until: ColumnTerm, spans: Spans | None, *, is_last_day: bool
) -> None:
    day = context.day(min(spans[-1].end - DAY, context.today) if spans else context.today)
    when = "the last day of each period" if spans and len(spans) > 1 else day
    start, end = units.inline(since.field.label), units.inline(until.field.label)
    later = "on or after" if is_last_day else "after"
    text = f"A row is open if its {start} is on or before {when}, and its {end} is blank or {later} that."
    context.disclose(basis("balance-date", text))


def _members_on_the_date(scope: FromClause, fact: Fact, spans: Spans | None) -> exp.Select:
    """The date of the balance, and how many members' own last (or first) date is another."""
    extreme = exp.Max if fact.lead.timing == "closing" else exp.Min
    fields = [field for field in scope.context.catalog.fields_of(fact.table) if _names_a_member(field, scope.entity)]
    members = {f"k{n}": sql.column(field.column, scope.alias) for n, field in enumerate(fields)}
    dated = sql.subquery(balance_rows(scope, fact, spans, members), "dated")
    periods, own = [] if spans is None else [PERIOD], extreme(this=sql.column("moment"))
    shared = sql.over(extreme(this=own.copy()), [sql.column(name) for name in periods])
    each = sql.grouped([*periods, *members], {"own": own, "shared": shared}, dated)
    is_absent = sql.compare("is_not", sql.column("own"), sql.column("shared"))
    columns = {
        "moment": extreme(this=sql.column("shared")),
        "absent": sql.count(sql.case([(is_absent, sql.literal(1))])),
    }
    return sql.select(columns, sql.subquery(each, "members"))


def _names_a_member(field: Field, entity: Entity) -> bool:
    is_stored = not field.groups and not field.secret
    return is_stored and field.role in (Role.CATEGORY, Role.NAME, Role.KEY) and field.name != entity.key


def _is_explained(balance: Aggregate) -> bool:
    """A running balance is blank but for the last entry of each date, as its own note says."""
    return all(any(n.code == "running-balance" for n in column.field.notes) for column in columns_in(balance.term))


def _may_be_blank(column: ColumnTerm, fact: Fact) -> bool:
    return column.field.blanks > 0 or column.field.table != fact.table
