"""Amounts in several currencies are converted or kept apart. Rule: currencies-stay-apart."""

from sqlglot import exp

from milliner.semantic.calendars import OPEN_END
from milliner.semantic.catalog import Rates
from milliner.semantic.compiler import rows, sql
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import Fact
from milliner.semantic.compiler.from_clause import FromClause
from milliner.semantic.compiler.refusals import CURRENCIES, QueryRefused
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import Aggregate, ColumnTerm, columns_in


def is_money(measure: Aggregate) -> bool:
    return measure.unit.kind == "money"


def currency_of(context: QueryContext, fact: Fact) -> ColumnTerm | None:
    """The field that gives the currency of the fact's amounts, if it has both."""
    money = next(filter(is_money, fact.measures.values()), None)
    if money is None or money.is_converted:
        return None
    tables = [fact.table, *(column.field.table for column in columns_in(money.term))]
    own = [column.field.currency for column in columns_in(money.term)]
    name = next(filter(None, (*own, *(context.catalog.entities[table].currency for table in tables))), None)
    return ColumnTerm(context.catalog.fields[name]) if name else None


def rate(scope: FromClause, fact: Fact) -> Sql | None:
    """What a row's amounts are multiplied by: the latest rate on or before its date. Blank if there is none."""
    context = scope.context
    rates, currency = context.catalog.rates, currency_of(context, fact)
    if rates is None or currency is None:
        return None
    alias, code = scope.new_alias("rates"), sql.folded(rows.value(scope, currency), context.dialect)
    on = [sql.compare("is", code, sql.column("currency", alias))]
    if rates.time:
        if fact.time is None:
            raise QueryRefused(
                CURRENCIES, f"Exchange rates are by date, but the {scope.entity.subject} data has no date."
            )
        day, until = sql.cast(scope.column(fact.time), "DATE"), sql.column("until", alias)
        on.append(sql.compare("gte", day, sql.column("since", alias)))
        on.append(sql.compare("lt", day, sql.or_else(until, sql.literal(OPEN_END))))
    scope.join(sql.subquery(_rate_table(scope, rates), alias), sql.all_of(on))
    is_target = sql.compare("is", code, sql.folded(sql.literal(rates.to), context.dialect))
    return sql.case([(is_target, sql.literal(1))], sql.column("rate", alias))


def _rate_table(outer: FromClause, rates: Rates) -> exp.Select:
    """One row for each currency and date, so that joining it multiplies nothing. Rates that disagree are no rate."""
    fields = outer.context.catalog.fields
    scope = outer.nested(fields[rates.rate].table)
    keys = {"currency": sql.folded(rows.value(scope, ColumnTerm(fields[rates.currency])), scope.context.dialect)}
    if rates.time:
        keys["since"] = sql.cast(scope.column(ColumnTerm(fields[rates.time])), "DATE")
    quoted = scope.select(keys | {"quote": scope.column(ColumnTerm(fields[rates.rate]))})
    lowest, highest = exp.Min(this=sql.column("quote")), exp.Max(this=sql.column("quote"))
    columns = {"rate": sql.case([(sql.compare("is", lowest, highest), lowest)])}
    if rates.time:
        in_order = [sql.ordered(sql.column("since"))]
        columns["until"] = sql.over(exp.Lead(this=sql.column("since")), [sql.column("currency")], in_order)
    return sql.grouped(list(keys), columns, sql.subquery(quoted, "quotes"))
