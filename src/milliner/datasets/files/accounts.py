"""Statements of several accounts, each in its own bank's layout. Spend is what left any of them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import POSITIONS_IN_PART, DatasetDraft
from milliner.datasets.model import Dataset
from milliner.datasets.rows.direction import with_flows
from milliner.datasets.rows.signs import SignConvention
from milliner.decisions import Doubt
from milliner.notes import basis
from milliner.sources.files.drafts import free_name
from milliner.sources.statements import union
from milliner.sources.tables import POSITION_COLUMN, ROW_COLUMN, SOURCE_COLUMN, Column, ColumnType

_DATE, _ACCOUNT, _AMOUNT = "Date", "Account", "Amount"
_TEXTS = {
    "Description": "descriptions",
    "Payee": "payees",
    "Category": "category_headers",
    "Currency": "currency_headers",
}
_PARTS_IN_ACCOUNT = 10_000


def join_accounts(drafts: Sequence[DatasetDraft]) -> list[DatasetDraft]:
    """Adds one list of all their transactions, which then holds spend and receipts in their place."""
    lists = [d for d in drafts if d.dataset.direction and d.dataset.file and not d.dataset.in_database]
    lists = [draft for draft in lists if columns.row_date(draft.dataset)]
    together = [d for d in lists if d.decided("together") != "no"]
    if len(lists) < 2 or not together:
        return list(drafts)
    joined = (
        [_joined(together, free_name("all_transactions", (d.dataset.name for d in drafts)))] if together[1:] else []
    )
    superseded = {draft.dataset.name for draft in lists} - {draft.dataset.name for draft in together if not joined}
    return [_without_flows(draft) if draft.dataset.name in superseded else draft for draft in drafts] + joined


def _without_flows(draft: DatasetDraft) -> DatasetDraft:
    for column in (column for column in draft.dataset.columns if column.made_from):
        draft = draft.with_column(column.name, meaning="")
    return draft


def _joined(drafts: Sequence[DatasetDraft], name: str) -> DatasetDraft:
    first, own = drafts[0], [_columns(draft) for draft in drafts]
    currencies = [columns.currency_code(found[_AMOUNT].currency or "") for found in own]
    names = [header for header in _TEXTS if any(header in found for found in own)]
    names += ["Currency"] * ("Currency" not in names and len(set(currencies) - {""}) > 1)
    selects = [
        _select(draft, found, names, place) for place, (draft, found) in enumerate(zip(drafts, own, strict=True))
    ]
    types = {_DATE: ColumnType.DATE, _ACCOUNT: ColumnType.TEXT, **dict.fromkeys(names, ColumnType.TEXT)}
    amount = _column(_AMOUNT, ColumnType.DECIMAL, own).model_copy(
        update={"currency": None if "Currency" in names else max(currencies) or None}
    )
    origins = ", ".join(draft.dataset.origin for draft in drafts)
    dataset = Dataset(
        name=name,
        connection=first.dataset.connection,
        origin=origins,
        fingerprint=hashlib.sha256(" ".join(d.dataset.fingerprint + d.relation for d in drafts).encode()).hexdigest(),
        rows=first.sql.select(f"SELECT count(*) FROM ({union(selects)})")[0][0],
        columns=(*(_column(header, kind, own) for header, kind in types.items()), amount),
        traced=True,
        notes=(basis("files-combined", f"The rows are from {origins}."),),
        doubts=tuple(doubt for draft, found in zip(drafts, own, strict=True) for doubt in _doubts(draft, found)),
        parts=tuple(part for draft in drafts for part in draft.dataset.parts),
        relation="entities",
        entity=_ACCOUNT,
    )
    whole = replace(first, dataset=dataset, relation=f"({union(selects)})")
    said = " ".join(f"{d.dataset.origin}: {d.dataset.direction.basis}" for d in drafts if d.dataset.direction)
    return with_flows(whole, SignConvention(whole.cell(_AMOUNT), (amount,), said)).doubting(
        *_double_counts(whole, drafts)
    )


def _columns(draft: DatasetDraft) -> dict[str, Column]:
    """Its own columns, by their headers in the joined list."""
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    assert day is not None
    texts = columns.texts(dataset)
    found = {header: next((c for c in texts if words.is_a(c.name, kind)), None) for header, kind in _TEXTS.items()}
    found["Description"] = found["Description"] or found["Payee"] or next(iter(texts), None)
    flow = next(column for column in dataset.columns if column.made_from)
    return {_DATE: day, _AMOUNT: flow} | {header: column for header, column in found.items() if column}


def _column(header: str, kind: ColumnType, own: Sequence[dict[str, Column]]) -> Column:
    sources = [found[header] for found in own if header in found]
    notes = dict.fromkeys(note for column in sources for note in column.notes if note.code != "direction")
    origins = tuple(origin for column in sources for origin in column.origins)
    return Column(name=header, type=kind, origins=origins, notes=tuple(notes))


def _select(draft: DatasetDraft, own: dict[str, Column], names: Sequence[str], place: int) -> str:
    dataset, direction, literal = draft.dataset, draft.dataset.direction, draft.sql.literal
    assert direction is not None
    currency = literal(columns.currency_code(sign)) if (sign := own[_AMOUNT].currency) else "NULL::VARCHAR"
    absent = {name: currency if name == "Currency" else "NULL::VARCHAR" for name in names}
    account = f"concat_ws(' ', {literal(dataset.name)}, {draft.cell(dataset.entity) if dataset.entity else 'NULL'})"
    cells = {
        _DATE: f"{draft.cell(own[_DATE])}::DATE",
        _ACCOUNT: account,
        **{name: draft.cell(own[name]) if name in own else absent[name] for name in names},
        _AMOUNT: f"coalesce({draft.cell(direction.money_in)}, -{draft.cell(direction.money_out)})",
    }
    position = f"{place * _PARTS_IN_ACCOUNT * POSITIONS_IN_PART} + {POSITION_COLUMN} AS {POSITION_COLUMN}"
    listed = ", ".join(f"{cell} AS {draft.cell(name)}" for name, cell in cells.items())
    trace = f"{SOURCE_COLUMN}, {ROW_COLUMN}, {position}"
    return f"SELECT {listed}, {trace} FROM {draft.relation} WHERE {dataset.counted('duckdb')}"


def _doubts(draft: DatasetDraft, own: dict[str, Column]) -> Iterator[Doubt]:
    for doubt in draft.dataset.doubts:
        held = tuple(header for header, column in own.items() if column.name in doubt.columns)
        if held or not doubt.columns:
            yield doubt.model_copy(update={"columns": held})


def _double_counts(whole: DatasetDraft, drafts: Sequence[DatasetDraft]) -> Iterator[Doubt]:
    """One account may have been exported in two layouts, and a processor's takings reach the bank as payouts."""
    account = f"{POSITION_COLUMN} // {_PARTS_IN_ACCOUNT * POSITIONS_IN_PART}"
    same = f"OVER (PARTITION BY {whole.cell(_DATE)}, {whole.cell(_AMOUNT)})"
    marked = whole.with_working(milliner_account=account, milliner_twice=f"min({account}) {same} < {account}")
    repeats = dict(marked.select("milliner_account, avg(milliner_twice::INTEGER)", "GROUP BY ALL"))
    for place, draft in enumerate(drafts):
        dataset = draft.dataset
        is_processor = columns.is_of_processor(dataset)
        if (is_processor or 4 * repeats.get(place, 0) >= 1) and not draft.decided("together"):
            question = f"Money in {dataset.origin} may also be in the other statements. Should it be added to theirs?"
            yield Doubt(
                kind="together",
                subject=dataset.name,
                question=question,
                options=options_of("together"),
                folder=draft.folders[0],
            )
