"""Traces a figure back through the steps of its run, to its sources."""

import re
from collections.abc import Iterator
from decimal import Decimal

from milliner.agent.state import Run, Step
from milliner.errors import InvalidInput
from milliner.evals.replay import sentences_of, stated_in
from milliner.evidence.artifacts import Grid
from milliner.evidence.collection import row_name
from milliner.evidence.sentences import Cell, Figure, figure_at
from milliner.tools.outputs import Composed, Drafted, Found

MOST_CELLS = 5
MOST_LISTED = 12


def blame(run: Run, written: str) -> Iterator[str]:
    """A figure may be given as it was shown, or unrounded. Several cells may hold the same one."""
    stated = stated_in(run)
    cells = _cells_showing(written, stated) or _cells_showing(written, list(_tabled(run)))
    if not cells:
        held = ", ".join(list(dict.fromkeys(figure.text for figure in stated))[:MOST_LISTED]) or "none"
        raise InvalidInput(f"Run {run.id} has no figure {written!r}. Those that it states: {held}.")
    for cell in cells[:MOST_CELLS]:
        yield from _trail(cell, run)
    if len(cells) > MOST_CELLS:
        yield f"{len(cells) - MOST_CELLS} more cells hold the same figure."


def _tabled(run: Run) -> Iterator[Figure]:
    for grid in run.evidence.grids:
        rows = [*range(len(grid.lines)), *[None] * bool(grid.total and grid.dimensions)]
        places = ((row, column) for row in rows for column in range(len(grid.measures)))
        yield from (
            figure_at(grid, row, column, rounded=rounded) for row, column in places for rounded in (False, True)
        )


def _cells_showing(written: str, figures: list[Figure]) -> list[Cell]:
    bare = _bare(written)
    value = float(bare) if re.fullmatch(r"-?\d+(\.\d+)?", bare) else None
    showing = (
        figure
        for figure in figures
        if isinstance(figure.amount, Decimal) and (_bare(figure.text) == bare or float(figure.amount) == value)
    )
    return list(dict.fromkeys(figure.cell for figure in showing))


def _bare(text: str) -> str:
    """Without its currency sign and its separators, which a shell makes hard to type."""
    return re.sub(r"[^\w.%-]", "", text.replace("−", "-")).casefold()


def _trail(cell: Cell, run: Run) -> Iterator[str]:
    grid = run.evidence.grid(cell.artifact)
    row = row_name(grid, cell.row) if cell.row is not None and grid.dimensions else "the total"
    yield f"{figure_at(grid, cell.row, cell.column).text} is {grid.measures[cell.column].heading}, {row} [{grid.id}]"
    steps = list(enumerate(run.steps, 1))
    if claims := [(number, step) for number, step in steps if cell in _cells_claimed(step)]:
        yield f"  Claimed at {_step(*(claims[0] if run.rendered else claims[-1]), run)}"
    for artifact in run.evidence.with_inputs([grid.id]):
        made = [(n, step) for n, step in steps if isinstance(step.output, Found) and artifact in step.output.artifacts]
        yield f"  {artifact.id} was made at {_step(*made[-1], run)}"
        if isinstance(artifact, Grid):
            yield from [f"    Formula: {artifact.lineage.formula}"] * bool(artifact.lineage.formula)
            yield from (f"    Source: {o.origin} (fingerprint {o.fingerprint})" for o in artifact.lineage.origins)


def _cells_claimed(step: Step) -> list[Cell]:
    said = [*step.output.answer.sentences] if isinstance(step.output, Drafted) else []
    said += sentences_of(step.output.pack) if isinstance(step.output, Composed) else ()
    return [figure.cell for sentence in said for figure in sentence.figures]


def _step(number: int, step: Step, run: Run) -> str:
    assert step.action
    skills = " and ".join(_versioned("skill", name, run) for name in (run.admitted.outcome, step.decided.hat) if name)
    tool = _versioned("tool", step.action.tool, run)
    return f"step {number} ({step.decided.stage}): {tool}, chosen by {step.decided.decision.reasoner} under {skills}"


def _versioned(kind: str, name: str, run: Run) -> str:
    version = run.admitted.versions.get(f"{kind}/{name}")
    return f"{kind} {name}{f' v{version.number}' if version else ''}"
