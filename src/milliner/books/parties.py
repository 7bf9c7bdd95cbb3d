"""What postings say of the people dealt with: who is a customer, what was bought for stock, and what was paid."""

from collections.abc import Sequence

from milliner.books.extracts import DATE, ENTITY
from milliner.books.parts import NET, NUMBER
from milliner.books.views import CUSTOMER_LINES, SUPPLIER_LINES, Rows, ViewWriter
from milliner.sources.tables import Column, ColumnType

IN, OUT = "Money in", "Money out"


def customers_in_costs(rows: Rows, writer: ViewWriter) -> list[str]:
    """Parties that are invoiced, are posted to costs too, and are never owed anything."""
    if "party" not in rows.details:
        return []
    sql, party = rows.sql, rows.sql.of("u", "party")
    ever = [
        f"MAX(CASE WHEN {_on(rows, writer, lines)} THEN 1 ELSE 0 END)"
        for lines in (CUSTOMER_LINES, SUPPLIER_LINES, ("payables",))
    ]
    parties = sql.query({"party": party}, rows.source, [f"{party} IS NOT NULL"], grouped=1)
    return sorted(name for (name,) in sql.select(f"{parties} HAVING {ever[0]} = 1 AND {ever[1]} = 1 AND {ever[2]} = 0"))


def has_purchases(rows: Rows, writer: ViewWriter) -> bool:
    if "party" not in rows.details or not any(account.line == "inventory" for account in writer.accounts):
        return False
    sql = rows.sql
    where = [_on(rows, writer, ("inventory",)), f"{sql.of('u', NET)} > 0", f"{sql.of('u', 'party')} IS NOT NULL"]
    return bool(sql.select(f"{sql.query({'found': '1'}, rows.source, where)} LIMIT 1"))


def cash_postings(rows: Rows, writer: ViewWriter) -> tuple[str, dict[str, Column]] | None:
    """Billed is not paid. A transfer is one amount, on one day, out of one account and into another."""
    sql, banks = rows.sql, [(n, account.name) for n, account in enumerate(writer.accounts) if account.line == "cash"]
    if not banks:
        return None
    net = sql.of("u", NET)
    source = f"{rows.source} JOIN {sql.inline('a', (NUMBER, 'name'), banks)} {sql.on('u', 'a', NUMBER)}"
    where = [f"{net} <> 0"]
    if len(banks) > 1:
        keys = {DATE: sql.of("u", DATE), "size": f"ABS({net})"}
        keys |= {ENTITY: f"COALESCE({sql.of('u', ENTITY)}, '')"} if ENTITY in rows.details else {}
        cancels = f"SUM({net}) = 0 AND COUNT(DISTINCT {sql.of('u', NUMBER)}) > 1"
        pairs = f"{sql.query(keys, source, grouped=len(keys))} HAVING {cancels}"
        source += f" LEFT JOIN ({pairs}) AS t ON " + " AND ".join(
            f"{value} = {sql.of('t', name)}" for name, value in keys.items()
        )
        where.append(f"{sql.of('t', DATE)} IS NULL")
    details = {
        name: column
        for name, column in rows.details.items()
        if name in (ENTITY, "currency", "party") or name.startswith("milliner_")
    }
    columns = {DATE: sql.of("u", DATE), "bank_account": sql.of("a", "name")} | {
        name: sql.of("u", name) for name in details
    }
    columns |= {"direction": f"CASE WHEN {net} > 0 THEN '{IN}' ELSE '{OUT}' END", "money": f"ABS({net})"}
    known = details | {"money": writer.money("money")}
    return sql.query(columns, source, where), {
        name: known.get(name) or Column(name=name, type=ColumnType.TEXT) for name in columns
    }


def _on(rows: Rows, writer: ViewWriter, lines: Sequence[str]) -> str:
    return rows.sql.among(
        rows.sql.of("u", NUMBER), [n for n, account in enumerate(writer.accounts) if account.line in lines]
    )
