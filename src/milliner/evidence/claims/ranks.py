"""Where a member stands among the others."""

from collections.abc import Iterator
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Ranking
from milliner.evidence.claims.items import CellRef, ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import Unfounded, find_metric, find_rows
from milliner.evidence.formats import during, format_member, inline, listed, member_name
from milliner.evidence.sentences import Sentence
from milliner.naming import capitalised
from milliner.semantic.compiler.binding.units import plural_of

ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ", "tenth ")
MOST_TIED = 5
EXTREMES = {"highest": "maximum", "lowest": "minimum", "latest": "last", "earliest": "first"}


@claim("rank")
def rank(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    """With no `where`, whoever comes first."""
    grid = renderer.evidence.grid(item.artifact)
    metric = find_metric(grid, item.metric)
    ranking = _ranking(grid, metric)
    places = _places(grid, ranking)
    rows = find_rows(grid, item.where) if item.where else [min(places, key=places.__getitem__, default=None)]
    for row in rows:
        if row is None or places.get(row, len(ORDINALS)) >= len(ORDINALS):
            raise Unfounded(f"A rank is for one of the first ten lines of {grid.id}. Use a level.")
        yield _word(CellRef(grid, row, metric, renderer.rounded), ranking, places, row)


def _ranking(grid: Grid, metric: str) -> Ranking:
    if not grid.dimensions:
        raise Unfounded(f"{grid.id} is not split, so it ranks nothing.")
    if grid.ranking and grid.measures[grid.ranking.column].metric == metric:
        return grid.ranking
    column = grid.column(metric)
    if column is None or not grid.is_complete:
        raise Unfounded(f"{grid.id} was cut to its first lines by something else. Query again, ordered by {metric}.")
    return Ranking(column=column, descending=True)


def _places(grid: Grid, ranking: Ranking) -> dict[int, int]:
    """How many lines come strictly before each."""
    cells = ((row, line.amounts[ranking.column]) for row, line in enumerate(grid.lines))
    sizes = {row: a if isinstance(a, Decimal) else Decimal(a.toordinal()) for row, a in cells if a is not None}
    first_at: dict[Decimal, int] = {}
    for place, size in enumerate(sorted(sizes.values(), reverse=ranking.descending)):
        first_at.setdefault(size, place)
    return {row: first_at[size] for row, size in sizes.items()}


def _word(ref: CellRef, ranking: Ranking, places: dict[int, int], row: int) -> Sentence:
    grid, measure = ref.grid, ref.grid.measures[ranking.column]
    tied = [_name(grid, other) for other, at in places.items() if at == places[row]]
    label = inline(grid.dimensions[0].label)
    if tied[1:] and len(grid.dimensions) == 1 and all(name.startswith(f"{label} ") for name in tied):
        tied = [plural_of(label) + tied[0].removeprefix(label), *(name.removeprefix(f"{label} ") for name in tied[1:])]
    who = listed(tied[:MOST_TIED] + ["others"] * (len(tied) > MOST_TIED))
    who = capitalised(who) if who.split()[0].strip(",").isalpha() else who  # A code keeps its case.
    ends = ("latest", "earliest") if measure.unit.kind == "date" else ("highest", "lowest")
    place = f"{'joint ' * (len(tied) > 1)}{ORDINALS[places[row]]}{ends[not ranking.descending]}"
    what = inline(measure.label)
    if measure.role != "value":
        role = "variance" if grid.is_against_plan and measure.role == "change" else measure.role
        what = f"{role} in {what} against {grid.baseline}"
    when = f" {during(grid.period)}" if grid.period else ""
    figure = ref.figure(measure.role, "minus" if measure.role == "value" else "both")
    if measure.role == "value" and (things := ref.counted):
        place, what = place.replace("highest", "most").replace("lowest", "fewest"), things
    elif (end := what.partition(" ")[0]) in EXTREMES:  # never "the highest lowest salary"
        what = what.replace(f"{end} ", "" if place == end else f"{EXTREMES[end]} ", 1)
    elif measure.role == "value" and measure.unit.kind == "count" and ref.was == "were":
        place = place.replace("highest", "most").replace("lowest", "fewest")
    limits = proviso(_among_the_named(grid), when, things=ref.counted or "")
    return ref.says(f"{who} had the {place} {what}{limits}, at ", figure, ".")


def _among_the_named(grid: Grid) -> Grid:
    """It goes without saying that whoever comes first has a name."""
    named = {f"{heading.label} is not blank" for heading in grid.dimensions}
    return grid.model_copy(update={"conditions": tuple(each for each in grid.conditions if each not in named)})


def _name(grid: Grid, row: int) -> str:
    """Names come first, and what needs its field's name follows in brackets: "Sports (category ID 15)"."""
    pairs = list(zip(grid.lines[row].members, grid.dimensions, strict=True))
    if [member for member, _ in pairs] == [None]:
        return f"rows with no {inline(grid.dimensions[0].label)}"
    names = list(dict.fromkeys(member_name(*pair) for pair in pairs))
    bare = [name for name in names if any(name == format_member(*pair) for pair in pairs)]
    rest = [name for name in names if name not in bare]
    return f"{', '.join(bare)} ({', '.join(rest)})" if bare and rest else ", ".join(names)
