"""The accounts that a figure of the books is made of."""

from milliner.language.chart import rule
from milliner.language.schema import Schema
from milliner.language.tree import Comparison, Measure, Members


@rule("Noun", "which Figure", cost=0.6)
def accounts_of(schema: Schema, measure: Measure) -> Members | None:
    """ "Which costs were over budget?" asks for accounts."""
    account, metric = schema.account(measure), schema.metric(measure)
    if not (account and metric and schema.catalog.books) or measure.where or len(metric.filters) != 1:
        return None
    [lines] = metric.filters
    where = (Comparison(lines.field, values=tuple(lines.values)),)
    return Members(metric.tables[0], account, where=where, plural=True) if lines.op == "is" else None


@rule("Noun", "Figure Noun", cost=0.3)
def accounts_named_so(schema: Schema, measure: Measure, members: Members) -> Members | None:
    """ "Expense accounts"."""
    return accounts_of(schema, measure) if members.field == schema.account(measure) and not members.where else None
