"""What differs between a server over stdio and one over HTTP: who the user is, and where the work is done."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

from milliner.agent.state import Run
from milliner.reasoners.interface import ToolSchema
from milliner.runs.runner import Runner

Order = Mapping[str, Any]
"""The fields of a request that a client may set. None is a source, a path or a model."""


class Host(Protocol):
    """All but `settled` block."""

    def tools(self) -> list[ToolSchema]: ...

    def start(self, order: Order, format: str) -> Run:
        """Admit a run for Milliner's own reasoner."""

    def carry_on(self, run: Run) -> Run:
        """Do the work of such a run, unless a worker does."""

    def reply(self, run_id: str, text: str) -> Run: ...

    def admit(self, order: Order) -> Run:
        """With the client's."""

    def load(self, run_id: str) -> Run:
        """Only a run that this client may see."""

    def runner_for(self, run_id: str) -> AbstractContextManager[tuple[Runner, Run]]:
        """Only for a run that this client may work on now."""

    def file_of(self, run: Run, format: str) -> str:
        """Where a finished report can be had."""

    async def settled(self, run: Run) -> Run: ...
