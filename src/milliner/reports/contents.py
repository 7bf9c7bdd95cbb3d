"""What a section gives a report, and the register of kinds of section."""

from collections.abc import Callable
from dataclasses import dataclass, field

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
KINDS: dict[str, Builder] = {}
DIGESTS = ("highlights", "watch")
"""Kinds with no builder: each gathers the list of that name from all other sections."""


def section(builder: Builder) -> Builder:
    KINDS[builder.__name__] = builder
    return builder


def where_of(spot: CellRef) -> dict[str, Member]:
    members = () if spot.row is None else spot.grid.lines[spot.row].members
    return {heading.name: member for heading, member in zip(spot.grid.dimensions, members, strict=False)}


def change_of(spot: CellRef) -> Item:
    kind = "change" if spot.has("change") else "level"
    return Item.model_validate({"kind": kind, "artifact": spot.grid.id, "metric": spot.metric, "where": where_of(spot)})
