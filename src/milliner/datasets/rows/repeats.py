"""Rows that were exported twice. Two equal sales are both real, so only an id can show it."""

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.decisions import Doubt
from milliner.notes import basis
from milliner.sources.tables import POSITION_COLUMN, SOURCE_COLUMN

_FEW_REPEATS = 0.05


def drop_repeats(draft: DatasetDraft) -> DatasetDraft:
    dataset, ids = draft.dataset, columns.document_ids(draft.dataset)
    if not (dataset.traced and ids and columns.amounts(dataset)) or dataset.primary_key:
        return draft
    key = draft.cell(ids[0])
    [(filled, distinct)] = draft.select(
        f"count({key}), count(DISTINCT ({key}, {SOURCE_COLUMN}))"
        if dataset.parts[1:]
        else f"count({key}), count(DISTINCT {key})",
        f"WHERE {key} IS NOT NULL",
    )
    compared = [draft.cell(column) for column in dataset.columns if not words.is_a(column.name, "bookkeeping")]
    content = ", ".join([*compared, SOURCE_COLUMN])
    if filled == distinct or 2 * filled < dataset.rows:
        return draft
    [(different,)] = draft.sql.select(
        f"SELECT count(*) FROM (SELECT DISTINCT {content} FROM {draft.relation} WHERE {key} IS NOT NULL)"
    )
    if different == filled:
        return draft
    decided = draft.decided("duplicates")
    has_lines = any(map(columns.names_item, dataset.columns))
    if decided == "once" or (decided is None and different == distinct and not has_lines):
        is_first = f"{key} IS NULL OR row_number() OVER (PARTITION BY {content} ORDER BY {POSITION_COLUMN}) = 1"
        reason = f'repeat another exactly, even in "{ids[0].name}"'
        return draft.rewritten({}, where=is_first).counting_out("repeated-rows", reason)
    if decided is None and (different == distinct or filled - different > _FEW_REPEATS * filled):
        return draft.doubting(duplicates_doubt(draft, ids[0].name))
    text = f'{filled - different:,} rows repeat another exactly. They count, as a "{ids[0].name}" may have equal lines.'
    return draft.checked("No row is repeated", False, text).noting(basis("repeated-rows", f"{dataset.origin}: {text}"))


def keep_latest_states(draft: DatasetDraft) -> DatasetDraft:
    """A log may hold an order once for each status that it has had. Only the latest is the order."""
    dataset, ids = draft.dataset, columns.document_ids(draft.dataset)
    stamps = [c for c in dataset.columns if c.type in columns.DATES and words.mentions(c.name, "revision_dates")]
    states = [c for c in columns.texts(dataset) if words.is_a(words.plain(c.name).rpartition(" ")[2], "states")]
    if not (dataset.traced and ids and stamps and states and columns.amounts(dataset)) or dataset.primary_key:
        return draft
    steady = ", ".join(draft.cell(c) for c in dataset.columns if c not in stamps and c not in states)
    key = draft.cell(ids[0])
    [(rows, documents, different)] = draft.select(f"count({key}), count(DISTINCT {key}), count(DISTINCT row({steady}))")
    if not documents == different < rows or draft.decided("duplicates") == "all":
        return draft
    is_latest = (
        f"row_number() OVER (PARTITION BY {key} ORDER BY {draft.cell(stamps[0])} DESC, {POSITION_COLUMN} DESC) = 1"
    )
    return draft.rewritten({}, where=is_latest).counting_out(
        "repeated-rows", f'are earlier states of their "{ids[0].name}"'
    )


def duplicates_doubt(draft: DatasetDraft, key: str) -> Doubt:
    dataset = draft.dataset
    question = f'In {dataset.origin}, some rows repeat another exactly, even in "{key}". Should each repeat count?'
    options = options_of("duplicates")
    return Doubt(kind="duplicates", subject=dataset.name, question=question, options=options, folder=draft.folders[0])
