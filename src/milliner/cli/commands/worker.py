"""worker, schedules and runs cancel."""

import os
import signal
import sys
import threading
from typing import Annotated

import typer

from milliner.agent.events import Failed
from milliner.cli import options as o
from milliner.errors import InvalidInput, require
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()
schedules = typer.Typer(help="Requests that a server or a worker makes again and again.")
app.add_typer(schedules, name="schedules")
Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.command()
def worker(
    takeover: Annotated[
        int, typer.Option(min=3, metavar="SECONDS", help="How long another worker may be silent before it is dead.")
    ] = 15,
) -> None:
    """Work on the runs that servers queue, and on schedules, until stopped."""
    require("dbos", "server")
    from milliner.server.tracing import export_spans
    from milliner.server.workers.queue import Dispatcher
    from milliner.server.workers.supervision import authorise, oversee

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    export_spans()
    with Dispatcher(authorise, oversee, takeover_seconds=takeover):
        print("Working. Stop with Ctrl-C.", flush=True)
        while not stop.wait(0.5):  # A signal that another thread receives does not end a wait.
            pass
    _leave_stragglers()


def _leave_stragglers() -> None:
    """Python would wait for a thread that is stuck in a query, though its run is another worker's by now."""
    timer = threading.Timer(5, os._exit, [0])
    timer.daemon = True
    timer.start()


def cancel(run_id: o.RunId, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """End a run that is queued, under way or paused, with any runs that it started."""
    from milliner.runs.cancel import cancel

    with open_tenant(tenant) as opened:
        ending = cancel(opened, run_id).ending
    if not (isinstance(ending, Failed) and ending.cancelled):
        raise InvalidInput(f"Run {run_id} had already ended. See it with: milliner runs show {run_id}")
    print(f"Run {run_id} is cancelled.")


@schedules.callback()
def _needs_the_server() -> None:
    require("croniter", "server")


@schedules.command()
def add(
    name: Name,
    request: Annotated[str, typer.Argument(help='As you would ask it, such as "the board pack".')],
    cron: Annotated[str, typer.Option(metavar="WHEN", help='"0 7 3 * *" is 07:00 on the third of each month.')],
    user: o.User,
    zone: Annotated[str, typer.Option(metavar="NAME", help="A time zone, such as Europe/London.")] = "UTC",
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Also write this. {date} stands for the day.")] = None,
    model: o.Model = None,
    agent: o.AgentName = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Add a schedule, or replace the one of that name. It runs on the tenant's sources, with its user's access."""
    from milliner.server.workers.schedules import Schedule, Schedules

    schedule = Schedule(name=name, text=request, cron=cron, zone=zone, user=user, out=out, model=model, agent=agent)
    with open_tenant(tenant) as opened:
        added = Schedules(opened).put(schedule)
    print(f"{name} is next due on {added.due_locally}.")
    print("It runs only while `milliner serve` or `milliner worker` does.", file=sys.stderr)


@schedules.command("list")
def list_schedules(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Each schedule, when it is next due, and how its last run went or why there was none."""
    from milliner.cli.output.console import say, table
    from milliner.server.workers.schedules import Schedules

    with open_tenant(tenant) as opened:
        held = Schedules(opened)
        rows = [[s.name, s.text, s.user, s.cron, s.due_locally, held.last_result(s)] for s in held.all()]
    say(table(["Name", "Request", "User", "When", "Next", "Last"], rows) if rows else "There are no schedules.")


@schedules.command()
def remove(name: Name, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Remove a schedule. A run that it has started goes on."""
    from milliner.server.workers.schedules import Schedules

    with open_tenant(tenant) as opened:
        if not Schedules(opened).remove(name):
            raise InvalidInput(f"There is no schedule {name!r}. See: milliner schedules list")
    print(f"Removed {name}.")
