"""Net debits by account and date, in SQL, and the steps that consolidate and translate them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from milliner.books.extracts import CURRENCY, DATE, ENTITY
from milliner.books.model import ELIMINATIONS
from milliner.books.parts import NET, NUMBER, ViewPart, united
from milliner.books.sql import BooksSql
from milliner.sources.tables import Column


@dataclass(frozen=True)
class NetRows:
    """A SELECT of DATE, NUMBER, NET and its details, which goes by the alias `u`."""

    sql: BooksSql
    select: str
    details: Mapping[str, Column]

    @classmethod
    def of(cls, sql: BooksSql, parts: Sequence[ViewPart]) -> "NetRows":
        return cls(sql, *united(sql, parts))

    @property
    def columns(self) -> dict[str, str]:
        return {name: self.sql.of("u", name) for name in (DATE, NUMBER, NET, *self.details)}

    @property
    def source(self) -> str:
        return f"({self.select}) AS u"

    def eliminating(self, numbers: Sequence[int]) -> "NetRows":
        """Each entity keeps its own figures, and the whole is right because one more entity cancels these."""
        if not numbers or ENTITY not in self.details:
            return self
        sql, own = self.sql, self.columns
        opposite = own | {NET: f"-{own[NET]}", ENTITY: sql.as_text(sql.literal(ELIMINATIONS))}
        cancelled = sql.query(opposite, self.source, [sql.among(own[NUMBER], numbers)])
        return replace(self, select=f"{sql.query(own, self.source)} UNION ALL {cancelled}")

    def translated(self, rates: Mapping[tuple[str, int], Decimal]) -> "NetRows":
        """By currency and month. Rows with no rate are in the currency that the others are translated to."""
        if not rates or CURRENCY not in self.details:
            return self
        sql, columns = self.sql, self.columns
        table = sql.inline("x", (CURRENCY, "month", "rate"), ((*key, rate) for key, rate in rates.items()))
        on = f"UPPER(TRIM({columns.pop(CURRENCY)})) = {sql.of('x', CURRENCY)}"
        on += f" AND {sql.month(columns[DATE])} = {sql.of('x', 'month')}"
        columns[NET] = f"CAST({columns[NET]} * COALESCE({sql.of('x', 'rate')}, 1) AS DECIMAL(24, 4))"
        details = {name: column for name, column in self.details.items() if name != CURRENCY}
        return NetRows(sql, sql.query(columns, f"{self.source} LEFT JOIN {table} ON {on}"), details)
