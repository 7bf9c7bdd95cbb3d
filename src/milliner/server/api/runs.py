"""Starting runs, following them, and reading what they found."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from milliner.agent.state import Run
from milliner.evidence.artifacts import Excerpt, Grid
from milliner.frozen import Frozen
from milliner.server.api.fields import RUN_ID, Body, IdempotencyKey, Name, RunId, Today, Words
from milliner.server.auth.authentication import Bearer
from milliner.server.errors import NotFound
from milliner.server.services import history
from milliner.server.services import packs as pack_service
from milliner.server.services.downloads import MEDIA_TYPES, Format, file_response
from milliner.server.services.runs import RunService
from milliner.server.services.streaming import event_stream, settled
from milliner.server.views import RunPage, RunState, state_of

router = APIRouter(tags=["runs"])
MAY_BE_RUNNING: dict[int | str, dict[str, Any]] = {202: {"model": RunState, "description": "The run has not ended."}}


class WaitOption(Body):
    wait: bool = False
    """Respond when the run ends or pauses, or after two minutes."""


class Start(WaitOption):
    agent: Name | None = None
    """A synced agent. By default, analyst."""


class Question(Start):
    question: Words
    today: Today | None = None
    """The day that "last quarter" counts from."""
    thread: Name | None = None
    follows: Annotated[str, Field(pattern=RUN_ID)] | None = None
    """In place of `thread`: the run that the question builds on. It may be an older one, or a colleague's."""


class PackOrder(Start):
    period: Name | None = None
    """Such as 2025-06. By default, the latest complete month."""
    audience: Name | None = None
    today: Today | None = None


class IssueOrder(Body):
    accept: bool = False
    """Issue it even though a figure in its commentary disagrees with the books."""


class IssueSummary(Frozen):
    number: int
    by: str
    at: datetime


class Reply(WaitOption):
    answer: Words
    """One of the options, its number, or words of your own."""


@router.post("/runs", responses=MAY_BE_RUNNING)
async def ask(body: Question, service: Bearer, response: Response, idempotency_key: IdempotencyKey = None) -> RunState:
    """Ask a question of the tenant's sources."""
    service = replace(service, agent=body.agent)
    if body.follows:
        run = await run_in_threadpool(service.follow_up, body.follows, body.question, body.today, idempotency_key)
    else:
        run = await run_in_threadpool(service.ask, body.question, body.today, body.thread, idempotency_key)
    return await _report(service, run, body.wait, response)


@router.post("/packs", responses=MAY_BE_RUNNING)
async def build_pack(
    body: PackOrder, service: Bearer, response: Response, idempotency_key: IdempotencyKey = None
) -> RunState:
    """Start a run that builds the management pack. Its `figures` are the KPIs, and its file is the pack."""
    run = await run_in_threadpool(
        replace(service, agent=body.agent).pack, body.period, body.audience, body.today, idempotency_key
    )
    return await _report(service, run, body.wait, response)


@router.get("/runs")
def list_runs(
    service: Bearer,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    before: Annotated[str | None, Query(pattern=RUN_ID, description="The `next` of the page before.")] = None,
    mine: Annotated[bool, Query(description="Only the caller's own.")] = False,
    packs: Annotated[bool, Query(description="Only finished packs and dashboards.")] = False,
) -> RunPage:
    """The runs that the caller may see, newest first."""
    return history.runs(service, limit, before, mine=mine, packs=packs)


@router.get("/runs/{run_id}")
async def get_run(run_id: RunId, service: Bearer, wait: bool = False) -> RunState:
    """How a run stands."""
    run = await run_in_threadpool(service.load, run_id)
    return state_of(await settled(service, run) if wait else run)


@router.get("/runs/{run_id}/events", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}})
def follow_run(run_id: RunId, service: Bearer, last_event_id: Annotated[int, Header(ge=0)] = 0) -> StreamingResponse:
    """Server-sent events: a `step` for each step from the first, then an `outcome` when the run ends or pauses."""
    return event_stream(service, service.load(run_id), last_event_id)


@router.post("/runs/{run_id}/reply", responses=MAY_BE_RUNNING)
async def reply(
    run_id: RunId, body: Reply, service: Bearer, response: Response, idempotency_key: IdempotencyKey = None
) -> RunState:
    """Answer the question that a run paused on."""
    run = await run_in_threadpool(service.reply, run_id, body.answer, idempotency_key)
    return await _report(service, run, body.wait, response)


@router.post("/runs/{run_id}/cancel")
def cancel(run_id: RunId, service: Bearer) -> RunState:
    """End a run that is queued, working or paused. One that has ended is left as it is."""
    return state_of(service.cancel(run_id))


@router.post("/runs/{run_id}/issue")
def issue_pack(run_id: RunId, body: IssueOrder, service: Bearer) -> IssueSummary:
    """Issue a draft pack in the caller's name. Its files stay as they are from then on."""
    issue = pack_service.issue(service, run_id, service.identity.user, body.accept)
    return IssueSummary(number=issue.number, by=issue.by, at=issue.at)


@router.get("/runs/{run_id}/artifacts/{artifact_id}")
def get_artifact(run_id: RunId, artifact_id: str, service: Bearer) -> Grid | Excerpt:
    """The cells or passages behind a citation such as `a2`, with their query and sources."""
    artifact = service.load(run_id).evidence.get(artifact_id)
    if not isinstance(artifact, Grid | Excerpt):
        raise NotFound("The run has no such artifact.")
    return artifact


@router.get(
    "/runs/{run_id}/files/{format}",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def get_file(run_id: RunId, format: Format, service: Bearer) -> Response:
    """A pack, or any other answer, as a file."""
    return file_response(service, run_id, format)


async def _report(service: RunService, run: Run, wait: bool, response: Response) -> RunState:
    run = await settled(service, run) if wait else run
    response.status_code = 202 if run.status == "running" else 200
    response.headers["Location"] = f"/v1/runs/{run.id}"
    return state_of(run)
