"""Shows a whole artifact, under a caption that says what it is and what it leaves out."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.items import ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import short_name
from milliner.evidence.formats import during, format_member, inline, listed, member_name
from milliner.evidence.sentences import Sentence
from milliner.naming import capitalised, singular
from milliner.semantic.compiler.binding.units import member_named_by, plural_of

MOST_NAMED, MOST_COLUMNS, LONGEST_NAME = 5, 3, 50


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
    return f"{what[:1].upper()}{what[1:]}{proviso(grid, _when(grid))}"


def _introduction(grid: Grid) -> str:
    """A listing, or the members that pass a test, are named or counted. Figures have only their caption."""
    count, things = len(grid.lines), _things(grid)
    limits = proviso(grid, _when(grid), things=things)
    if count == 0:
        return f"There are no {things if grid.dimensions and is_selection(grid) else 'rows'}{limits}."
    if not grid.measures and (said := _first_of_listing(grid)):
        return said
    if grid.groups > count:
        end = "first" if grid.ranking is None else "top" if grid.ranking.descending else "bottom"
        return f"{caption(grid)}, the {end} {'one' if count == 1 else f'{count:,}'} of {grid.groups:,}:"
    is_unique = len({line.members[:1] for line in grid.lines}) == count
    if not is_selection(grid) or (grid.measures and not is_unique):
        return f"{caption(grid)}:"
    if not is_unique:
        columns = [plural_of(inline(heading.label)) for heading in grid.dimensions]
        return (
            f"These are the {listed(columns) if len(columns) <= MOST_COLUMNS else 'rows'}{proviso(grid, _when(grid))}:"
        )
    are = f"is one {singular(things)}" if count == 1 else f"are {count:,} {things}"
    return _short_listing(grid) or f"There {are}{limits}:"


def is_selection(grid: Grid) -> bool:
    """Which lines it has is the answer, rather than their figures."""
    return not grid.measures or any(each.picks_lines and each.lead != "keeping" for each in grid.qualifiers)


def _things(grid: Grid) -> str:
    """What its first column names."""
    label = inline(grid.dimensions[0].label) if grid.dimensions else "row"
    return plural_of(member_named_by(label) or label)


def _first_of_listing(grid: Grid) -> str | None:
    """The row that comes first by one of its columns."""
    query, names = grid.lineage.query, [heading.name for heading in grid.dimensions]
    if not (query and query.limit and query.order):
        return None
    by, descending = query.order[0].by, query.order[0].descending
    alike = [n for n, name in enumerate(names) if by in (name, short_name(name)) or name == short_name(by)]
    if len(alike) != 1:
        return None
    column = alike[0]
    heading, value = grid.dimensions[column], grid.lines[0].members[column]
    if isinstance(value, str) and heading.unit.kind != "date":
        return None
    end = (("earliest", "latest") if isinstance(value, str) else ("lowest", "highest"))[descending]
    what, shown = f"{end} {inline(heading.label)}{proviso(grid, _when(grid))}", format_member(value, heading)
    if column == 0:
        return f"The {what} is {shown}." if query.limit == 1 else None
    tied = [member_name(line.members[0], grid.dimensions[0]) for line in grid.lines if line.members[column] == value]
    rest = _details(grid, column) if len(grid.lines) == 1 else ""
    return f"{capitalised(listed(tied[:MOST_NAMED]))} had the {what}, at {shown}{rest}."


def _short_listing(grid: Grid) -> str | None:
    """The answer itself, if it is one row or a few short names."""
    names = [format_member(line.members[0], grid.dimensions[0]) for line in grid.lines]
    label = inline(grid.dimensions[0].label)
    is_code = label.lower().endswith((" id", " number"))
    things = plural_of(label) if is_code else _things(grid)
    limits = proviso(grid, _when(grid), things="" if is_code else things)
    if len(names) > MOST_NAMED or len(grid.dimensions) > MOST_COLUMNS or not grid.is_complete:
        return None
    if len(names) == 1:
        noun = label if is_code or not limits.startswith((" with ", " in ")) else singular(things)
        return f"The {singular(noun)}{limits} is {names[0]}{_details(grid, 0)}".rstrip(".") + "."
    if any("," in name or len(name) > LONGEST_NAME for name in names) or (grid.dimensions[1:] and not limits):
        return None
    return f"The {things}{limits} are {listed(names)}".rstrip(".") + "."


def _details(grid: Grid, told: int) -> str:
    """The other columns of its one row."""
    pairs = enumerate(zip(grid.lines[0].members, grid.dimensions, strict=True))
    rest = [f"{inline(h.label)} {format_member(m, h)}" for n, (m, h) in pairs if n not in (0, told)]
    return f", with {listed(rest)}" if 0 < len(rest) < MOST_COLUMNS else ""


def _when(grid: Grid) -> str:
    return (f" {during(grid.period)}" if grid.period else "") + (f" against {grid.baseline}" if grid.baseline else "")
