"""Shows a whole artifact, under a caption that says what it is and what it leaves out."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.items import ClaimRenderer, Item, claim, proviso
from milliner.evidence.formats import during, inline, listed
from milliner.evidence.sentences import Sentence


@claim("table")
def table(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    grid = renderer.evidence.grid(item.artifact)
    yield Sentence(parts=(_introduction(grid),), artifact=grid.id)


def caption(grid: Grid) -> str:
    if grid.statement:
        return f"{grid.statement.title}{proviso(grid)}"
    metrics = listed(list(dict.fromkeys(inline(measure.label) for measure in grid.measures)))
    dimensions = listed([inline(heading.label) for heading in grid.dimensions])
    what = " by ".join(filter(None, (metrics, dimensions)))
    when = f" {during(grid.period)}" if grid.period else ""
    against = f" against {grid.baseline}" if grid.baseline else ""
    return f"{what[:1].upper()}{what[1:]}{when}{against}{proviso(grid)}"


def _introduction(grid: Grid) -> str:
    """Rows are counted only where the count is news: in a listing, or when some are left out."""
    count = len(grid.lines)
    if count == 0:
        return f"{caption(grid)}: nothing matches."
    rows = "one row" if count == 1 else f"{count:,} rows"
    extent = f", {rows} of {grid.groups:,}" if grid.groups > count else "" if grid.measures else f", {rows}"
    return f"Table: {caption(grid)}{extent}."
