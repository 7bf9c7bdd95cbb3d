"""Checks on the very rows that a fact aggregates: blanks, currencies, rates and the date of a balance."""

from sqlglot import exp

from milliner.semantic.compiler import currencies, rows, sql, units
from milliner.semantic.compiler.branches import balance_rows, kept_rows
from milliner.semantic.compiler.context import Context
from milliner.semantic.compiler.facts import Fact
from milliner.semantic.compiler.refusals import CURRENCIES, Refused, listed
from milliner.semantic.compiler.scope import Scope
from milliner.semantic.compiler.terms import Column, columns_in
from milliner.semantic.compiler.timeline import Spans

CURRENCIES_READ = 200


def disclose_blanks(context: Context, fact: Fact, spans: Spans | None) -> None:
    summed = (measure for measure in fact.measures.values() if measure.function == "sum")
    doubtful = {c.field.name: c for measure in summed for c in columns_in(measure.term) if _may_be_blank(c, fact)}
    if not doubtful:
        return
    scope = Scope(context, fact.table)
    where, _ = kept_rows(scope, fact, spans)
    counts = {f"c{n}": sql.count(rows.value(scope, column)) for n, column in enumerate(doubtful.values())}
    [(size, *filled)] = context.probe(scope.select({"size": sql.count()} | counts, where))
    averaged = [c for m in fact.measures.values() if m.function == "count" for c in columns_in(m.term)]
    for column, count in zip(doubtful.values(), filled, strict=True):
        if count < size:
            effect = "which are left out of the average" if column in averaged else "where it counts as nothing"
            context.disclose(
                f'The column "{column.field.column}" is blank in {size - count:,} of {size:,} rows, {effect}.'
            )


def currencies_in(context: Context, fact: Fact, spans: Spans | None) -> set[str]:
    """The currencies in which the fact's amounts will be, after any conversion. Rule: currencies-stay-apart."""
    currency, rates = currencies.currency_of(context, fact), context.catalog.rates
    if currency is None:
        return set()
    scope = Scope(context, fact.table)
    where, _ = kept_rows(scope, fact, spans)
    if rate := currencies.rate(scope, fact):
        where.append(sql.is_null(rate))
    statement = scope.select({"currency": rows.value(scope, currency)}, where).distinct(copy=False)
    found = {str(code or "no currency").strip().upper() for (code,) in context.probe(statement.limit(CURRENCIES_READ))}
    if rates is None:
        return found
    if found:
        message = f"Some rows in {listed(sorted(found))} have no single exchange rate to {rates.to}."
        raise Refused(CURRENCIES, f"{message} Add the rates, or filter those rows out.")
    basis = ", at the latest rate on or before each row's date" if rates.time else ""
    context.disclose(f"Amounts are converted to {rates.to}{basis}.")
    return {rates.to}


def disclose_balance_date(context: Context, fact: Fact, spans: Spans | None) -> None:
    if fact.lead.timing not in ("closing", "opening") or fact.time is None:
        return
    scope = Scope(context, fact.table)
    dated = sql.subquery(balance_rows(scope, fact, spans), "dated")
    sizes = sql.grouped(["moment"], {"size": sql.count(), "most": sql.over(exp.Max(this=sql.count()))}, dated)
    order = sql.ordered(sql.column("moment"), descending=fact.lead.timing == "closing")
    for moment, size, most in context.probe(sizes.order_by(order, copy=False).limit(1, copy=False)):
        if moment is None:
            continue
        day = rows.clock(scope, fact.time).day(moment)
        when = context.catalog.calendar.period_of(day, fact.time.field.grain or "day").label
        label = listed([units.inline(column.field.label) for column in columns_in(fact.lead.term)])
        context.disclose(f"The {fact.lead.timing} figure for {label} is that of {when}; it is not summed over time.")
        if size < most:
            context.disclose(
                f"Other dates have up to {most:,} balances, but {when} has {size:,}. The rest are left out."
            )


def _may_be_blank(column: Column, fact: Fact) -> bool:
    is_profiled = column.field.distinct is not None
    return column.field.blanks > 0 or not is_profiled or column.field.table != fact.table
