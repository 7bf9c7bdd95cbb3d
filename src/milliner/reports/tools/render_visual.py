"""The render_visual tool."""

from milliner.evidence.collection import Unfounded
from milliner.evidence.packs import GAPS, Visual, why_empty
from milliner.registry.handlers import tool
from milliner.reports.blocks import visual_of
from milliner.reports.specs import VisualSpec
from milliner.reports.stages.progress import ReportScope
from milliner.tools.outputs import Drawn


@tool
def render_visual(arguments: VisualSpec, scope: ReportScope) -> Drawn:
    """Chart one artifact: line or columns for periods, bars for a ranking, diverging for changes, waterfall for a
    bridge. An id that is taken replaces that chart. It is shown only once propose_layout places it."""
    taken = scope.progress.pack.blocks.get(arguments.id)
    if arguments.id == GAPS or not isinstance(taken, Visual | None):
        raise Unfounded(f"The id {arguments.id} belongs to something that is not a chart.")
    spec = arguments if scope.may_speak else arguments.model_copy(update={"title": ""})
    visual = visual_of(spec, scope.evidence, captioned=scope.by_model)
    empty = why_empty(visual, scope.evidence)
    return Drawn(visual=visual, summary=f"Chart {visual.id}: {visual.title}" + (f" (empty: {empty})" if empty else ""))
