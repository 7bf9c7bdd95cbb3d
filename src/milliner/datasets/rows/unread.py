"""What a file holds but could not be read for certain. A figure without it is wrong, so a person must settle it."""

from collections.abc import Iterator

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.decisions import Doubt, Option
from milliner.notes import Note
from milliner.sources.tables import Column, ColumnType

_ACCEPT = (Option(label="Go on all the same", value="accept"),)
_WITHOUT_FORMATS = (".xls", ".ods")


def doubt_unread_cells(draft: DatasetDraft) -> DatasetDraft:
    for column in draft.dataset.columns:
        if (fault := next(_faults(draft, column), None)) and not draft.decided("unread", column.name):
            draft = draft.doubting(_doubt(draft, column, "unread", f"{fault.text} Mend the file, or go on?", _ACCEPT))
    return draft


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
            draft = draft.doubting(_doubt(draft, column, "fractions", question, options_of("fractions")))
    return draft


def _doubt(draft: DatasetDraft, column: Column, kind: str, question: str, options: tuple[Option, ...]) -> Doubt:
    place = {"subject": f"{draft.dataset.name}.{column.name}", "folder": next(iter(draft.folders), "")}
    return Doubt(kind=kind, question=question, options=options, columns=(column.name,), **place)
