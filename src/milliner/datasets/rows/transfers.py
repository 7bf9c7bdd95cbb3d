"""Money moved between one's own accounts, which is neither spent nor received."""

from dataclasses import dataclass

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.phrases import mentioning
from milliner.notes import Note, basis
from milliner.sources.tables import Column

_MOST_CATEGORIES = 200
_NONE = "(1 = 0)"


@dataclass(frozen=True)
class Transfers:
    """Each test is SQL on `draft`, and is never NULL."""

    draft: DatasetDraft
    is_any: str = _NONE
    is_within: str = _NONE
    """It stays within the accounts of the table, so that no money went out of them or came in."""
    note: Note | None = None
    some_leave: bool = False


def own_transfers(draft: DatasetDraft, signed: str) -> Transfers:
    """A "transfer" alone may be a payment to anyone."""
    dataset = draft.dataset
    if draft.decided("transfers") == "count":
        return Transfers(draft)
    marked, within = draft.with_working(milliner_signed=signed), [_NONE]
    if columns.is_of_processor(dataset):
        within.append(mentioning(draft, "processor_transfers", "payouts", among=type_columns(draft)))
    if (accounts := account_columns(draft)) and (day := columns.row_date(dataset)) and dataset.traced:
        marked = marked.with_working(milliner_paired=_is_paired(draft, accounts[0], day))
        within.append("milliner_paired")
    said = [mentioning(draft, "own_transfers")]
    for column in (c for c in columns.texts(dataset) if words.mentions(c.name, "category_headers")):
        values = [value for value in draft.values(column, _MOST_CATEGORIES) if words.is_a(value, "transfer_categories")]
        said += [f"COALESCE({draft.one_of(column, values)}, {_NONE})"] if values else []
    is_within, is_any = (f"({' OR '.join(tests)})" for tests in (within, within + said))
    [(rows, leaving, out, into)] = marked.select(
        f"COUNT(*), COUNT(CASE WHEN NOT {is_within} THEN 1 END), "
        "SUM(CASE WHEN milliner_signed < 0 THEN -milliner_signed END), "
        "SUM(CASE WHEN milliner_signed > 0 THEN milliner_signed END)",
        f"WHERE {is_any} AND milliner_signed <> 0 AND {dataset.counted(draft.sql.dialect)}",
    )
    if not rows:
        return Transfers(draft)
    text = f"Transfers between own accounts are left out: over all dates, {out or 0:,.2f} out and {into or 0:,.2f} in."
    return Transfers(marked, is_any, is_within, basis("own-transfers", text), some_leave=bool(leaving))


def type_columns(draft: DatasetDraft) -> list[Column]:
    """Those that say what kind of transaction a row is."""
    return [column for column in columns.texts(draft.dataset) if words.mentions(column.name, "row_types")]


def account_columns(draft: DatasetDraft) -> list[Column]:
    """Those that may tell one of the owner's accounts from another."""
    dataset = draft.dataset
    return [c for c in columns.labels(dataset) if c.name == dataset.entity or words.is_a(c.name, "account_headers")]


def currency_columns(draft: DatasetDraft) -> list[Column]:
    """Those that may give an account's currency, as the one in which something was bought does not."""
    texts = [c for c in columns.texts(draft.dataset) if not words.mentions(c.name, "foreign")]
    named = [c for c in texts if words.mentions(c.name, "currency_headers")]
    return sorted(named, key=lambda column: not words.mentions(column.name, "billed"))


def _is_paired(draft: DatasetDraft, account: Column, day: Column) -> str:
    """Within three days the same amount leaves one account and reaches another, and one side says why."""
    days = "RANGE BETWEEN INTERVAL 3 DAY PRECEDING AND INTERVAL 3 DAY FOLLOWING"
    near = f"PARTITION BY abs(milliner_signed) ORDER BY {draft.cell(day)}::DATE {days}"
    accounts = f"min({draft.cell(account)}) OVER ({near}) <> max({draft.cell(account)}) OVER ({near})"
    is_said = mentioning(draft, "transfers", "card_repayments", "repayments_received")
    balanced = f"sum(milliner_signed) OVER ({near}) = 0"
    return f"coalesce({accounts} AND {balanced} AND bool_or({is_said}) OVER ({near}), false)"
