"""A pack once it is laid out: every figure worded and every block placed. Each format renders from this alone."""

import base64
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, computed_field

from milliner.evidence.packs import Emphasis, VisualKind
from milliner.evidence.sentences import Cell
from milliner.frozen import Frozen
from milliner.reports.render.notation import Notation
from milliner.reports.render.palette import COLOURS
from milliner.semantic.results import Amount

UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
"""XML cannot hold the control characters, and a direction override in a name would reverse the figure after it."""

Text = Annotated[str, AfterValidator(lambda text: UNPRINTABLE.sub(" ", text))]
Tone = Literal["better", "worse", ""]


class Formula(Frozen):
    """How a table's figure follows from its others: a signed sum of cells, perhaps over one more."""

    terms: tuple[tuple[int, int, int], ...]
    """Row, column and sign."""
    divisor: tuple[int, int] | None = None


class Printed(Frozen):
    text: Text
    cell: Cell
    amount: Amount
    """As it is shown: a better/(worse) column turns the sign of a cost."""
    tone: Tone = ""
    notation: Notation | None = None
    """For a figure that a spreadsheet holds as a number."""
    is_size: bool = False
    formula: Formula | None = None

    @property
    def key(self) -> str:
        return f"{self.cell.artifact}.{'total' if self.cell.row is None else self.cell.row}.{self.cell.column}"

    @property
    def number(self) -> float | None:
        if not isinstance(self.amount, Decimal):
            return None
        return self.notation.stored(self.amount) if self.notation else float(self.amount)


class Prose(Frozen):
    parts: tuple[Text | Printed, ...]
    is_commentary: bool = False

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)

    @property
    def figures(self) -> list[Printed]:
        return [part for part in self.parts if isinstance(part, Printed)]


class MovementView(Frozen):
    arrow: str
    change: Printed
    growth: Printed | None
    verdict: Text
    """Such as "better than budget"."""

    @property
    def size(self) -> str:
        return f"{self.arrow} {self.change.text}{f' ({self.growth.text})' if self.growth else ''}".strip()


class Tile(Frozen):
    label: Text
    figure: Printed
    movements: tuple[MovementView, ...]

    @property
    def figures(self) -> list[Printed]:
        return [self.figure, *(figure for move in self.movements for figure in (move.change, move.growth) if figure)]


class Titled(Frozen):
    title: Text = ""
    note: Text = ""
    cited: tuple[str, ...] = ()
    takeaway: Prose | None = None


class Strip(Titled):
    kind: Literal["strip"] = "strip"
    tiles: tuple[Tile, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def across(self) -> int:
        """How many tiles to a row on a page, so that the rows come out even."""
        rows = -(-len(self.tiles) // 4)
        return len(self.tiles) if len(self.tiles) == 5 else -(-len(self.tiles) // rows)

    @property
    def figures(self) -> list[Printed]:
        return [figure for tile in self.tiles for figure in tile.figures]


class Points(Titled):
    kind: Literal["points"] = "points"
    items: tuple[Prose, ...]
    are_warnings: bool = False
    author: Text = ""
    markup: tuple[Text, ...] = ()

    @property
    def figures(self) -> list[Printed]:
        return [figure for item in self.items for figure in item.figures]


class Series(Frozen):
    name: Text
    points: tuple[Printed, ...]


class Chart(Titled):
    kind: Literal["chart"] = "chart"
    form: VisualKind
    categories: tuple[Text, ...]
    series: tuple[Series, ...]
    axis: Notation
    is_dated: bool = False
    accent: str = COLOURS["accent"]
    spans: tuple[tuple[float, float], ...] = ()
    """In a waterfall: where each bar starts and ends. The first and last start at the floor of the axis."""

    @property
    def figures(self) -> list[Printed]:
        return [point for series in self.series for point in series.points]

    def colour_of(self, series: int, category: int | None = None) -> str:
        """Of one mark, or of the series as a whole."""
        if category is not None:
            is_step = self.form == "waterfall" and 0 < category < len(self.categories) - 1
            if is_step or (self.form == "diverging" and len(self.series) == 1):
                return COLOURS[self.series[series].points[category].tone or "plain"]
            if self.form == "waterfall":  # A company's own green or red would read as a verdict.
                return COLOURS["accent" if category else "quiet"]
        return (self.accent, COLOURS["quiet"], COLOURS["third"])[series]

    @property
    def starts_at_zero(self) -> bool:
        """Bars always do. A line that stays far from zero would be flattened by it."""
        numbers = [point.number for point in self.figures if point.number is not None]
        return self.form != "line" or min(numbers) < max(numbers) * 0.4


class RowView(Frozen):
    labels: tuple[Text, ...]
    figures: tuple[Printed | None, ...]
    emphasis: Emphasis = "line"
    level: int = 0


class ColumnHead(Frozen):
    text: Text
    group: Text = ""


class TableView(Titled):
    kind: Literal["table"] = "table"
    stubs: tuple[Text, ...]
    heads: tuple[ColumnHead, ...]
    entries: tuple[RowView, ...]
    is_statement: bool = False
    detail: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def groups(self) -> list[tuple[str, int, int]]:
        """Each run of columns under one heading: its name, first column and length. Empty if none has a name."""
        heads = self.heads
        starts = [n for n, head in enumerate(heads) if n == 0 or head.group != heads[n - 1].group]
        runs = [(heads[n].group, n, end - n) for n, end in zip(starts, [*starts[1:], len(heads)], strict=False)]
        return runs if any(head.group for head in heads) else []

    @property
    def figures(self) -> list[Printed]:
        return [figure for entry in self.entries for figure in entry.figures if figure]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def has_brackets(self) -> bool:
        """If so, the other figures leave room for a closing bracket, so that the digits line up."""
        return any(figure.text.endswith(")") for figure in self.figures)

    def folded(self, most: int) -> list["TableView"]:
        """As several tables of at most that many columns, for a page that cannot scroll."""
        count = -(-len(self.heads) // most) or 1
        size = -(-len(self.heads) // count)
        return [self._columns(slice(n * size, (n + 1) * size)) for n in range(count)]

    def _columns(self, part: slice) -> "TableView":
        entries = tuple(entry.model_copy(update={"figures": entry.figures[part]}) for entry in self.entries)
        return self.model_copy(update={"heads": self.heads[part], "entries": entries})


Piece = Strip | Points | Chart | TableView
Band = tuple[Piece, ...]
"""One piece across the page, or two abreast."""


class SectionView(Frozen):
    title: Text
    lead: tuple[Prose, ...] = ()
    bands: tuple[Band, ...]

    @property
    def pieces(self) -> list[Piece]:
        return [piece for band in self.bands for piece in band]


class Listing(Frozen):
    """The script behind a custom calculation."""

    title: Text
    notes: tuple[Text, ...]
    code: Text


class AppendixEntry(Frozen):
    """An artifact, as the appendix shows it."""

    id: str
    caption: Text
    formula: Text = ""
    query: Text = ""
    sql: tuple[Text, ...] = ()
    sources: tuple[Text, ...] = ()
    inputs: tuple[str, ...] = ()
    table: TableView | None = None
    passages: tuple[Text, ...] = ()
    listings: tuple[Listing, ...] = ()
    """Its own script, and those of its inputs."""


class PackView(Frozen):
    title: Text
    subtitle: Text
    company: Text
    status: Text
    accent: str
    logo: str | None
    imprint: Text
    """When it was made, by which reasoner, and in which run."""
    prepared: date | None
    sections: tuple[SectionView, ...]
    appendix: tuple[AppendixEntry, ...]
    index: tuple[TableView, ...]
    """The appendix in brief, for paper and slides: the appendix, then their sources."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def running_title(self) -> str:
        """For the foot of each page."""
        return " · ".join(filter(None, (self.company, self.title[:90], self.subtitle, self.status)))

    @property
    def logo_image(self) -> bytes | None:
        return base64.b64decode(self.logo.partition(",")[2]) if self.logo else None

    @property
    def takeaways(self) -> list[Prose]:
        return [piece.takeaway for section in self.sections for piece in section.pieces if piece.takeaway]

    @property
    def listings(self) -> list[Listing]:
        return list(dict.fromkeys(listing for entry in self.appendix for listing in entry.listings))

    def figures(self, *kinds: str) -> Iterator[Printed]:
        """Those of the leads and of every piece, or of those kinds only. A lead counts as points."""
        for section in self.sections:
            pieces = (Points(items=section.lead), *section.pieces)
            yield from (figure for piece in pieces if not kinds or piece.kind in kinds for figure in piece.figures)


class ReadBack(Frozen):
    """Something read back from a rendered file."""

    place: str
    text: str
