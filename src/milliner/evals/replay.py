"""Words a run's claims again from its stored evidence, with no source and no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from milliner.agent.context import RunContext
from milliner.agent.events import Delivered
from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.evidence.collection import Unfounded
from milliner.evidence.custom import marked
from milliner.evidence.packs import Kpi, Pack, PackTable, cells_of
from milliner.evidence.sentences import Figure, Sentence
from milliner.registry.handlers import TOOLS
from milliner.runs.admission import context_of, pinned_library
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import Composed, Drafted, Drawn

Worded = Drafted | Composed | Drawn


@dataclass(frozen=True)
class Rebuilt:
    run: Run
    figures: int
    """How many were read again from their cells."""
    reworded: tuple[int, ...]
    """Steps that this release words differently, around the same figures."""


def rebuild(run: Run, tenant: Tenant) -> Rebuilt:
    """Gates are not run again, since some of them read the catalog. Raises if a figure does not come back."""
    context = context_of(run, pinned_library(run, tenant), tenant)
    context = replace(context, session=context.session.narrowed(()), model=None)
    figures: set[object] = set()
    reworded, ending = [], run.ending
    for number, step in enumerate(run.steps, 1):
        if not isinstance(step.output, Worded):
            continue
        again = _worded_again(run, number, context)
        if _footing(again) != _footing(step.output):
            raise MillinerError(f"Run {run.id} does not replay: the figures of step {number} are not its evidence's.")
        figures.update(_footing(again))
        if _words(again) != _words(step.output):
            reworded.append(number)
        if isinstance(again, Drafted) and isinstance(ending, Delivered) and _is_delivered(run, number):
            ending = Delivered(answer=again.answer.model_copy(update={"notes": ending.answer.notes}))
    _require_cells(run)
    request = run.admitted.request.model_copy(update={"out": None})
    admitted = run.admitted.model_copy(update={"request": request})
    return Rebuilt(replace(run, admitted=admitted, ending=ending), len(figures), tuple(reworded))


def _worded_again(run: Run, number: int, context: RunContext) -> Worded:
    step = run.steps[number - 1]
    assert step.action
    before = replace(run, steps=(*run.steps[: number - 1], replace(step, output=None)), ending=None)
    tool, scope = TOOLS[step.action.tool], context.scope(before)
    try:
        output: Worded = tool.handler(tool.arguments.model_validate(step.action.arguments), scope)
    except Unfounded as unfounded:
        raise MillinerError(f"Run {run.id} does not replay at step {number}: {unfounded}") from None
    if not isinstance(output, Drafted):
        return output
    sentences = tuple(marked(sentence, scope.evidence) for sentence in output.answer.sentences)
    return Drafted(answer=output.answer.model_copy(update={"sentences": sentences}))


def _is_delivered(run: Run, number: int) -> bool:
    return run.draft is not None and number == len(run.steps) - len(run.since_draft)


def _require_cells(run: Run) -> None:
    """What was delivered is stored apart from the steps that worded it."""
    grids = {grid.id: grid for grid in run.evidence.grids}
    for figure in stated_in(run):
        grid, cell = grids.get(figure.cell.artifact), figure.cell
        if grid is None or grid.line(cell.row).amounts[cell.column] != figure.amount:
            raise MillinerError(f"Run {run.id} does not replay: it delivered {figure.text}, which no cell holds.")


def stated_in(run: Run) -> list[Figure]:
    sentences = [*run.ending.answer.sentences] if isinstance(run.ending, Delivered) else []
    sentences += sentences_of(run.rendered.pack) if run.rendered else ()
    return [figure for sentence in sentences for figure in sentence.figures]


def _sentences(output: Worded) -> list[Sentence]:
    if isinstance(output, Drafted):
        return list(output.answer.sentences)
    return list(sentences_of(output.pack)) if isinstance(output, Composed) else []


def sentences_of(pack: Pack) -> Iterator[Sentence]:
    yield from (sentence for tab in pack.tabs for sentence in tab.summary)
    yield from (sentence for finding in pack.findings for sentence in finding.sentences)


def _words(output: Worded) -> list[str]:
    return [sentence.text for sentence in _sentences(output)]


def _footing(output: Worded) -> set[object]:
    """The cells that it shows, with any amount that it states."""
    if isinstance(output, Drawn):
        return {(output.visual.artifact, output.visual.columns, output.visual.rows)}
    stated: list[Figure] = [figure for sentence in _sentences(output) for figure in sentence.figures]
    blocks: Sequence[Kpi | PackTable] = [*output.pack.kpis, *output.pack.tables] if isinstance(output, Composed) else ()
    return {*((figure.cell, figure.amount) for figure in stated), *(c for block in blocks for c in cells_of(block))}
