"""One question and its answer, as a conversation shows them."""

from dataclasses import dataclass

from milliner.agent.budgets import Spending
from milliner.agent.state import Run
from milliner.evidence.artifacts import Grid
from milliner.evidence.sentences import Sentence
from milliner.memory.feedback import RunFeedback
from milliner.notes import texts
from milliner.server.pages.charts import DrawnChart, charts_of
from milliner.server.pages.tables import AnswerTable, answer_table
from milliner.server.pages.visits import Visit
from milliner.server.pages.wording import for_a_browser
from milliner.server.services import learning
from milliner.server.views import RunState, StepSummary, state_of, steps_of
from milliner.workflows.tree import Branch


@dataclass(frozen=True)
class TurnView:
    run: Run
    state: RunState
    sentences: list[Sentence]
    is_own: bool
    warnings: tuple[str, ...]
    basis: tuple[str, ...]
    tables: list[AnswerTable]
    charts: list[DrawnChart]
    feedback: RunFeedback | None
    steps: list[StepSummary]
    spent: Spending
    tree: tuple[Branch, ...]


def turn_view(visit: Visit, run: Run) -> TurnView:
    state, tables = state_of(run), [answer_table(grid) for grid in _grids(run) if grid.dimensions and grid.lines]
    said, titles = run.answer.sentences if run.answer else (), {table.title for table in tables}
    return TurnView(
        run=run,
        state=state,
        sentences=[*said[:1], *(each for each in said[1:] if each.text.rstrip(":") not in titles)],
        is_own=visit.caller.made(run.admitted.request),
        warnings=tuple(map(for_a_browser, texts(state.notes, "warning"))),
        basis=tuple(map(for_a_browser, texts(state.notes, "basis"))),
        tables=tables,
        charts=charts_of(run),
        feedback=learning.own_feedback(visit.service, run.id),
        steps=steps_of(run),
        spent=Spending.of(run),
        tree=visit.service.tree(run) if run.children else (),
    )


def _grids(run: Run) -> list[Grid]:
    return list(map(run.evidence.grid, run.answer.tables)) if run.answer and not run.rendered else []
