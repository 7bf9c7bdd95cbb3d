"""Lays figures out as a statement: items under headings, subtotals of them, and a column for each comparison."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Literal

from milliner.books.model import Account
from milliner.evidence.artifacts import Grid, Line, Measure, Role
from milliner.evidence.grids import RATIO, difference, growth
from milliner.evidence.statement_rows import Statement, StatementRow
from milliner.evidence.statements.queries import StatementQueries
from milliner.naming import capitalised
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Polarity, Unit
from milliner.semantic.results import Amount, Heading

AMOUNT = "amount"
Amounts = Mapping[str, Decimal]
"""By account, or by whatever else the items are."""
Terms = Sequence[tuple[int | None, int]]


@dataclass(frozen=True)
class Baseline:
    compare: str
    label: str
    amounts: Amounts
    is_plan: bool = False


@dataclass(frozen=True)
class StatementColumn:
    name: str
    heading: str
    amounts: Amounts
    baselines: Sequence[Baseline] = ()


@dataclass(frozen=True)
class _Row:
    label: str
    row: StatementRow
    items: Mapping[str, int] = field(default_factory=dict)
    """What it is the sum of, with their signs, unless that is other rows."""


@dataclass
class StatementLayout:
    queries: StatementQueries
    columns: Sequence[StatementColumn]
    rows: list[_Row] = field(default_factory=list)

    def has(self, item: str) -> bool:
        return any(
            amounts.get(item) for c in self.columns for amounts in (c.amounts, *(b.amounts for b in c.baselines))
        )

    def heading(self, label: str, level: int = 0) -> None:
        self.rows.append(_Row(label, StatementRow(kind="heading", level=level)))

    def item(self, label: str, items: Mapping[str, int], level: int = 0, **described: object) -> int:
        self.rows.append(_Row(label, StatementRow.model_validate({"level": level, **described}), items))
        return len(self.rows) - 1

    def total(
        self,
        label: str,
        terms: Terms,
        key: str | None,
        level: int = 0,
        kind: Literal["subtotal", "result"] = "subtotal",
        polarity: Polarity = "neutral",
    ) -> int:
        own = tuple((row, sign) for row, sign in terms if row is not None)
        self.rows.append(_Row(label, StatementRow(kind=kind, level=level, key=key, polarity=polarity, terms=own)))
        return len(self.rows) - 1

    def section(
        self,
        label: str,
        key: str,
        accounts: Sequence[Account],
        sign: int,
        level: int = 0,
        polarity: Polarity = "neutral",
    ) -> int | None:
        """The row of its total, or None if it has nothing. `sign` turns net debits into what is shown."""
        shown = [account for account in accounts if self.has(account.name)]
        depth = self.queries.request.depth
        if not shown:
            return None
        if depth == "summary" or (depth == "headings" and not any(account.headings for account in shown)):
            return self.item(label, {account.name: sign for account in shown}, level, key=key, polarity=polarity)
        self.heading(label, level)
        rows = list(self._grouped(shown, 0, sign, level + 1, polarity))
        return self.total(f"Total {label.lower()}", [(row, 1) for row in rows], key, level, polarity=polarity)

    def grid(self, title: str, period: Period | None, unit: Unit, first: str = "Line") -> Grid:
        queries, measures, cells = self.queries, [], []
        for column in self.columns:
            for measure, amounts in self._measures(column, unit):
                measures.append(measure)
                cells.append(amounts)
        lines = tuple(
            Line(members=(row.label,), amounts=tuple(column[n] for column in cells)) for n, row in enumerate(self.rows)
        )
        baselines = self.columns[-1].baselines
        return Grid(
            dimensions=(Heading(name="line", label=first),),
            measures=tuple(measures),
            lines=lines,
            groups=len(lines),
            period=period,
            baseline=baselines[0].label if baselines else None,
            is_against_plan=bool(baselines) and baselines[0].is_plan,
            qualifiers=queries.results[0].qualifiers if queries.results else (),
            conditions=queries.results[0].conditions if queries.results else (),
            statement=Statement(kind=queries.request.statement, title=title, rows=tuple(row.row for row in self.rows)),
            lineage=queries.lineage,
            notes=queries.notes,
        )

    def _grouped(
        self, accounts: Sequence[Account], depth: int, sign: int, level: int, polarity: Polarity
    ) -> Iterator[int]:
        def heading(account: Account) -> str | None:
            return account.headings[depth] if len(account.headings) > depth else None

        headings = {heading(account) for account in accounts}
        places = {heading(account) or account.name: n for n, account in reversed(list(enumerate(accounts)))}
        for name, group in groupby(
            sorted(accounts, key=lambda a: places[heading(a) or a.name]),
            key=lambda a: heading(a) or (a.name if a.name in headings else None),
        ):
            members = list(group)
            if name is None:
                yield from (
                    self.item(a.name, {a.name: sign}, level, account=a.name, polarity=polarity) for a in members
                )
            elif self.queries.request.depth == "headings":
                yield self.item(name, {account.name: sign for account in members}, level, polarity=polarity)
            else:
                self.heading(name, level)
                rows = list(self._grouped(members, depth + 1, sign, level + 1, polarity))
                yield self.total(f"Total {name}", [(row, 1) for row in rows], None, level, polarity=polarity)

    def _measures(self, column: StatementColumn, unit: Unit) -> Iterator[tuple[Measure, Sequence[Amount]]]:
        def measure(name: str, role: Role, heading: str, own: Unit = unit) -> Measure:
            return Measure(metric=name, label=column.heading, heading=heading, role=role, unit=own)

        values, is_alone = self._added(column.amounts), len(self.columns) == 1
        yield measure(column.name, "value", column.heading), values
        for place, baseline in enumerate(column.baselines):
            name, before = f"{column.name}_{baseline.compare}" if place else column.name, self._added(baseline.amounts)
            prefix = "" if is_alone else f"{column.heading}, "
            word = "variance" if baseline.is_plan else "change"
            word += (
                f" on {baseline.label}"
                if sum(other.is_plan == baseline.is_plan for other in column.baselines) > 1
                else ""
            )
            yield measure(name, "baseline", capitalised(prefix + baseline.label)), before
            yield measure(name, "change", capitalised(prefix + word)), list(map(difference, values, before))
            if is_alone:
                yield measure(name, "growth", capitalised(f"{word} %"), RATIO), list(map(growth, values, before))

    def _added(self, amounts: Amounts) -> list[Decimal | None]:
        cells: list[Decimal | None] = []
        for row in self.rows:
            parts = [sign * amounts.get(item, Decimal()) for item, sign in row.items.items()]
            parts += [sign * (cells[other] or Decimal()) for other, sign in row.row.terms]
            cells.append(None if row.row.kind == "heading" else sum(parts, Decimal()) + 0)
        return cells
