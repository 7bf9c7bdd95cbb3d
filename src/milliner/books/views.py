"""The views as questions see them: net debits, consolidated, translated, and described by the chart."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from milliner.books.exports import Export
from milliner.books.extracts import CURRENCY, DATE, ENTITY
from milliner.books.model import ELIMINATIONS, SCHEMA, Account, BooksView
from milliner.books.parts import NET, NUMBER, AccountNumbers, ViewPart, united
from milliner.books.sql import BooksSql, Constant
from milliner.books.vocabulary import BooksVocabulary
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN, Column, ColumnType, Grain, Table

CUSTOMER_LINES = ("revenue", "receivables", "other_operating_income")
SUPPLIER_LINES = ("cogs", "operating_expenses", "other_expenses", "payables", "inventory", "fixed_assets")
_SEPARATOR = " / "


@dataclass(frozen=True)
class Rows:
    """A SELECT of DATE, NUMBER, NET and its details."""

    sql: BooksSql
    select: str
    details: Mapping[str, Column]

    @classmethod
    def of(cls, sql: BooksSql, parts: Sequence[ViewPart]) -> "Rows":
        return cls(sql, *united(sql, parts))

    @property
    def columns(self) -> dict[str, str]:
        return {name: self.sql.of("u", name) for name in (DATE, NUMBER, NET, *self.details)}

    @property
    def source(self) -> str:
        return f"({self.select}) AS u"

    def eliminating(self, numbers: Sequence[int]) -> "Rows":
        """Each entity keeps its own figures, and the whole is right because one more entity cancels these."""
        if not numbers or ENTITY not in self.details:
            return self
        sql = self.sql
        opposite = self.columns | {NET: f"-{sql.of('u', NET)}", ENTITY: sql.as_text(sql.literal(ELIMINATIONS))}
        cancelled = sql.query(opposite, self.source, [sql.among(sql.of("u", NUMBER), numbers)])
        return replace(self, select=f"{sql.query(self.columns, self.source)} UNION ALL {cancelled}")

    def translated(self, rates: Sequence[Sequence[Constant]]) -> "Rows":
        """Each rate is a currency, a month and what to multiply by."""
        if not rates or CURRENCY not in self.details:
            return self
        sql = self.sql
        on = f"UPPER(TRIM({sql.of('u', CURRENCY)})) = {sql.of('x', CURRENCY)}"
        on += f" AND {sql.month(sql.of('u', DATE))} = {sql.of('x', 'month')}"
        columns = self.columns | {
            NET: f"CAST({sql.of('u', NET)} * COALESCE({sql.of('x', 'rate')}, 1) AS DECIMAL(24, 4))"
        }
        del columns[CURRENCY]
        source = f"{self.source} LEFT JOIN {sql.inline('x', (CURRENCY, 'month', 'rate'), rates)} ON {on}"
        return Rows(sql, sql.query(columns, source), {name: c for name, c in self.details.items() if name != CURRENCY})


@dataclass(frozen=True)
class ViewWriter:
    vocabulary: BooksVocabulary
    accounts: Sequence[Account]
    currency: str | None = None
    customers: Sequence[str] = field(default_factory=tuple)
    """Parties that are posted to costs, as the cost of a sale may be, and yet are not suppliers."""

    @cached_property
    def numbers(self) -> AccountNumbers:
        return {account: number for number, account in enumerate(self.accounts)}

    def described(self, rows: Rows, accounts: Sequence[Account], amount: str) -> tuple[dict[str, str], str]:
        """The columns of a view of accounts, and what they are selected from. `amount` is positive on its own side."""
        sql, chart = rows.sql, self._chart(accounts)
        cells = (
            [self.numbers[one], self.vocabulary.sign(one.line), *(values[n] for values in chart.values())]
            for n, one in enumerate(accounts)
        )
        source = f"{rows.source} JOIN {sql.inline('a', (NUMBER, 'sign', *chart), cells)} {sql.on('u', 'a', NUMBER)}"
        columns = {DATE: sql.of("u", DATE)} | {name: sql.of("a", name) for name in chart}
        columns |= {name: sql.of("u", name) for name in rows.details}
        if "party" in rows.details:
            columns |= self._parties(sql)
        return columns | {amount: f"{sql.of('u', NET)} * {sql.of('a', 'sign')}", NET: sql.of("u", NET)}, source

    def _chart(self, accounts: Sequence[Account]) -> dict[str, list[str | None]]:
        chart: dict[str, list[str | None]] = {
            "account": [one.name for one in accounts],
            "account_code": [one.code if one.code != one.name else None for one in accounts],
            "line": [self.vocabulary.lines[one.line].label for one in accounts],
            "account_type": [one.type for one in accounts],
            "heading": [next(iter(one.headings), None) for one in accounts],
            "subheading": [_SEPARATOR.join(one.headings[1:]) or None for one in accounts],
        }
        return {name: values for name, values in chart.items() if any(values)}

    def _parties(self, sql: BooksSql) -> dict[str, str]:
        """A party is a customer or a supplier by what it is posted to."""

        def on(lines: Sequence[str]) -> str:
            return sql.among(
                sql.of("a", "line"),
                [self.vocabulary.lines[line].label for line in lines if line in self.vocabulary.lines],
            )

        party = sql.of("u", "party")
        is_customer = sql.among(party, self.customers)
        return {
            "customer": f"CASE WHEN {on(CUSTOMER_LINES)} OR ({on(('cogs',))} AND {is_customer}) THEN {party} END",
            "supplier": f"CASE WHEN {on(SUPPLIER_LINES)} AND NOT {is_customer} THEN {party} END",
        }

    def view(
        self,
        role: str,
        exports: Sequence[Export],
        select: str,
        columns: Mapping[str, Column],
        grain: Grain | None = None,
    ) -> BooksView:
        """What had to be said of the tables that it reads must be said of it."""
        sql, tables = exports[0].sql, list({export.table.name: export.table for export in exports}.values())
        [(count,)] = sql.select(f"SELECT COUNT(*) FROM ({select}) AS v")
        shown = {name: column for name, column in columns.items() if name not in (SOURCE_COLUMN, ROW_COLUMN)}
        table = Table(
            name=role,
            path=(SCHEMA, role),
            connection=tables[0].connection,
            origin=" and ".join(table.origin for table in tables),
            fingerprint=hashlib.sha256(
                " ".join([select, *(table.fingerprint for table in tables)]).encode()
            ).hexdigest(),
            modified=max((table.modified for table in tables if table.modified), default=None),
            rows=count,
            columns=tuple(
                c.model_copy(update={"name": n} | ({"grain": grain} if n == DATE else {})) for n, c in shown.items()
            ),
            traced=SOURCE_COLUMN in columns,
            notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
            doubts=tuple(doubt.model_copy(update={"columns": ()}) for table in tables for doubt in table.doubts),
        )
        headers = {
            name: tuple(
                f"{table.name}.{column.name}" for table in tables if any(c.name == column.name for c in table.columns)
            )
            for name, column in shown.items()
        }
        return BooksView(
            role=role,
            sql=select,
            table=table,
            sources=tuple(one.name for one in tables),
            headers={name: found for name, found in headers.items() if found},
        )

    def money(self, name: str, made_from: Sequence[Column] = ()) -> Column:
        notes = tuple(dict.fromkeys(note for column in made_from for note in column.notes))
        doubt = next((column.ambiguity for column in made_from if column.ambiguity), None)
        return Column(name=name, type=ColumnType.DECIMAL, currency=self.currency, notes=notes, ambiguity=doubt)
