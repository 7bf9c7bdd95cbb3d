"""Some exports print fees, discounts and money out with a minus sign, and others without. Here they have none."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.amount_columns import paired_columns
from milliner.notes import basis


def drop_minus_signs(draft: DatasetDraft) -> DatasetDraft:
    day = columns.row_date(draft.dataset)
    if draft.dataset.kind != "events" or day is None or day.grain or draft.is_stored:
        return draft
    amounts = columns.amounts(draft.dataset)
    deductions = [c for c in amounts if words.mentions(c.name, "fees", "refunds", "discounts")]
    deductions = [c for c in deductions if not words.mentions(c.name, "results")] if amounts[1:] else []
    deductions += [column for column in paired_columns(draft) or () if column in amounts]
    for column in dict.fromkeys(deductions):
        cell = draft.cell(column)
        negative, positive = draft.counts(f"{cell} < 0", f"{cell} > 0")
        if negative > positive:
            note = basis("sign-convention", f'"{column.name}" is printed with minus signs, and is given without them.')
            draft = draft.rewritten({column.name: f"-{cell}"}).with_column(column.name, note)
    return draft
