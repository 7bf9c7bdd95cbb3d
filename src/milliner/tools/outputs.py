"""What a tool call comes to. The journal keeps these whole; a model sees only a summary."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AliasChoices, ConfigDict, Field

from milliner.evidence.answers import Answer, Clarification
from milliner.evidence.artifacts import Artifact
from milliner.evidence.claims import Item
from milliner.evidence.packs import Pack, ReportSpec, Visual
from milliner.frozen import Frozen
from milliner.notes import Note, Notes
from milliner.registry.definitions import Stage
from milliner.registry.verdicts import Verdict
from milliner.semantic.catalog import Match
from milliner.semantic.query import Filter
from milliner.semantic.results import Choice, Heading, Refusal


class Found(Frozen):
    """New evidence. The executor numbers the artifacts, in this order."""

    kind: Literal["found"] = "found"
    artifacts: tuple[Artifact, ...]
    advice: str = ""
    """For the reasoner alone: what to do with it."""


class ChildRun(Frozen):
    """A run to start, under an id that is chosen beforehand."""

    run: str
    label: str
    outcome: str
    text: str
    agent: str | None = None
    filters: tuple[Filter, ...] = ()
    period: str | None = None
    audience: str | None = None


class HandedOff(Frozen):
    """Work for other runs. Once they have ended, what they `Returned` takes its place."""

    kind: Literal["handed_off"] = "handed_off"
    children: tuple[ChildRun, ...] = Field(validation_alias=AliasChoices("children", "errands"))
    dimensions: tuple[Heading, ...] = ()
    """Set if there is a child for each of their members."""
    notes: Notes = ()


class ChildResult(Frozen):
    """What one child came to. Its artifacts and claims go by the parent's ids."""

    run: str
    label: str
    problem: str | None = None
    file: str | None = None
    artifacts: tuple[str, ...] = ()
    table: str | None = None
    claims: tuple[Item, ...] = ()
    tokens: int = 0
    cost: Decimal = Decimal()


class Returned(Found):
    kind: Literal["returned"] = "returned"  # type: ignore[assignment]
    parts: tuple[ChildResult, ...]
    table: str | None = None
    """The artifact that is their main result."""
    notes: Notes = ()


class Described(Frozen):
    kind: Literal["described"] = "described"
    description: str
    matches: tuple[Match, ...] = ()
    has_documents: bool = False
    notes: Notes = ()
    """Sources that could not be opened, which any answer must disclose."""


class Asked(Frozen):
    kind: Literal["asked"] = "asked"
    clarification: Clarification


class Drafted(Frozen):
    """An answer that has passed its gates, and awaits review."""

    kind: Literal["drafted"] = "drafted"
    answer: Answer


class Checked(Frozen):
    """A review that passed. One that fails is `Refused`."""

    kind: Literal["checked"] = "checked"
    rules: tuple[str, ...] = ()
    notes: Notes = ()


class Proposed(Frozen):
    """A draft that waits for a person. Nothing in the run changes."""

    kind: Literal["proposed"] = "proposed"
    summary: str


class Checkpoint(Frozen):
    """A stage of a report has passed its exit check. With fresh context, the next stage is told only this."""

    kind: Literal["checkpoint"] = "checkpoint"
    stage: Stage
    next: Stage
    conclusions: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    suspicions: tuple[str, ...] = ()
    artifacts: tuple[str, ...] = ()
    spec: ReportSpec | None = Field(None, validation_alias=AliasChoices("spec", "commission"))
    """Release 0.1 stored it under its other name."""
    sections: Mapping[str, tuple[str, ...]] = {}
    """Each section that is going ahead, and its evidence so far."""
    gaps: Mapping[str, Note] = {}
    """By the section or source that each is about."""


class Drawn(Frozen):
    kind: Literal["drawn"] = "drawn"
    visual: Visual
    summary: str


class Composed(Frozen):
    kind: Literal["composed"] = "composed"
    pack: Pack
    summary: str


class Rendered(Frozen):
    """A finished file, and the pack as it stood when it was rendered."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    kind: Literal["painted"] = "painted"
    pack: Pack
    format: str
    content: bytes


class Refused(Frozen):
    kind: Literal["refused"] = "refused"
    verdict: Verdict
    choices: tuple[Choice, ...] = ()

    @classmethod
    def by(cls, rule: str, remedy: str, back_to: Stage | None = None) -> "Refused":
        return cls(verdict=Verdict.fail(remedy, rule=rule, back_to=back_to))

    @classmethod
    def of(cls, refusal: Refusal) -> "Refused":
        return cls(verdict=Verdict.fail(refusal.message, rule=refusal.rule), choices=refusal.choices)


Output = Annotated[
    Found
    | HandedOff
    | Returned
    | Described
    | Asked
    | Drafted
    | Checked
    | Checkpoint
    | Drawn
    | Composed
    | Rendered
    | Proposed
    | Refused,
    Field(discriminator="kind"),
]
