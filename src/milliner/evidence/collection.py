"""A run's artifacts, and finding a cell among them by the names that a reasoner uses."""

from collections.abc import Iterable, Iterator, Mapping

from milliner.evidence.artifacts import Artifact, Grid, Unvalidated
from milliner.evidence.formats import format_member, listed
from milliner.semantic.results import Heading, Member

MOST_SUGGESTIONS = 8
Where = Mapping[str, Member]


class Unfounded(Exception):
    """The evidence does not hold what was referred to. The message says what it does hold."""


class Evidence(Mapping[str, Artifact]):
    def __init__(self, artifacts: Iterable[Artifact] = ()) -> None:
        self._artifacts = {artifact.id: artifact for artifact in artifacts}

    def __getitem__(self, artifact_id: str) -> Artifact:
        return self._artifacts[artifact_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._artifacts)

    def __len__(self) -> int:
        return len(self._artifacts)

    @property
    def grids(self) -> list[Grid]:
        return [artifact for artifact in self.values() if isinstance(artifact, Grid)]

    def next_id(self, ahead: int = 0) -> str:
        return f"a{len(self) + 1 + ahead}"

    def grid(self, artifact_id: str | None) -> Grid:
        found = self.get(artifact_id or "")
        if isinstance(found, Grid):
            return found
        if isinstance(found, Unvalidated):
            raise Unfounded(f"{found.id} has not passed validate_result, so it cannot be used.")
        held = listed([grid.id for grid in self.grids])
        raise Unfounded(f"Name an artifact that holds figures: {held}." if held else "Run a query first.")

    def with_inputs(self, artifact_ids: Iterable[str]) -> list[Artifact]:
        """Those artifacts, and all that they were derived from."""
        found: dict[str, Artifact] = {}
        for artifact in (self[artifact_id] for artifact_id in artifact_ids):
            inputs = artifact.lineage.inputs if isinstance(artifact, Grid) else ()
            found |= {each.id: each for each in (artifact, *self.with_inputs(inputs))}
        return list(found.values())


def find_metric(grid: Grid, name: str | None) -> str:
    """The metric that a name or label stands for. With no name, the grid's first."""
    for measure in grid.measures:
        if name is None or _same(name, measure.metric) or _same(name, measure.label):
            return measure.metric
    held = listed(list(dict.fromkeys(measure.metric for measure in grid.measures)))
    raise Unfounded(f"The metrics of {grid.id} are {held}." if held else f"{grid.id} is a listing: use a table item.")


def find_rows(grid: Grid, where: Where) -> list[int | None]:
    """The rows with those members; namesakes give several. With none named, the total."""
    wanted = {_dimension(grid, name): member for name, member in where.items() if not _is_filter(grid, name, member)}
    if not wanted:
        if grid.total is None:
            raise Unfounded(f"{grid.id} has no total. Name a row with `where`, or use a table item.")
        return [None]
    rows: list[int | None] = [
        row
        for row, line in enumerate(grid.lines)
        if all(_is_member(member, line.members[n], grid.dimensions[n]) for n, member in wanted.items())
    ]
    exact: list[int | None] = [row for row in rows if all(grid.line(row).members[n] == m for n, m in wanted.items())]
    if len(wanted) < len(grid.dimensions) and len(rows) > 1:
        raise Unfounded(f"`where` must name each dimension of {grid.id}: {_dimension_names(grid)}.")
    if not rows:
        held = "; ".join(row_name(grid, row) for row in range(min(len(grid.lines), MOST_SUGGESTIONS)))
        raise Unfounded(f"{grid.id} has no such row. Its first rows are: {held}.")
    return exact or rows


def row_name(grid: Grid, row: int) -> str:
    members = zip(grid.lines[row].members, grid.dimensions, strict=True)
    return ", ".join(format_member(member, heading) for member, heading in members)


def short_name(name: str) -> str:
    return name.rpartition(".")[2] if name.replace(".", "_").isidentifier() else name


def _dimension(grid: Grid, name: str) -> int:
    for place, heading in enumerate(grid.dimensions):
        if _names(name, heading):
            return place
    held = _dimension_names(grid)
    raise Unfounded(f"{grid.id} is split by {held} only." if held else f"{grid.id} is not split: leave `where` out.")


def _dimension_names(grid: Grid) -> str:
    return listed([short_name(heading.name) for heading in grid.dimensions])


def _is_filter(grid: Grid, name: str, member: Member) -> bool:
    """A reasoner may repeat the query's own filter in `where`, which narrows nothing."""
    if grid.lineage.query is None or any(_names(name, heading) for heading in grid.dimensions):
        return False
    return any(
        wanted.op == "is" and _same(short_name(wanted.field), short_name(name)) and _same(wanted.values[0], member)
        for wanted in grid.lineage.query.filters
        if len(wanted.values) == 1
    )


def _names(name: str, heading: Heading) -> bool:
    return any(_same(name, own) for own in (heading.name, short_name(heading.name), heading.label))


def _is_member(asked: Member, member: Member, heading: Heading) -> bool:
    return _same(asked, member) or _same(asked, format_member(member, heading))


def _same(one: object, other: object) -> bool:
    return str(one).strip().casefold() == str(other).strip().casefold()
