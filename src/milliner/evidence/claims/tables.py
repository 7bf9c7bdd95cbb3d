"""Shows a whole artifact, under a caption that says what it is and what it leaves out."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.items import ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import short_name
from milliner.evidence.formats import during, format_member, inline, listed
from milliner.evidence.sentences import Sentence
from milliner.naming import plural, singular
from milliner.semantic.compiler.binding.units import member_named_by

MOST_NAMED, MOST_COLUMNS = 5, 3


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
    against = f" against {grid.baseline}" if grid.baseline else ""
    return f"{what[:1].upper()}{what[1:]}{proviso(grid, _when(grid) + against)}"


def _introduction(grid: Grid) -> str:
    """Rows are counted only where the count is news: in a listing, or when some are left out."""
    count = len(grid.lines)
    if count == 0:
        return f"Nothing matches{proviso(grid, _when(grid))}."
    if not grid.measures and (said := _short_listing(grid)):
        return said
    if grid.groups > count:
        end = "first" if grid.ranking is None else "top" if grid.ranking.descending else "bottom"
        return f"{caption(grid)}, the {end} {'one' if count == 1 else f'{count:,}'} of {grid.groups:,}:"
    if grid.measures:
        return f"{caption(grid)}:"
    things = _things(grid)
    are = f"is one {singular(things)}" if count == 1 else f"are {count:,} {things}"
    return f"There {are}{proviso(grid, _when(grid), things=things)}:"


def _things(grid: Grid) -> str:
    """What a listing's rows are, if its first column names each once and a condition says so too."""
    names = {line.members[0] for line in grid.lines}
    label = inline(grid.dimensions[0].label)
    things = plural(member_named_by(label) or label)
    owners = {each.things for each in grid.qualifiers} - {""}
    is_said = things in owners if owners else member_named_by(label)
    return things if is_said and len(names) == len(grid.lines) else "rows"


def _short_listing(grid: Grid) -> str | None:
    """The answer itself, if it is a few names, or the row that comes first by one of its columns."""
    query, names = grid.lineage.query, [format_member(line.members[0], grid.dimensions[0]) for line in grid.lines]
    limits, label = proviso(grid, _when(grid), things=_things(grid)), inline(grid.dimensions[0].label)
    by = [
        n
        for n, heading in enumerate(grid.dimensions)
        if n and query and query.limit and query.order and short_name(query.order[0].by) == short_name(heading.name)
    ]
    if query and by:
        heading, values = grid.dimensions[by[0]], [line.members[by[0]] for line in grid.lines]
        ends = ("earliest", "latest") if isinstance(values[0], str) else ("lowest", "highest")
        first = listed([name for name, value in zip(names, values, strict=True) if value == values[0]][:MOST_NAMED])
        whose = f"{grid.dimensions[0].label} {first}" if first[:1].isdigit() else first
        end, value = ends[query.order[0].descending], format_member(values[0], heading)
        return f"{whose} had the {end} {inline(heading.label)}{limits}, at {value}."
    if (
        len(names) > MOST_NAMED
        or not grid.is_complete
        or len(grid.dimensions) > MOST_COLUMNS
        or len(set(names)) < len(names)
    ):
        return None
    if len(names) > 1:
        return f"The {plural(label) if _things(grid) == 'rows' else _things(grid)}{limits} are {listed(names)}."
    rest = [
        f"{inline(h.label)} {format_member(m, h)}"
        for m, h in zip(grid.lines[0].members[1:], grid.dimensions[1:], strict=True)
    ]
    return f"The {singular(label)}{limits} is {names[0]}" + f", with {listed(rest)}" * bool(rest) + "."


def _when(grid: Grid) -> str:
    return f" {during(grid.period)}" if grid.period else ""
