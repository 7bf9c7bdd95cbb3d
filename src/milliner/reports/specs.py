"""What a reasoner says to build a report. It points at cells, and every label comes from the cell."""

from collections.abc import Mapping

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from milliner.evidence.artifacts import Role
from milliner.evidence.claims import Item
from milliner.evidence.packs import MOST_ROWS, Density, Emphasis, VisualKind
from milliner.frozen import Frozen
from milliner.semantic.results import Member

ID = r"^[a-z][a-z0-9_-]{0,79}$"
LONGEST_TITLE = 200


class Pointer(Frozen):
    """One metric on one line, in artifacts that differ only in period or comparison."""

    artifacts: tuple[str, ...] = Field(min_length=1, max_length=6)
    metric: str | None = None
    where: Mapping[str, Member] = {}


class KpiSpec(Pointer):
    id: str = Field(pattern=ID)


class FindingSpec(Frozen):
    id: str = Field(pattern=ID, description="A new finding, or one to add to.")
    title: str = Field("", max_length=LONGEST_TITLE)
    items: tuple[Item, ...] = Field(max_length=40)
    brief: bool = Field(False, description="Only the first sentence of each claim.")
    replace: bool = False


class RowSpec(Pointer):
    emphasis: Emphasis = "line"
    label: SkipJsonSchema[str] = ""
    """The built-in planner's name for the row. A model's is ignored."""


class TableSpec(Frozen):
    id: str = Field(pattern=ID)
    title: str = Field("", max_length=LONGEST_TITLE)
    artifact: str | None = Field(None, description="Show this whole, in place of `rows`.")
    rows: tuple[RowSpec, ...] = Field((), max_length=MOST_ROWS)
    roles: tuple[Role, ...] = ("value", "baseline", "change", "growth")
    # These are the built-in planner's. A model's are ignored.
    exact: SkipJsonSchema[bool] = False
    as_statement: SkipJsonSchema[bool] = False
    most: SkipJsonSchema[int | None] = None
    stacked: SkipJsonSchema[tuple[str, ...]] = ()
    detail: SkipJsonSchema[str | None] = None
    takeaway: SkipJsonSchema[Item | None] = None


class VisualSpec(Frozen):
    id: str = Field(pattern=ID)
    kind: VisualKind
    artifact: str
    title: str = Field("", max_length=LONGEST_TITLE)
    metric: str | None = None
    most: int | None = Field(None, ge=1, description="Draw only the first lines.")
    takeaway: SkipJsonSchema[Item | None] = None

    @property
    def prose(self) -> list[str]:
        return [self.title]


class TabSpec(Frozen):
    title: str = Field(min_length=1, max_length=60)
    blocks: tuple[str, ...] = Field(max_length=60, description="Ids of KPIs, findings, charts and tables, or gaps.")
    summary: tuple[Item, ...] | None = Field(None, max_length=6, description="Its lead. Leave out to keep it.")
    density: Density = "compact"
