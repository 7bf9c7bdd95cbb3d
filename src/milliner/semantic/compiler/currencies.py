"""Amounts in several currencies are converted or kept apart. Rule: currencies-stay-apart."""

from milliner.semantic.compiler import rows
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.exchange_rates import currency_for, exchange_rate
from milliner.semantic.compiler.facts import Fact
from milliner.semantic.compiler.from_clause import FromClause
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import Aggregate, ColumnTerm


def is_money(measure: Aggregate) -> bool:
    return measure.unit.kind == "money"


def currency_of(context: QueryContext, fact: Fact) -> ColumnTerm | None:
    """The field that gives the currency of the fact's amounts, if it has both."""
    money = next(filter(is_money, fact.measures.values()), None)
    return currency_for(context.catalog, fact.table, money.term) if money else None


def rate(scope: FromClause, fact: Fact) -> Sql | None:
    """What a row's amounts are multiplied by. Blank if there is no rate for it."""
    currency = currency_of(scope.context, fact)
    if scope.context.catalog.rates is None or currency is None:
        return None
    return exchange_rate(scope, rows.value(scope, currency), fact.time)
