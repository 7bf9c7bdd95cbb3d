"""Rows that were exported twice. Two equal sales are both real, so only an id can show it."""

import re

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.amount_columns import has_header
from milliner.decisions import Doubt
from milliner.notes import basis
from milliner.sources.tables import POSITION_COLUMN, SOURCE_COLUMN, Column

_FEW_REPEATS = 0.05
_FEWEST_SERIALS, _SAMPLE_ROWS = 3, 200
_SERIAL = re.compile(r"(?i)[a-z#]{1,5}[-/_ ]?\d[-/\d]{2,}")


def drop_repeats(draft: DatasetDraft) -> DatasetDraft:
    dataset, ids = draft.dataset, columns.document_ids(draft.dataset)
    if not (dataset.traced and columns.amounts(dataset)) or dataset.primary_key:
        return draft
    is_named = bool(ids)
    if not (ids := ids or _serial_columns(draft) or _listed_ids(draft)):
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
    if different == filled or (not is_named and not _FEWEST_SERIALS <= distinct == different):
        return draft
    decided = draft.decided("duplicates")
    has_lines = any(map(columns.names_item, dataset.columns)) or _may_split_payments(draft, ids[0])
    if decided == "once" or (decided is None and different == distinct and is_named and not has_lines):
        is_first = f"{key} IS NULL OR row_number() OVER (PARTITION BY {content} ORDER BY {POSITION_COLUMN}) = 1"
        reason = f'repeat another exactly, even in "{ids[0].name}"'
        return draft.rewritten({}, where=is_first).counting_out("repeated-rows", reason)
    repeats, further_lines = filled - different, different - distinct  # few of a document's lines are equal by chance
    is_many = repeats > min(further_lines, _FEW_REPEATS * filled)
    if decided is None and is_many and not _has_equal_lines(draft, key, content):
        return draft.doubting(duplicates_doubt(draft, ids[0].name))
    text = f'Rows that repeat another exactly ({repeats:,}) count, as one "{ids[0].name}" may have equal lines.'
    return draft.checked("No row is repeated", False, text).noting(basis("repeated-rows", f"{dataset.origin}: {text}"))


def _serial_columns(draft: DatasetDraft) -> list[Column]:
    """In dated rows, codes such as WB7701 may number documents, whatever their header is."""
    day = columns.row_date(draft.dataset)
    texts = [column for column in columns.texts(draft.dataset) if not columns.names_item(column)]
    if day is None or day.grain or not texts:
        return []
    rows = draft.select(", ".join(map(draft.cell, texts)), f"LIMIT {_SAMPLE_ROWS}")
    return [column for n, column in enumerate(texts) if all(_SERIAL.fullmatch(row[n] or "") for row in rows)]


def _listed_ids(draft: DatasetDraft) -> list[Column]:
    """An undated list that starts with an id, such as an employee's, has one row for each."""
    is_undated = not any(column.type in columns.DATES for column in draft.dataset.columns)
    return [c for c in draft.dataset.columns[:1] if is_undated and words.plain(c.name).endswith(" id")]


def _may_split_payments(draft: DatasetDraft, key: Column) -> bool:
    """A list of payments to suppliers numbers the payment, which may settle two equal bills."""
    return has_header(draft, "supplier_headers") and words.mentions(key.name, "payment_numbers")


def _has_equal_lines(draft: DatasetDraft, key: str, content: str) -> bool:
    """A second export repeats whole documents. Most of these repeat only some of their lines."""
    lines = (
        f"SELECT {key} AS document, count(*) AS times FROM {draft.relation} WHERE {key} IS NOT NULL GROUP BY {content}"
    )
    documents = f"SELECT min(times) < max(times) AS in_part FROM ({lines}) GROUP BY document HAVING max(times) > 1"
    [(in_part, repeated)] = draft.sql.select(f"SELECT count_if(in_part), count(*) FROM ({documents})")
    return bool(2 * in_part >= repeated)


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
