"""No dataset is read in silence beside another that may hold more of its rows. Rule: every-row-counts-once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from milliner.datasets import columns
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.files.headers import meaning_of
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.subjects import are_opposed
from milliner.decisions import Doubt
from milliner.notes import basis
from milliner.sources.tables import Column, Table

_MOST_HEADERS = 0.75
_MOST_LISTED = 3


@dataclass(frozen=True, eq=False)
class _Candidate:
    draft: DatasetDraft
    parts: Sequence[PartDraft]
    headers: frozenset[frozenset[str]]
    amounts: frozenset[frozenset[str]]


def flag_lookalikes(drafts: Sequence[DatasetDraft], parts: Mapping[str, Sequence[PartDraft]]) -> list[DatasetDraft]:
    """Asks where one seems to be another's next period, and otherwise says so. `parts` is by dataset."""
    candidates = [_candidate(draft, parts[draft.dataset.name]) for draft in drafts if _holds_own_figures(draft)]
    doubts: dict[str, list[Doubt]] = {draft.dataset.name: [] for draft in drafts}
    alike: dict[str, list[str]] = {draft.dataset.name: [] for draft in drafts}
    for pair in combinations(candidates, 2):
        is_alike, is_series = _are_alike(*pair), _are_one_series(*pair)
        for own, other in (pair, pair[::-1]) if is_alike or is_series else ():
            if is_series and not any(part.decided == "separate" for part in (*own.parts, *other.parts)):
                doubts[own.draft.dataset.name] += [_doubt(own, part) for part in other.parts]
            else:
                alike[own.draft.dataset.name].append(other.draft.dataset.origin)
    return [_noted(d, alike[d.dataset.name]).doubting(*doubts[d.dataset.name]) for d in drafts]


def _holds_own_figures(draft: DatasetDraft) -> bool:
    """A plan is set against actuals, and `books` reads ledgers and statements together, whatever their layouts."""
    return draft.dataset.kind not in ("plan", "ledger", "statement", "lookup") and draft.dataset.rows > 0


def _candidate(draft: DatasetDraft, parts: Sequence[PartDraft]) -> _Candidate:
    table: Table = parts[0].table
    return _Candidate(draft, parts, _meanings(table.columns), _meanings(columns.amounts(table)))


def _meanings(listed: Sequence[Column]) -> frozenset[frozenset[str]]:
    return frozenset(meaning_of("date" if column.type in columns.DATES else column.name) for column in listed)


def _are_alike(one: _Candidate, other: _Candidate) -> bool:
    widest = max(len(one.headers), len(other.headers))
    is_joined = one.draft.dataset.direction and other.draft.dataset.direction
    return (
        bool(one.amounts & other.amounts)
        and len(one.headers & other.headers) >= _MOST_HEADERS * widest
        and not is_joined
    )


def _are_one_series(one: _Candidate, other: _Candidate) -> bool:
    """As sales_2024 and sales_2025 are, though their columns, or a server, keep them from being one table."""
    name, other_name = one.draft.name, other.draft.name
    is_named_alike = name.stem == other_name.stem and (bool(name.stem) or _are_alike(one, other))
    if (
        not is_named_alike
        or are_opposed(name, other_name)
        or (one.draft.dataset.direction and other.draft.dataset.direction)
    ):
        return False
    return all(a.period and b.period and a.period.is_apart_from(b.period) for a in one.parts for b in other.parts)


def _doubt(own: _Candidate, part: PartDraft) -> Doubt:
    options = {"separate": "Keep them apart"}
    if part.table.file:
        remedy = "their columns differ too much to be added. To have both counted, give them the same headers."
        options["ignore"] = f"Leave {part.origin} out"
    else:
        remedy = "tables on a server are not added together. To have both counted, make a view of both."
    period = part.period if part.period and part.period.has_year and part.period.grain != "day" else None
    question = f"{part.origin} seems to hold another period of {own.draft.dataset.origin}, but {remedy}"
    return part.doubt(question, options, (period.first, period.last) if period else (None, None))


def _noted(draft: DatasetDraft, others: Sequence[str]) -> DatasetDraft:
    if not others:
        return draft
    more = f" and {len(others) - _MOST_LISTED} more" if others[_MOST_LISTED:] else ""
    text = f"Kept apart from {draft.dataset.origin}, despite like columns: {'; '.join(others[:_MOST_LISTED])}{more}."
    return draft.noting(basis("kept-apart", text))
