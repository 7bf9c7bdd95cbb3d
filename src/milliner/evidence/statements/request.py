"""A request for a statement."""

from typing import Literal

from pydantic import Field

from milliner.books.model import StatementKind
from milliner.frozen import Frozen
from milliner.semantic.query import Filter


class StatementRequest(Frozen):
    statement: StatementKind
    period: str | None = Field(None, description="As in query. Leave out for the latest month.")
    compare: tuple[str, ...] = Field((), max_length=4, description="Any of budget, prior_year, prior_period.")
    by: str | None = Field(None, description="Columns: month, quarter, year, or a field such as department or entity.")
    depth: Literal["summary", "headings", "accounts"] = "accounts"
    filters: tuple[Filter, ...] = Field((), description="On account, department, entity, party and so on.")
