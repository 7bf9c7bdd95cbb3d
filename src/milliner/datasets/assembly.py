"""From the tables of the sources to datasets: first how the files combine, then what the rows are."""

from collections.abc import Callable, Sequence

from milliner.datasets.draft import DatasetDraft
from milliner.datasets.files.accounts import join_accounts
from milliner.datasets.files.combining import combine, name_for
from milliner.datasets.files.grouping import Group, group_parts
from milliner.datasets.files.lookalikes import flag_lookalikes
from milliner.datasets.files.names import name_of
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.summaries import drop_summaries
from milliner.datasets.model import SCHEMA, Assembly, Dataset, Part
from milliner.datasets.rows import (
    balances,
    cents,
    continuations,
    cumulative,
    deductions,
    direction,
    kinds,
    open_ends,
    parents,
    pending,
    refunds,
    repeats,
    split_times,
    statuses,
    supplier_payments,
    unread,
)
from milliner.notes import basis
from milliner.sources.files.drafts import free_name
from milliner.sources.statements import Statements
from milliner.sources.tables import POSITION_COLUMN, Data, Table, Unavailable
from milliner.sources.workspace import FILES

Pass = Callable[[DatasetDraft], DatasetDraft]

TIDYING: tuple[Pass, ...] = (
    continuations.join_wrapped_lines,
    continuations.fill_later_lines,
    repeats.keep_latest_states,
    repeats.drop_repeats,
    parents.drop_parents,
    open_ends.blank_open_ends,
)
READING: tuple[Pass, ...] = (
    statuses.find_exclusions,
    deductions.drop_minus_signs,
    direction.find_direction,
    pending.leave_out_pending,
    continuations.fill_dates_down,
    statuses.subtract_credit_notes,
    refunds.find_refunds,
    balances.find_balances,
    unread.doubt_undated_rows,
    supplier_payments.find_spend,
    statuses.keep_outcomes,
    cumulative.take_differences,
    split_times.add_hours,
    split_times.add_months,
)


def plan_assembly(data: Data) -> Assembly:
    """It only reads. `Assembly.apply` makes the views."""
    drafts, parts, passed_over = _combined(data)
    drafts, summaries = drop_summaries(drafts)
    for table in (table for table in data.tables if table.connection != FILES):
        drafts.append(_on_server(table, data))
        parts[table.name] = [PartDraft.of(table, drafts[-1].name, data.decisions)]
    studied = list(map(_with_meanings, join_accounts(flag_lookalikes(list(map(_studied, drafts)), parts))))
    datasets = (
        d.dataset.model_copy(update={"path": (SCHEMA, d.dataset.name)}) if d.is_view else d.dataset for d in studied
    )
    views = {draft.dataset.name: _select(draft) for draft in studied if draft.is_view}
    return Assembly(datasets=tuple(datasets), views=views, passed_over=(*passed_over, *summaries))


def _select(draft: DatasetDraft) -> str:
    """Window functions lose the order of a file's rows."""
    is_shuffled = draft.dataset.traced and " OVER (" in draft.relation
    return draft.relation[1:-1] + f" ORDER BY {POSITION_COLUMN}" * is_shuffled


def _combined(data: Data) -> tuple[list[DatasetDraft], dict[str, list[PartDraft]], list[Unavailable]]:
    """The datasets of the files, the parts of each by its name, and the tables that are in none."""
    files = [table for table in data.tables if table.connection == FILES]
    if not files:
        return [], {}, []
    sql = Statements(data.connections[FILES])
    groups = group_parts([PartDraft.of(table, name_of(table), data.decisions) for table in files], sql)
    unused = [part for group in groups if _is_unused(group) for part in group.parts]
    groups = [group for group in groups if not _is_unused(group)]
    taken = [table.name for table in data.tables if table.connection != FILES]
    taken += [group.parts[0].table.name for group in groups if len(group.parts) == 1]
    drafts, parts = [], {}
    for group in groups:
        name = free_name(name_for(group), taken) if group.parts[1:] else group.parts[0].table.name
        taken.append(name)
        drafts.append(_noting_unused(combine(group, name, data, sql), unused))
        parts[name] = group.parts
    reasons = ("a decision left it out." if part.decided else "its sheet is hidden." for part in unused)
    return (
        drafts,
        parts,
        [Unavailable(origin=part.origin, reason=why) for part, why in zip(unused, reasons, strict=True)],
    )


def _is_unused(group: Group) -> bool:
    """A hidden sheet is read if it continues a table that is in sight, or if a decision says so."""
    return all(part.decided == "ignore" or (part.table.hidden and not part.decided) for part in group.parts)


def _noting_unused(draft: DatasetDraft, unused: Sequence[PartDraft]) -> DatasetDraft:
    files = {part.file for part in draft.dataset.parts}
    if hidden := [part.origin for part in unused if part.table.file in files and not part.decided]:
        text = f"Left out as hidden, and unlike any table in sight: {'; '.join(hidden)}."
        draft = draft.noting(basis("hidden-sheets", text))
    if ignored := [part.origin for part in unused if part.table.folder in draft.folders and part.decided]:
        draft = draft.noting(basis("files-ignored", f"Left out by a decision: {'; '.join(ignored)}."))
    return draft


def _on_server(table: Table, data: Data) -> DatasetDraft:
    sql = Statements(data.connections[table.connection])
    part = Part(origin=table.origin, folder=table.connection, rows=table.rows, used=table.rows)
    dataset = Dataset.of(table).model_copy(update={"parts": (part,)})
    return DatasetDraft(dataset, sql.name(*table.path or (table.name,)), name_of(table), data.decisions, sql)


def _studied(draft: DatasetDraft) -> DatasetDraft:
    """The rows of ledgers and printed statements are left as they are, for `books` to read."""
    if not draft.dataset.rows:
        return draft
    draft = kinds.find_kind(cents.convert_cents(unread.doubt_fractions(unread.doubt_unread_cells(draft))))
    is_printed = bool(draft.dataset.total_flag)
    is_books = draft.dataset.kind == "ledger" or (is_printed and draft.dataset.kind != "events")
    if is_books and not is_printed and _was_unpivoted(draft):
        draft = parents.drop_nested_parents(draft)
    for step in (statuses.find_exclusions,) if is_books else READING if is_printed else TIDYING + READING:
        draft = step(draft)
    return draft


def _was_unpivoted(draft: DatasetDraft) -> bool:
    """It has a figure for each account and period, and no postings."""
    return draft.dataset.traced and any(column.grain for column in draft.dataset.columns)


def _with_meanings(draft: DatasetDraft) -> DatasetDraft:
    for column in draft.dataset.columns:
        if meaning := draft.decided("meaning", column.name):
            draft = draft.with_column(column.name, meaning="" if meaning == "none" else meaning)
    return draft
