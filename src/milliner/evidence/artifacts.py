"""The immutable results that figures come from."""

import operator
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from milliner.evidence.statement_rows import Statement
from milliner.frozen import Frozen
from milliner.notes import Notes
from milliner.registry.definitions import ResultUnit
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Polarity, Unit
from milliner.semantic.qualifiers import Qualifier
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Heading, Member, Origin
from milliner.sources.documents import Passage

Role = Literal["value", "baseline", "change", "growth", "share", "effect", "rate", "mix"]
"""What a column says of its metric. An effect is a step of a bridge; rate and mix split that step."""
Standing = Literal["continuing", "new", "lost", "rest"]


class Measure(Frozen):
    metric: str
    label: str
    """The metric's label, as in a sentence: "Revenue"."""
    heading: str
    """The column's own, as in a table: "Revenue, Q2 2024"."""
    role: Role = "value"
    unit: Unit = Unit()
    polarity: Polarity = "neutral"
    what_if: bool = Field(False, exclude_if=operator.not_)
    synonyms: tuple[str, ...] = Field((), exclude_if=operator.not_)
    """What else the catalog calls it, so that a sentence can be read without the catalog."""
    parts: tuple[Heading, ...] = Field((), exclude_if=operator.not_)
    """For a ratio: its numerator and denominator."""


class Line(Frozen):
    members: tuple[Member, ...] = ()
    amounts: tuple[Amount, ...] = ()
    parts: Mapping[int, tuple[Amount, ...]] = Field({}, exclude_if=operator.not_)
    """The amounts of each ratio's parts, by its column."""
    standing: Standing = "continuing"
    """In a bridge: whether the member is in both periods or one, or the line gathers the rest."""


class Script(Frozen):
    kind: Literal["script"] = "script"
    id: str = ""
    task: str
    inputs: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """What its code calls its inputs, if not by their ids."""
    code: str
    notes: Notes = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.aliases or self.inputs


class Unvalidated(Frozen):
    """What a script returned. It holds no cells, so nothing can cite it. Validation puts a grid under its id."""

    kind: Literal["unvalidated"] = "unvalidated"
    id: str = ""
    script: Script
    returned: JsonValue
    notes: Notes = ()


class Calculation(Frozen):
    """A script, what it returned, and what that was held to."""

    script: Script
    returned: JsonValue
    units: Mapping[str, ResultUnit] = {}
    totals: Mapping[str, str] = {}
    what_if: bool = Field(False, exclude_if=operator.not_)
    tool: str | None = None
    approved_by: str | None = None


class Lineage(Frozen):
    query: Query | None = None
    sql: tuple[str, ...] = ()
    formula: str | None = None
    inputs: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    is_custom: bool = False
    """A script made it, or made one of its inputs."""
    calculation: Calculation | None = None


class Ranking(Frozen):
    column: int
    descending: bool


class Bridge(Frozen):
    """Marks a grid whose effects sum to its change. Its total holds the baseline, the value and that change."""

    by: Literal["member", "cause"]
    spread: Literal["concentrated", "even", "unexplained", "flat"] = "concentrated"
    tried: tuple[str, ...] = ()
    """The labels of the dimensions that were tried."""
    leaders: int = 1
    """How many of its first lines are the cause, when the change is concentrated."""
    within: str | None = None
    """The member of another bridge that this one looks inside."""
    weight: str | None = None
    """For a ratio: the label of its denominator, whose shares the mix is about."""


class Citation(Frozen):
    """Where an observation has a figure."""

    artifact: str
    row: int | None
    column: int
    is_size: bool = False
    """It goes without its sign, as after "over budget by"."""
    places: int | None = None


class Observation(Frozen):
    """A sentence that an analysis worded. Its figures are left as citations, which a claim fills."""

    code: str
    parts: tuple[str | Citation, ...]
    subject: str = ""
    """The account or member that it is about."""


class Grid(Frozen):
    """A table of cells. One without dimensions has a single line, which is also its total."""

    kind: Literal["grid"] = "grid"
    id: str = ""
    """Given by the executor: a1, a2 and so on."""
    dimensions: tuple[Heading, ...] = ()
    measures: tuple[Measure, ...] = ()
    lines: tuple[Line, ...] = ()
    total: Line | None = None
    groups: int = 0
    """How many lines there were before any limit."""
    truncated: bool = False
    ranking: Ranking | None = None
    period: Period | None = None
    baseline: str | None = None
    """What it is compared with, in words: "Q2 2024", "budget"."""
    is_against_plan: bool = False
    conditions: tuple[str, ...] = ()
    qualifiers: tuple[Qualifier, ...] = Field((), exclude_if=operator.not_)
    """How its conditions read in a sentence. One that has none follows "where"."""
    whole: str | None = None
    """What its shares are shares of, in words, if not its own total."""
    premise: Literal["rose", "fell"] | None = None
    """The direction that the question took for granted, which a change claim corrects if it is false."""
    bridge: Bridge | None = None
    statement: Statement | None = Field(None, exclude_if=operator.not_)
    observations: tuple[Observation, ...] = Field((), exclude_if=lambda observations: not observations)
    lineage: Lineage = Lineage()
    notes: Notes = ()

    @property
    def is_complete(self) -> bool:
        return not self.truncated and self.groups <= len(self.lines)

    @property
    def is_custom(self) -> bool:
        return self.lineage.is_custom

    def line(self, row: int | None) -> Line:
        """A line by its place, or the total for None."""
        if row is not None:
            return self.lines[row]
        return self.total or Line(amounts=(None,) * len(self.measures))

    def column(self, metric: str, role: Role = "value") -> int | None:
        return next((n for n, m in enumerate(self.measures) if (m.metric, m.role) == (metric, role)), None)


class Excerpt(Frozen):
    """Passages of the documents among the sources."""

    kind: Literal["excerpt"] = "excerpt"
    id: str = ""
    passages: tuple[Passage, ...]
    notes: Notes = ()


Artifact = Annotated[Grid | Excerpt | Script | Unvalidated, Field(discriminator="kind")]
