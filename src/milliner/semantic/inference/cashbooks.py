"""Reads a list of transactions whose one amount is negative for money out and positive for money in."""

from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.measures import MeasureColumn
from milliner.semantic.inference.metric_groups import MetricGroup, Precedence, UnnamedMetric
from milliner.semantic.query import Filter

_MORE_THAN_REFUNDS = 0.3


def is_signed(measure: MeasureColumn, draft: CatalogDraft) -> bool:
    """Too many amounts are negative for them to be refunds of what was spent."""
    field, entity = measure.field, draft.entities[measure.field.table]
    is_open = measure.concept == "spend" or (
        not measure.concept and draft.lexicon.has(draft.subject(field.table), "cashbook")
    )
    if not (is_open and measure.bare and measure.aggregate == "sum") or entity.line:
        return False
    if (draft.profiles[field.name].low or 0) >= 0:
        return False
    sql = draft.sql(field.table)
    [(negative,)] = sql.select(f"SELECT COUNT(*) FROM {sql.name(*entity.path)} WHERE {sql.name(field.column)} < 0")
    return bool(negative > _MORE_THAN_REFUNDS * entity.rows)


def add_money_in_and_out(measure: MeasureColumn, book: MetricGroup, draft: CatalogDraft) -> None:
    field = measure.field
    total = f"sum({field.name})" + (f" * {field.scale}" if field.scale != 1 else "")
    for concept, formula, wanted, sign in (
        ("spend", f"-{total}", Filter(field=field.name, op="lt", values=(0,)), "negative"),
        ("receipts", total, Filter(field=field.name, op="gt", values=(0,)), "positive"),
    ):
        metric = book.metric(concept, formula, draft, field.unit.currency)
        assumption = f"{metric.label} is taken from the {sign} values of {field.label} alone."
        update = {"filters": (*book.filters, wanted), "assumption": assumption}
        if concept not in book.concepts:
            book.add(UnnamedMetric(metric.model_copy(update=update), Precedence.IMPLIED))
