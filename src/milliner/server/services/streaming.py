"""Waiting for a run, or streaming its steps, without holding a thread."""

import time
from collections.abc import AsyncIterator

from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.server.services.runs import RunService
from milliner.server.views import state_of, steps_of
from milliner.server.workers.notifications import notifier_of

LONGEST_WAIT_SECONDS = 120.0
POLL_SECONDS = 10.0
"""A run that stands still is read again this often, which keeps a stream alive and asks the policy afresh."""


async def settled(service: RunService, run: Run) -> Run:
    """The run once it ends or pauses, or as it stands when the time is up."""
    async for latest in _follow(service, run, every_step=False):
        run = latest
    return run


def event_stream(service: RunService, run: Run, after: int) -> StreamingResponse:
    """A stream that outlasts the longest wait just ends, and the client takes it up with Last-Event-ID."""
    return StreamingResponse(_events(service, run, after), 200, {"X-Accel-Buffering": "no"}, "text/event-stream")


async def _follow(service: RunService, run: Run, *, every_step: bool) -> AsyncIterator[Run]:
    notifier, deadline = notifier_of(service.identity.tenant, run.id), time.monotonic() + LONGEST_WAIT_SECONDS
    yield run
    while run.status == "running" and time.monotonic() < deadline:
        await notifier.past(run.length, POLL_SECONDS, every_step=every_step)
        run = await run_in_threadpool(service.load, run.id)
        yield run


async def _events(service: RunService, run: Run, sent: int) -> AsyncIterator[str]:
    try:
        async for latest in _follow(service, run, every_step=True):
            done = [step for step in steps_of(latest)[sent:] if step.result]
            events = (f"event: step\nid: {step.number}\ndata: {step.model_dump_json()}\n\n" for step in done)
            yield "".join(events) or ":\n\n"
            sent += len(done)
            if latest.status != "running":
                yield f"event: outcome\ndata: {state_of(latest).model_dump_json()}\n\n"
    except MillinerError:
        return  # the client's next request is told why
