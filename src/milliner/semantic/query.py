"""A request for data, in the catalog's names. This is all that a reasoner can say; it never writes SQL."""

from typing import Literal

from pydantic import Field

from milliner.frozen import Frozen
from milliner.sources.tables import Grain

Scalar = str | bool | int | float
Operator = Literal[
    "is", "is_not", "gt", "gte", "lt", "lte", "between",
    "contains", "not_contains", "starts_with", "ends_with", "blank", "not_blank",
]  # fmt: skip


class Filter(Frozen):
    field: str
    op: Operator = "is"
    values: tuple[Scalar, ...] = Field((), description="Any may match. For a date field, dates or periods.")
    than: str | None = Field(None, description="Compare with an overall figure instead of values, such as avg(price).")
    than_filters: tuple["Filter", ...] = ()
    alternatives: tuple["Filter", ...] = Field((), description="A row is kept too if it meets any of these instead.")


class Related(Frozen):
    """Keeps rows that have, or lack, a matching row in another table."""

    table: str
    of: str | None = Field(None, description="Match rows of the same member, such as customer, in any table.")
    exists: bool = True
    filters: tuple[Filter, ...] = ()
    period: str | None = None


class Order(Frozen):
    by: str
    descending: bool = True


class Query(Frozen):
    metrics: tuple[str, ...] = Field(
        (),
        description="Metric names, or formulas over names: avg(price), max(f), min(f), median(f), count(table), "
        "distinct(f), sum(price * quantity), revenue - freight. With none, rows of `dimensions` are listed.",
    )
    dimensions: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = Field((), description="On rows; all must hold.")
    having: tuple[Filter, ...] = Field((), description="On each group's metrics; `field` is a metric.")
    has: tuple[Related, ...] = ()
    period: str | None = Field(
        None, description="2025, 2025-Q2, 2025-06, FY2025, 2025-01-01..2025-03-15, last quarter, year to date."
    )
    time: str | None = Field(None, description="The date field, if not the table's usual one.")
    grain: Grain | None = None
    compare: str | None = Field(None, description="prior_period, prior_year, a period, or a scenario such as budget.")
    order: tuple[Order, ...] = ()
    limit: int | None = Field(None, ge=1)
    distinct: bool = Field(False, description="In a listing, drop repeated rows.")
    summary: Literal["count", "average"] | None = Field(
        None, description="Give only how many groups there are, or each metric's average over the periods of `grain`."
    )
