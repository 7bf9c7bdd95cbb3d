"""A statement whose dates cannot be read, as when they lack a year. Only the order of its rows leads to its balance."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.sources.tables import POSITION_COLUMN, Column

_CENT = 0.005


def undated_balance(draft: DatasetDraft) -> Column | None:
    """Its column of balances. A list of accounts has balances too, but no column that is headed as a date."""
    dataset = draft.dataset
    has_heading = any(words.is_a(column.name, "bare_dates") for column in columns.texts(dataset))
    if not has_heading or not dataset.traced or columns.row_date(dataset) is not None:
        return None
    return next(filter(columns.is_balance, dataset.columns), None)


def closing_position(draft: DatasetDraft, balance: Column, signed: str) -> int | None:
    """Where the last entry is, if every balance follows from the one before it, downwards or upwards."""
    cell = draft.cell(balance)
    rows = f"SELECT * FROM {draft.relation} r WHERE {draft.dataset.counted(draft.sql.dialect)} AND {signed} <> 0"
    for way, last in (("ASC", "MAX"), ("DESC", "MIN")):
        miss = f"ABS({cell} - LAG({cell}) OVER (ORDER BY {POSITION_COLUMN} {way}) - ({signed}))"
        [(count, met, position)] = draft.sql.select(
            f"SELECT COUNT(*), COUNT(CASE WHEN miss < {_CENT} THEN 1 END), {last}({POSITION_COLUMN}) "
            f"FROM (SELECT {POSITION_COLUMN}, {miss} AS miss FROM ({rows}) entries) steps"
        )
        if met == count - 1 > 0:
            return int(position)
    return None
