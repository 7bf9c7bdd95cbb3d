"""Figures that a file holds but that could not be read. A sum without them is wrong, so a person must accept that."""

from milliner.datasets import columns
from milliner.datasets.draft import DatasetDraft
from milliner.decisions import Doubt, Option

_ACCEPT = (Option(label="Go on all the same", value="accept"),)


def doubt_unread_figures(draft: DatasetDraft) -> DatasetDraft:
    dataset = draft.dataset
    unsorted = [note for note in dataset.notes if note.code == "report-too-long"]
    for column in columns.measures(dataset):
        lost = [note for note in column.notes if note.code == "unread-cells" and note.fields.get("holds") == "figures"]
        if (faults := lost + unsorted) and not draft.decided("unread", column.name):
            question = f"{faults[0].text} Mend the file, or go on?"
            place = {"subject": f"{dataset.name}.{column.name}", "folder": next(iter(draft.folders), "")}
            draft = draft.doubting(
                Doubt(kind="unread", question=question, options=_ACCEPT, columns=(column.name,), **place)
            )
    return draft
