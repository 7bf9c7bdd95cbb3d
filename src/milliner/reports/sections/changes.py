"""The figures that have changed since the pack was last issued."""

from milliner.evidence.artifacts import Grid
from milliner.reports.contents import Content, observations_of, section
from milliner.reports.facts import Facts
from milliner.reports.specs import FindingSpec, TableSpec
from milliner.reports.template import SectionSpec


@section(tools=("compare_with_issue",))
def changes(section: SectionSpec, facts: Facts, content: Content) -> None:
    grids = [grid for grid in facts.call("compare_with_issue") if isinstance(grid, Grid)]
    if grids and not grids[0].lines:
        content.add(FindingSpec, items=observations_of(grids))
    elif grids:
        content.lead += observations_of(grids[:1])
        for grid in grids:
            content.add(TableSpec, title=section.title, artifact=grid.id, exact=True)
