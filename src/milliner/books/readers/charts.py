"""Reads a chart of accounts: a list that says what each account is, and has no figures by date."""

from dataclasses import replace

from milliner.books.exports import TEXT, Export
from milliner.books.extracts import ListedAccount
from milliner.books.model import LedgerMapping
from milliner.books.readers.account_columns import MOST_ACCOUNTS, account_columns


def read_chart(export: Export, keys: set[str]) -> tuple[ListedAccount, ...]:
    """`keys` are the codes and names that the figures use, most of which a chart of them must have."""
    if export.table.total_flag:
        return ()
    leads = [
        *export.all("account_code"),
        *export.all("bare_code"),
        *export.all("account"),
        *export.all("bare_name", TEXT),
    ]
    leads += [
        column for column in export.columns if (column.name,) == export.table.primary_key or column.name.lower() == "id"
    ]
    for lead in leads if export.table.rows <= MOST_ACCOUNTS else ():
        values = {str(value).strip().casefold() for value in export.distinct(lead, MOST_ACCOUNTS)}
        if 2 * len(values) <= export.table.rows:
            continue
        found = account_columns(replace(export, mapping=LedgerMapping(account=lead.name)))
        accounts = [one for one in (found.accounts if found else ()) if not _is_heading(export, one)]
        own = {text.casefold() for one in accounts for text in (one.code or "", one.name)}
        if 2 * len(keys & own) > len(keys) and any(one.types or one.name != one.code for one in accounts):
            return tuple(accounts)
    return ()


def _is_heading(export: Export, account: ListedAccount) -> bool:
    return any("not_posted" in export.vocabulary.words.exactly(text) for text in account.types)
