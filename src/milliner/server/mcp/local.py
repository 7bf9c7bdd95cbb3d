"""Over stdio: one user, and the sources that the command line named."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio
from mcp.server.stdio import stdio_server

from milliner.agent.events import Request
from milliner.agent.state import Run
from milliner.errors import InvalidInput
from milliner.reasoners.interface import ToolSchema
from milliner.runs.external import admit_external, external_tools
from milliner.runs.output_files import settle_file
from milliner.runs.requests import RunOptions, prepare
from milliner.runs.runner import Runner
from milliner.server.mcp.hosts import Order
from milliner.server.mcp.protocol import server_for
from milliner.store.home import open_tenant
from milliner.store.tenancy import Tenant


@dataclass(frozen=True)
class Local:
    tenant: str
    sources: tuple[str, ...]
    folder: Path
    options: RunOptions

    def tools(self) -> list[ToolSchema]:
        with open_tenant(self.tenant) as tenant:
            return external_tools(tenant)

    def start(self, order: Order, format: str) -> Run:
        with open_tenant(self.tenant) as tenant:
            request = self._request(tenant, {**order, "format": format})
            if request.outcome:  # before the work, refuse a folder in which the file would be read as data
                settle_file(request.model_copy(update={"out": str(self.folder / f"pack.{format}")}), "pack", True)
            return Runner(tenant).admit(request)

    def carry_on(self, run: Run) -> Run:
        with open_tenant(self.tenant) as tenant:
            return Runner(tenant).resume(run.id)

    def reply(self, run_id: str, text: str) -> Run:
        with self.runner_for(run_id) as (runner, run):
            return runner.note_reply(run.id, text)

    def admit(self, order: Order) -> Run:
        with open_tenant(self.tenant) as tenant:
            return admit_external(self._request(tenant, {**order, "format": "html"}), tenant)

    def load(self, run_id: str) -> Run:
        with self.runner_for(run_id) as (_, run):
            return run

    @contextmanager
    def runner_for(self, run_id: str) -> Iterator[tuple[Runner, Run]]:
        """The store may hold runs over other sources, which this client was not given."""
        with open_tenant(self.tenant) as tenant:
            run = Runner(tenant).load(run_id)
            if (run.admitted.request.user, run.admitted.request.sources) != (self.options["user"], self.sources):
                raise InvalidInput(f"Run {run_id} is another user's, or over other sources.")
            yield Runner(tenant), run

    def file_of(self, run: Run, format: str) -> str:
        from milliner.reports.render import save

        assert run.rendered
        path = self.folder / f"{run.admitted.outcome}-{run.id}.{run.rendered.format}"
        if not path.exists():
            save(path, run.rendered.content)
        return str(path)

    async def settled(self, run: Run) -> Run:
        return run

    def _request(self, tenant: Tenant, order: Order) -> Request:
        given = {name: value for name, value in order.items() if value is not None}
        return prepare(tenant, data=self.sources, **{**self.options, **given})


def serve(host: Local) -> None:
    async def listen() -> None:
        server = server_for(host)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(listen)
