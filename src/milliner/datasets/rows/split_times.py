"""Moments that are written in two columns: a day and a time, or in a database a year and a month."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.notes import basis
from milliner.sources.files.drafts import free_name
from milliner.sources.tables import Column, ColumnType

_PARTS = ("year", "month")
_FIRST_YEAR = 1900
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


def add_months(draft: DatasetDraft) -> DatasetDraft:
    """A file's year and month were joined when it was read."""
    dataset = draft.dataset
    year, month = (next((c for c in dataset.columns if words.plain(c.name) == name), None) for name in _PARTS)
    if not (year and month and dataset.in_database) or any(column.type in columns.DATES for column in dataset.columns):
        return draft
    first = f"try_strptime({draft.cell(year)} || ' ' || {draft.cell(month)}, ['%Y %m', '%Y %B', '%Y %b'])::DATE"
    if draft.counts(f"year({first}) >= {_FIRST_YEAR}") != [dataset.rows]:
        return draft
    name = free_name("Period", (column.name for column in dataset.columns))
    origins, sources = year.origins + month.origins, (year.name, month.name)
    made = Column(name=name, type=ColumnType.DATE, grain="month", origins=origins, made_from=sources)
    return draft.rewritten({name: first}, (made,))
