"""An answer, or a clarification, on a terminal."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import accumulate

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from milliner.agent.events import Delivered
from milliner.agent.state import Run
from milliner.cli.output.console import say, table, text
from milliner.evidence.answers import Answer, Clarification
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.changes import judgement
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import row_name
from milliner.evidence.custom import MARK
from milliner.evidence.sentences import Figure, Sentence, figure_at
from milliner.evidence.text_tables import MOST_ROWS, headings, text_rows
from milliner.notes import Note, texts

CHART_WIDTH = 28
COLOURS = {"better": "green", "worse": "red", None: "blue"}


def show_run(run: Run, *, in_chat: bool = False) -> None:
    if run.awaited:
        say(*_question(run.awaited))
        if not in_chat:
            say("", text(f"Reply with: milliner reply {run.id} ANSWER", "dim"))
    elif isinstance(run.ending, Delivered):
        say(*_answer(run.ending.answer, run))
        say("", text(f"Reasoner: {run.reasoner}. Evidence: milliner runs show {run.id}", "dim"))


def grid_table(grid: Grid, most: int = MOST_ROWS) -> Iterator[RenderableType]:
    has_total = bool(grid.total and grid.dimensions and len(grid.lines) > 1)
    statement = grid.statement if grid.statement and grid.statement.kind != "transactions" else None
    most = len(grid.lines) if statement else most
    rows = text_rows(grid, [*grid.lines[:most], *[grid.line(None)] * has_total])
    totals = {n for n, row in enumerate(statement.rows if statement else ()) if row.kind in ("subtotal", "result")}
    totals |= {len(rows) - 1} if has_total else set()
    styled = [[text(cell, "bold" * (n in totals)) for cell in row] for n, row in enumerate(rows)]
    yield table(headings(grid), styled, numeric_from=len(grid.dimensions))
    if len(grid.lines) > most:
        yield text(f"… and {len(grid.lines) - most:,} more rows. --json gives them all.", "dim")


def sentence_text(sentence: Sentence) -> Text:
    if sentence.kind == "commentary":
        return text(f"Interpretation: {sentence.text}", "italic")
    parts = (text(part.text, "bold") if isinstance(part, Figure) else text(part) for part in sentence.parts)
    return Text.assemble(*parts, text(f" [{sentence.artifact}]", "dim"))


def _question(clarification: Clarification) -> Iterator[RenderableType]:
    yield clarification.question
    yield from (f"  {number}. {option}" for number, option in enumerate(clarification.options, 1))


def _answer(answer: Answer, run: Run) -> Iterator[RenderableType]:
    if answer.declined:
        yield answer.declined
    if answer.suggestions:
        yield "You could ask:"
        yield from (text(f"  {question}") for question in answer.suggestions)
    yield from map(sentence_text, answer.claims[:1])
    yield from warning_lines(answer.notes)
    yield from map(sentence_text, answer.claims[1:])
    for grid in map(run.evidence.grid, answer.tables):
        if grid.dimensions and grid.lines and answer.shows_tables:
            yield from ("", *[text(caption(grid), "bold")] * (len(answer.tables) > 1), *grid_table(grid))
    bridges = [grid for grid in run.evidence.grids if grid.bridge and grid.id in answer.cited]
    for grid in [grid for grid in bridges if grid.bridge and grid.bridge.by == "cause"] or bridges[:1]:
        yield ""
        yield from [text(f"{MARK.capitalize()} [{grid.id}]", "dim")] * grid.is_custom
        yield _chart(grid)
    for opinion in answer.opinions:
        yield from ("", sentence_text(opinion))
    if answer.reading:
        yield text(f"\nRead as: {answer.reading}", "dim")
    if how := texts(answer.notes, "basis"):
        yield text("\nBasis", "bold")
        yield from (text(f"- {line}", "dim") for line in how)


def warning_lines(notes: Iterable[Note]) -> Iterator[Text]:
    return (text(f"Warning: {line}", "yellow") for line in texts(notes, "warning"))


def _chart(grid: Grid) -> Table:
    """A waterfall on its side: each step starts where the one before it ended."""
    roles = {measure.role: column for column, measure in reversed(list(enumerate(grid.measures)))}
    steps = [
        amount if isinstance(amount := line.amounts[roles["effect"]], Decimal) else Decimal() for line in grid.lines
    ]
    levels = [Decimal(), *accumulate(steps)]
    low, span = min(levels), (max(levels) - min(levels)) or 1
    places = [round((level - low) / span * (CHART_WIDTH - 1)) for level in levels]
    chart = Table.grid("", "", "", padding=(0, 2))
    chart.columns[1].justify = "right"

    def add(name: str, figure: Figure, start: int, end: int, colour: str = "") -> None:
        bar = " " * min(start, end) + ("█" * abs(end - start) or "│")
        chart.add_row(text(name), text(figure.text), text(bar, colour))

    opening, closing = (grid.measures[roles[role]].heading for role in ("baseline", "value"))
    add(opening, figure_at(grid, None, roles["baseline"]), places[0], places[0])
    for row, step in enumerate(steps):
        colour = COLOURS[judgement(step, grid.measures[roles["effect"]].polarity)]
        add(
            row_name(grid, row),
            figure_at(grid, row, roles["effect"], sign="both"),
            places[row],
            places[row + 1],
            colour,
        )
    add(closing, figure_at(grid, None, roles["value"]), places[-1], places[-1])
    return chart
