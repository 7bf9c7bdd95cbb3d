"""Over HTTP: the API's tokens, policy and limits. No session is kept, so any server can take any call."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fastapi import APIRouter, Response
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from milliner.agent.state import Run
from milliner.reasoners.interface import ToolSchema
from milliner.runs.external import admit_external, external_tools, is_external
from milliner.runs.runner import Runner
from milliner.server.auth.authentication import Bearer
from milliner.server.auth.users import Caller
from milliner.server.errors import Forbidden, OverLimit
from milliner.server.limits import SECONDS_TO_WAIT_FOR_A_PLACE
from milliner.server.mcp.hosts import Order
from milliner.server.mcp.protocol import server_for
from milliner.server.services.runs import RunService, visible_run
from milliner.server.services.streaming import settled
from milliner.server.workers.supervision import authorise, oversee

router = APIRouter(include_in_schema=False)
_turns: Counter[str] = Counter()
_counting = threading.Lock()


@dataclass(frozen=True)
class Remote:
    service: RunService

    def tools(self) -> list[ToolSchema]:
        with self.service.open() as (tenant, caller):
            return external_tools(tenant) if caller.may("ask") else []

    def start(self, order: Order, format: str) -> Run:
        if "outcome" in order:
            return self.service.pack(order["period"], order["audience"], order["today"])
        return self.service.ask(order["text"], order["today"], order["thread"])

    def carry_on(self, run: Run) -> Run:
        return run

    def reply(self, run_id: str, text: str) -> Run:
        return self.service.reply(run_id, text)

    def admit(self, order: Order) -> Run:
        with self.service.open("ask") as (tenant, caller), _place(caller), tenant.database.transaction():
            run = admit_external(self.service._request(tenant, caller, order), tenant)
            authorise(tenant, run)
            return run

    def load(self, run_id: str) -> Run:
        return self.service.load(run_id)

    @contextmanager
    def runner_for(self, run_id: str) -> Iterator[tuple[Runner, Run]]:
        with self.service.open("ask") as (tenant, caller), _place(caller):
            run = visible_run(tenant, caller, run_id)
            if not caller.made(run.admitted.request):
                raise Forbidden("Only the person who asked may work on a run.")
            authorise(tenant, run)
            with oversee(tenant, run) as watch:
                yield Runner(tenant, watch), run

    def file_of(self, run: Run, format: str) -> str:
        return f"/v1/runs/{run.id}/files/{format}"

    async def settled(self, run: Run) -> Run:
        return run if is_external(run) else await settled(self.service, run)


@contextmanager
def _place(caller: Caller) -> Iterator[None]:
    """Counted in this process alone: a place in the store would be held for ever by a client that went away."""
    with _counting:
        if _turns[caller.tenant] >= (most := caller.limits.runs_at_once):
            message = f"{caller.tenant} may have {most:,} calls going at once. Wait for one to end."
            raise OverLimit(message, SECONDS_TO_WAIT_FOR_A_PLACE)
        _turns[caller.tenant] += 1
    try:
        yield
    finally:
        with _counting:
            _turns[caller.tenant] -= 1


class _Exchange(Response):
    """Hands the request to an MCP server that knows only this caller."""

    def __init__(self, service: RunService) -> None:
        super().__init__()
        self._manager = StreamableHTTPSessionManager(server_for(Remote(service)), json_response=True, stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._manager.run():
            await self._manager.handle_request(scope, receive, send)


@router.post("/mcp")
async def exchange(service: Bearer) -> Response:
    return _Exchange(service)
