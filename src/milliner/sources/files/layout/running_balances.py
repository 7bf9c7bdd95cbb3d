"""A statement gives a balance after every entry. Only a day's last is kept, or the day's balances would be summed."""

from dataclasses import dataclass, replace

from milliner.notes import basis
from milliner.sources.files import words
from milliner.sources.files.drafts import TypedColumn
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.files.shapes import with_shapes

_AFTER = "ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING"
_MOST_COLUMNS = 40
_BREAKS_ALLOWED = 0.1


@dataclass(frozen=True, order=True)
class _Chain:
    """One way in which each balance might follow from the one before it."""

    breaks: int
    direction: str
    account: str
    """SQL for what keeps one account's rows apart from another's."""


def keep_closing_balances(layout: SheetLayout) -> SheetLayout:
    draft = layout.draft
    if draft.total_flag or not any(words.is_word(field.name, "balance_headers") for field in draft.fields):
        return layout
    readings = layout.readings()[:_MOST_COLUMNS]
    balance = next((r for r in readings if r.numeric and words.is_word(r.field.name, "balance_headers")), None)
    day = next((reading.field.cell for reading in readings if reading.dated), None)
    chain = _chain(layout, balance, readings) if balance and day else None
    if balance is None or chain is None:
        return layout
    cell = balance.field.cell
    later = f"count({cell}) OVER (PARTITION BY {chain.account}, {day} ORDER BY row_number {chain.direction} {_AFTER})"
    closing = f"SELECT * REPLACE (if({later} = 0, {cell}, NULL) AS {cell}) FROM {draft.relation} ORDER BY row_number"
    note = basis(
        "running-balance", f'"{balance.field.name}" is a running balance, so only the last of each date is read.'
    )
    fields = tuple(replace(field, notes=(note,)) if field.cell == cell else field for field in draft.fields)
    return layout.changed(replace(draft, relation=f"({closing})", fields=fields))


def _chain(layout: SheetLayout, balance: TypedColumn, readings: list[TypedColumn]) -> _Chain | None:
    """The account column and the direction by which the balance moves by each row's own amount."""
    amounts = ", ".join(f"abs({r.sql})::DOUBLE" for r in readings if r.numeric and r is not balance)
    if not amounts:
        return None
    accounts = ["true", *(r.field.cell for r in readings if not r.dated and not r.places and r is not balance)]
    ways = [(direction, account) for account in accounts for direction in ("ASC", "DESC")]
    rows = with_shapes(layout.draft.relation, layout.draft.fields)
    read = f"(SELECT *, {balance.sql} AS balance, [{amounts}] AS amounts FROM {rows})"
    chains = []
    for direction, account in ways:
        step = f"abs(balance - lag(balance) OVER (PARTITION BY {account} ORDER BY row_number {direction}))::DOUBLE"
        [(size, steps, met)] = layout.sheet.workspace.run(
            "SELECT count(*), count(step), count_if(step > 0 AND list_contains(amounts, step)) "
            f"FROM (SELECT amounts, {step} AS step FROM {read} WHERE balance IS NOT NULL)"
        )
        if met and 2 * steps >= size and steps - met <= _BREAKS_ALLOWED * steps:
            chains.append(_Chain(steps - met, direction, account))
    return min(chains, default=None)
