"""The rate at which a row's amounts are converted. Rule: currencies-stay-apart."""

from sqlglot import exp

from milliner.semantic.calendars import OPEN_END
from milliner.semantic.catalog import Catalog, Rates
from milliner.semantic.compiler.binding.terms import ColumnTerm, Term, columns_in, is_converted
from milliner.semantic.compiler.refusals import CURRENCIES, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.sql import Sql


def currency_for(catalog: Catalog, table: str, amount: Term | None) -> ColumnTerm | None:
    """The field that says which currency an amount of money is in, if its rows differ in that."""
    fields = [column.field for column in columns_in(amount)]
    of_tables = (catalog.entities[name].currency for name in (table, *(field.table for field in fields)))
    name = next(filter(None, (*(field.currency for field in fields), *of_tables)), None)
    return ColumnTerm(catalog.fields[name]) if name and not is_converted(amount) else None


def exchange_rate(scope: FromClause, currency: Sql, time: ColumnTerm | None) -> Sql:
    """The latest on or before the row's date."""
    context, rates = scope.context, scope.context.catalog.rates
    assert rates is not None
    alias, code = scope.new_alias("rates"), sql.folded(currency, context.dialect)
    on = [sql.compare("is", code, sql.column("currency", alias))]
    if rates.time:
        if time is None:
            raise QueryRefused(
                CURRENCIES, f"Exchange rates are by date, but the {scope.entity.subject} data has no date."
            )
        day, until = sql.cast(scope.column(time), "DATE"), sql.column("until", alias)
        on.append(sql.compare("gte", day, sql.column("since", alias)))
        on.append(sql.compare("lt", day, sql.or_else(until, sql.literal(OPEN_END))))
    scope.join(sql.subquery(_rate_table(scope, rates), alias), sql.all_of(on))
    is_target = sql.compare("is", code, sql.folded(sql.literal(rates.to), context.dialect))
    return sql.case([(is_target, sql.literal(1))], sql.column("rate", alias))


def _rate_table(outer: FromClause, rates: Rates) -> exp.Select:
    """One row for each currency and date, so that joining it multiplies nothing. Rates that disagree are no rate."""
    fields = outer.context.catalog.fields
    scope = outer.nested(fields[rates.rate].table)
    code = sql.cast(scope.column(ColumnTerm(fields[rates.currency])), "TEXT")
    keys = {"currency": sql.folded(code, scope.context.dialect)}
    if rates.time:
        keys["since"] = sql.cast(scope.column(ColumnTerm(fields[rates.time])), "DATE")
    quoted = scope.select(keys | {"quote": scope.column(ColumnTerm(fields[rates.rate]))})
    lowest, highest = exp.Min(this=sql.column("quote")), exp.Max(this=sql.column("quote"))
    columns = {"rate": sql.case([(sql.compare("is", lowest, highest), lowest)])}
    if rates.time:
        in_order = [sql.ordered(sql.column("since"))]
        columns["until"] = sql.over(exp.Lead(this=sql.column("since")), [sql.column("currency")], in_order)
    return sql.grouped(list(keys), columns, sql.subquery(quoted, "quotes"))
