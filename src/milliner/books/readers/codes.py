"""Puts names in place of the codes by which a ledger gives its parties and departments."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from milliner.books.exports import TEXT, Export
from milliner.books.readers.rows import Detail
from milliner.sources.tables import Column

_MOST_CODES = 20_000


def with_lists(export: Export, others: Sequence[Export]) -> Export:
    """A database's own keys are left to its joins."""
    if export.sql.dialect != "duckdb" or export.table.foreign_keys:
        return export
    lists = [one for one in others if one.table.name != export.table.name]
    lists = [one for one in lists if one.table.connection == export.table.connection]
    return replace(export, lists=tuple(lists))


def named(export: Export, details: Mapping[str, Detail], accounts: Collection[str]) -> dict[str, Detail]:
    """Where a column of parties holds an account's own code, there was no party."""
    sql, found = export.sql, dict(details)
    for part in {"party", "department"} & details.keys():
        names = _names(export, part)
        if _are_codes(export, details[part].sql, names, accounts):
            code = details[part].sql
            table = sql.inline("coded", ("known_code", "known_name"), names.items())
            name = f"COALESCE((SELECT known_name FROM {table} WHERE known_code = {code}), {code})"
            is_account = sql.among(code, set(accounts) - names.keys()) if part == "party" else "FALSE"
            found[part] = replace(details[part], sql=f"CASE WHEN {is_account} THEN NULL ELSE {name} END")
    return found


def holds_parties(export: Export, column: Column, accounts: Collection[str]) -> bool:
    return _are_codes(export, export.sql.text(column), _names(export, "party"), accounts)


def _names(export: Export, part: str) -> dict[str, str]:
    return {code: name for one in export.lists for code, name in _names_in(one, part).items()}


def _names_in(export: Export, part: str) -> dict[str, str]:
    """From a table that is called after such things, and has one name for each code."""
    sql, words = export.sql, export.vocabulary.words
    code, name = export.find(f"{part}_code"), export.find(f"{part}_name", TEXT)
    if code is None or name is None or f"{part}_list" not in words.all(export.table.name):
        return {}
    columns = {"code": sql.text(code), "least": f"MIN({sql.text(name)})", "most": f"MAX({sql.text(name)})"}
    rows = sql.select(f"{sql.query(columns, export.source, export.counted, 1)} LIMIT {_MOST_CODES + 1}")
    return {code: least for code, least, most in rows if code and least and least == most and len(rows) <= _MOST_CODES}


def _are_codes(export: Export, value: str, codes: Collection[str], accounts: Collection[str]) -> bool:
    if not codes:
        return False
    rows = export.sql.select(export.sql.query({"v": value}, export.source, export.counted, 1))
    used = {code for (code,) in rows if code and (code in codes or code not in accounts)}
    return 2 * len(used.intersection(codes)) > len(used)
