"""A list of payments to suppliers. Its one sum of money is spend, however that column's header is qualified."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.amount_columns import has_header
from milliner.sources.tables import ColumnType

_NOT_SPEND = ("sales", "returns", "stock", "quotes", "receivable")


def find_spend(draft: DatasetDraft) -> DatasetDraft:
    dataset = draft.dataset
    is_payments = dataset.kind == "events" and dataset.direction is None and columns.row_date(dataset) is not None
    if not is_payments or dataset.in_database or not dataset.file or draft.name.is_about(*_NOT_SPEND):
        return draft
    if not has_header(draft, "supplier_headers") or has_header(draft, "customer_headers", "quantities"):
        return draft
    sums = [c for c in columns.amounts(dataset) if c.type is ColumnType.DECIMAL or words.mentions(c.name, "sums")]
    if len(sums) != 1 or not words.mentions(name := sums[0].name, "sums") or words.mentions(name, "other_sums"):
        return draft
    return draft.with_column(name, meaning="spend")
