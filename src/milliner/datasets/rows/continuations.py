"""Rows that only continue the row above: a description that wrapped, or the later lines of an order."""

from milliner.datasets import columns
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import net_flow
from milliner.notes import basis
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType

_DOWN = f"ORDER BY {POSITION_COLUMN}"
_MOST_COLUMNS = 120


def join_wrapped_lines(draft: DatasetDraft) -> DatasetDraft:
    """A row with no date and no figure, among dated rows of figures, is the rest of the text above it."""
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    texts, figures = columns.texts(dataset), [c for c in dataset.columns if c.type in columns.NUMBERS + columns.DATES]
    if not (dataset.traced and day and texts and columns.amounts(dataset)):
        return draft
    is_wrapped = " AND ".join(f"{draft.cell(column)} IS NULL" for column in figures)
    wrapped, *filled = draft.counts(is_wrapped, *(f"{is_wrapped} AND {draft.cell(c)} IS NOT NULL" for c in texts))
    continued = [column for column, count in zip(texts, filled, strict=True) if count]
    if not 0 < wrapped < dataset.rows or day.notes or set(continued) & set(columns.document_ids(dataset)):
        return draft
    if len(continued) > max(1, len(texts) // 2):
        return draft
    entry = f"count(CASE WHEN NOT ({is_wrapped}) THEN 1 END) OVER ({_DOWN})"
    whole = f"PARTITION BY milliner_entry {_DOWN} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
    cells = {column.name: f"string_agg({draft.cell(column)}, ' ') OVER ({whole})" for column in continued}
    joined = draft.with_working(milliner_entry=entry).rewritten(cells, where=f"NOT ({is_wrapped})")
    return joined.counting_out("wrapped-lines", "only continue the text of the row above")


def fill_later_lines(draft: DatasetDraft) -> DatasetDraft:
    """Some exports give an order's date, customer and status on its first line only."""
    dataset, ids = draft.dataset, _order_ids(draft)
    measures = columns.measures(dataset)
    others = [column for column in dataset.columns if column not in measures][:_MOST_COLUMNS]
    if not (dataset.traced and ids and columns.amounts(dataset)):
        return draft
    key, blanks = ids[0], draft.counts(*(f"{draft.cell(column)} IS NULL" for column in others))
    gapped = [column for column, count in zip(others, blanks, strict=True) if 0 < count < dataset.rows]
    if not gapped:
        return draft
    cell = draft.cell(key)
    is_first = f"{cell} IS NOT NULL AND {cell} IS DISTINCT FROM lag({cell}) OVER ({_DOWN})"
    lines = draft.with_working(milliner_first=is_first)
    tests = [f"NOT milliner_first AND {draft.cell(column)} IS NOT NULL" for column in gapped]
    tests += [f"milliner_first AND {draft.cell(column)} IS NULL" for column in gapped]
    goods = [*columns.amounts(dataset)[:1], *filter(columns.names_item, dataset.columns)]
    is_line = " OR ".join(f"{draft.cell(column)} IS NOT NULL" for column in goods)
    later, *counts = lines.counts(f"NOT milliner_first AND ({is_line})", *tests)
    once = [column for column, count in zip(gapped, counts, strict=False) if not count]
    on_every_first = [c for c, count in zip(gapped, counts[len(gapped) :], strict=True) if not count and c in once]
    if not later or not _shows_the_layout(key, on_every_first, draft):
        return draft
    numbered = lines.with_working(milliner_entry=f"count_if(milliner_first) OVER ({_DOWN})")
    cells = {c.name: f"first_value({draft.cell(c)}) OVER (PARTITION BY milliner_entry {_DOWN})" for c in once}
    note = basis("lines-filled", f'What only the first line of each "{key.name}" gives holds for its other lines too.')
    return numbered.rewritten(cells).revised(layout=(*dataset.layout, note))


def fill_dates_down(draft: DatasetDraft) -> DatasetDraft:
    """A printed statement gives each date once, on the first of that day's transactions."""
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    if not (dataset.traced and dataset.direction and day) or day.notes or day.ambiguity:
        return draft
    cell, above = draft.cell(day), f"last_value({draft.cell(day)} IGNORE NULLS) OVER ({_DOWN}"
    dated = draft.with_working(milliner_above=f"{above} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)")
    is_undated = f"{cell} IS NULL AND {net_flow(draft)} <> 0 AND {dataset.counted(draft.sql.dialect)}"
    undated, first, rises, falls, repeats = dated.counts(
        is_undated, f"{is_undated} AND milliner_above IS NULL", *(f"{cell} {sign} milliner_above" for sign in "><=")
    )
    if undated < 2 or first or repeats or bool(rises) == bool(falls):
        return draft
    note = basis("dates-filled", f'Each "{day.name}" is given once, and holds for the undated rows below it.')
    return draft.rewritten({day.name: f"{above})"}).with_column(day.name, note)


def _order_ids(draft: DatasetDraft) -> list[Column]:
    """In a shop's export, the first column names the order whatever its header is."""
    dataset = draft.dataset
    has_lines = any(columns.names_item(column) for column in dataset.columns)
    first = [c for c in dataset.columns[:1] if has_lines and c.type in (ColumnType.TEXT, ColumnType.INTEGER)]
    return first + columns.document_ids(dataset)


def _shows_the_layout(key: Column, on_every_first: list[Column], draft: DatasetDraft) -> bool:
    """A blank reference says nothing by itself. The date must be blank on the very same rows."""
    return (
        columns.row_date(draft.dataset) in on_every_first
        if key in on_every_first
        else bool(on_every_first) and not draft.counts(f"{draft.cell(key)} IS NULL")[0]
    )
