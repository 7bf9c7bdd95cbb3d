"""Looks for the members behind a change, at the top and one level down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from milliner.evidence.artifacts import Bridge, Grid
from milliner.evidence.bridges.comparisons import Comparison, asking
from milliner.evidence.bridges.findings import SplitFinding, Spread, rank, spread_of
from milliner.evidence.bridges.members import member_bridge
from milliner.evidence.bridges.splits import Mover, Split, figure_of, split_by
from milliner.evidence.formats import format_member, inline
from milliner.semantic.engine import Engine
from milliner.semantic.query import Filter
from milliner.semantic.results import Heading, Refusal

MOST_DRILLED = 5
NARROWER = 2 / 3
"""A member inside the leader takes its place if it has this much of the leader's effect."""


@dataclass(frozen=True)
class DriverSearch:
    comparison: Comparison
    findings: Sequence[SplitFinding]
    """Best first, and never empty."""
    within: str | None = None

    @property
    def best(self) -> SplitFinding:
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


def searches(engine: Engine, comparison: Comparison, splits: Iterable[Split | None]) -> list[DriverSearch]:
    """The search of the whole, if any split divides it; then that of its leader, if it finds a cause."""
    outer = _search(comparison, splits)
    if outer is None:
        return []
    inner = _drill(engine, outer)
    if inner and (narrower := _narrower(outer, inner)):
        outer = DriverSearch(
            comparison, [narrower, *(finding for finding in outer.findings if finding is not narrower)]
        )
        inner = _drill(engine, outer)
    return [outer, inner] if inner else [outer]


def _search(comparison: Comparison, splits: Iterable[Split | None], within: str | None = None) -> DriverSearch | None:
    dividing = [split for split in splits if split and len(split.movers) > 1]
    return DriverSearch(comparison, rank(comparison, dividing), within) if dividing else None


def _drill(engine: Engine, outer: DriverSearch) -> DriverSearch | None:
    leader, split = outer.leader, outer.best.split
    if leader is None or len(outer.findings) == 1 or not _moved_itself(leader, split):
        return None
    dimensions = [finding.split.dimension for finding in outer.findings[1 : MOST_DRILLED + 1]]
    inside = narrowed_to(engine, outer.comparison, split, leader, dimensions)
    if inside is None:
        return None
    splits = [split_by(engine, inside, split.query.metrics, dimension) for dimension in dimensions]
    inner = _search(inside, splits, _name(leader, split.dimension))
    return inner if inner and inner.spread == "concentrated" else None


def _moved_itself(leader: Mover, split: Split) -> bool:
    """A member that came, went or only changed its weight has no change of its own to look into."""
    is_mostly_mix = split.is_ratio and abs(leader.rate) <= abs(leader.effect - leader.rate)
    return leader.standing == "continuing" and not is_mostly_mix


def narrowed_to(
    engine: Engine, comparison: Comparison, split: Split, leader: Mover, dimensions: Sequence[Heading]
) -> Comparison | None:
    """The comparison within one member. Its splits by those dimensions are taken in the same scan."""
    if leader.member is None:
        return None
    condition = Filter(field=split.dimension.name, values=(leader.member,))
    query = comparison.query.model_copy(update={"filters": (*comparison.query.filters, condition)})
    result, *_ = engine.run_all([query, *(asking(query, split.query.metrics, each.name) for each in dimensions)])
    if isinstance(result, Refusal):
        return None
    conditions = sorted(result.conditions, key=lambda words: words not in comparison.overall.conditions)
    inside = Comparison.of(query, result.model_copy(update={"conditions": tuple(conditions)}))
    baseline, value = figure_of(leader.before), figure_of(leader.after)
    if inside is None or baseline is None or value is None:
        return None
    # A filter may catch a namesake, or another spelling, that the split kept apart.
    return inside if inside.is_met_by(baseline, value) else None


def _narrower(outer: DriverSearch, inner: DriverSearch) -> SplitFinding | None:
    """A region that fell because one of its customers left is better told as that customer."""
    nested = inner.leader
    if nested is None or nested.effect / inner.comparison.change < NARROWER:
        return None
    finding = next(finding for finding in outer.findings if finding.split.dimension == inner.best.split.dimension)
    leaders = [(mover.member, mover.before, mover.after) for mover in finding.leaders]
    return finding if leaders == [(nested.member, nested.before, nested.after)] else None


def _name(mover: Mover, dimension: Heading) -> str:
    name = format_member(mover.member, dimension)
    return name if isinstance(mover.member, str) else f"{inline(dimension.label)} {name}"
