"""What keeps one tenant from using up the server or the budget."""

import math
import threading
import time
from collections.abc import Callable, Container
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from milliner.agent.state import load_run
from milliner.errors import MillinerError
from milliner.server.auth.policy import Limits
from milliner.server.errors import OverLimit
from milliner.store.journal import Journal
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

WORKING = "working"
MINUTE = 60
SECONDS_TO_WAIT_FOR_A_PLACE = 5


class RateLimiter:
    """A token bucket for each tenant, which holds a minute's requests. Each server process has its own."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._buckets: dict[str, tuple[float, float]] = {}

    def count(self, tenant: str, limits: Limits) -> None:
        most = limits.requests_per_minute
        with self._lock:
            now = self._clock()
            left, then = self._buckets.get(tenant, (most, now))
            left = min(most, left + (now - then) * most / MINUTE)
            self._buckets[tenant] = (left - 1 if left >= 1 else left, now)
        if left < 1:
            wait = math.ceil((1 - left) * MINUTE / most)
            raise OverLimit(f"{tenant} may make {most:,} requests a minute. Try again shortly.", wait)


class RunSlots:
    """The runs that are queued or working. A paused run holds no place."""

    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._records = Records(tenant, WORKING)

    def check(self, limits: Limits) -> None:
        """Call in the transaction that then takes the place."""
        held = list(self._records.all())
        if len(held) >= limits.runs_at_once and sum(map(self._is_still_held, held)) >= limits.runs_at_once:
            message = f"{self._tenant.name} may have {limits.runs_at_once:,} runs going at once. Wait for one to end."
            raise OverLimit(message, SECONDS_TO_WAIT_FOR_A_PLACE)

    def take(self, run_id: str) -> None:
        self._records.put(run_id, True)

    def holders(self, but: Container[str]) -> list[str]:
        with self._tenant.database.transaction():
            return [run_id for run_id in self._records.all() if run_id not in but and self._is_still_held(run_id)]

    def leave(self, run_id: str) -> None:
        self._records.remove(run_id)

    def _is_still_held(self, run_id: str) -> bool:
        """A run that was cancelled in the queue, or erased, never left its place."""
        try:
            run = load_run(Journal(self._tenant), run_id)
        except MillinerError:
            run = None
        if run is None or run.status != "running":
            self.leave(run_id)
            return False
        return True


class Spend:
    """What a tenant's runs have cost, by calendar month in UTC."""

    def __init__(self, tenant: Tenant) -> None:
        self._tenant, self._now = tenant, datetime.now(UTC)
        self._records, self._month = Records(tenant, "spend"), f"{self._now:%Y-%m}"

    def this_month(self) -> Decimal:
        return Decimal(self._records.get(self._month) or 0)

    def add(self, cost: Decimal) -> None:
        with self._tenant.database.transaction():
            self._records.put(self._month, str(self.this_month() + cost))

    def check(self, limits: Limits) -> None:
        if self.this_month() >= limits.monthly_spend:
            next_month = (self._now.replace(day=28) + timedelta(days=4)).replace(day=1, hour=0, minute=0, second=0)
            message = f"{self._tenant.name} has spent its ${limits.monthly_spend:,} on models this month. Ask an admin."
            raise OverLimit(message, int((next_month - self._now).total_seconds()))
