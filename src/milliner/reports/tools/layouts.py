"""What a report's contents and layout must be, call by call."""

from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import listed
from milliner.evidence.packs import GAPS, Visual, why_empty
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.reports.stages.progress import ReportScope
from milliner.reports.tools.compose_pack import PackContents
from milliner.reports.tools.propose_layout import LayoutProposal


@gate("kpis-are-governed")
def kpis_are_governed(contents: PackContents, scope: ReportScope) -> Verdict:
    cited = (scope.evidence.get(artifact) for kpi in contents.kpis for artifact in kpi.artifacts)
    if custom := [grid.id for grid in cited if isinstance(grid, Grid) and grid.is_custom]:
        remedy = f"{custom[0]} is a custom calculation, so it cannot fill a KPI. Put it in a finding or a table."
        return Verdict.fail(remedy, back_to=Stage.NARRATE)
    return Verdict.ok()


@gate("layouts-come-from-the-pack")
def layouts_come_from_the_pack(layout: LayoutProposal, scope: ReportScope) -> Verdict:
    held = scope.progress.pack.blocks
    if any(name not in held and name != GAPS for tab in layout.tabs for name in tab.blocks):
        remedy = f"The layout names a block that the pack does not hold. It holds {listed(list(held))}."
        return Verdict.fail(remedy, back_to=Stage.ASSEMBLE)
    return Verdict.ok()


@gate("charts-are-never-empty")
def charts_are_never_empty(layout: LayoutProposal, scope: ReportScope) -> Verdict:
    held = scope.progress.pack.blocks
    for block in (held.get(name) for tab in layout.tabs for name in tab.blocks):
        if isinstance(block, Visual) and (reason := why_empty(block, scope.evidence)):
            remedy = f"The chart {block.id} is empty: {reason}. Go back to assemble, and lay out without it."
            return Verdict.fail(remedy, back_to=Stage.ASSEMBLE)
    return Verdict.ok()
