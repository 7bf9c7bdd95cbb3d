"""What a section gives a report, and the register of kinds of section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import CellRef
from milliner.notes import Note
from milliner.reports.facts import Facts
from milliner.reports.specs import FindingSpec, KpiSpec, TableSpec, VisualSpec
from milliner.reports.template import SectionSpec
from milliner.semantic.results import Member

Spec = KpiSpec | FindingSpec | TableSpec | VisualSpec


@dataclass
class Content:
    """Its blocks, in reading order, and what it would have said in the lead of its tab or in a digest."""

    name: str
    blocks: list[Spec] = field(default_factory=list)
    lead: list[Item] = field(default_factory=list)
    highlights: list[Item] = field(default_factory=list)
    watch: list[Item] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def add(self, spec: type[Spec], **fields: object) -> None:
        """The first block's id is the section's name, and the others are numbered after it."""
        block_id = f"{self.name}-{len(self.blocks) + 1}" if self.blocks else self.name
        self.blocks.append(spec.model_validate({"id": block_id, **fields}))


Builder = Callable[[SectionSpec, Facts, Content], None]


@dataclass(frozen=True)
class SectionKind:
    build: Builder
    needs: tuple[str, ...]
    """The fields that a section of this kind must set."""
    tools: tuple[str, ...]
    """Those that it calls, beyond the ones that every report has."""


KINDS: dict[str, SectionKind] = {}
DIGESTS = ("highlights", "watch")
"""Kinds with no builder: each gathers the list of that name from all other sections."""


def section(*needs: str, tools: tuple[str, ...] = ()) -> Callable[[Builder], Builder]:
    def register(build: Builder) -> Builder:
        KINDS[build.__name__] = SectionKind(build, needs, tools)
        return build

    return register


def where_of(ref: CellRef) -> dict[str, Member]:
    members = () if ref.row is None else ref.grid.lines[ref.row].members
    return {heading.name: member for heading, member in zip(ref.grid.dimensions, members, strict=False)}


def change_of(ref: CellRef) -> Item:
    kind = "change" if ref.has("change") else "level"
    return Item.model_validate({"kind": kind, "artifact": ref.grid.id, "metric": ref.metric, "where": where_of(ref)})


def observations_of(grids: Iterable[Grid]) -> list[Item]:
    return [Item(kind="observations", artifact=grid.id) for grid in grids if grid.observations]
