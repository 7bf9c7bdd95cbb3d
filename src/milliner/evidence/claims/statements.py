"""What a statement comes to, in a sentence or two above its table."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Literal

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.changes import judgement
from milliner.evidence.claims.items import ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import format_amount, format_member, inline
from milliner.evidence.sentences import Figure, Sentence, figure_at
from milliner.evidence.statement_rows import Statement
from milliner.semantic.catalog import Unit

Parts = tuple[str | Figure, ...]
_AMOUNT = "amount"
_MOST_FLOWS = 3
_FEW_CHECKS = {1: "their one check", 2: "both of their checks"}


@claim("statement")
def statement(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    grid = renderer.evidence.grid(item.artifact)
    if grid.statement is None:
        raise Unfounded(f"{grid.id} is not a statement. Use a table item, or call the statement tool.")
    for parts in _Headline(grid, grid.statement, renderer.rounded).sentences():
        yield Sentence(parts=parts, artifact=grid.id)


class _Headline:
    def __init__(self, grid: Grid, shown: Statement, rounded: bool) -> None:
        self._grid, self._shown, self._rounded = grid, shown, rounded
        self._column = grid.column(_AMOUNT)
        self._title = f"{shown.title}{proviso(grid)}"

    def sentences(self) -> Iterator[Parts]:
        kind = self._shown.kind
        if kind == "checks":
            return self._checks()
        if kind == "transactions":
            return self._transactions()
        if self._column is None or (kind.startswith("aged") and self._shown.row("total") is None):
            return iter([(f"{self._title}.",)])
        return {"profit_and_loss": self._profit, "balance_sheet": self._balance, "cash_flow": self._cash}.get(
            kind, self._ageing
        )()

    def _profit(self) -> Iterator[Parts]:
        result = "a net loss" if self._is_negative("profit") else "a net profit"
        revenue = (", on revenue of ", self._figure("revenue")) if self._shown.row("revenue") is not None else ()
        yield f"{self._title}: {result} of ", self._figure("profit", sign="none"), *revenue, "."
        yield from self._comparisons("profit", "The result")

    def _balance(self) -> Iterator[Parts]:
        equity = (" and equity ", self._figure("equity")) if self._shown.row("equity") is not None else ()
        yield (
            f"{self._title}: assets were ",
            self._figure("total_assets"),
            ", liabilities ",
            self._figure("total_liabilities"),
            *equity,
            ".",
        )

    def _cash(self) -> Iterator[Parts]:
        verb = "fell" if self._is_negative("cash_movement") else "rose"
        change = (f"{self._title}: cash {verb} by ", self._figure("cash_movement", sign="none"))
        yield *change, ", from ", self._figure("opening_cash"), " to ", self._figure("closing_cash"), "."
        yield (
            f"Operating activities {'used' if self._is_negative('operating') else 'brought in'} ",
            self._figure("operating", sign="none"),
            ".",
        )
        yield from self._largest_flows()

    def _largest_flows(self) -> Iterator[Parts]:
        rows = [(row.key, line) for row, line in zip(self._shown.rows, self._grid.lines, strict=True) if row.level]
        sizes = {
            (key, line.members[0]): abs(Decimal(str(line.amounts[self._column or 0]))) for key, line in rows if key
        }
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_FLOWS]
        items = [(f"{inline(str(label))} (", self._figure(key), ")") for key, label in largest]
        if len(items) == _MOST_FLOWS:
            yield "The largest items were ", *items[0], ", ", *items[1], " and ", *items[2], "."

    def _ageing(self) -> Iterator[Parts]:
        late = self._grid.column("overdue")
        overdue = (", of which ", self._figure("total", late), " was overdue") if late is not None else ()
        yield f"{self._title}: ", self._figure("total"), " was owed", *overdue, "."

    def _transactions(self) -> Iterator[Parts]:
        grid = self._grid
        if not grid.lines:
            yield (f"{self._title}: there are none.",)
            return
        count = "there is one" if grid.groups == 1 else f"there are {grid.groups:,}"
        total = (", coming to ", figure_at(grid, None, 0, rounded=self._rounded)) if grid.total else ()
        yield f"{self._title}: {count}", *total, "."
        row = max(range(len(grid.lines)), key=lambda n: abs(Decimal(str(grid.lines[n].amounts[0]))))
        cells = {
            h.name.rpartition(".")[2]: format_member(m, h)
            for m, h in zip(grid.lines[row].members, grid.dimensions, strict=True)
            if m
        }
        cells["date"] = format_amount(date.fromisoformat(cells["date"]), Unit(kind="date"))
        about = ", ".join(cells[name] for name in ("date", "party") if name in cells) + (
            f': "{cells["memo"]}"' if "memo" in cells else ""
        )
        yield (
            "It is " if grid.groups == 1 else "The largest is ",
            figure_at(grid, row, 0, rounded=self._rounded),
            f" ({about}).",
        )

    def _checks(self) -> Iterator[Parts]:
        failed = [line.members for line in self._grid.lines if line.members[1] != "Passed"]
        count = len(self._grid.lines)
        yield (
            f"{len(failed)} of {count} checks on the books failed."
            if failed
            else f"The books pass {_FEW_CHECKS.get(count, f'all {count} checks')}.",
        )
        yield from ((f"Failed: {inline(str(title))}. {detail}",) for title, _, detail in failed)

    def _comparisons(self, key: str, subject: str) -> Iterator[Parts]:
        grid, row = self._grid, self._shown.row(key)
        for column, measure in enumerate(grid.measures):
            change = grid.line(row).amounts[column]
            if measure.role == "change" and measure.metric.startswith(_AMOUNT) and isinstance(change, Decimal):
                against = grid.measures[column - 1].heading.removeprefix("Total, ")
                against = f"the {inline(against)}" if against.isalpha() else against
                verdict = judgement(change, "up")
                gap = (self._figure(key, column, "none"), f" {verdict} than") if verdict else ("the same as",)
                yield f"{subject} is ", *gap, f" {against} (", self._figure(key, column - 1), ")."

    def _figure(self, key: str, column: int | None = None, sign: Literal["minus", "none"] = "minus") -> Figure:
        place = (self._column or 0) if column is None else column
        return figure_at(self._grid, self._shown.row(key), place, sign=sign, rounded=self._rounded)

    def _is_negative(self, key: str) -> bool:
        amount = self._figure(key).amount
        return isinstance(amount, Decimal) and amount < 0
