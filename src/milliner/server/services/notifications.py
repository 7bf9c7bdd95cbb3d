"""Tells those who follow a run that it has moved. A run that stands still costs its followers nothing."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from milliner.agent.state import Run
from milliner.store.home import open_database
from milliner.store.journal import lengths_of


@dataclass
class Notifier:
    tenant: str
    run_id: str
    length: int = 0
    """The run's, as last heard."""
    settled_at: int = 0
    """Its length when it last ended or paused, or may have."""
    listeners: set[Callable[[], object]] = field(default_factory=set)

    async def past(self, length: int, seconds: float, *, every_step: bool) -> None:
        rung = asyncio.Event()
        self.listeners.add(listener := partial(asyncio.get_running_loop().call_soon_threadsafe, rung.set))
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while (self.length if every_step else self.settled_at) <= length:
                        await rung.wait()
                        rung.clear()
        finally:
            self.listeners.discard(listener)

    def ring(self, length: int, *, is_settled: bool) -> None:
        self.length = max(self.length, length)
        self.settled_at = self.length if is_settled else self.settled_at
        for listener in self.listeners.copy():
            with suppress(RuntimeError):  # Its loop has closed.
                listener()


_bells: WeakValueDictionary[tuple[str, str], Notifier] = WeakValueDictionary()


def bell_of(tenant: str, run_id: str) -> Notifier:
    """It lasts as long as somebody holds it."""
    return _bells.setdefault((tenant, run_id), Notifier(tenant, run_id))


def ring(tenant: str, run: Run) -> None:
    if bell := _bells.get((tenant, run.id)):
        bell.ring(run.length, is_settled=bool(run.ending or run.awaited))


def ring_for_other_processes(home: Path) -> None:
    """One query for each tenant, however many wait. A length does not say whether the run has ended."""
    followed: dict[str, dict[str, Notifier]] = defaultdict(dict)
    for reference in _bells.valuerefs():
        if bell := reference():
            followed[bell.tenant][bell.run_id] = bell
    if not followed:
        return
    with open_database(home) as database:
        for tenant, bells in followed.items():
            for run_id, length in lengths_of(database, tenant, bells).items():
                if length > bells[run_id].length:
                    bells[run_id].ring(length, is_settled=True)
