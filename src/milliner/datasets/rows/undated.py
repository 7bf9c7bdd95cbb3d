"""A statement whose dates cannot be read, as when they lack a year. Only the order of its rows leads to its balance."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.transfers import account_columns
from milliner.decisions import Doubt, Option
from milliner.sources.tables import POSITION_COLUMN, Column

_CENT = 0.005
_ORDERS = (
    Option(label="The last row is the latest", value="oldest-first"),
    Option(label="The first row is the latest", value="newest-first"),
)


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


def decided_position(draft: DatasetDraft, balance: Column) -> int | None:
    """Where the last balance is, once a person has said which way the rows run."""
    if not (decided := draft.decided("order")) or not _is_one_list(draft):
        return None
    last, counted = "MIN" if decided == "newest-first" else "MAX", draft.dataset.counted(draft.sql.dialect)
    [(position,)] = draft.select(f"{last}({POSITION_COLUMN})", f"WHERE {counted} AND {draft.cell(balance)} IS NOT NULL")
    return None if position is None else int(position)


def order_doubt(draft: DatasetDraft, balance: Column) -> Doubt:
    """The order of the rows says nothing of several files or accounts, so there only a mended file will do."""
    fault = (
        f'In {draft.dataset.origin}, the dates cannot be read and "{balance.name}" does not follow from the amounts.'
    )
    options = _ORDERS if _is_one_list(draft) else ()
    question = f"{fault} {'Which row is the latest?' if options else 'Save the dates with their years.'}"
    place = {"subject": draft.dataset.name, "folder": next(iter(draft.folders), "")}
    return Doubt(kind="order", question=question, options=options, columns=(balance.name,), **place)


def _is_one_list(draft: DatasetDraft) -> bool:
    return not draft.dataset.parts[1:] and all(draft.values(column, 1) for column in account_columns(draft)[:1])
