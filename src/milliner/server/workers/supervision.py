"""What surrounds a run each time that a worker takes it up."""

from collections.abc import Iterator
from contextlib import contextmanager

from milliner.agent.loop import Watcher
from milliner.agent.state import Run
from milliner.reasoners.external import EXTERNAL
from milliner.registry.registry import Registry
from milliner.server.auth.users import caller_named
from milliner.server.errors import Forbidden
from milliner.server.limits import RunSlots, Spend
from milliner.server.sources import sources_allowed
from milliner.server.tracing import traced
from milliner.server.workers.notifications import notify
from milliner.store.tenancy import Tenant


def authorise(tenant: Tenant, run: Run) -> None:
    """By the policy in force now, whatever was in force when the run began."""
    request = run.admitted.request
    caller = caller_named(tenant, request.user)
    caller.require("ask")
    if not caller.access.covers(request.access):
        raise Forbidden(f"What {request.user} may see has changed since this run began. Ask again.")
    if not set(request.sources) <= sources_allowed(tenant, request.user):
        raise Forbidden(f"This run reads a source that {tenant.name} no longer has. Ask again.")
    if request.model and request.model != EXTERNAL:
        registry = Registry(tenant)
        registry.approvals.check(request.model, registry.current()[0].agent(request.agent))
    if run.admitted.models:
        Spend(tenant).check(caller.limits)


@contextmanager
def oversee(tenant: Tenant, run: Run) -> Iterator[Watcher]:
    booked = len(run.steps)
    with traced(tenant.name, run) as trace:

        def watch(now: Run) -> None:
            nonlocal booked
            for step in now.steps[booked:]:
                if cost := step.decided.decision.usage.cost:
                    Spend(tenant).add(cost)
            booked = len(now.steps)
            trace(now)
            if now.status != "running":
                RunSlots(tenant).leave(now.id)
            notify(tenant.name, now)

        yield watch
