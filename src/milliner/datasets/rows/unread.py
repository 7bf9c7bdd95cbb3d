"""What a file holds but could not be read for certain. A figure without it is wrong, so a person must settle it."""

from collections.abc import Iterator

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.direction import net_flow
from milliner.decisions import Doubt, Option
from milliner.notes import Note
from milliner.sources.tables import ROW_COLUMN, Column, ColumnType

_ACCEPT = (Option(label="Go on all the same", value="accept"),)
_MOST_OF = 0.5
_WITHOUT_FORMATS = (".xls", ".ods")


def doubt_unread_cells(draft: DatasetDraft) -> DatasetDraft:
    for column in draft.dataset.columns:
        if (fault := next(_faults(draft, column), None)) and not draft.decided("unread", column.name):
            draft = draft.doubting(unread_doubt(draft, column.name, fault.text))
    return draft


def unread_doubt(draft: DatasetDraft, column: str, fault: str) -> Doubt:
    return _doubt(draft, column, "unread", f"{fault} Mend the file, or go on?", _ACCEPT)


def _faults(draft: DatasetDraft, column: Column) -> Iterator[Note]:
    """A separator within a cell pushes the row's figures out of their columns, and words into them."""
    notes = draft.dataset.notes
    unread = [note for note in column.notes if note.code == "unread-cells"]
    lost = [note for note in unread if note.fields.get("holds") == "figures"]
    if columns.is_measure(column):
        yield from lost
        yield from (note for note in notes if note.code == "report-too-long")
        yield from (n for n in notes if n.code == "ragged-rows" and (unread or n.fields.get("holds") == "figures"))
    elif lost and column.type in columns.DATES and not column.ambiguity and _has_undated_amounts(draft, column):
        yield from lost


def _has_undated_amounts(draft: DatasetDraft, day: Column) -> bool:
    held = " OR ".join(f"{draft.cell(column)} IS NOT NULL" for column in columns.amounts(draft.dataset)) or "1 = 1"
    return bool(draft.counts(f"{draft.cell(day)} IS NULL AND ({held})")[0])


def doubt_undated_rows(draft: DatasetDraft) -> DatasetDraft:
    """Among dated rows, one that has an amount and little else may be a total or a balance that has no known name."""
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    amounts = [column for column in columns.amounts(dataset) if not column.made_from]
    if not (dataset.traced and dataset.kind == "events" and day and amounts) or day.ambiguity:
        return draft
    if any(note.fields.get("holds") == "pending" for note in day.notes):
        return draft
    [undated] = draft.counts(is_undated := f"{draft.cell(day)} IS NULL AND {dataset.counted(draft.sql.dialect)}")
    if not 0 < 2 * undated < dataset.rows or (decided := draft.decided("undated")) == "count":
        return draft
    sums = (f"abs({c}) >= {_MOST_OF} * abs(sum({c}) OVER () - {c})" for c in map(draft.cell, amounts))
    filled = " + ".join(f"({draft.cell(c)} IS NOT NULL)::INTEGER" for c in dataset.columns if not c.made_from)
    is_sparse = f"{filled} + 1 < median({filled}) OVER ()"
    is_odd = f"{net_flow(draft)} <> 0" if dataset.direction else f"({' OR '.join(sums)}) AND {is_sparse}"
    marked = draft.with_working(milliner_odd=f"coalesce({is_undated} AND {is_odd}, false)")
    [(first,)] = marked.select(f"min({ROW_COLUMN})", "WHERE milliner_odd")
    if first is None or any(doubt.kind == "unread" and day.name in doubt.columns for doubt in dataset.doubts):
        return draft
    if decided:
        return marked.rewritten({}, where="NOT milliner_odd").counting_out("frame-rows", "have no date")
    question = f"In {dataset.origin}, row {first} has an amount but no date. What are such rows?"
    place = {"subject": dataset.name, "folder": next(iter(draft.folders), "")}
    held = tuple(column.name for column in columns.amounts(dataset))
    return draft.doubting(
        Doubt(kind="undated", question=question, options=options_of("undated"), columns=held, **place)
    )


def doubt_fractions(draft: DatasetDraft) -> DatasetDraft:
    """Number formats are not seen in some workbooks, so 0.15 may have been shown as 15%."""
    dataset = draft.dataset
    if not any(part.file.lower().endswith(_WITHOUT_FORMATS) for part in dataset.parts):
        return draft
    for column in columns.measures(dataset):
        is_money = column.currency or words.mentions(
            column.name, "flows", "fees", "money_out", "money_in", "quantities"
        )
        if column.type is not ColumnType.DECIMAL or column.percent or is_money:
            continue
        outside, inside = draft.counts(f"{draft.cell(column)} NOT BETWEEN 0 AND 1", f"{draft.cell(column)} > 0")
        if outside or not inside or words.mentions(column.name, "rates"):
            continue
        if decided := draft.decided("fractions", column.name):
            draft = draft.with_column(column.name, percent=decided == "percentages")
        else:
            question = f'In {dataset.origin}, "{column.name}" holds only fractions. Are they percentages?'
            draft = draft.doubting(_doubt(draft, column.name, "fractions", question, options_of("fractions")))
    return draft


def _doubt(draft: DatasetDraft, column: str, kind: str, question: str, options: tuple[Option, ...]) -> Doubt:
    place = {"subject": f"{draft.dataset.name}.{column}", "folder": next(iter(draft.folders), "")}
    return Doubt(kind=kind, question=question, options=options, columns=(column,), **place)
