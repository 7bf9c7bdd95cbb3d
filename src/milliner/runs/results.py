"""How a run turned out, as every interface reports it."""

import math
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from pydantic import Field

from milliner.agent.events import Delivered, Failed
from milliner.agent.state import Run, Status
from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.answers import Answer, Clarification
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.tables import caption
from milliner.evidence.packs import Pack, PackTable
from milliner.evidence.sentences import Cell, Figure, Sentence, figure_at
from milliner.evidence.text_tables import as_text, headings
from milliner.frozen import Frozen
from milliner.notes import Cause, Note, texts
from milliner.runs.output_files import output_path
from milliner.semantic.results import Amount, Member

EXIT_CODES: dict[Status, int] = {"answered": 0, "failed": 1, "invalid_input": 2, "needs_input": 3, "declined": 4}
Value = Member
"""A number, unrounded; a ratio as a fraction; a date or a period as ISO text."""


class CitedFigure(Frozen):
    text: str
    value: Value
    artifact: str
    custom: bool = Field(False, exclude_if=lambda custom: not custom)
    """It descends from a script."""


class ResultTable(Frozen):
    title: str = ""
    columns: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]


class Child(Frozen):
    run_id: str
    label: str
    problem: str | None = None
    file: str | None = None


class Outcome(Frozen):
    """`model_dump_json()` gives what `--json` prints."""

    run_id: str | None = None
    status: Status
    text: str
    reading: str | None = None
    """What the answer is of, restated in plain words."""
    figures: tuple[CitedFigure, ...] = ()
    table: ResultTable | None = None
    """The first of `tables`."""
    tables: tuple[ResultTable, ...] = ()
    gaps: tuple[str, ...] = ()
    """The text of every note."""
    notes: tuple[Note, ...] = ()
    clarification: Clarification | None = None
    refusal: Cause | None = Field(None, exclude_if=lambda refusal: refusal is None)
    suggestions: tuple[str, ...] = Field((), exclude_if=lambda suggestions: not suggestions)
    """Whole questions to try instead of one that was declined."""
    reasoner: str | None = None
    file: str | None = Field(None, exclude_if=lambda file: file is None)
    """The report or page that was written."""
    children: tuple[Child, ...] = Field((), exclude_if=lambda children: not children)
    """The runs that it has handed work to. Each exists from when its turn comes."""
    parent: str | None = Field(None, exclude_if=lambda parent: parent is None)


def outcome_of(run: Run) -> Outcome:
    """From the journal alone: no source is opened and no model is asked."""
    ended = {p.run: Child(run_id=p.run, label=p.label, problem=p.problem, file=p.file) for p in run.parts}
    children = tuple(ended.get(run_id) or Child(run_id=run_id, label=label) for run_id, label in run.children)
    about = {
        "run_id": run.id,
        "reasoner": run.reasoner,
        "children": children,
        "parent": run.admitted.request.parent,
    }
    match run.ending:
        case Delivered(answer=answer):
            outcome = _delivered(answer, run)
        case Failed(message=message):
            outcome = Outcome(status=run.status, text=message)
        case None if run.awaited:
            outcome = Outcome(status="needs_input", text=run.awaited.question, clarification=run.awaited)
        case _:
            outcome = Outcome(status="failed", text=f"The run has not ended. Go on with: milliner runs resume {run.id}")
    return outcome.model_copy(update=about)


def outcome_of_error(error: MillinerError) -> Outcome:
    return Outcome(status="invalid_input" if isinstance(error, InvalidInput) else "failed", text=str(error))


def cited(sentence: Sentence) -> str:
    opening = "Interpretation: " * (sentence.kind == "commentary")
    return opening + sentence.text + f" [{sentence.artifact}]" * bool(sentence.artifact)


def reading_of(answer: Answer, run: Run) -> str | None:
    """A model's answer is of whatever its main table is of."""
    return answer.reading or (caption(run.evidence.grid(answer.table)) if answer.table else None)


def _delivered(answer: Answer, run: Run) -> Outcome:
    if answer.declined:
        return Outcome(
            status="declined",
            text=answer.declined,
            gaps=texts(answer.notes),
            notes=answer.notes,
            refusal=answer.refusal,
            suggestions=answer.suggestions,
        )
    grids = [run.evidence.grid(name) for name in answer.tables]
    tables = tuple(map(_table, grids))
    shown = [grid for grid in grids if grid.dimensions and grid.lines and answer.shows_tables]
    texts_of_tables = (f"{caption(grid)}\n" * (len(grids) > 1) + as_text(grid) for grid in shown)
    outcome = Outcome(
        status="answered",
        text="\n\n".join(["\n".join(map(cited, answer.claims)), *texts_of_tables, *map(cited, answer.opinions)]),
        reading=reading_of(answer, run),
        figures=tuple(_cited_figure(f, run) for sentence in answer.sentences for f in sentence.figures),
        table=next(iter(tables), None),
        tables=tables,
        gaps=texts(answer.notes),
        notes=answer.notes,
        file=str(path) if (path := output_path(run)) else None,
    )
    return _with_kpis(outcome, run.rendered.pack, run) if run.rendered else outcome


def _with_kpis(outcome: Outcome, pack: Pack, run: Run) -> Outcome:
    kpis = [kpi for kpi in pack.kpis if any(kpi.id in tab.blocks for tab in pack.tabs)]
    cells = (kpi.cell for kpi in kpis)
    figures = tuple(_cited_figure(figure_at(run.evidence.grid(c.artifact), c.row, c.column), run) for c in cells)
    values = tuple(figure.value for figure in figures)
    table = ResultTable(title=pack.title, columns=tuple(kpi.label for kpi in kpis), rows=(values,))
    text = f"{pack.heading}\n{outcome.text}"
    return outcome.model_copy(
        update={"text": text, "figures": figures, "table": table, "tables": (table, *_pack_tables(pack, run))}
    )


def _pack_tables(pack: Pack, run: Run) -> Iterator[ResultTable]:
    def value(cell: Cell | None) -> Value:
        return _value(run.evidence.grid(cell.artifact).line(cell.row).amounts[cell.column]) if cell else None

    blocks = pack.blocks
    for table in (
        block for tab in pack.tabs for name in tab.blocks if isinstance(block := blocks.get(name), PackTable)
    ):
        columns = (*table.stubs, *(", ".join(filter(None, (each.group, each.heading))) for each in table.columns))
        rows = ((*row.labels, *map(value, row.cells or [None] * len(table.columns))) for row in table.rows)
        yield ResultTable(title=table.title, columns=columns, rows=tuple(rows))


def _cited_figure(figure: Figure, run: Run) -> CitedFigure:
    grid = run.evidence.grid(figure.cell.artifact)
    return CitedFigure(text=figure.text, value=_value(figure.amount), artifact=grid.id, custom=grid.is_custom)


def _table(grid: Grid) -> ResultTable:
    rows = tuple(tuple(map(_value, (*line.members, *line.amounts))) for line in grid.lines)
    return ResultTable(title=caption(grid), columns=tuple(headings(grid)), rows=rows)


def _value(cell: Amount | Member) -> Value:
    if isinstance(cell, Decimal):
        return int(cell) if cell.is_finite() and cell == cell.to_integral_value() else _value(float(cell))
    if isinstance(cell, float) and not math.isfinite(cell):
        return None
    return cell.isoformat() if isinstance(cell, date) else cell
