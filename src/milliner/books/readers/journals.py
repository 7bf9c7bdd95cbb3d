"""Makes postings of journals, where one date serves several lines or one row holds both sides."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.books.exports import DATES, NUMBERS, TEXT, Export
from milliner.books.readers.amount_columns import Amount
from milliner.books.sql import money
from milliner.naming import stems_of
from milliner.notes import warning
from milliner.sources.statements import union
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN, Column, ColumnType

_JOURNALS = frozenset({"journal", "entry", "transaction", "voucher"})


def with_its_journals(lines: Export, exports: Sequence[Export]) -> Export:
    """A database keeps the date and the narrative on the journal that its lines refer to."""
    if lines.date or not (lines.find("account_code") or lines.find("account") or lines.is_declared):
        return lines
    for journals in (one for one in exports if one.date and one.table.connection == lines.table.connection):
        if (keys := _keys_between(lines, journals)) and _is_unique(journals, keys[1]):
            return _joined(lines, journals, *keys)
    return lines


def with_a_row_for_each_side(export: Export) -> Export:
    """A row may name the account that is debited and the one that is credited, beside one amount."""
    sql, debited, credited = export.sql, export.find("debit_account"), export.find("credit_account")
    amounts = [c for c in export.columns if c.type in NUMBERS and export.vocabulary.amounts.all(c.name) == {"plain"}]
    if not (debited and credited) or len(amounts) != 1 or export.is_declared:
        return export
    kept = [column for column in export.table.columns if column not in (debited, credited, *amounts)]
    names = [*(column.name for column in kept), *(SOURCE_COLUMN, ROW_COLUMN) * export.table.traced]
    shared, amount = {name: sql.name(name) for name in names}, amounts[0]
    selects = (
        sql.query(shared | {"account": sql.text(side), amount.name: f"{sign}{sql.amount(amount)}"}, export.source)
        for side, sign in ((debited, ""), (credited, "-"))
    )
    sided = export.reshaped(union(selects), (*kept, Column(name="account", type=ColumnType.TEXT), amount))
    return replace(sided, mapping=export.mapping.model_copy(update={"positive": "debit"}))


def with_dates_carried_down(export: Export, key: str, amount: Amount) -> Export:
    """A printed journal dates only its first line. That is the reading if every day then balances."""
    assert export.date is not None
    sql, day = export.sql, export.sql.name(export.date.name)
    undated = [*export.counted, f"{day} IS NULL", f"{amount.sql} <> 0"]
    [(count, size)] = sql.select(
        sql.query({"n": "COUNT(*)", "size": f"SUM(ABS({amount.sql}))"}, export.source, undated)
    )
    if not count:
        return export
    if sql.dialect == "duckdb":
        carried = replace(export, joined=_carried(export, key))
        days = sql.query({"day": day}, carried.source, [*export.counted, f"{amount.sql} <> 0"], grouped=1)
        if not sql.select(f"{days} HAVING {day} IS NULL OR ABS(SUM({amount.sql})) > 0.005 LIMIT 1"):
            return carried
    text = f"{export.table.origin}: {count:,} postings, of {money(size):,.2f}, have no date and are in no figure."
    notes = (*export.table.notes, warning("undated-rows", text))
    return replace(export, table=export.table.model_copy(update={"notes": notes}))


def _carried(export: Export, key: str) -> str:
    """A line with no date and no account is the journal's own total."""
    assert export.date is not None
    sql, day = export.sql, export.sql.name(export.date.name)
    shared = dict.fromkeys(
        filter(None, (export.date, export.find("document"), export.find("type"), export.find("party")))
    )
    numbered = f"SELECT *, COUNT({day}) OVER (ROWS UNBOUNDED PRECEDING) AS journal_number FROM {export.source}"
    values = ", ".join(
        f"COALESCE({name}, MAX({name}) FILTER ({day} IS NOT NULL) OVER (PARTITION BY journal_number)) AS {name}"
        for name in (sql.name(column.name) for column in shared)
    )
    return f"(SELECT * REPLACE ({values}) FROM ({numbered}) WHERE {day} IS NOT NULL OR {key} <> '') AS journal_lines"


def _joined(lines: Export, journals: Export, many: Column, one: Column) -> Export:
    sql, own = lines.sql, {column.name.casefold() for column in lines.table.columns}
    voids = journals.table.exclusions
    wanted = [c for c in journals.columns if c.type in (*DATES, *TEXT) or any(c.name == void.column for void in voids)]
    added = [column for column in wanted if column.name.casefold() not in own and column != one]
    columns = ", ".join(["l.*", *(sql.of("j", column.name) for column in added)])
    join = f"{lines.source} AS l LEFT JOIN {journals.source} AS j ON {sql.of('l', many.name)} = {sql.of('j', one.name)}"
    kept = tuple(void for void in voids if any(column.name == void.column for column in added))
    lines = replace(lines, table=lines.table.model_copy(update={"exclusions": lines.table.exclusions + kept}))
    return lines.reshaped(f"SELECT {columns} FROM {join}", (*lines.table.columns, *added))


def _keys_between(lines: Export, journals: Export) -> tuple[Column, Column] | None:
    declared = [(key.column, key.references) for key in lines.table.foreign_keys if key.table == journals.table.name]
    named = [(column.name, name) for column in lines.all("document") for name in (column.name, "id")]
    is_journals = not _JOURNALS.isdisjoint(stems_of(journals.table.name))
    pairs = ((lines.named(many), journals.named(one)) for many, one in (*declared, *named) if is_journals)
    return next(((many, one) for many, one in pairs if many and one and many.type == one.type), None)


def _is_unique(export: Export, column: Column) -> bool:
    [(count,)] = export.sql.select(f"SELECT COUNT(DISTINCT {export.sql.name(column.name)}) FROM {export.source}")
    return bool(count == export.table.rows)
