"""A date of leaving that an export fills in for those who have not left: the day of the export, or one far off."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.notes import basis
from milliner.sources.tables import Column

_MOST_STATUSES = 12
_FEWEST_ROWS = 3


def blank_open_ends(draft: DatasetDraft) -> DatasetDraft:
    endings = [c for c in draft.dataset.columns if c.type in columns.DATES and words.mentions(c.name, "leaving_dates")]
    statuses = (c for c in columns.texts(draft.dataset) if endings and words.mentions(c.name, "status_headers"))
    for status in statuses:
        if active := [value for value in draft.values(status, _MOST_STATUSES) if words.is_a(value, "active")]:
            for ending in endings:
                draft = _blanked(draft, ending, draft.one_of(status, active))
    return draft


def _blanked(draft: DatasetDraft, ending: Column, is_active: str) -> DatasetDraft:
    """Only if every active row has the same date, and no other row has a later one."""
    cell = draft.cell(ending)
    theirs = f"CASE WHEN {is_active} THEN {cell} END"
    [(rows, filled, first, last)] = draft.select(
        f"COUNT(CASE WHEN {is_active} THEN 1 END), COUNT({theirs}), MIN({theirs}), MAX({cell})"
    )
    if not (_FEWEST_ROWS <= rows == filled and first == last):
        return draft
    text = f'"{ending.name}" is {last:%Y-%m-%d} on every active row, so those rows are taken to have none.'
    blanked = draft.rewritten({ending.name: f"CASE WHEN {is_active} THEN NULL ELSE {cell} END"})
    return blanked.with_column(ending.name, basis("open-end", text))
