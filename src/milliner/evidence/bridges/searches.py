"""Looks for the members behind a change, at the top and one level down."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from milliner.evidence.artifacts import Bridge, Grid
from milliner.evidence.bridges.comparisons import Comparison
from milliner.evidence.bridges.findings import Finding, Spread, rank, spread_of
from milliner.evidence.bridges.members import member_bridge
from milliner.evidence.bridges.splits import Mover, Split, figure_of, split_of
from milliner.evidence.formats import format_member, inline
from milliner.semantic.engine import Engine
from milliner.semantic.query import Filter
from milliner.semantic.results import Heading, Refusal

MOST_DRILLED = 5
NARROWER = 2 / 3
"""A member inside the leader takes its place if it has this much of the leader's effect."""


@dataclass(frozen=True)
class Search:
    comparison: Comparison
    findings: Sequence[Finding]
    """Best first, and never empty."""
    within: str | None = None

    @property
    def best(self) -> Finding:
        return self.findings[0]

    @property
    def spread(self) -> Spread:
        return spread_of(self.comparison, self.findings)

    @property
    def leader(self) -> Mover | None:
        """The cause, if it is one member."""
        return self.best.leaders[0] if self.spread == "concentrated" and len(self.best.leaders) == 1 else None

    def grid(self) -> Grid:
        tried = tuple(finding.split.dimension.label for finding in self.findings)
        bridge = Bridge(by="member", spread=self.spread, tried=tried, within=self.within)
        return member_bridge(self.comparison, self.best, bridge)


def searches(
    engine: Engine, comparison: Comparison, parts: Sequence[str], dimensions: Sequence[Heading]
) -> list[Search]:
    """The search of the whole, if any split adds up; then that of its leader, if it finds a cause."""
    outer = _search(engine, comparison, parts, dimensions)
    if outer is None:
        return []
    inner = _drill(engine, outer, parts)
    if inner and (narrower := _narrower(outer, inner)):
        outer = Search(comparison, [narrower, *(finding for finding in outer.findings if finding is not narrower)])
        inner = _drill(engine, outer, parts)
    return [outer, inner] if inner else [outer]


def _search(
    engine: Engine,
    comparison: Comparison,
    parts: Sequence[str],
    dimensions: Sequence[Heading],
    within: str | None = None,
) -> Search | None:
    attempts = (_split(engine, comparison, parts, dimension) for dimension in dimensions)
    splits = [split for split in attempts if split and len(split.movers) > 1]
    return Search(comparison, rank(comparison, splits), within) if splits else None


def _split(engine: Engine, comparison: Comparison, parts: Sequence[str], dimension: Heading) -> Split | None:
    query = comparison.asking(parts, dimension.name)
    result = engine.run(query)
    return None if isinstance(result, Refusal) else split_of(comparison, dimension, query, result)


def _drill(engine: Engine, outer: Search, parts: Sequence[str]) -> Search | None:
    leader, split = outer.leader, outer.best.split
    if leader is None or len(outer.findings) == 1 or not _moved_itself(leader, split):
        return None
    comparison = _inside(engine, outer.comparison, split.dimension, leader)
    if comparison is None:
        return None
    dimensions = [finding.split.dimension for finding in outer.findings[1 : MOST_DRILLED + 1]]
    inner = _search(engine, comparison, parts, dimensions, _name(leader, split.dimension))
    return inner if inner and inner.spread == "concentrated" else None


def _moved_itself(leader: Mover, split: Split) -> bool:
    """A member that came, went or only changed its weight has no change of its own to look into."""
    return leader.standing == "continuing" and (not split.is_ratio or leader.rate / leader.effect > 0.5)


def _inside(engine: Engine, comparison: Comparison, dimension: Heading, leader: Mover) -> Comparison | None:
    if leader.member is None:
        condition = Filter(field=dimension.name, op="blank")
    else:
        condition = Filter(field=dimension.name, values=(leader.member,))
    query = comparison.query.model_copy(update={"filters": (*comparison.query.filters, condition)})
    result = engine.run(query)
    inside = None if isinstance(result, Refusal) else Comparison.of(query, result)
    baseline, value = figure_of(leader.before), figure_of(leader.after)
    # A filter may catch a namesake, or another spelling, that the split kept apart.
    return (
        inside if inside and baseline is not None and value is not None and inside.is_met_by(baseline, value) else None
    )


def _narrower(outer: Search, inner: Search) -> Finding | None:
    """A region that fell because one of its customers left is better told as that customer."""
    nested = inner.leader
    if nested is None or nested.effect / Fraction(inner.comparison.change) < NARROWER:
        return None
    for finding in outer.findings[1:]:
        is_same = [(mover.member, mover.before, mover.after) for mover in finding.leaders] == [
            (nested.member, nested.before, nested.after)
        ]
        if is_same and finding.split.dimension == inner.best.split.dimension:
            return finding
    return None


def _name(mover: Mover, dimension: Heading) -> str:
    name = format_member(mover.member, dimension)
    return name if isinstance(mover.member, str) else f"{inline(dimension.label)} {name}"
