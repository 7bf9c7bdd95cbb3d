"""The one interface that every reasoner has: a brief in, an action out."""

import operator
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Protocol

from pydantic import Field

from milliner.errors import MillinerError
from milliner.frozen import Frozen
from milliner.notes import Note
from milliner.registry.definitions import Effort, Tier
from milliner.sources.fencing import CHARACTERS_PER_TOKEN
from milliner.tools.outputs import Output

__all__ = [
    "Action",
    "Attempt",
    "Brief",
    "ModelTurn",
    "NextAction",
    "Reasoner",
    "Tier",
    "ToolSchema",
    "Usage",
    "WindowFull",
]


class Action(Frozen):
    tool: str
    arguments: Mapping[str, Any] = {}


class ToolSchema(Frozen):
    name: str
    description: str
    parameters: Mapping[str, Any]


class ModelTurn(Frozen):
    """An earlier action of the model's own, and what came of it."""

    action: Action
    outcome: str
    reply: str | None = None
    """The user's own words, if the action was a question."""


class Attempt(Frozen):
    """An action by anyone, its typed output, and the user's reply if it was a question."""

    action: Action
    output: Output
    reply: str | None = None


class Brief(Frozen):
    """In the order sent: what changes least comes first, so that provider caches hit."""

    tools: tuple[ToolSchema, ...] = ()
    instructions: str = ""
    request: str
    turns: tuple[ModelTurn, ...] = ()
    step: str = ""
    """The hat to wear now, and what is left of the budget."""
    tier: Tier = "standard"
    effort: Effort | None = None
    max_output_tokens: int = 16_000
    attempts: tuple[Attempt, ...] = ()
    """For the built-in planner, which reads outputs whole where a model reads their summaries."""

    @property
    def tokens(self) -> int:
        """An estimate: providers count differently, and each reports its own figure afterwards."""
        return len(self.model_dump_json(exclude={"attempts"}).encode()) // CHARACTERS_PER_TOKEN


class Usage(Frozen):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal | None = None
    """In US dollars. None when the model has no known price."""


class NextAction(Frozen):
    reasoner: str
    action: Action | None
    fault: str | None = None
    """Why there is no action, worded for the model's next try. It never repeats what the model wrote."""
    was_cut_off: bool = Field(False, exclude_if=operator.not_)
    """The reply reached `max_output_tokens`."""
    usage: Usage = Usage()
    assumptions: tuple[Note, ...] = ()
    """What the built-in planner took for granted. They become gaps of whatever the action finds."""


class WindowFull(MillinerError):
    """The brief does not fit the model's context window."""


class Reasoner(Protocol):
    def decide(self, brief: Brief) -> NextAction: ...
