"""Reads a chart of accounts: a list that says what each account is, and has no figures by date."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.books.exports import TEXT, Export
from milliner.books.extracts import Extract, ListedAccount
from milliner.books.model import LedgerMapping
from milliner.books.readers.account_columns import MOST_ACCOUNTS, account_columns


def read_chart(export: Export, extracts: Sequence[Extract]) -> tuple[ListedAccount, ...]:
    """It must have most of the accounts of one of these, by their ids, their codes or their names."""
    if export.table.total_flag or export.table.rows > MOST_ACCOUNTS:
        return ()
    if ranges := _by_ranges(export, extracts):
        return ranges
    used = [{(account.code or account.name).casefold() for account in extract.accounts} for extract in extracts]
    leads = [column for column in export.columns if column.name.lower() == "id"] if "accounts" in export.reports else []
    leads += [
        *export.all("account_code"),
        *export.all("bare_code"),
        *export.all("account"),
        *export.all("bare_name", TEXT),
    ]
    for lead in (lead for lead in leads if 2 * len(export.distinct(lead, MOST_ACCOUNTS)) > export.table.rows):
        found = account_columns(replace(export, mapping=LedgerMapping(account=lead.name)))
        accounts = tuple(one for one in (found.accounts if found else ()) if not _is_heading(export, one))
        own = {text.casefold() for one in accounts for text in (one.key, one.code or "", one.name)}
        if any(2 * len(keys & own) > len(keys) for keys in used) and any(
            one.types or one.name != one.code for one in accounts
        ):
            return accounts
    return ()


def _by_ranges(export: Export, extracts: Sequence[Extract]) -> tuple[ListedAccount, ...]:
    """Each of its rows gives a type, and perhaps a heading, to the codes from one number to another."""
    sql, low, high = export.sql, export.find("lowest_code"), export.find("highest_code")
    texts = [column for column in export.columns if column.type in TEXT and column not in (low, high)]
    if not (low and high and texts):
        return ()
    columns = {f"c{n}": sql.text(column) for n, column in enumerate((low, high, *texts))}
    rows = [row for row in sql.select(sql.query(columns, export.source)) if all((c or "").isdecimal() for c in row[:2])]
    used = {one.code: one for extract in extracts for one in extract.accounts if one.code and one.code.isdecimal()}
    accounts = []
    for code, account in used.items():
        for labels in [
            [text for text in rest if text] for first, last, *rest in rows if int(first) <= int(code) <= int(last)
        ][:1]:
            if types := tuple(filter(export.vocabulary.types.best, labels[:1])):
                accounts.append(ListedAccount(code, account.name, code, types, tuple(labels[1:2])))
    return tuple(accounts) if 2 * len(accounts) > len(used) else ()


def looked_up(extract: Extract, chart: Sequence[ListedAccount]) -> Extract:
    """Postings in a database name their account by its id, which is not its code."""
    by_key = {account.key: account for account in chart}
    accounts = tuple(by_key.get(one.key, one) if one.name == one.code else one for one in extract.accounts)
    return replace(extract, accounts=accounts)


def _is_heading(export: Export, account: ListedAccount) -> bool:
    return any("not_posted" in export.vocabulary.words.exactly(text) for text in account.types)
