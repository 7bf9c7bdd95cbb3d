"""A table as the readers see it: which of its columns play which part, and what its titles say."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from milliner.books.model import LedgerMapping
from milliner.books.sql import BooksSql
from milliner.books.titles import TitleDates, company_in, dates_in
from milliner.books.vocabulary import BooksVocabulary, without_remark
from milliner.datasets.model import Dataset
from milliner.naming import Phrase, stems_of
from milliner.sources.files.words import names_identifier
from milliner.sources.tables import Column, ColumnType

ACTUAL = "actual"
DATES = (ColumnType.DATE, ColumnType.TIMESTAMP)
NUMBERS = (ColumnType.INTEGER, ColumnType.DECIMAL)
LABELS = (ColumnType.TEXT, ColumnType.INTEGER)
TEXT = (ColumnType.TEXT,)
_WEEKS, _YEARS = 53, range(1990, 2100)


@dataclass(frozen=True)
class Export:
    table: Dataset
    sql: BooksSql
    vocabulary: BooksVocabulary
    mapping: LedgerMapping = field(default_factory=LedgerMapping)
    is_declared: bool = False
    """A catalog file says that it is a ledger."""
    joined: str | None = None
    """What its rows are selected from, if they are joined to those of another table."""
    only: str | None = None
    """A condition that picks out the rows to read, such as one printed total, in place of those that count."""
    lists: tuple["Export", ...] = field(default=(), compare=False, repr=False)
    """The tables beside it, which may give the names of its codes."""
    first_month: int | None = None
    """Of the financial year, if that is known before it is read."""

    def reshaped(self, select: str, columns: Iterable[Column]) -> "Export":
        """With other rows in place of its own."""
        table = self.table.model_copy(update={"columns": tuple(columns)})
        return replace(self, table=table, joined=f"({select}) AS reshaped")

    @property
    def headlines(self) -> list[str]:
        """Everything that names the report."""
        return [*self.table.titles, self.table.sheet, self.table.name]

    @cached_property
    def columns(self) -> list[Column]:
        """Its own, without those that the layers below worked out."""
        added = {self.table.total_flag, *(column.name for column in self.table.columns if column.made_from)}
        added |= {self.table.entity} if self._is_split_by_year else set()
        return [column for column in self.table.columns if column.name not in added]

    @property
    def _is_split_by_year(self) -> bool:
        """Files that follow one another in time, whatever they are called, are not those of different companies."""
        parts = sorted(self.table.parts, key=lambda part: str(part.first))
        return all(one.last and other.first and one.last < other.first for one, other in pairwise(parts))

    @cached_property
    def _headers(self) -> Mapping[Phrase, Column]:
        return {stems_of(text): c for c in reversed(self.columns) for text in (without_remark(c.name), c.name)}

    def all(self, part: str, types: Iterable[ColumnType] = LABELS) -> list[Column]:
        """The columns whose headers say that they play this part, the likeliest first."""
        found = (self._headers.get(stems_of(header)) for header in self.vocabulary.books.columns.get(part, ()))
        return list(dict.fromkeys(column for column in found if column and column.type in types))

    def find(
        self, part: str, types: Iterable[ColumnType] = LABELS, taken: Iterable[Column | None] = ()
    ) -> Column | None:
        used = list(taken)
        return next((column for column in self.all(part, types) if column not in used), None)

    def named(self, name: str | None) -> Column | None:
        return next((column for column in self.table.columns if column.name == name), None)

    @cached_property
    def date(self) -> Column | None:
        dates = [
            column for column in self.columns if column.type in DATES and column not in self.all("due_date", DATES)
        ]
        lone = dates[0] if len(dates) == 1 else None
        return self.named(self.mapping.date) or self.find("date", DATES) or self.named(self.table.as_at) or lone

    @cached_property
    def numbered_periods(self) -> list[Column]:
        """Columns such as Period and Year, which say when a row is but are not its date."""
        found = self.all("period_number")
        return [
            c
            for c in found
            if c.type == ColumnType.TEXT or all(0 <= n <= _WEEKS or n in _YEARS for n in self.distinct(c))
        ]

    @cached_property
    def labels(self) -> list[Column]:
        """Those that hold no amounts, though they may hold numbers."""
        named = [c for part in ("entity", "department", "document", "party", "bare_code") for c in self.all(part)]
        return [*named, *self.numbered_periods, *(column for column in self.columns if names_identifier(column.name))]

    @property
    def source(self) -> str:
        return self.joined or self.sql.name(*(self.table.path or (self.table.name,)))

    @property
    def counted(self) -> list[str]:
        """Conditions that leave out its printed totals, and rows such as cancelled ones."""
        if self.only:
            return [self.only]
        totals = [f"NOT {self.sql.name(self.table.total_flag)}"] if self.table.total_flag else []
        voids = [one for one in self.table.exclusions if one.reason != "balance"]
        return totals + [f"NOT {exclusion.marks(self.sql)}" for exclusion in voids]

    def distinct(self, column: Column, most: int = 100) -> list[Any]:
        """Its values, or the first `most` and one more."""
        name = self.sql.name(column.name)
        rows = self.sql.query({"v": name}, self.source, [*self.counted, f"{name} IS NOT NULL"], grouped=1)
        return sorted(value for (value,) in self.sql.select(f"{rows} LIMIT {most + 1}"))

    @cached_property
    def reports(self) -> set[str]:
        """The kinds of report that its titles name, or else its own name does."""
        company = self.company or "\0"
        titled = {kind for title in self.table.titles for kind in self._kinds(title.replace(company, ""))}
        return (titled - {"accounts"}) or self._kinds(self.table.name) | self._kinds(self.table.sheet)

    @cached_property
    def scenario(self) -> str | None:
        """The plan that all of it is. A report of budget against actuals is none."""
        if self.mapping.scenario:
            return None if self.mapping.scenario == ACTUAL else self.mapping.scenario
        titles = [title.replace(self.company or "\0", "") for title in self.table.titles]
        for texts in (titles, [self.table.name, self.table.sheet]):
            if found := {name for text in texts for name in self.vocabulary.scenarios.all(text)}:
                return None if ACTUAL in found else min(found)
        return None

    @cached_property
    def company(self) -> str | None:
        return company_in(self.table.titles, self.vocabulary)

    @cached_property
    def dates(self) -> TitleDates | None:
        return dates_in(self.table.titles) or dates_in([self.table.sheet]) or dates_in([self.table.name])

    @cached_property
    def scale(self) -> int | None:
        return self.mapping.scale or self.vocabulary.scale_in(" ".join(self.table.titles))

    def _kinds(self, text: str) -> set[str]:
        return self.vocabulary.reports.parsed(stems_of(text))[0]
