"""A till lists refunds as rows among its payments. What was refunded is more than the sales on those rows."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import made_column
from milliner.datasets.rows.transfers import type_columns
from milliner.notes import basis

_MOST_TYPES = 20


def find_refunds(draft: DatasetDraft) -> DatasetDraft:
    """Only the amount collected holds tax, tips and partial refunds too."""
    amounts = columns.amounts(draft.dataset)
    collected = next((c for c in amounts if words.is_a(columns.bare(c.name), "collected")), None)
    is_stated = any(words.is_a(words.without(columns.bare(c.name), "amount_words"), "refunds") for c in amounts)
    if draft.dataset.direction or collected is None or is_stated:
        return draft
    for column in type_columns(draft):
        if marks := [value for value in draft.values(column, _MOST_TYPES) if words.is_a(value, "refunds")]:
            text = f'Refunds are "{collected.name}" on the rows whose {column.name} is {" or ".join(sorted(marks))}.'
            made = made_column(draft, "Refunds", [collected], basis("direction", text))
            cell = f"CASE WHEN {draft.one_of(column, marks)} THEN ABS({draft.cell(collected)}) END"
            return draft.rewritten({made.name: cell}, (made.model_copy(update={"meaning": "refunds"}),))
    return draft
