"""Tells those who follow a run that it has moved, if it is worked on in this process. Otherwise they poll."""

import asyncio
import time
from dataclasses import dataclass
from weakref import WeakValueDictionary

from milliner.agent.runs import Run

GLANCE_SECONDS = 0.025


@dataclass
class Bell:
    length: int = 0
    """The run's, after its latest event here."""
    settled_at: int = 0
    """Its length when it last ended or paused here."""

    async def past(self, length: int, seconds: float, *, every_step: bool) -> None:
        deadline = time.monotonic() + seconds
        while (self.length if every_step else self.settled_at) <= length and time.monotonic() < deadline:
            await asyncio.sleep(GLANCE_SECONDS)


_bells: WeakValueDictionary[tuple[str, str], Bell] = WeakValueDictionary()


def bell_of(tenant: str, run_id: str) -> Bell:
    """It lasts as long as somebody holds it."""
    return _bells.setdefault((tenant, run_id), Bell())


def ring(tenant: str, run: Run) -> None:
    if bell := _bells.get((tenant, run.id)):
        bell.length = run.length
        if run.ending or run.awaited:
            bell.settled_at = run.length
