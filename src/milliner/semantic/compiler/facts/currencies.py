"""Amounts in several currencies are converted or kept apart. Rule: currencies-stay-apart."""

from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.terms import Aggregate, ColumnTerm
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.exchange_rates import currency_for, exchange_rate
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.sql import Sql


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
    return exchange_rate(scope, row_expressions.value(scope, currency), fact.time)
