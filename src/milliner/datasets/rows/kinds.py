"""What a dataset's rows are, which decides how they add up and which passes apply."""

import re
from collections.abc import Sequence

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.files.series import is_list, is_open_items
from milliner.datasets.model import Kind
from milliner.datasets.rows.amount_columns import amount_column, paired_columns
from milliner.datasets.rows.transfers import type_columns
from milliner.datasets.rows.undated import undated_balance
from milliner.sources.tables import Column

_MOST_ACCOUNTS = 40
_MOST_PAYEES = 2000
_BALANCED = 0.001
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z\d ]{11,}")


def find_kind(draft: DatasetDraft) -> DatasetDraft:
    as_at = draft.dataset.as_at or next(
        (c.name for c in draft.dataset.columns if columns.is_as_at(c) and _has_snapshots(draft, c)), None
    )
    draft = draft.revised(as_at=as_at)
    return draft.revised(kind=_kind(draft))


def _has_snapshots(draft: DatasetDraft, column: Column) -> bool:
    """A "report date" may just as well date each day's takings."""
    dataset, name = draft.dataset, draft.name
    is_plain = (
        not words.mentions(column.name, "reporting")
        or is_open_items(name, dataset)
        or name.is_about("stock", "staff", "balances")
    )
    return is_plain and not name.is_plan and not name.is_about("sales", "purchases")


def _kind(draft: DatasetDraft) -> Kind:
    dataset, name = draft.dataset, draft.name
    if name.is_plan:
        return "plan"
    if is_open_items(name, dataset):
        return "open items"
    if dataset.total_flag:
        day = columns.row_date(dataset)
        if undated_balance(draft):
            return "events"
        if day is None or day.grain or dataset.as_at:
            return "statement"
        return "events" if _is_bank_list(draft) else "ledger"
    if _is_ledger(draft):
        return "ledger"
    if dataset.as_at or dataset.relation == "cumulative":
        return "snapshots" if dataset.as_at else "cumulative"
    return (
        "lookup" if is_list(name, dataset) or not (columns.amounts(dataset) or columns.row_date(dataset)) else "events"
    )


def _is_bank_list(draft: DatasetDraft) -> bool:
    """A bank may print its transactions under headings such as "Pending" and "Posted"."""
    pair = paired_columns(draft)
    is_named = draft.name.is_about("bank", "card") and not draft.name.is_about("ledger")
    return is_named or bool(pair and not words.mentions(pair[0].name, "debits"))


def _is_of_payees(draft: DatasetDraft, accounts: Column) -> bool:
    """A bank's column for the other party's account holds IBANs, or nothing."""
    values = draft.values(accounts, _MOST_PAYEES)
    return all(map(_IBAN.fullmatch, values)) if values else not draft.counts(f"{draft.cell(accounts)} IS NOT NULL")[0]


def _is_ledger(draft: DatasetDraft) -> bool:
    """It posts to accounts, as a bank's list of one's own few accounts does not."""
    dataset, pair = draft.dataset, paired_columns(draft)
    accounts = [c for c in columns.labels(dataset) if words.mentions(c.name, "ledger_accounts")]
    accounts = [column for column in accounts if not _is_of_payees(draft, column)]
    if not (pair or (accounts and (amount_column(draft) or draft.name.is_about("trial balance")))):
        return False
    if accounts and (draft.name.is_about("ledger", "trial balance") or _has_account_types(draft)):
        return True
    if draft.name.is_about("bank", "card") or any(
        words.mentions(c.name, "surely_bank_headers", "card_headers") for c in dataset.columns
    ):
        return False
    if not accounts:
        return _has_account_types(draft) or (not any(map(columns.is_balance, dataset.columns)) and _balances(draft))
    names = draft.values(accounts[0], _MOST_ACCOUNTS)
    banks = sum(words.mentions(name, "bank_accounts") for name in names)
    if names and (len(names) == 1 or banks == len(names) or (2 * banks > len(names) and not _balances(draft))):
        return False
    if pair and not words.mentions(pair[0].name, "debits"):
        return False
    if not pair and draft.name.is_about("sales", "invoices", "orders") and not _balances(draft):
        return False
    return bool(pair) or _balances(draft) or not (_is_few(draft, len(names)) or _moves_between(draft, list(names)))


def _has_account_types(draft: DatasetDraft) -> bool:
    types = (column for column in columns.texts(draft.dataset) if words.mentions(column.name, "account_types"))
    return any(words.mentions(value, "account_classes") for c in types for value in draft.values(c, _MOST_ACCOUNTS))


def _is_few(draft: DatasetDraft, accounts: int) -> bool:
    """A handful of accounts beside a payee, a category or transfers is somebody's own, whatever they are called."""
    has_payee = any(words.mentions(c.name, "bank_headers", "category_headers") for c in draft.dataset.columns)
    types = (value for column in type_columns(draft) for value in draft.values(column, _MOST_ACCOUNTS))
    has_payee = has_payee or any(words.is_a(value, "transfer_categories") for value in types)
    return has_payee and 0 < accounts <= _MOST_ACCOUNTS // 8


def _moves_between(draft: DatasetDraft, accounts: Sequence[str]) -> bool:
    """Descriptions that send money both to and from a few named accounts show that those are somebody's own."""
    if not 1 < len(accounts) <= _MOST_ACCOUNTS // 8:
        return False
    described = (c for c in columns.texts(draft.dataset) if words.mentions(c.name, "descriptions"))
    texts = [f" {words.plain(value)} " for column in described for value in draft.values(column, _MOST_PAYEES)]
    return all(
        any(f" {way} {words.plain(name)} " in text for name in accounts for text in texts) for way in ("to", "from")
    )


def _balances(draft: DatasetDraft) -> bool:
    pair, amount = paired_columns(draft), amount_column(draft)
    cells = [draft.cell(c) if c.type in columns.NUMBERS else "0" for c in pair or ([amount] if amount else [])]
    if not cells:
        return False
    net = f"ABS(SUM({cells[0]})) - ABS(SUM({cells[1]}))" if pair else f"SUM({cells[0]})"
    [(difference, size)] = draft.select(f"{net}, SUM(ABS({cells[0]}))")
    return draft.dataset.rows > 2 and bool(size) and abs(float(difference or 0)) <= _BALANCED * float(size)
