"""What surrounds a run each time that a worker takes it up."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from milliner.agent.loop import Watcher
from milliner.agent.state import Run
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
    if run.admitted.models:
        Spend(tenant).check(caller.limits)


@contextmanager
def oversee(tenant: Tenant, run: Run) -> Iterator[Watcher]:
    """A workflow's children are worked on in their parent's turn, so the watcher sees several runs."""
    booked = {run.id: len(run.steps)}
    with ExitStack() as stack:
        traces = {run.id: stack.enter_context(traced(tenant.name, run))}

        def watch(now: Run) -> None:
            if now.id not in traces:
                traces[now.id] = stack.enter_context(traced(tenant.name, now))
                booked[now.id] = len(now.steps) - bool(now.last and now.last.output is None)
            for step in now.steps[booked[now.id] :]:
                if cost := step.decided.decision.usage.cost:
                    Spend(tenant).add(cost)
            booked[now.id] = len(now.steps)
            traces[now.id](now)
            if now.status != "running":
                RunSlots(tenant).leave(now.id)
            notify(tenant.name, now)

        yield watch
