"""A balance after every entry. Only each account's last of a day is kept, or that day's balances would be added up."""

from dataclasses import dataclass
from itertools import product

from milliner.datasets import columns, words
from milliner.datasets.draft import POSITIONS_IN_PART, DatasetDraft
from milliner.datasets.rows.transfers import account_columns
from milliner.notes import basis
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType

_MOST_ACCOUNT_COLUMNS = 8
_MOST_AMOUNTS = 8
_BREAKS_ALLOWED = 0.1
_LATER_ROWS = "ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING"


@dataclass(frozen=True)
class RollForward:
    """One way in which each balance might follow from the one before it."""

    accounts: tuple[str, ...]
    order: str
    steps: int = 0
    met: int = 0

    @property
    def breaks(self) -> int:
        return self.steps - self.met


def find_running_balance(draft: DatasetDraft) -> DatasetDraft:
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    balance = next(filter(columns.is_balance, dataset.columns), None) or _headerless_balance(draft)
    if balance is None or day is None or dataset.kind != "events":
        return draft
    amounts = [column for column in columns.measures(dataset) if column.name != balance.name][:_MOST_AMOUNTS]
    tried = _tried(draft, balance, amounts, _chains(draft, day)) if amounts else []
    holding = [
        c for c in tried if c.met and c.breaks <= _BREAKS_ALLOWED * c.steps and 3 * c.steps >= _changes(draft, balance)
    ]
    is_statement = dataset.direction is not None and not balance.name.startswith("column_")
    candidates = holding or (
        [c for c in tried if set(c.accounts) == set(_named_accounts(draft))] if is_statement else []
    )
    if not candidates:
        return draft
    chain = min(
        candidates,
        key=lambda chain: (chain.breaks, -chain.met, chain.order.endswith("DESC") != _runs_backward(draft, day)),
    )
    text = f'"{balance.name}" moves by the row\'s amount in {chain.met:,} of {chain.steps:,} steps.'
    return _closing_only(draft, balance, day, chain).checked(
        "Each balance follows from the last", not chain.breaks, text
    )


def _headerless_balance(draft: DatasetDraft) -> Column | None:
    unnamed = [column for column in columns.measures(draft.dataset) if column.name.startswith("column_")]
    return unnamed[-1] if unnamed[1:] else None


def _changes(draft: DatasetDraft, balance: Column) -> int:
    return draft.counts(f"{draft.cell(balance)} IS NOT NULL AND {draft.dataset.counted(draft.sql.dialect)}")[0]


def _named_accounts(draft: DatasetDraft) -> tuple[str, ...]:
    currencies = [column for column in draft.dataset.columns if words.is_a(column.name, "currency_headers")]
    entity = [draft.dataset.entity] if draft.dataset.entity else []
    named = [
        c
        for c in account_columns(draft)
        if c.name not in entity and len(draft.values(c, draft.dataset.rows // 2 + 1)) > 0
    ]
    return (*entity, *(column.name for column in named[:1] + currencies[:1]))


def _chains(draft: DatasetDraft, day: Column) -> list[RollForward]:
    dataset = draft.dataset
    singles = [(column.name,) for column in columns.labels(dataset)[:_MOST_ACCOUNT_COLUMNS]]
    accounts = dict.fromkeys([(), _named_accounts(draft), *singles])
    if dataset.traced:
        part = f"{draft.cell(day)}, {POSITION_COLUMN} // {POSITIONS_IN_PART}, {POSITION_COLUMN}"
        orders = [part, f"{part} DESC"]
    else:
        serial = [*dataset.primary_key, *(column.name for column in columns.document_ids(dataset))][:1]
        orders = [", ".join([draft.cell(day), *map(draft.cell, serial)])]
    return [RollForward(names, order) for names, order in product(accounts, orders)]


def _tried(draft: DatasetDraft, balance: Column, amounts: list[Column], chains: list[RollForward]) -> list[RollForward]:
    cell = draft.cell(balance)
    steps = (f"ABS({cell} - LAG({cell}) OVER ({_window(draft, chain)})) AS s{n}" for n, chain in enumerate(chains))
    sizes = (f"ABS({draft.cell(column)}) AS a{n}" for n, column in enumerate(amounts))
    rows = f"SELECT {', '.join((*steps, *sizes))} FROM {draft.relation} r WHERE {cell} IS NOT NULL"
    counts = []
    for n in range(len(chains)):
        is_met = " OR ".join(f"ABS(s{n} - a{m}) < 0.005" for m in range(len(amounts)))
        counts += [f"COUNT(CASE WHEN s{n} > 0 THEN 1 END)", f"COUNT(CASE WHEN s{n} > 0 AND ({is_met}) THEN 1 END)"]
    [found] = draft.sql.select(f"SELECT {', '.join(counts)} FROM ({rows}) steps")
    return [
        RollForward(c.accounts, c.order, steps, met)
        for c, steps, met in zip(chains, found[::2], found[1::2], strict=True)
    ]


def _window(draft: DatasetDraft, chain: RollForward, *within: str) -> str:
    keys = ", ".join([*map(draft.cell, chain.accounts), *within])
    return f"{f'PARTITION BY {keys} ' if keys else ''}ORDER BY {chain.order}"


def _runs_backward(draft: DatasetDraft, day: Column) -> bool:
    if not draft.dataset.traced:
        return False
    cell = draft.cell(day)
    first_part = f"WHERE {POSITION_COLUMN} < {POSITIONS_IN_PART}"
    return bool(
        draft.select(f"arg_min({cell}, {POSITION_COLUMN}) > arg_max({cell}, {POSITION_COLUMN})", first_part)[0][0]
    )


def _closing_only(draft: DatasetDraft, balance: Column, day: Column, chain: RollForward) -> DatasetDraft:
    stated = f"CASE WHEN {draft.dataset.counted(draft.sql.dialect)} THEN {draft.cell(balance)} END"
    moment = f"CAST({draft.cell(day)} AS DATE)" if day.type is ColumnType.TIMESTAMP else draft.cell(day)
    is_last = f"COUNT({stated}) OVER ({_window(draft, chain, moment)} {_LATER_ROWS}) = 0"
    note = basis("running-balance", f'"{balance.name}" is a running balance, so only the last of each date is read.')
    closing = draft.rewritten({balance.name: f"CASE WHEN {is_last} THEN {stated} END"})
    return closing.with_column(balance.name, note, balance_of=chain.accounts)
