"""How the built-in planner works through a job: as a script that yields an action and is sent what came of it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from milliner.memory.recall import Memories
from milliner.notes import Cause, Note
from milliner.reasoners.interface import Action, Attempt, Brief, NextAction
from milliner.semantic.session import DataSession

PLANNER = "built-in planner"
CANNOT_ANSWER = Cause(code="cannot-answer")
Result = TypeVar("Result")
Script = Generator[NextAction, Attempt, Result]


@dataclass(frozen=True)
class Job:
    request: str
    session: DataSession
    tools: frozenset[str]
    memories: Memories = field(default_factory=lambda: Memories(""))
    has_model: bool = False


def call(tool: str, *, assuming: tuple[Note, ...] = (), **arguments: Any) -> NextAction:
    action = Action(tool=tool, arguments=to_jsonable_python(arguments))
    return NextAction(reasoner=PLANNER, action=action, assumptions=assuming)


def fields(value: BaseModel) -> dict[str, Any]:
    """A value as arguments, without its defaults."""
    return value.model_dump(mode="json", exclude_defaults=True)


def decline(reason: str, cause: Cause = CANNOT_ANSWER) -> NextAction:
    return call("answer", items=[{"kind": "decline", "text": reason}], cause=cause)


class BuiltInPlanner:
    """Keeps nothing that the journal lacks: after a crash or a pause, the script is played the same attempts again."""

    def __init__(self, script: Callable[[Job], Script[None]], job: Job) -> None:
        self._script = script(job)
        self._wanted: NextAction | None = None
        self._seen = 0

    def decide(self, brief: Brief) -> NextAction:
        wanted = self._wanted or next(self._script)
        for attempt in brief.attempts[self._seen :]:
            if wanted.action and _essence(attempt.action) == _essence(wanted.action):
                wanted = self._after(attempt)
        self._wanted, self._seen = wanted, len(brief.attempts)
        return wanted

    def _after(self, attempt: Attempt) -> NextAction:
        try:
            return self._script.send(attempt)
        except StopIteration:
            return decline("I could not reach an answer that passes its checks.", Cause(code="checks-failed"))


def _essence(action: Action) -> tuple[str, dict[str, Any]]:
    """A stored run may have made the same call without its cause, reading or suggestions."""
    return action.tool, {**action.arguments, "cause": None, "reading": None, "suggestions": None}
