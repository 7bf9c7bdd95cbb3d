"""The one document that every format is rendered from. It refers to cells, and holds no amount of its own.

Give the renderers content and order only: they choose scales, precision, colours and page breaks.
"""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from milliner.evidence.artifacts import Grid, Line
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import Evidence
from milliner.evidence.formats import format_member
from milliner.evidence.sentences import Cell, Sentence
from milliner.frozen import Frozen
from milliner.notes import Notes
from milliner.registry.branding import Branding
from milliner.semantic.calendars import Period
from milliner.semantic.query import Filter, Related

GAPS = "gaps"
"""The block that lists a pack's warnings. It stands right under the headline, wherever a tab names it."""
MOST_SERIES = 3
MOST_ROWS = 60

Density = Literal["roomy", "compact"]
"""Roomy gives each block the whole width. Compact sets charts, findings and narrow tables two abreast."""
Emphasis = Literal["line", "subtotal", "total", "memo", "heading"]
"""A memo is a quiet line, such as a margin under its profit. A heading has a label and no cells."""
VisualKind = Literal["line", "columns", "bars", "diverging", "waterfall"]


class KpiComparison(Frozen):
    """Rendered as "▲ $12k (3.1%) better than budget". The verdict comes from the change's sign and polarity."""

    against: str
    """As it ends that phrase: "budget", "June 2024"."""
    change: Cell
    growth: Cell | None = None


class Kpi(Frozen):
    id: str
    label: str
    cell: Cell
    comparisons: tuple[KpiComparison, ...] = Field((), max_length=2)


class Finding(Frozen):
    """Points under one heading, one for each sentence. Commentary is rendered as interpretation."""

    id: str
    title: str = ""
    sentences: tuple[Sentence, ...]
    markup: tuple[str, ...] = ()
    """For a freehand page: the checked HTML before, between and after the sentences."""
    author: str = ""
    """Set if these are a person's own words, one paragraph to a sentence."""


class Visual(Frozen):
    """A chart of one grid. Its categories are the grid's lines, named by their members.

    - line: a trend over periods. Later columns, such as the budget, are drawn quieter than the first.
    - columns: upright bars for periods or a few ordered bands, with an optional comparison as a second column.
    - bars: a ranking, in the order of `rows`, with an optional comparison as a second column.
    - diverging: changes either side of zero, coloured better or worse by the column's polarity.
    - waterfall: a bridge grid from its baseline to its value. It draws the effects, so needs no `columns`.
    """

    id: str
    kind: VisualKind
    title: str
    artifact: str
    columns: tuple[int, ...] = Field((0,), min_length=1, max_length=MOST_SERIES)
    """Places among the grid's measures, all in one unit."""
    rows: tuple[int, ...] | None = None
    """Which lines to draw, in order. All of them by default, and always in a waterfall."""
    subtitle: str = ""
    takeaway: Sentence | None = None
    """What it shows, as the title of a slide."""


class TableColumn(Frozen):
    heading: str
    group: str = ""
    """Neighbours with the same group share a heading above their own: "June 2025", "Year to date"."""
    better_worse: bool = False
    """Render each change by its polarity, not its sign: better as it is, worse in brackets."""


class TableRow(Frozen):
    labels: tuple[str, ...]
    """One for each of the table's stubs."""
    cells: tuple[Cell | None, ...] = ()
    """One for each column, from any artifacts. None is left blank."""
    emphasis: Emphasis = "line"
    level: int = 0
    """How far it is indented."""
    terms: tuple[tuple[int, int], ...] = ()
    """For a subtotal: the rows that it is the sum of, each with its sign."""
    account: str | None = None


class PackTable(Frozen):
    id: str
    title: str
    stubs: tuple[str, ...] = ("",)
    """The headings over the rows' labels."""
    columns: tuple[TableColumn, ...]
    rows: tuple[TableRow, ...]
    subtitle: str = ""
    exact: bool = False
    """Show amounts whole, as an answer does. Otherwise money is put on one scale, such as thousands."""
    is_statement: bool = False
    """It is ruled as a financial statement is, with negative amounts in brackets."""
    detail: str | None = None
    """A grid by account that holds what each account's figure in the first column is made of."""
    takeaway: Sentence | None = None


Block = Kpi | Finding | Visual | PackTable


class Tab(Frozen):
    """A tab in HTML, a section in PDF, a run of slides, a sheet. Neighbouring KPIs form one strip."""

    title: str
    summary: tuple[Sentence, ...] = ()
    """The tab's lead paragraph."""
    density: Density = "compact"
    blocks: tuple[str, ...]
    """Ids of KPIs, findings, visuals and tables, or `GAPS`, in reading order."""


class Comment(Frozen):
    """A person's own words, under a heading that names a section or an account."""

    heading: str = Field("", max_length=200)
    text: str = Field(max_length=10_000)
    author: str = Field("", max_length=100)


class PackOptions(Branding):
    """What the person who asks for a report adds to it. Sections go by their titles."""

    commentary: tuple[Comment, ...] = Field((), max_length=200)
    hidden: tuple[str, ...] = ()
    order: tuple[str, ...] = ()


class SectionState(Frozen):
    title: str
    is_hidden: bool = False
    is_fixed: bool = False
    """It can be neither hidden nor moved."""


class Pack(Branding):
    """Ids are unique across its KPIs, findings, visuals and tables. Only what a tab names is rendered.

    The first tab is the summary, which print fits on one page. The evidence appendix is rendered from `cited`.
    """

    title: str
    subtitle: str = ""
    """The period and the audience: "June 2025 · For the board"."""
    period: Period | None = None
    status: str = ""
    """Shown on every page: "Draft", or who issued it and when."""
    reasoner: str = ""
    run: str = ""
    prepared: date | None = None
    kpis: tuple[Kpi, ...] = ()
    findings: tuple[Finding, ...] = ()
    visuals: tuple[Visual, ...] = ()
    tables: tuple[PackTable, ...] = ()
    notes: Notes = ()
    tabs: tuple[Tab, ...] = ()
    sections: tuple[SectionState, ...] = ()
    """The tabs that its author could show, in their order."""

    @property
    def heading(self) -> str:
        return f"{', '.join(filter(None, (self.company, self.title)))}: {self.subtitle}"

    @property
    def blocks(self) -> dict[str, Block]:
        blocks: tuple[Block, ...] = (*self.kpis, *self.findings, *self.visuals, *self.tables)
        return {block.id: block for block in blocks}

    @property
    def unknown(self) -> list[str]:
        """Ids that a tab names and the pack does not hold."""
        held = {*self.blocks, GAPS}
        return [name for tab in self.tabs for name in tab.blocks if name not in held]

    @property
    def cited(self) -> list[str]:
        """The artifacts that the tabs draw on, in reading order."""
        held = self.blocks
        found: list[str] = []
        for tab in self.tabs:
            found += _cited_by(tab.summary)
            found += (artifact for name in tab.blocks if name in held for artifact in artifacts_of(held[name]))
        return list(dict.fromkeys(found))


def artifacts_of(block: Block) -> list[str]:
    if isinstance(block, Finding):
        return list(dict.fromkeys(_cited_by(block.sentences)))
    shown = [block.artifact] if isinstance(block, Visual) else [cell.artifact for cell in cells_of(block)]
    if isinstance(block, PackTable) and block.detail:
        shown.append(block.detail)
    takeaways = () if isinstance(block, Kpi) or block.takeaway is None else (block.takeaway,)
    return list(dict.fromkeys((*shown, *_cited_by(takeaways))))


def cells_of(block: Kpi | PackTable) -> list[Cell]:
    if isinstance(block, PackTable):
        return [cell for row in block.rows for cell in row.cells if cell]
    compared = (cell for each in block.comparisons for cell in (each.change, each.growth) if cell)
    return [block.cell, *compared]


def _cited_by(sentences: tuple[Sentence, ...]) -> Iterator[str]:
    for sentence in sentences:
        yield from filter(None, (sentence.artifact, *(figure.cell.artifact for figure in sentence.figures)))


def rows_drawn(visual: Visual, grid: Grid) -> list[int]:
    is_whole = visual.rows is None or visual.kind == "waterfall"
    return list(range(len(grid.lines)) if is_whole else visual.rows or ())


def column_drawn(visual: Visual, grid: Grid) -> int | None:
    """The main one. In a waterfall only the effects sum to the change, whichever column the visual names."""
    first = visual.columns[0]
    return grid.column(grid.measures[first].metric, "effect") if visual.kind == "waterfall" else first


def why_empty(visual: Visual, evidence: Evidence) -> str | None:
    """Why a chart would show nothing, as a clause ("every amount is zero or missing"), or None if it has content."""
    grid = evidence.get(visual.artifact)
    if not isinstance(grid, Grid) or not grid.dimensions:
        return f"{visual.artifact} is not split into lines to draw"
    rows = rows_drawn(visual, grid)
    if not set(rows) <= set(range(len(grid.lines))) or not set(visual.columns) <= set(range(len(grid.measures))):
        return f"{visual.artifact} has no such row or column"
    column = column_drawn(visual, grid)
    if column is None:
        return f"{visual.artifact} is not a bridge"
    amounts = [amount for row in rows if isinstance(amount := grid.lines[row].amounts[column], Decimal)]
    if not any(amounts):
        return "every amount is zero or missing"
    return "one period makes no trend" if visual.kind == "line" and len(amounts) == 1 else None


def table_of(grid: Grid, table_id: str, title: str = "", *, most: int = MOST_ROWS, exact: bool = False) -> PackTable:
    """A whole grid, with its total. If lines are left out, the subtitle says so."""
    rows = [_row(grid, row, _labels(grid, line)) for row, line in enumerate(grid.lines[:most])]
    is_cut = len(rows) < len(grid.lines) or not grid.is_complete
    if grid.total and grid.dimensions and grid.measures and (len(rows) > 1 or is_cut):
        label = "Total, with rows not shown" if is_cut else "Total"
        rows.append(_row(grid, None, (label, *[""] * (len(grid.dimensions) - 1)), "total"))
    return PackTable(
        id=table_id,
        title=title or caption(grid),
        subtitle="The first rows only" if is_cut else "",
        stubs=tuple(heading.label for heading in grid.dimensions),
        columns=tuple(TableColumn(heading=measure.heading) for measure in grid.measures),
        rows=tuple(rows),
        exact=exact,
    )


def _labels(grid: Grid, line: Line) -> tuple[str, ...]:
    return tuple(format_member(member, heading) for member, heading in zip(line.members, grid.dimensions, strict=True))


def _row(grid: Grid, row: int | None, labels: tuple[str, ...], emphasis: Emphasis = "line") -> TableRow:
    cells = tuple(Cell(artifact=grid.id, row=row, column=column) for column in range(len(grid.measures)))
    return TableRow(labels=labels, cells=cells, emphasis=emphasis)


class ReportSpec(Frozen):
    """Settled at intake. No later stage can change it."""

    title: str
    subtitle: str
    audience: str
    period: Period
    company: str | None = None
    metrics: tuple[str, ...]
    """What it is about, the lead first."""
    dimensions: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = ()
    has: tuple[Related, ...] = ()
