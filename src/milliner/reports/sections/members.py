"""Who makes up a metric, who moved it most, and who is out of line by more than the materiality threshold."""

from collections.abc import Iterator
from decimal import Decimal

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import Spot
from milliner.evidence.formats import inline
from milliner.reports.contents import Content, change_of, section, where_of
from milliner.reports.facts import Facts, is_adverse, is_material, movement
from milliner.reports.matrix import Section
from milliner.reports.specs import RowSpec, TableSpec, VisualSpec
from milliner.semantic.catalog import Metric


@section
def breakdown(section: Section, facts: Facts, content: Content) -> None:
    for metric in facts.metrics(section.metrics):
        for grid in _splits(metric, section, facts):
            by = inline(grid.dimensions[0].label)
            if facts.is_new("breakdown", metric.name, by):
                title, most = f"{metric.label} by {by}", facts.audience.depth
                content.blocks.append(
                    VisualSpec(id=content.next_id, kind="bars", artifact=grid.id, title=title, most=most)
                )
                rows = [_row(spot) for spot in _lines(grid, metric)[:most]]
                content.blocks.append(TableSpec(id=content.next_id, title=title, rows=[*rows, _total(grid, rows)]))
                content.lead += [Item(kind="rank", artifact=grid.id)]


@section
def movers(section: Section, facts: Facts, content: Content) -> None:
    """From a bridge, so that a member who is new or lost is a mover too."""
    for metric in facts.metrics(section.metrics):
        for baseline in facts.baselines(metric, section.against)[:1]:
            for by in facts.dimensions(metric, section.by)[: section.most]:
                asked = {"metric": metric.name, "compare": baseline, "dimensions": [by.name]}
                grids = facts.grids("explain_change", facts.commission.period, **asked)
                for grid in [grid for grid in grids if grid.bridge and grid.bridge.by == "member"][:1]:
                    title = f"Top movers by {inline(by.label)}: {inline(metric.label)} against {grid.baseline}"
                    content.blocks.append(
                        VisualSpec(id=content.next_id, kind="diverging", artifact=grid.id, title=title)
                    )


@section
def exceptions(section: Section, facts: Facts, content: Content) -> None:
    """A table for each metric, since a ratio's threshold is in points and an amount's is a share of its total."""
    for metric in facts.metrics(section.metrics):
        grids = list(_splits(metric, section, facts))
        lines = [spot for grid in grids if grid.baseline == grids[0].baseline for spot in _lines(grid, metric)]
        found = [spot for spot in lines if is_material(spot, facts.matrix.materiality)]
        found.sort(key=lambda spot: (not is_adverse(spot), -abs(movement(spot))))
        if shown := found[: facts.audience.depth]:
            which = "The largest exceptions" if len(found) > len(shown) else "Exceptions"
            title = f"{which} in {inline(metric.label)}: {_threshold(metric, facts)}"
            content.blocks.append(TableSpec(id=content.next_id, title=title, rows=list(map(_row, shown))))
            content.watch += [change_of(spot) for spot in shown[:1] if is_adverse(spot)]


def _splits(metric: Metric, section: Section, facts: Facts) -> Iterator[Grid]:
    """Against the first baseline that can be split that way: a budget is seldom set by every dimension."""
    for by in facts.dimensions(metric, section.by)[: section.most]:
        baselines = (*facts.baselines(metric, section.against), None)
        asked = {"metrics": [metric.name], "dimensions": [by.name]}
        grids = (facts.query(facts.commission.period, **asked, compare=baseline) for baseline in baselines)
        grid = next(filter(None, grids), None)
        if grid and grid.total and len(grid.lines) > 1 and len(grid.dimensions) == 1:
            yield grid


def _lines(grid: Grid, metric: Metric) -> list[Spot]:
    return [Spot(grid, row, metric.name) for row in range(len(grid.lines))]


def _row(spot: Spot) -> RowSpec:
    return RowSpec(artifacts=[spot.grid.id], metric=spot.metric, where=where_of(spot))


def _total(grid: Grid, rows: list[RowSpec]) -> RowSpec:
    return RowSpec(artifacts=[grid.id], emphasis="total", label="Total, with the rest" * (len(rows) < grid.groups))


def _threshold(metric: Metric, facts: Facts) -> str:
    least = facts.matrix.materiality
    if metric.unit.kind == "ratio":
        return f"moves of at least {_hundredths(least.points)} in points"
    return f"moves of at least {_hundredths(least.share)}% of the total"


def _hundredths(fraction: Decimal) -> str:
    return f"{(fraction * 100).normalize():f}"
