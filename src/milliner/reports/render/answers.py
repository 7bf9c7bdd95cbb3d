"""One answer as a one-page pack, so that the same renderers serve `ask`."""

from datetime import date

from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Finding, Pack, PackTable, Tab, Visual, VisualKind, table_of, why_empty
from milliner.evidence.sentences import Sentence
from milliner.reports.statement_tables import statement_table

MOST_BARS = 20
MOST_COLUMNS = 6
MOST_ROWS = 500


def page_of(
    answer: Answer, question: str, evidence: Evidence, *, reasoner: str = "", run: str = "", today: date | None = None
) -> Pack:
    """The answer's sentences, a chart if one suits its main result, that result as a table, and its gaps."""
    declined = (Sentence(parts=(answer.declined,)),) if answer.declined else ()
    finding = Finding(id="answer", sentences=(*declined, *answer.sentences))
    grids = [grid for grid in map(evidence.grid, answer.tables) if grid.dimensions and grid.lines]
    visuals = [visual for each in grids[:1] if (visual := _visual(each)) and not why_empty(visual, evidence)]
    tables = [_table(each, f"result{n or ''}") for n, each in enumerate(grids)]
    blocks = (finding.id, *(visual.id for visual in visuals), *(table.id for table in tables))
    return Pack(
        title=question,
        reasoner=reasoner,
        run=run,
        prepared=today,
        findings=(finding,),
        visuals=tuple(visuals),
        tables=tuple(tables),
        notes=answer.notes,
        tabs=(Tab(title="Answer", density="roomy", blocks=blocks),),
    )


def _table(grid: Grid, table_id: str) -> PackTable:
    if grid.statement:
        return statement_table(grid, table_id).model_copy(update={"exact": True})
    return table_of(grid, table_id, most=MOST_ROWS, exact=True)


def _visual(grid: Grid) -> Visual | None:
    kind = _kind(grid)
    if kind is None:
        return None
    metric = grid.measures[0].metric
    roles = ("value", "baseline")
    columns = tuple(n for n, measure in enumerate(grid.measures) if measure.metric == metric and measure.role in roles)
    drawn = grid.model_copy(update={"measures": grid.measures[:1]})
    return Visual(id="chart", kind=kind, title=caption(drawn), artifact=grid.id, columns=columns or (0,))


def _kind(grid: Grid) -> VisualKind | None:
    if len(grid.dimensions) != 1 or not grid.measures or grid.statement:
        return None
    if grid.bridge:
        return "waterfall"
    if len(grid.lines) == 1:
        return None
    if grid.dimensions[0].captions and grid.ranking is None:
        return "line" if len(grid.lines) > MOST_COLUMNS else "columns"
    return "bars" if len(grid.lines) <= MOST_BARS else None
