"""A balance after every entry. Only each account's last of a day is kept, or that day's balances would be added up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import POSITIONS_IN_PART, DatasetDraft
from milliner.datasets.rows.direction import made_column, net_flow
from milliner.datasets.rows.frames import drop_frame
from milliner.datasets.rows.printed_balances import with_printed_balances
from milliner.datasets.rows.roll_forward import RollForward, find_roll_forward
from milliner.datasets.rows.transfers import account_columns, currency_columns
from milliner.decisions import Doubt
from milliner.notes import basis
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType

_MOST_ACCOUNT_COLUMNS = 8
_MOST_DATES = 3
_BREAKS_ALLOWED = 0.1
_CENT = 0.005
_TWICE = "2e0"
"""In floating point, since the square of a whole number may overflow."""
_ROWS_SO_FAR = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"


@dataclass(frozen=True)
class EntryOrder:
    """One way in which each balance might follow from the one before it, and how well it does."""

    accounts: tuple[str, ...]
    day: str
    is_newest_first: bool
    steps: int = 0
    met: int = 0

    @property
    def breaks(self) -> int:
        return self.steps - self.met


def find_balances(draft: DatasetDraft) -> DatasetDraft:
    if draft.dataset.kind != "events" or (day := columns.row_date(draft.dataset)) is None:
        return draft
    draft, printed = drop_frame(draft, day)
    named = next(filter(columns.is_balance, draft.dataset.columns), None)
    rolled = find_roll_forward(draft) if named or draft.dataset.direction else None
    if rolled:
        return _with_running_balance(*_with_movement(draft, rolled), day)
    if draft.dataset.direction is None:
        return _with_quiet_accounts(draft, named, day) if named else draft
    if named:
        return _with_running_balance(draft.with_working(milliner_moved=net_flow(draft)), named, day)
    return with_printed_balances(draft, day, printed)


def _with_quiet_accounts(draft: DatasetDraft, balance: Column, day: Column) -> DatasetDraft:
    """In a list of balances alone, an account that the last date lacks may be unchanged, or closed."""
    accounts = [c for c in account_columns(draft) if words.mentions(c.name, "ledger_accounts")][:1]
    if not accounts or columns.amounts(draft.dataset) or (decided := draft.decided("quiet")) == "closed":
        return draft
    cell, date, account = draft.cell(balance), draft.cell(day), draft.cell(accounts[0])
    lasts = draft.with_working(
        milliner_own=f"MAX({date}) OVER (PARTITION BY {account})",
        milliner_last=f"MAX({date}) OVER ()",
        milliner_rows=f"COUNT(*) OVER (PARTITION BY {account}, {date})",
    )
    quiet, repeats = lasts.counts(
        f"{date} = milliner_own AND {date} < milliner_last AND {cell} <> 0", "milliner_rows > 1"
    )
    if repeats or not quiet or len(draft.values(accounts[0], draft.dataset.rows - 1)) < 2:
        return draft
    if decided:
        return draft.with_column(balance.name, balance_of=(accounts[0].name,), dated_by=day.name)
    question = (
        f'In {draft.dataset.origin}, some accounts have no "{balance.name}" on the last date. What became of them?'
    )
    return draft.doubting(_doubt(draft, "quiet", question, balance))


def _doubt(draft: DatasetDraft, kind: str, question: str, balance: Column) -> Doubt:
    place = {"subject": draft.dataset.name, "folder": next(iter(draft.folders), "")}
    return Doubt(kind=kind, question=question, options=options_of(kind), columns=(balance.name,), **place)


def _with_movement(draft: DatasetDraft, rolled: RollForward) -> tuple[DatasetDraft, Column]:
    """The balance after each row, with how far the row moved it as `milliner_moved`."""
    balance, movement = rolled.balance, rolled.movement(draft)
    if rolled.is_before:
        after = made_column(draft, "Balance", [balance])
        draft = draft.rewritten({after.name: f"{draft.cell(balance)} + {movement}"}, (after,))
        draft, balance = _without(draft, balance), after
    return draft.with_working(milliner_moved=movement), balance


def _without(draft: DatasetDraft, column: Column) -> DatasetDraft:
    return draft.revised(columns=tuple(c for c in draft.dataset.columns if c.name != column.name))


def _with_running_balance(draft: DatasetDraft, balance: Column, day: Column) -> DatasetDraft:
    counted = draft.dataset.counted(draft.sql.dialect)
    entries = draft.with_working(
        milliner_stated=f"CASE WHEN {counted} THEN {_stated(draft, balance)} END",
        milliner_step=f"CASE WHEN {counted} THEN milliner_moved ELSE 0 END",
    )
    if (order := _best_order(entries, day)) is None:
        return draft.rewritten({})
    text = f'"{balance.name}" moves by the row\'s amount in {order.met:,} of {order.steps:,} steps.'
    return _closing_only(entries, balance, order).checked("Each balance follows from the last", not order.breaks, text)


def _stated(draft: DatasetDraft, balance: Column) -> str:
    """Some banks print a zero beside entries that have no balance yet. A real zero follows from another balance."""
    cell = draft.cell(balance)
    [zeros] = draft.counts(f"{cell} = 0 AND milliner_moved <> 0")
    if not 1 < zeros < draft.dataset.rows:
        return cell
    others = f"SELECT {cell} FROM {draft.relation} r WHERE {cell} IS NOT NULL"
    return cell if draft.counts(f"{cell} = 0 AND -milliner_moved IN ({others})")[0] else f"NULLIF({cell}, 0)"


def _best_order(entries: DatasetDraft, day: Column) -> EntryOrder | None:
    """The one that bears out most steps, so that a flaw in a column of accounts does not make two of one."""
    dataset, named = entries.dataset, _named_accounts(entries)
    currencies = tuple(column.name for column in currency_columns(entries)[:1])
    decided, [stated] = entries.decided("order"), entries.counts("milliner_stated IS NOT NULL")
    ways = [decided == "newest-first"] if decided else _ways(entries, day)

    def best_of(orders: Iterable[EntryOrder], *known: EntryOrder) -> EntryOrder:
        return max([*known, *_tried(entries, list(orders))], key=lambda order: order.met)

    def holds(order: EntryOrder) -> bool:
        return order.met > 0 and order.breaks <= _BREAKS_ALLOWED * order.steps and 3 * order.steps >= stated

    usual = dict.fromkeys([named, currencies, ()])
    best = best_of(EntryOrder(names, day.name, ways[0]) for names in usual)
    if best.breaks:
        others = product(usual, _whole_dates(entries, day), ways)
        best = best_of((EntryOrder(*other) for other in others if other[1:] != (day.name, ways[0])), best)
    if holds(best):
        return best
    labels = [c.name for c in columns.labels(dataset)[:_MOST_ACCOUNT_COLUMNS] if c.name not in currencies]
    found = best_of((EntryOrder((label, *currencies), day.name, way) for label, way in product(labels, ways)), best)
    return found if holds(found) else best if dataset.direction else None


def _whole_dates(entries: DatasetDraft, day: Column) -> list[str]:
    """The row's date, and the others that every row with a balance has."""
    others = [c.name for c in entries.dataset.columns if c.type in columns.DATES and c != day][:_MOST_DATES]
    blanks = (f"milliner_stated IS NOT NULL AND {entries.cell(name)} IS NULL" for name in others)
    counts = entries.counts(*blanks) if others else []
    return [day.name, *(name for name, count in zip(others, counts, strict=True) if not count)]


def _named_accounts(draft: DatasetDraft) -> tuple[str, ...]:
    entity = [draft.dataset.entity] if draft.dataset.entity else []
    most = draft.dataset.rows // 2 + 1
    named = [c for c in account_columns(draft) if c.name not in entity and draft.values(c, most)]
    return (*entity, *(column.name for column in named[:1] + currency_columns(draft)[:1]))


def _ways(draft: DatasetDraft, day: Column) -> list[bool]:
    """Whether the rows of one day run from the newest, with the way that the days run first."""
    if not draft.dataset.traced:
        return [False]
    rises, falls = _date_steps(draft, day.name)
    return [falls > rises, falls <= rises]


def _date_steps(draft: DatasetDraft, day: str) -> list[int]:
    part = f"PARTITION BY {POSITION_COLUMN} // {POSITIONS_IN_PART} ORDER BY {POSITION_COLUMN}"
    steps = draft.with_working(milliner_above=f"LAG({draft.cell(day)}) OVER ({part})")
    return steps.counts(*(f"{draft.cell(day)} {sign} milliner_above" for sign in "><"))


def _tried(entries: DatasetDraft, orders: Sequence[EntryOrder]) -> list[EntryOrder]:
    """A balance less all the movements so far is the same on every row, however few rows state one."""
    if not orders:
        return []
    windows = [_window(entries, order) for order in orders]
    starts = (f"milliner_stated - SUM(milliner_step) OVER ({w} {_ROWS_SO_FAR})" for w in windows)
    started = entries.with_working(**{f"milliner_s{n}": sql for n, sql in enumerate(starts)})
    shifts = (f"ABS(milliner_s{n} - LAG(milliner_s{n}) OVER ({w})) AS d{n}" for n, w in enumerate(windows))
    rows = f"SELECT milliner_step, {', '.join(shifts)} FROM {started.relation} r WHERE milliner_stated IS NOT NULL"
    counts = ", ".join(f"COUNT(d{n}), COUNT(CASE WHEN d{n} < {_CENT} THEN 1 END)" for n in range(len(orders)))
    [found] = entries.sql.select(f"SELECT {counts} FROM ({rows}) steps WHERE milliner_step <> 0")
    return [replace(o, steps=s, met=m) for o, s, m in zip(orders, found[::2], found[1::2], strict=True)]


def _window(draft: DatasetDraft, order: EntryOrder) -> str:
    keys = ", ".join(map(draft.cell, order.accounts))
    return f"{f'PARTITION BY {keys} ' if keys else ''}ORDER BY {', '.join(_sort_keys(draft, order))}"


def _sort_keys(draft: DatasetDraft, order: EntryOrder, reverse: bool = False) -> list[str]:
    dataset = draft.dataset
    if dataset.traced:
        keys = [(f"{POSITION_COLUMN} // {POSITIONS_IN_PART}", False), (POSITION_COLUMN, order.is_newest_first)]
    else:
        serial = [*dataset.primary_key, *(column.name for column in columns.document_ids(dataset))][:1]
        keys = [(draft.cell(name), False) for name in serial]
    return [key + " DESC" * (is_down != reverse) for key, is_down in [(draft.cell(order.day), False), *keys]]


def _closing_only(entries: DatasetDraft, balance: Column, order: EntryOrder) -> DatasetDraft:
    days = _with_day_ends(entries, order)
    text = f'"{balance.name}" is a running balance, so only the last of each date is read.'
    cells, added = {balance.name: "CASE WHEN milliner_rank = 1 THEN milliner_stated END"}, []
    if order.met and not order.breaks and entries.dataset.direction and _has_one_account(entries, order):
        note = basis("running-balance", "The opening balance is the first date's balance, less that date's entries.")
        added = [made_column(entries, "Opening balance", [balance], note).model_copy(update={"dated_by": order.day})]
        cells[added[0].name] = "CASE WHEN milliner_rank = 1 THEN milliner_stated - milliner_net END"
    closing = days.rewritten(cells, added).doubting(*_order_doubts(days, balance, order))
    changes = {"balance_of": order.accounts, "dated_by": order.day}
    return closing.with_column(balance.name, basis("running-balance", text), **changes)


def _has_one_account(draft: DatasetDraft, order: EntryOrder) -> bool:
    distinct = ", ".join(f"COUNT(DISTINCT {draft.cell(name)})" for name in order.accounts)
    return not distinct or max(draft.select(distinct)[0]) <= 1


def _with_day_ends(entries: DatasetDraft, order: EntryOrder) -> DatasetDraft:
    """Ranks each day's rows, with the one that closes it first, in whatever order they were listed.

    Each row leads from one balance to the next, so over a day all but the first and the last cancel out: the rises add
    up to last - first, and the rises of their squares to last² - first². Together those give the last balance. Only
    where the day has a gap, or ends where it began, does the order of the rows decide.
    """
    day = f"PARTITION BY {', '.join([*map(entries.cell, order.accounts), f'CAST({entries.cell(order.day)} AS DATE)'])}"
    sums = entries.with_working(
        milliner_net=f"SUM(milliner_step) OVER ({day})",
        milliner_squares=f"SUM(milliner_step * ({_TWICE} * milliner_stated - milliner_step)) OVER ({day})",
        milliner_balances=f"COUNT(milliner_stated) OVER ({day})",
    )
    miss = f"ABS(({_TWICE} * milliner_stated - milliner_net) * milliner_net - milliner_squares)"
    rank = f"CASE WHEN milliner_stated IS NULL THEN 2 WHEN {miss} < {_CENT} * ABS(milliner_net) THEN 0 ELSE 1 END"
    proven = sums.with_working(milliner_proof=rank)
    latest = ", ".join(_sort_keys(entries, order, reverse=True))
    return proven.with_working(milliner_rank=f"ROW_NUMBER() OVER ({day} ORDER BY milliner_proof, {latest})")


def _order_doubts(days: DatasetDraft, balance: Column, order: EntryOrder) -> list[Doubt]:
    """Neither the balances nor the dates show which of a day's rows came last."""
    dataset = days.dataset
    is_timed = any(c.name == order.day and c.type is ColumnType.TIMESTAMP for c in dataset.columns)
    if 2 * order.met > order.steps or not dataset.traced or days.decided("order") or is_timed:
        return []
    rises, falls = _date_steps(days, order.day)
    [unproven] = days.counts("milliner_rank = 1 AND milliner_proof = 1 AND milliner_balances > 1")
    if not unproven or bool(rises) != bool(falls):
        return []
    question = (
        f'In {dataset.origin}, "{balance.name}" does not follow from the amounts. How are one day\'s rows listed?'
    )
    return [_doubt(days, "order", question, balance)]
