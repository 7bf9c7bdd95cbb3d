"""A dataset is one logical table, and what is known of the files behind it and of its rows."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Literal

from milliner.frozen import Frozen
from milliner.sources.statements import Syntax
from milliner.sources.tables import Data, Table, Unavailable
from milliner.sources.views import with_views

SCHEMA = "datasets"

Relation = Literal["single", "parts", "overlapping", "versions", "snapshots", "cumulative", "entities"]
Kind = Literal["events", "ledger", "snapshots", "cumulative", "statement", "plan", "open items", "lookup"]
Reason = Literal["void", "memo", "balance", "pending"]


class Part(Frozen):
    """A file, a sheet or a database table behind a dataset."""

    origin: str
    file: str = ""
    sheet: str = ""
    folder: str = ""
    encoding: str = ""
    rows: int
    used: int
    """How many of its rows are in the dataset."""
    reason: str = ""
    """Why the rest are not."""
    first: date | None = None
    last: date | None = None
    as_at: date | None = None
    """The last day of the period that its name or its titles give."""
    label: str = ""
    """What its name adds, such as a region."""
    titles: tuple[str, ...] = ()


class Exclusion(Frozen):
    """Rows that stay in the dataset but are not money, such as cancelled orders."""

    column: str
    values: tuple[str, ...] = ()
    """As text, so "1" or "true" for a flag. With none, any value marks a row, as a date of cancellation does."""
    reason: Reason
    rows: int = 0

    def marks(self, sql: Syntax) -> str:
        """SQL that is true of these rows, and false of all others."""
        column = sql.name(self.column)
        listed = f" AND {sql.as_text(column)} IN ({', '.join(map(sql.literal, self.values))})" if self.values else ""
        return f"({column} IS NOT NULL{listed})"


class Direction(Frozen):
    """Two columns that are added to a list of transactions. Each is blank on the other's rows and on transfers."""

    money_out: str
    money_in: str
    basis: str
    """How they were told apart, as a sentence."""
    amount: str
    """The column that they were made from, or the first of two."""
    signed: str
    """SQL for a row's amount, negative for money out, whether or not it is a transfer."""
    mark: str | None = None
    """The column that says which way each row's amount went, where that amount has no sign."""
    inward: tuple[str, ...] = ()
    """Its values that mean money in."""
    sign: str | None = None
    """The sign of money out, where nothing else shows it."""
    account_names: tuple[str, ...] = ()
    """What people call the account itself: "card", "paypal"."""


class LeftOut(Frozen):
    """Rows of the files that are not rows of the dataset."""

    reason: str
    rows: int


class Check(Frozen):
    label: str
    passed: bool
    text: str


class Dataset(Table):
    """Rule: every-row-counts-once."""

    parts: tuple[Part, ...] = ()
    relation: Relation = "single"
    kind: Kind = "events"
    as_at: str | None = None
    """The column that tells snapshots apart. All of them are kept, so no sum may cross it."""
    entity: str | None = None
    """The column that holds what each file's name adds."""
    exclusions: tuple[Exclusion, ...] = ()
    direction: Direction | None = None
    left_out: tuple[LeftOut, ...] = ()
    checks: tuple[Check, ...] = ()

    @classmethod
    def of(cls, table: Table) -> "Dataset":
        return table if isinstance(table, Dataset) else Dataset.model_construct(**dict(table))

    def counted(self, dialect: str) -> str:
        """SQL that is true of the rows that count as money."""
        sql = Syntax(dialect)
        return " AND ".join(f"NOT {exclusion.marks(sql)}" for exclusion in self.exclusions) or "1 = 1"


class Assembly(Frozen):
    """The datasets of some sources, and how to make them from the sources' tables."""

    datasets: tuple[Dataset, ...]
    views: Mapping[str, str]
    """The SELECT of each dataset that is not simply one table."""
    passed_over: tuple[Unavailable, ...] = ()

    def apply(self, data: Data) -> Data:
        for connection in data.connections:
            names = [d.name for d in self.datasets if d.connection == connection and d.name in self.views]
            if names:
                data = with_views(data, connection, {(SCHEMA, name): self.views[name] for name in names})
        return replace(data, tables=self.datasets, passed_over=data.passed_over + self.passed_over)
