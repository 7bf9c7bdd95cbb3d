"""A till writes the day in one column and the time in another. Questions about the hour need it as a number."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.notes import basis
from milliner.sources.tables import Column, ColumnType

_FORMATS = "['%H:%M:%S', '%H:%M', '%I:%M:%S %p', '%I:%M %p', '%I:%M%p']"


def add_hours(draft: DatasetDraft) -> DatasetDraft:
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    time = next((column for column in columns.texts(dataset) if words.is_a(column.name, "times_of_day")), None)
    is_taken = any(words.mentions(column.name, "hour_headers") for column in dataset.columns)
    if not (day and time and dataset.traced) or day.type is ColumnType.TIMESTAMP or is_taken:
        return draft
    hour = f"hour(try_strptime(upper({draft.cell(time)}), {_FORMATS}))"
    read, filled = draft.counts(f"{hour} IS NOT NULL", f"{draft.cell(time)} IS NOT NULL")
    if not 0 < read == filled:
        return draft
    note = basis("hour-of-day", f'The hour is that of "{time.name}".')
    made = Column(name="Hour", type=ColumnType.INTEGER, notes=(note,), origins=time.origins, made_from=(time.name,))
    return draft.rewritten({made.name: hour}, (made,))
