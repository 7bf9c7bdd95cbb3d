"""Books opened from files, and what the real engine says of them."""

from dataclasses import dataclass
from datetime import date
from textwrap import dedent

from milliner.evidence.artifacts import Grid
from milliner.evidence.statements import StatementRequest, statement
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal, Result
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.tables import ReadOptions

TODAY = date(2026, 12, 8)


@dataclass(frozen=True)
class OpenedBooks:
    session: DataSession

    @property
    def books(self):
        return self.session.catalog.books

    @property
    def lines(self):
        return {account.name: account.line for account in self.books.accounts}

    @property
    def failed(self):
        return [check.code for check in self.books.checks if not check.passed]

    def run(self, metric, period=None, by=None, compare=None, **where):
        filters = tuple(Filter(field=field, values=(value,)) for field, value in where.items())
        dimensions = (by,) if by else ()
        return self.session.engine.run(
            Query(metrics=(metric,), period=period, dimensions=dimensions, filters=filters, compare=compare)
        )

    def result(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert isinstance(result, Result), result
        return result

    def value(self, *arguments, **options):
        [row] = self.result(*arguments, **options).rows
        return float(row.values[0])

    def by(self, metric, by, period=None):
        return {row.members[0]: float(row.values[0]) for row in self.result(metric, period, by).rows}

    def against(self, metric, plan, period=None, **where):
        [row] = self.result(metric, period, compare=plan, **where).rows
        return float(row.values[0]), float(row.baseline[0])

    def refusal(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert isinstance(result, Refusal), result
        return result

    def warnings(self, *arguments, **options):
        return [note.code for note in self.result(*arguments, **options).notes if note.level == "warning"]

    def statement(self, kind, **request):
        grid = statement(self.session.engine, StatementRequest(statement=kind, **request))
        assert isinstance(grid, Grid), grid
        return grid


def opened(source, authored=None, today=TODAY, **options):
    return OpenedBooks(DataSession([str(source)], ReadOptions(), shipped_vocabulary(), authored, today, **options))


def books_in(folder, authored=None, today=TODAY, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(dedent(text).strip("\n") + "\n", encoding="utf-8")
    return opened(folder, authored, today)


def subtotals(grid, column=0):
    return {row.key: line.amounts[column] for row, line in zip(grid.statement.rows, grid.lines, strict=True) if row.key}
