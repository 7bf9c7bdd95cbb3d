"""What a reasoner may put in an answer, and what every kind of claim is worded with."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from milliner.evidence.artifacts import Grid, Measure, Role
from milliner.evidence.collection import Evidence, Unfounded, find_metric, find_rows
from milliner.evidence.formats import during, format_member, inline, member_name
from milliner.evidence.sentences import Figure, Sentence, figure_at
from milliner.frozen import Frozen
from milliner.naming import capitalised
from milliner.semantic.compiler.binding.units import with_article
from milliner.semantic.qualifiers import Qualifier, qualifying
from milliner.semantic.results import Member

_AFTER_THE_HEAD = (
    r" (?:of|per|over|less|plus|minus|times|with|where|that|for|by|to|from|in|on|divided|as|between) "
    r"| (?:sold|won|lost|paid|\w{3,}ed)\b(?= (?:where|with|for|in) |$)"
)


class Slot(Frozen):
    artifact: str | None = Field(None, description="Defaults to the item's.")
    metric: str | None = None
    where: Mapping[str, Member] = {}
    show: Role = Field("value", description="Which of the metric's columns.")


class Item(Frozen):
    kind: Literal[
        "sentence", "level", "breakdown", "change", "variance", "share", "rank", "driver", "table", "statement",
        "status", "quotation", "observations", "commentary", "gap", "decline",
    ]  # fmt: skip
    artifact: str | None = None
    metric: str | None = Field(None, description="Defaults to the artifact's first.")
    where: Mapping[str, Member] = Field({}, description="One member of each dimension. Leave out for the total.")
    text: str = Field("", max_length=1000, description="For sentence, quotation, commentary, gap and decline.")
    slots: Mapping[str, Slot] = Field({}, max_length=24, description="The cell for each {name} in the text.")

    @property
    def is_prose(self) -> bool:
        return self.kind in ("commentary", "gap", "decline")

    @property
    def artifacts(self) -> list[str]:
        return [name for name in (self.artifact, *(slot.artifact for slot in self.slots.values())) if name]

    def renumbered(self, ids: Mapping[str, str]) -> "Item":
        """For another run, whose reader has not seen the question that a sentence's own words answered."""
        slots = {n: s.model_copy(update={"artifact": ids.get(s.artifact or "")}) for n, s in self.slots.items()}
        text = "" if self.kind == "sentence" else self.text
        return self.model_copy(update={"artifact": ids.get(self.artifact or ""), "slots": slots, "text": text})


@dataclass(frozen=True)
class CellRef:
    """One metric on one line of a grid."""

    grid: Grid
    row: int | None
    metric: str
    rounded: bool = False

    def has(self, role: Role) -> bool:
        column = self.grid.column(self.metric, role)
        return column is not None and self.grid.line(self.row).amounts[column] is not None

    def column(self, role: Role = "value") -> int:
        column = self.grid.column(self.metric, role)
        if column is None:
            raise Unfounded(f"{self.grid.id} holds no {role} for {self.metric}. {REMEDIES.get(role, '')}".strip())
        return column

    def figure(self, role: Role = "value", sign: Literal["minus", "both", "none"] = "minus") -> Figure:
        return figure_at(self.grid, self.row, self.column(role), sign=sign, rounded=self.rounded)

    @property
    def label(self) -> str:
        return next(measure.label for measure in self.grid.measures if measure.metric == self.metric)

    @property
    def measure(self) -> Measure:
        """As a column of another grid, headed by the metric's name."""
        return self.grid.measures[self.column()].model_copy(update={"heading": self.label})

    @property
    def members(self) -> str:
        """Whom the line is about, apart from its period: "West", "Year 2019"."""
        if self.row is None:
            return ""
        pairs = zip(self.grid.lines[self.row].members, self.grid.dimensions, strict=True)
        return ", ".join(member_name(member, heading) for member, heading in pairs if not heading.captions)

    @property
    def when(self) -> str:
        """The line's own period if it has one, or else the grid's. Empty, or with a space before it."""
        for member, heading in zip(self.grid.line(self.row).members, self.grid.dimensions, strict=False):
            if heading.captions:
                return f" {'on' if heading.name == 'day' else 'in'} {format_member(member, heading)}"
        return f" {during(self.grid.period)}" if self.grid.period else ""

    @property
    def subject(self) -> str:
        """Everything that limits the figure: "Revenue for West and Retail in 2024"."""
        return self.label + proviso(self.grid, self.when, self.members, self.counted or "")

    @property
    def opening(self) -> str:
        """Its subject, to start a sentence."""
        return self.name + self.subject.removeprefix(self.label)

    @property
    def name(self) -> str:
        """Its label, to start a sentence: "Project cost" for "Project Cost", and "The average price"."""
        name = inline(self.label) if self.label.istitle() else self.label
        return capitalised(name) if with_article(name) == inline(name) else f"The {name[:1].lower()}{name[1:]}"

    @property
    def counted(self) -> str | None:
        """What it is a number of, if its name says: "orders"."""
        things = inline(self.label).removeprefix("number of ")
        column = self.grid.column(self.metric)
        is_a_count = column is not None and self.grid.measures[column].unit.kind == "count" and self.was != "would be"
        return (
            things
            if is_a_count and (things != inline(self.label) or (things.isalpha() and self.was == "were"))
            else None
        )

    @property
    def was(self) -> str:
        if any(measure.what_if for measure in self.grid.measures if measure.metric == self.metric):
            return "would be"
        head = re.split(_AFTER_THE_HEAD, self.label.lower())[0]
        is_one_figure = with_article(head) != head
        return "were" if not is_one_figure and head.endswith("s") and not head.endswith(("ss", "us")) else "was"

    def says(self, *parts: str | Figure) -> Sentence:
        return Sentence(parts=tuple(part for part in parts if part != ""), artifact=self.grid.id)


REMEDIES: Mapping[Role, str] = {
    "baseline": "Query again with `compare`.",
    "change": "Query again with `compare`.",
    "share": "Call derive with operation share.",
    "effect": "Call explain_change.",
}


def proviso(grid: Grid, when: str = "", members: str = "", things: str = "", *, of_lines: bool = False) -> str:
    """All that limits a figure, to follow its name: " for West in 2024 where discount is above 20%".

    A line's own members stand for any condition that picked them.
    """
    worded = {qualifier.condition: qualifier for qualifier in grid.qualifiers}
    qualifiers = [worded.get(condition) or Qualifier.plain(condition) for condition in grid.conditions]
    if members or of_lines:
        shown = {heading.label for heading in grid.dimensions}
        qualifiers = [each for each in qualifiers if each.field not in shown and not each.picks_lines]
    return qualifying(qualifiers, when, members=members, things=things)


@dataclass(frozen=True)
class ClaimRenderer:
    """Words items from a run's evidence. A report rounds its amounts; an answer gives them whole."""

    evidence: Evidence
    rounded: bool = False

    def refs(self, item: Item) -> list[CellRef]:
        grid = self.evidence.grid(item.artifact)
        metric = find_metric(grid, item.metric)
        return [CellRef(grid, row, metric, self.rounded) for row in find_rows(grid, item.where)]

    def word(self, item: Item) -> list[Sentence]:
        """Raises `Unfounded` if the evidence does not support the claim."""
        return list(CLAIMS[item.kind](item, self))


Wording = Callable[[Item, ClaimRenderer], Iterable[Sentence]]
CLAIMS: dict[str, Wording] = {}


def claim(*kinds: str) -> Callable[[Wording], Wording]:
    def register(wording: Wording) -> Wording:
        CLAIMS.update(dict.fromkeys(kinds, wording))
        return wording

    return register
