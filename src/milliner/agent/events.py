"""What a journal holds. These types are a stored format: add to them, with defaults, and never change them."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from milliner.decisions import Decision
from milliner.evidence.answers import Answer
from milliner.evidence.packs import PackOptions
from milliner.frozen import Frozen
from milliner.memory.recall import Recall
from milliner.reasoners.interface import NextAction
from milliner.registry.access import Access
from milliner.registry.definitions import Budget, Stage, Tier
from milliner.semantic.query import Filter
from milliner.sources.tables import ReadOptions
from milliner.store.versions import Version
from milliner.tools.outputs import Output

Actor = Literal["planner", "model", "platform"]


class Request(Frozen):
    text: str
    sources: tuple[str, ...]
    today: date
    user: str
    thread: str | None = None
    options: ReadOptions = ReadOptions.model_construct()
    catalog: str | None = None
    """The text of the team's catalog file, so that a later edit does not reach this run."""
    model: str | None = None
    tool_calls: bool = True
    agent: str | None = Field(None, exclude_if=lambda agent: agent is None)
    out: str | None = None
    """The file to write once the run is delivered."""
    format: str | None = None
    """In place of `out`: a report is rendered in this format, and stays in the journal."""
    outcome: str | None = None
    """Set by a command that names it, in place of routing."""
    period: str | None = None
    audience: str | None = None
    pack: PackOptions | None = Field(None, exclude_if=lambda pack: pack is None)
    folder: str | None = Field(None, exclude_if=lambda folder: folder is None)
    """With `format`: where to write the report, under a name made of its company, title and period."""
    access: Access = Access.model_construct()
    parent: str | None = Field(None, exclude_if=lambda parent: parent is None)
    filters: tuple[Filter, ...] = Field((), exclude_if=lambda filters: not filters)
    """The member that a workflow narrows a report to."""
    decides: bool = Field(True, exclude_if=lambda decides: decides)
    """Its user's replies to doubts about the data hold for the whole tenant, and not for that user alone."""


class Admitted(Frozen):
    kind: Literal["admitted"] = "admitted"
    at: datetime
    request: Request
    agent: str
    outcome: str
    routed_by: str
    versions: Mapping[str, Version]
    skill_versions: Mapping[str, str] = Field({}, exclude_if=lambda versions: not versions)
    """What each of its agent's skills gives as its own `version`."""
    models: Mapping[Tier, str]
    tools: tuple[str, ...]
    recall: Recall = Recall.model_construct()
    decisions: tuple[Decision, ...] = Field((), exclude_if=lambda decisions: not decisions)
    budget: Budget | None = Field(None, exclude_if=lambda budget: budget is None)
    """A child's share, in place of its agent's."""


class Decided(Frozen):
    kind: Literal["decided"] = "decided"
    actor: Actor
    stage: Stage
    hat: str | None = None
    tier: Tier | None = None
    brief_tokens: int = 0
    window_tokens: int = 0
    """The room that the brief had."""
    overflowed: bool = False
    """The brief did not fit the model's window."""
    decision: NextAction


class Executed(Frozen):
    kind: Literal["executed"] = "executed"
    output: Output


class Replied(Frozen):
    kind: Literal["replied"] = "replied"
    text: str


class Delivered(Frozen):
    kind: Literal["delivered"] = "delivered"
    answer: Answer


class Failed(Frozen):
    """Any later event takes the run up again."""

    kind: Literal["failed"] = "failed"
    message: str
    invalid_input: bool = False
    cancelled: bool = Field(False, exclude_if=lambda cancelled: not cancelled)
    """Nothing takes a cancelled run up again."""


Event = Annotated[Admitted | Decided | Executed | Replied | Delivered | Failed, Field(discriminator="kind")]


def encode(event: Event) -> bytes:
    return event.model_dump_json().encode()


def decode(stored: bytes) -> Event:
    return _adapter().validate_json(stored)


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
