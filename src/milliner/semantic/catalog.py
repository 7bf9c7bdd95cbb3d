"""The names that a question may use, and what each means."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Literal

from milliner.books.model import Books
from milliner.decisions import Doubt
from milliner.frozen import Frozen
from milliner.notes import Notes
from milliner.semantic.calendars import Calendar
from milliner.semantic.query import Filter
from milliner.sources.tables import Ambiguity, ColumnType, Grain

Polarity = Literal["up", "down", "neutral"]
"""Which way is better."""
UnitKind = Literal["money", "ratio", "points", "count", "number", "date"]


class Unit(Frozen):
    kind: UnitKind = "number"
    currency: str | None = None


class Role(StrEnum):
    KEY = "key"  # identifies a row here or elsewhere; never summed
    NAME = "name"  # what people call the row: a customer's name, an album's title
    CATEGORY = "category"  # worth grouping by
    TEXT = "text"  # free text, addresses, phone numbers
    TIME = "time"
    MEASURE = "measure"


class Field(Frozen):
    """A column. Any field can be listed, filtered on or grouped by."""

    name: str
    """`table.column`, both in snake case."""
    table: str
    column: str
    """Its name in the source."""
    label: str
    type: ColumnType
    role: Role
    unit: Unit = Unit()
    synonyms: tuple[str, ...] = ()
    distinct: int | None = None
    blanks: int = 0
    values: tuple[str, ...] = ()
    """Every value, when there are few."""
    is_flag: bool = False
    """It holds whole numbers, and only 0 and 1."""
    is_narrative: bool = False
    """It is a statement's text for each transaction, in which a name stands among other words."""
    variants: bool = False
    """Some of its values differ only in case or spaces."""
    per: str | None = None
    """The key, such as an order number, that has one value of it on all of its rows."""
    void: tuple[str, ...] = ()
    """Its values that say that a row came to nothing, such as Cancelled."""
    status_of: tuple[str, ...] | None = None
    """For the status of only a part of the row, as a policy's claim is: the fields of that part."""
    accounts: tuple[str, ...] | None = None
    """For a running balance: the fields that tell its accounts apart. Each account's last balance is carried on."""
    currency: str | None = None
    """The field that says which currency its amounts are in, where that is not its table's."""
    copy_of: str | None = None
    """For a name that stands beside an id: the field of the looked-up table that it repeats."""
    identity: str | None = None
    """For a name that several things share: the field that tells them apart."""
    grain: Grain | None = None
    """For a date whose values stand for whole months, quarters or years."""
    rivals: tuple[str, ...] = ()
    """For a table's date that was inferred without a clear sign, the labels of its other dates."""
    zoned: bool = False
    first: date | None = None
    last: date | None = None
    groups: Mapping[str, tuple[Filter, ...]] = {}
    """For a field that the catalog defines: each member, and the rows that belong to it. The first match wins."""
    otherwise: str | None = None
    """The member for rows in no group."""
    secret: bool = False
    """It looks like a password or token, so its values are never profiled or searched."""
    scale: int = 1
    """1000 when the source states it in thousands. Inferred metrics multiply it out."""
    ambiguity: Ambiguity | None = None
    notes: Notes = ()

    @property
    def short(self) -> str:
        return self.name.partition(".")[2]


class Sides(Frozen):
    """Rows of one table that are unlike, as income and costs are."""

    field: str
    credits: tuple[str, ...]
    """The field's members on one side, which no sum may mix with others. With none, each member stands alone."""
    signed: bool = False
    """The sides have opposite signs, so their sum is a net figure after all."""
    exempt: tuple[str, ...] = ()
    """The fields that hold one side only, as debits do, and may be summed over all of the rows."""


VOID = "cancelled, void or failed"


class Uncounted(Frozen):
    """Rows that are left out of amounts of money, unless a query filters or groups by their field."""

    rows: Filter
    reason: str
    """What they are, to follow "rows that are": "void", "transfers between own accounts"."""


class Entity(Frozen):
    """A table, as the catalog knows it."""

    name: str
    label: str
    """What its rows are, in the plural: "order details"."""
    path: tuple[str, ...]
    """Its qualified name in SQL."""
    connection: str
    origin: str
    fingerprint: str
    rows: int
    synonyms: tuple[str, ...] = ()
    key: str | None = None
    """The field that is unique to each row."""
    display: tuple[str, ...] = ()
    """The fields that name a row for a person."""
    time: str | None = None
    """The field that dates its rows. It may be in a table that this one looks up."""
    fresh_within_days: int | None = None
    is_kept_fresh: bool = False
    """A catalog file sets its freshness, so it is no one-off export."""
    currency: str | None = None
    """The field that says which currency each row's amounts are in."""
    total_flag: str | None = None
    """The source column that marks a report's own subtotal lines; they count only when `line` names them."""
    line: str | None = None
    scenario: str | None = None
    """Set when every row is a plan rather than an actual: "budget", "forecast"."""
    scenario_field: str | None = None
    """The field that tells actual rows from planned ones, which no sum may mix."""
    sides: Sides | None = None
    as_at: str | None = None
    """The field that tells snapshots apart. Every figure, count and list is of the last snapshot in its period."""
    exclusions: tuple[Uncounted, ...] = ()
    stands_alone: bool = False
    """Its rows are events of their own and no document's lines, so no status of what they look up holds for them."""
    is_secondary: bool = False
    """A pivot table, a dashboard, an extract or the raw copy of a cleaned table. Other tables' columns come first."""
    doubts: tuple[Doubt, ...] = ()
    traced: bool = False
    """Its SQL also has `SOURCE_COLUMN` and `ROW_COLUMN`."""
    notes: Notes = ()

    @property
    def subject(self) -> str:
        """What it is about, to put before "data": "orders", or "payroll" for a table of "payroll rows"."""
        return self.label.removesuffix(" rows")


class Join(Frozen):
    """A lookup from many rows to one, checked against the data."""

    many: str
    one: str
    determines: tuple[str, ...] | None = None
    """Set when the key repeats in the lookup table: the only fields of it that the key determines."""
    also: tuple[tuple[str, str], ...] = ()
    """For a key of several columns: each further pair, as `many` and `one`."""


class Metric(Frozen):
    name: str
    label: str
    formula: str
    """See `semantic.formulas`: `sum(sales.amount)`, `gross_profit / revenue`, `closing(cash.balance)`."""
    tables: tuple[str, ...]
    """The tables whose rows it aggregates."""
    filters: tuple[Filter, ...] = ()
    unit: Unit = Unit()
    polarity: Polarity = "neutral"
    synonyms: tuple[str, ...] = ()
    concept: str | None = None
    """The vocabulary's name for what it measures, such as "revenue" for a column called Sales."""
    scenario: str | None = None
    """Set on a plan rather than an actual: "budget", "forecast"."""
    plans: str | None = None
    """The actual metric that such a plan is for."""
    assumption: str | None = None
    """What was inferred, stated in every answer that uses it."""
    unavailable: str | None = None
    """Why this data cannot give it. It is in the catalog so that asking for it is refused with that reason."""


class Rates(Frozen):
    """A table of exchange rates: an amount times `rate` is that amount in `to`."""

    currency: str
    rate: str
    time: str | None = None
    to: str


class Match(Frozen):
    """Words of a question that are, or nearly are, a value in the data."""

    phrase: str
    field: str
    value: str
    exact: bool = True


class Wording(Frozen):
    label: str | None = None
    synonyms: tuple[str, ...] = ()


class Catalog(Frozen):
    entities: Mapping[str, Entity]
    fields: Mapping[str, Field]
    metrics: Mapping[str, Metric]
    joins: tuple[Join, ...] = ()
    calendar: Calendar = Calendar()
    rates: Rates | None = None
    books: Books | None = None
    wordings: Mapping[str, Wording] = {}
    """The labels and synonyms that a team wrote, by their place in its file: "metrics.revenue", "tables.orders"."""

    @cached_property
    def _by_table(self) -> Mapping[str, list[Field]]:
        tables: dict[str, list[Field]] = {name: [] for name in self.entities}
        for field in self.fields.values():
            tables[field.table].append(field)
        return tables

    def fields_of(self, table: str) -> list[Field]:
        return self._by_table[table]

    def concept(self, name: str) -> Metric | None:
        """The actual metric that measures a concept of the vocabulary."""
        actuals = (metric for metric in self.metrics.values() if not metric.scenario and not metric.unavailable)
        return next((metric for metric in actuals if metric.concept == name), None)
