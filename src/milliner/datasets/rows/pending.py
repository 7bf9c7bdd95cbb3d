"""Transactions that a bank has not booked yet. They may still change or lapse, and are in no balance."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.model import Exclusion
from milliner.sources.files.drafts import free_name
from milliner.sources.tables import Column, ColumnType

_MOST_STATUSES = 20


def leave_out_pending(draft: DatasetDraft) -> DatasetDraft:
    """At a payment processor, a pending row has moved the balance already."""
    dataset = draft.dataset
    if dataset.direction is None or columns.is_of_processor(dataset) or draft.decided("void") == "count":
        return draft
    draft = _with_status_of_undated(draft)
    balance = next(filter(columns.is_balance, dataset.columns), None)
    for column in draft.dataset.columns:
        if marks := _marks(draft, column):
            pending = Exclusion(column=column.name, values=tuple(sorted(marks)), reason="pending")
            marked = pending.marks(draft.sql)
            rows, booked = draft.counts(marked, f"{marked} AND {draft.cell(balance)} <> 0" if balance else "1 = 0")
            if booked < rows < dataset.rows:
                return draft.revised(exclusions=(*dataset.exclusions, pending.model_copy(update={"rows": rows})))
    return draft


def _marks(draft: DatasetDraft, column: Column) -> list[str]:
    if column.type is not ColumnType.DECIMAL and words.is_a(column.name, "pending_headers"):
        return [value for value in draft.values(column, 2) if words.is_a(value, "yes", "pending")]
    if column.type is ColumnType.TEXT and words.mentions(column.name, "status_headers", "booking_headers", "unnamed"):
        return [value for value in draft.values(column, _MOST_STATUSES) if words.is_a(value, "pending")]
    return []


def _with_status_of_undated(draft: DatasetDraft) -> DatasetDraft:
    """Some banks write "Pending" where the date will be."""
    day = columns.row_date(draft.dataset)
    if day is None or not any(note.fields.get("holds") == "pending" for note in day.notes):
        return draft
    name = free_name("Status", (column.name for column in draft.dataset.columns))
    status = Column(name=name, type=ColumnType.TEXT, origins=day.origins)
    return draft.rewritten({name: f"CASE WHEN {draft.cell(day)} IS NULL THEN 'Pending' ELSE 'Booked' END"}, (status,))
