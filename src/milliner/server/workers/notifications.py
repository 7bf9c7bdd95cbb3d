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
        moved = asyncio.Event()
        self.listeners.add(listener := partial(asyncio.get_running_loop().call_soon_threadsafe, moved.set))
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while (self.length if every_step else self.settled_at) <= length:
                        await moved.wait()
                        moved.clear()
        finally:
            self.listeners.discard(listener)

    def notify(self, length: int, *, is_settled: bool) -> None:
        self.length = max(self.length, length)
        self.settled_at = self.length if is_settled else self.settled_at
        for listener in self.listeners.copy():
            with suppress(RuntimeError):  # Its loop has closed.
                listener()


_notifiers: WeakValueDictionary[tuple[str, str], Notifier] = WeakValueDictionary()


def notifier_of(tenant: str, run_id: str) -> Notifier:
    """It lasts as long as somebody holds it."""
    return _notifiers.setdefault((tenant, run_id), Notifier(tenant, run_id))


def notify(tenant: str, run: Run) -> None:
    if notifier := _notifiers.get((tenant, run.id)):
        notifier.notify(run.length, is_settled=run.status != "running")


def poll_other_processes(home: Path) -> None:
    """One query for each tenant, however many wait. A length does not say whether the run has ended."""
    followed: dict[str, dict[str, Notifier]] = defaultdict(dict)
    for reference in _notifiers.valuerefs():
        if notifier := reference():
            followed[notifier.tenant][notifier.run_id] = notifier
    if not followed:
        return
    with open_database(home) as database:
        for tenant, notifiers in followed.items():
            for run_id, length in lengths_of(database, tenant, notifiers).items():
                if length > notifiers[run_id].length:
                    notifiers[run_id].notify(length, is_settled=True)
