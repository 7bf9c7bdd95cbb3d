"""What postings say of the people dealt with: who is a customer, what was bought for stock, and what was paid."""

from collections.abc import Mapping, Sequence

from milliner.books.extracts import CURRENCY, DATE, ENTITY
from milliner.books.model import Account
from milliner.books.net_rows import NetRows
from milliner.books.parts import NET, NUMBER
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN

IN, OUT = "Money in", "Money out"
_OF_CUSTOMERS = ("revenue", "receivables", "other_operating_income")
_OF_SUPPLIERS = ("cogs", "operating_expenses", "other_expenses", "payables", "inventory", "fixed_assets")


def role_on(account: Account) -> str | None:
    """What a party is taken for when it is named on this account."""
    return "customer" if account.line in _OF_CUSTOMERS else "supplier" if account.line in _OF_SUPPLIERS else None


def roles(rows: NetRows, role: str, customers: Sequence[str]) -> dict[str, str]:
    """`role` is SQL for that of each row's account. `customers` are so even where that says supplier."""
    sql, party = rows.sql, rows.columns["party"]
    if customers:
        listed = f"SELECT {sql.name('name')} FROM {sql.inline('c', ('name',), zip(customers))}"
        role = f"CASE WHEN {role} IS NOT NULL AND {party} IN ({listed}) THEN 'customer' ELSE {role} END"
    return {name: f"CASE WHEN {role} = '{name}' THEN {party} END" for name in ("customer", "supplier")}


def customers_in_costs(rows: NetRows, accounts: Sequence[Account]) -> list[str]:
    """Parties that are invoiced, and are never owed anything, but are named on the cost of what they bought."""
    if "party" not in rows.details:
        return []
    sql, party = rows.sql, rows.columns["party"]
    tests = [(_OF_CUSTOMERS, 1), (("cogs", "inventory"), 1), (("payables",), 0)]
    ever = " AND ".join(f"MAX(CASE WHEN {_on(rows, accounts, lines)} THEN 1 ELSE 0 END) = {n}" for lines, n in tests)
    each = sql.query({"party": party}, rows.source, [f"{party} IS NOT NULL"], grouped=1)
    return sorted(name for (name,) in sql.select(f"{each} HAVING {ever}"))


def has_purchases(rows: NetRows, accounts: Sequence[Account]) -> bool:
    if "party" not in rows.details or not any(account.line == "inventory" for account in accounts):
        return False
    columns = rows.columns
    where = [_on(rows, accounts, ("inventory",)), f"{columns[NET]} > 0", f"{columns['party']} IS NOT NULL"]
    return bool(rows.sql.select(f"{rows.sql.query({'found': '1'}, rows.source, where)} LIMIT 1"))


def cash_postings(rows: NetRows, banks: Mapping[int, str]) -> tuple[str, list[str]]:
    """Billed is not paid. A transfer is one amount, on one day, out of one account and into another."""
    sql, own = rows.sql, rows.columns
    source = f"{rows.source} JOIN {sql.inline('a', (NUMBER, 'name'), banks.items())} {sql.on('u', 'a', NUMBER)}"
    where = [f"{own[NET]} <> 0"]
    if len(banks) > 1:
        keys = {DATE: own[DATE], "size": f"ABS({own[NET]})"}
        keys |= {ENTITY: f"COALESCE({own[ENTITY]}, '')"} if ENTITY in own else {}
        cancels = f"SUM({own[NET]}) = 0 AND COUNT(DISTINCT {own[NUMBER]}) > 1"
        on = " AND ".join(f"{value} = {sql.of('t', name)}" for name, value in keys.items())
        source += f" LEFT JOIN ({sql.query(keys, source, grouped=len(keys))} HAVING {cancels}) AS t ON {on}"
        where.append(f"{sql.of('t', DATE)} IS NULL")
    columns = {DATE: own[DATE], "bank_account": sql.of("a", "name")}
    columns |= {name: own[name] for name in (ENTITY, CURRENCY, "party", SOURCE_COLUMN, ROW_COLUMN) if name in own}
    columns |= {"direction": f"CASE WHEN {own[NET]} > 0 THEN '{IN}' ELSE '{OUT}' END", "money": f"ABS({own[NET]})"}
    return sql.query(columns, source, where), list(columns)


def _on(rows: NetRows, accounts: Sequence[Account], lines: Sequence[str]) -> str:
    return rows.sql.among(rows.columns[NUMBER], [n for n, account in enumerate(accounts) if account.line in lines])
