"""The parts of an answer that a reader opens: its tables, one figure, and its files."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from milliner.agent.state import Run
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.tables import caption
from milliner.evidence.grids import working
from milliner.evidence.sentences import Cell
from milliner.reports.render.traces import trace_of
from milliner.server.api.fields import RunId
from milliner.server.errors import Conflict, NotFound
from milliner.server.pages.tables import amounts_first, answer_table, csv_response, grid_as_csv, terms_of
from milliner.server.pages.visits import SignedIn
from milliner.server.services.downloads import Format, file_response
from milliner.server.services.figures import backing_of

router = APIRouter(prefix="/runs/{run_id}")
MOST_SHOWN, MOST_DOWNLOADED = 100, 10_000
CellKey = Annotated[str, Path(pattern=r"^\w+\.(total|[0-9]{1,7})\.[0-9]{1,4}$")]


@router.get("/tables/{artifact_id}")
def show_table(
    run_id: RunId,
    artifact_id: str,
    visit: SignedIn,
    sort: Annotated[int | None, Query(ge=0)] = None,
    descending: bool = False,
    whole: bool = False,
) -> Response:
    grid = _grid(visit.service.load(run_id), artifact_id)
    if sort is not None and sort >= len(grid.dimensions) + len(grid.measures):
        raise NotFound("The table has no such column.")
    return visit.part("table", run_id=run_id, table=answer_table(grid, sort, descending, whole))


@router.get("/tables/{artifact_id}/csv")
def download_table(run_id: RunId, artifact_id: str, visit: SignedIn) -> Response:
    return grid_as_csv(_grid(visit.service.load(run_id), artifact_id))


@router.get("/figures/{cell}")
def show_figure(run_id: RunId, cell: CellKey, visit: SignedIn) -> Response:
    run = visit.service.load(run_id)
    found = _cell(run, cell)
    grid = run.evidence.grid(found.artifact)
    lineages = [each.lineage for each in run.evidence.with_inputs([grid.id]) if isinstance(each, Grid)]
    origins = list(dict.fromkeys(origin for lineage in lineages for origin in lineage.origins))
    about: dict[str, object] = {"trace": trace_of(found, run.evidence), "caption": caption(grid), "origins": origins}
    about["ratio"] = working(grid, found.row, found.column)
    about["terms"] = terms_of(grid, found)
    is_queried = (grid.lineage.query or grid.statement) and grid.measures[found.column].role in ("value", "baseline")
    return visit.part("figure", run_id=run_id, cell=cell, is_queried=is_queried, lineages=lineages, **about)


@router.get("/figures/{cell}/backing")
def show_backing(run_id: RunId, cell: CellKey, visit: SignedIn) -> Response:
    run = visit.service.load(run_id)
    backing = backing_of(visit.service, run, _cell(run, cell), MOST_SHOWN)
    shown = {"backing": backing, "order_of": amounts_first, "most_downloaded": MOST_DOWNLOADED}
    return visit.part("backing", run_id=run_id, cell=cell, **shown)


@router.get("/figures/{cell}/rows")
def download_rows(run_id: RunId, cell: CellKey, visit: SignedIn, table: Annotated[int, Query(ge=0)] = 0) -> Response:
    run = visit.service.load(run_id)
    for found in backing_of(visit.service, run, _cell(run, cell), MOST_DOWNLOADED).rows.tables[table : table + 1]:
        return csv_response(found.label, [column.label for column in found.columns], found.rows)
    raise Conflict("The data no longer has the rows behind that figure. Ask the question again.")


@router.get("/page")
def framed_page(run_id: RunId, visit: SignedIn) -> Response:
    return file_response(visit.service, run_id, "html", "inline")


@router.get("/files/{format}")
def download(run_id: RunId, format: Format, visit: SignedIn) -> Response:
    return file_response(visit.service, run_id, format)


def _grid(run: Run, artifact_id: str) -> Grid:
    if isinstance(grid := run.evidence.get(artifact_id), Grid):
        return grid
    raise NotFound("The run has no such table.")


def _cell(run: Run, key: str) -> Cell:
    artifact_id, row, column = key.split(".")
    grid, cell = _grid(run, artifact_id), Cell(artifact=artifact_id, row=None if row == "total" else row, column=column)
    if cell.column >= len(grid.measures) or (cell.row is not None and cell.row >= len(grid.lines)):
        raise NotFound("The run has no such figure.")
    return cell
