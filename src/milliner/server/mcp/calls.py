"""The tools that start and follow runs, and the way from any other call to a step of a run."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from pydantic import Field

from milliner.agent.state import Run
from milliner.errors import InvalidInput, MillinerError
from milliner.frozen import Frozen
from milliner.reasoners.interface import Action
from milliner.runs.admission import LONGEST_REQUEST
from milliner.runs.external import ExternalRunState, is_external, take_turn
from milliner.runs.requests import PACK_REQUEST
from milliner.server.mcp.hosts import Host, Order

RunId = Annotated[str, Field(pattern=r"^[0-9A-Za-z-]{1,64}$")]
Words = Annotated[str, Field(min_length=1, max_length=LONGEST_REQUEST)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Today = Annotated[date, Field(ge=date(1900, 1, 1), lt=date(3000, 1, 1))]

_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_locking = threading.Lock()


class StartedCall(NamedTuple):
    """A call's run is known at once. The rest may take longer than a client will wait."""

    run_id: str
    finish: Callable[[], ExternalRunState]


class McpCall(Frozen):
    """A subclass's docstring is its tool's description."""

    def start(self, host: Host) -> StartedCall:
        raise NotImplementedError


class QuestionCall(McpCall):
    question: Words = Field(description="The user's own words.")
    thread: Name | None = Field(None, description="Any name. Questions that share it may follow up on each other.")
    agent: Name | None = Field(None, description="Only if the user names one.")
    today: Today | None = Field(None, description='The day that "last quarter" counts from.')

    @property
    def order(self) -> Order:
        return {"text": self.question, "thread": self.thread, "agent": self.agent, "today": self.today}


class Ask(QuestionCall):
    """Have Milliner answer a question about the business's data, with every figure from stored evidence.
    Pass its figures and gaps on as they are. If it declines, try begin."""

    def start(self, host: Host) -> StartedCall:
        return _carried_on(host, host.start(self.order, "html"))


class Begin(QuestionCall):
    """Work out an answer yourself. Gives a run_id, the catalog and any evidence so far. Then call query and the
    other tools with that run_id, one at a time, and end with answer."""

    def start(self, host: Host) -> StartedCall:
        return _step(host, host.admit(self.order).id)


class PackCall(McpCall):
    """Build the management pack for a period. Gives its key figures, and where the file is."""

    period: Name | None = Field(None, description="Such as 2025-06. By default, the latest complete month.")
    audience: Name | None = Field(None, description="board, leadership or department.")
    format: Literal["html", "pdf", "xlsx", "pptx"] = "html"
    agent: Name | None = Field(None, description="Only if the user names one.")
    today: Today | None = None

    def start(self, host: Host) -> StartedCall:
        order = {"text": PACK_REQUEST, "outcome": "pack", **self.model_dump(exclude={"format"})}
        return _carried_on(host, host.start(order, self.format))


class OfRun(McpCall):
    run_id: RunId


class ReplyCall(OfRun):
    """Give the user's answer to the question that a run paused on. Ask them: never choose for them."""

    answer: Words = Field(description="One of the options, its number, or the user's own words.")

    def start(self, host: Host) -> StartedCall:
        if not is_external(host.load(self.run_id)):
            return _carried_on(host, host.reply(self.run_id, self.answer))
        with host.runner_for(self.run_id) as (runner, run):
            return _step(host, runner.note_reply(run.id, self.answer).id)


class GetRun(OfRun):
    """Wait for a run that is still going, and get its answer, or the result of your last step."""

    def start(self, host: Host) -> StartedCall:
        return StartedCall(host.load(self.run_id).id, partial(self._latest, host))

    def _latest(self, host: Host) -> ExternalRunState:
        with _lock_of(self.run_id):
            run = host.load(self.run_id)
        if is_external(run) and run.status == "running":
            with suppress(MillinerError):  # It is another user's, which this one may only see.
                return _step(host, run.id).finish()
        return ExternalRunState(run)


CALLS: Mapping[str, type[McpCall]] = {
    "ask": Ask,
    "pack": PackCall,
    "reply": ReplyCall,
    "get_run": GetRun,
    "begin": Begin,
}


def act(host: Host, tool: str, arguments: Mapping[str, Any]) -> StartedCall:
    """The arguments go to the executor unread, so that it refuses them as it would any model's."""
    if tool not in (offer.name for offer in host.tools()):
        raise InvalidInput("There is no such tool. List them again.")
    if "run_id" not in arguments:
        raise InvalidInput(f"{tool} is a step of a run. Call begin, and pass the run_id that it gives.")
    action = Action(tool=tool, arguments={name: value for name, value in arguments.items() if name != "run_id"})
    return _step(host, OfRun(run_id=arguments["run_id"]).run_id, action)


def _step(host: Host, run_id: str, action: Action | None = None) -> StartedCall:
    def finish() -> ExternalRunState:
        with _lock_of(run_id), host.runner_for(run_id) as (runner, run):
            return take_turn(runner, run, action)

    return StartedCall(run_id, finish)


def _carried_on(host: Host, run: Run) -> StartedCall:
    def finish() -> ExternalRunState:
        with _lock_of(run.id):
            return ExternalRunState(host.carry_on(run))

    return StartedCall(run.id, finish)


def _lock_of(run_id: str) -> threading.Lock:
    """Clients send several calls at once, and a run's decisions are serial."""
    with _locking:
        return _locks.setdefault(run_id, threading.Lock())
