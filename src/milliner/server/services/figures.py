"""What lies behind one figure of a run, read from the data as it is now."""

from dataclasses import dataclass

from milliner.agent.state import Run
from milliner.evidence.sentences import Cell
from milliner.evidence.workings import Working, workings
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of


@dataclass(frozen=True)
class Backing:
    workings: list[Working]


def backing_of(service: RunService, run: Run, cell: Cell) -> Backing:
    grid = run.evidence.grid(cell.artifact)
    with session_of(service, run) as session:
        return Backing(workings(session.engine, grid, cell.row, cell.column))
