"""Finds the columns that say which account a row is on, and lists the accounts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from milliner.books.exports import TEXT, Export
from milliner.books.extracts import ListedAccount, listed_account, split_code
from milliner.naming import stems_of
from milliner.sources.tables import Column

MOST_ACCOUNTS = 20_000
_MOSTLY, _NEARLY_ALL = 0.7, 0.8
_SUBSECTIONS = " / "


@dataclass(frozen=True)
class AccountColumns:
    key: str
    """SQL for text that is the same on all the rows of one account."""
    columns: tuple[Column, ...]
    """All that identify or describe the account."""
    accounts: tuple[ListedAccount, ...]


@dataclass(frozen=True)
class _Parts:
    code: Column | None
    name: Column | None
    types: Sequence[Column]
    headings: Sequence[Column]


def account_columns(export: Export, fallback: Column | None = None) -> AccountColumns | None:
    """`fallback` names the accounts if no header says "account"."""
    declared = export.named(export.mapping.account)
    code = export.find("account_code") or _of_codes(export)
    name = export.find("account", taken=[code])
    lead = declared or code or name or fallback
    if lead is None:
        return None
    others = [column for column in (code, name) if column and column != lead]
    candidates = [*others, *export.all("account", TEXT), *export.all("bare_name", TEXT), *export.all("bare_code")]
    candidates += [*export.all("account_type", TEXT), *_kind_columns(export), *export.all("heading", TEXT)]
    rows, steady = _described(export, lead, [c for c in dict.fromkeys(candidates) if c != lead])
    if not rows or len(rows) > MOST_ACCOUNTS:
        return None
    parts = _parts(export, lead, rows, steady)
    if parts.code == lead and parts.name and (segment := _natural_segment(rows, steady[parts.name])) is not None:
        return _by_segment(export, parts, parts.name, segment)
    others = [] if parts.code == lead and parts.name in export.all("account") else others
    unsteady = [
        column
        for column in (*others, *export.all("heading", TEXT), *export.all("account_type", TEXT))
        if column not in (lead, *steady) and _seldom_varies(export, lead, column, len(rows))
    ]
    return _listed(export, _with_unsteady(export, parts, unsteady), [lead, *unsteady])


def accounts_under_headings(export: Export) -> AccountColumns | None:
    """For a ledger whose rows stand under the name of their account."""
    headings = export.all("heading", TEXT)
    if not headings:
        return None
    counted = " AND ".join(export.counted) or "TRUE"
    every_row = replace(export, only=f"({export.sql.name(headings[0].name)} IS NOT NULL OR ({counted}))")
    return _listed(every_row, _Parts(None, None, (), headings), headings)


def _described(export: Export, lead: Column, candidates: Sequence[Column]) -> tuple[list[str], dict[Column, list[str]]]:
    """The accounts, and the values of each column that has only one for each of them."""
    sql = export.sql
    ends = {f"{end}{n}": f"{end}({sql.text(column)})" for n, column in enumerate(candidates) for end in ("MIN", "MAX")}
    where = [*export.counted, f"{sql.name(lead.name)} IS NOT NULL"]
    rows = sql.select(f"{sql.query({'k': sql.text(lead)} | ends, export.source, where, 1)} LIMIT {MOST_ACCOUNTS + 1}")
    steady = {
        column: [row[2 * n + 1] for row in rows if row[2 * n + 1]]
        for n, column in enumerate(candidates)
        if all(row[2 * n + 1] == row[2 * n + 2] for row in rows)
    }
    return [row[0] for row in rows], {column: values for column, values in steady.items() if values}


def _parts(export: Export, lead: Column, keys: Sequence[str], steady: dict[Column, list[str]]) -> _Parts:
    def first(*parts: str) -> Column | None:
        return next((column for part in parts for column in export.all(part) if column in steady), None)

    is_code = _mostly([split_code(key)[0] == key for key in keys])
    is_code |= lead in export.all("account_code") and lead not in export.all("account")
    filled = [c for c in _kind_columns(export) if len(steady.get(c, ())) >= _NEARLY_ALL * len(keys)]
    bare = [column for column in filled if _are_types(export, steady[column])]
    types = list(dict.fromkeys([*(column for column in export.all("account_type", TEXT) if column in steady), *bare]))
    headings = [column for column in export.all("heading", TEXT) if column in steady]
    if "accounts" in export.reports and not headings:
        headings = [c for c in _kind_columns(export) if c in steady and c not in types and len(set(steady[c])) > 2][:1]
    if is_code:
        own_code = first("account_code", "bare_code") if stems_of(lead.name)[-1:] == ("id",) else None
        return _Parts(own_code or lead, first("account", "bare_name"), types, headings)
    code = first("account_code", "bare_code")
    is_one_each = code is not None and len(set(steady[code])) == len(steady[code])
    return _Parts(code if is_one_each else None, lead, types, headings)


def _of_codes(export: Export) -> Column | None:
    """Of two columns such as Account and Account Name, the one whose values are codes."""
    columns = export.all("account")
    values = ((column, map(str, export.distinct(column))) for column in columns if len(columns) > 1)
    return next((column for column, texts in values if _mostly([split_code(t)[0] == t for t in texts])), None)


def _natural_segment(codes: Sequence[str], names: Sequence[str]) -> int | None:
    """In 01-4000-20, one part is the account and the others are a company or a department. It has one name each."""
    split = [code.split("-") for code in codes]
    if len(names) != len(codes) or len({len(parts) for parts in split}) != 1 or len(split[0]) == 1:
        return None
    columns = enumerate(zip(*split, strict=True))
    count = len(set(names))
    return next((n for n, own in columns if len(set(own)) == len(set(zip(own, names, strict=True))) == count), None)


def _by_segment(export: Export, parts: _Parts, name: Column, segment: int) -> AccountColumns | None:
    found = _listed(export, parts, [name])
    if found is None:
        return None
    accounts = (replace(one, code=one.code and one.code.split("-")[segment]) for one in found.accounts)
    return replace(found, accounts=tuple(accounts))


def _kind_columns(export: Export) -> list[Column]:
    """Those whose headers, such as Report Category, say that they sort rows into kinds of some sort."""
    marks = {column: export.vocabulary.words.all(column.name) for column in export.columns if column.type in TEXT}
    return [column for column, own in marks.items() if "kind_header" in own and "of_the_entry" not in own]


def _seldom_varies(export: Export, lead: Column, column: Column, accounts: int) -> bool:
    """Beside an entry's nominal code, Account may be the customer's, and a heading may be the journal's."""
    is_of_entries = export.date is not None and not export.date.grain and export.date.name != export.table.as_at
    if stems_of(column.name) != ("account",) and not is_of_entries:
        return True
    pairs = export.sql.query(
        {"k": export.sql.name(lead.name), "v": export.sql.name(column.name)}, export.source, export.counted, 2
    )
    [(count,)] = export.sql.select(f"SELECT COUNT(*) FROM ({pairs}) AS pairs")
    return bool(_MOSTLY * count <= accounts - (stems_of(column.name) == ("account",)))


def _with_unsteady(export: Export, parts: _Parts, unsteady: Sequence[Column]) -> _Parts:
    """One name under two headings, or one code with two names, is two accounts."""
    name = parts.name or next((column for column in export.all("account") if column in unsteady), None)
    types = [column for column in export.all("account_type", TEXT) if column in unsteady]
    headings = [column for column in export.all("heading", TEXT) if column in (*parts.headings, *unsteady)]
    return replace(parts, name=name, types=[*parts.types, *types], headings=headings or parts.headings)


def _listed(export: Export, parts: _Parts, keyed: Sequence[Column]) -> AccountColumns | None:
    sql = export.sql
    texts = [f"COALESCE({sql.text(column)}, '')" for column in keyed]
    key = texts[0] if len(texts) == 1 else f"CONCAT_WS('|', {', '.join(texts)})"
    columns = list(dict.fromkeys(filter(None, (parts.code, parts.name, *parts.types, *parts.headings, *keyed))))
    described = {f"c{n}": f"MIN({sql.text(column)})" for n, column in enumerate(columns)}
    rows = sql.select(
        f"{sql.query({'k': key} | described, export.source, export.counted, 1)} LIMIT {MOST_ACCOUNTS + 1}"
    )
    if len(rows) > MOST_ACCOUNTS:
        return None
    order = _order(export, key)
    rows.sort(key=lambda row: (order.get(row[0], len(order)), row[0]))
    accounts = (_account(row[0], dict(zip(columns, row[1:], strict=True)), parts) for row in rows)
    return AccountColumns(key, tuple(columns), tuple(_on_its_statement(export, account) for account in accounts))


def _order(export: Export, key: str) -> dict[str, int]:
    """Where each account first stands, in a report or a short list. The order of a long ledger says nothing."""
    if export.sql.dialect != "duckdb" or (export.table.rows > MOST_ACCOUNTS and not export.table.total_flag):
        return {}
    numbered = export.sql.query({"k": key, "n": "ROW_NUMBER() OVER ()"}, export.source, export.counted)
    return dict(export.sql.select(f"SELECT k, MIN(n) FROM ({numbered}) AS numbered GROUP BY k"))


def _account(key: str, cells: dict[Column, str | None], parts: _Parts) -> ListedAccount:
    headings = [
        heading for column in parts.headings for heading in (cells[column] or "").split(_SUBSECTIONS) if heading
    ]
    name = cells[parts.name] if parts.name else headings.pop() if headings and not parts.code else None
    code = cells[parts.code] if parts.code else None
    return listed_account(
        key, name or code or "No account", code, [cells[column] or "" for column in parts.types], headings
    )


def _on_its_statement(export: Export, account: ListedAccount) -> ListedAccount:
    """A type such as BS or P&L says only which statement the account is on."""
    halves = {text: half for text in account.types if (half := _statement_named(export, text))}
    if len(set(halves.values())) != 1:
        return account
    allowed = frozenset(export.vocabulary.lines_of(next(iter(halves.values()))))
    return replace(account, types=tuple(text for text in account.types if text not in halves), allowed=allowed)


def _statement_named(export: Export, text: str) -> str | None:
    meanings = export.vocabulary.words.exactly(text)
    return "profit" if "of_profit" in meanings else "balance" if "of_balances" in meanings else None


def _are_types(export: Export, values: Sequence[str]) -> bool:
    """Some are types as they stand, and most have the words of one, as Premises Costs has."""
    types = export.vocabulary.types
    are_statements = all(_statement_named(export, value) for value in values)
    return are_statements or (any(map(types.exactly, values)) and _mostly([bool(types.best(v)) for v in values]))


def _mostly(facts: Sequence[bool]) -> bool:
    return sum(facts) >= _MOSTLY * len(facts) > 0
