"""A pivot table or a summary beside the rows that it was made from. It is checked against them, and left out."""

import math
from collections.abc import Sequence

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.files.headers import match_columns
from milliner.notes import basis
from milliner.sources.files import words as file_words
from milliner.sources.tables import Unavailable

_ROUNDING = 0.0005


def drop_summaries(drafts: Sequence[DatasetDraft]) -> tuple[list[DatasetDraft], list[Unavailable]]:
    kept, dropped = {draft.dataset.name: draft for draft in drafts}, []
    for summary in filter(_is_plain, drafts):
        larger = [
            d for d in kept.values() if d.dataset.rows > summary.dataset.rows and d.dataset.traced and not _is_pivot(d)
        ]
        sources = (detail for detail in larger if _is_named(summary) or _has_only_columns_of(summary, detail))
        agreeing = next((detail for detail in sources if _agrees(summary, detail)), None)
        beside = next(
            (d for d in larger if _is_pivot(summary) and _share_a_file(summary, d) and _has_headers(summary, d)), None
        )
        if detail := agreeing or beside:
            origin = summary.dataset.origin
            text = f"{origin} is a summary of these rows, and " + (
                "agrees with them." if agreeing else "is out of date."
            )
            checked = detail.checked("Its summary agrees", bool(agreeing), text)
            kept[detail.dataset.name] = checked.noting(basis("summary-left-out", f"{text} It is left out."))
            dropped.append(Unavailable(origin=origin, reason=f"it is a summary of {detail.dataset.origin}."))
            del kept[summary.dataset.name]
    return list(kept.values()), dropped


def _is_pivot(draft: DatasetDraft) -> bool:
    named = (*(column.name for column in draft.dataset.columns), *draft.dataset.titles)
    return any(file_words.is_word(name, "pivot_headers") for name in named)


def _is_plain(draft: DatasetDraft) -> bool:
    dataset = draft.dataset
    is_loose = dataset.traced and not dataset.in_database
    return is_loose and not dataset.total_flag and not draft.name.is_plan and bool(columns.amounts(dataset))


def _is_named(draft: DatasetDraft) -> bool:
    return words.mentions(draft.dataset.origin, "summaries") or ", table " in draft.dataset.origin or _is_pivot(draft)


def _has_only_columns_of(summary: DatasetDraft, detail: DatasetDraft) -> bool:
    """As "Revenue by region" has. Under a subject of its own, as payments beside invoices are, it is no summary."""
    own, known = summary.dataset.columns, detail.dataset.columns
    is_named_apart = not summary.name.subjects <= detail.name.subjects and bool(detail.name.subjects)
    if len(own) >= len(known) or is_named_apart or columns.document_ids(summary.dataset):
        return False
    return len(match_columns(known, own, is_same_series=True)) == len(own)


def _share_a_file(summary: DatasetDraft, detail: DatasetDraft) -> bool:
    return summary.dataset.file in {part.file for part in detail.dataset.parts}


def _has_headers(summary: DatasetDraft, detail: DatasetDraft) -> bool:
    """As "Sum of Revenue" names the Revenue beside it."""
    said = words.plain(" ".join((*(column.name for column in summary.dataset.columns), *summary.dataset.titles)))
    return any(words.plain(column.name) in said for column in columns.amounts(detail.dataset))


def _agrees(summary: DatasetDraft, detail: DatasetDraft) -> bool:
    """Each of its totals is one of the detail's, or its number of rows."""
    counts = any(words.mentions(column.name, "counts") for column in summary.dataset.columns)
    known = _totals(detail) + [detail.dataset.rows] * counts
    stated = _totals(summary)
    return any(stated) and all(
        any(math.isclose(total, other, rel_tol=_ROUNDING) for other in known) for total in stated
    )


def _totals(draft: DatasetDraft) -> list[float]:
    sums = [f"sum({draft.cell(column)})::DOUBLE" for column in columns.amounts(draft.dataset)]
    return [total or 0 for total in draft.select(", ".join(sums))[0]] if sums else []
