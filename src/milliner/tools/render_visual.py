"""The render_visual tool."""

from milliner.evidence.collection import Unfounded
from milliner.registry.handlers import tool
from milliner.reports.blocks import visual_of
from milliner.reports.document import GAPS, Visual, why_empty
from milliner.reports.specs import VisualSpec
from milliner.tools.checkpoint import progress_of
from milliner.tools.outputs import Drawn
from milliner.tools.scope import Scope


@tool
def render_visual(arguments: VisualSpec, scope: Scope) -> Drawn:
    """Chart one artifact: line or columns for periods, bars for a ranking, diverging for changes, waterfall for a
    bridge. An id that is taken replaces that chart. It is shown only once propose_layout places it."""
    taken = progress_of(scope).pack.blocks.get(arguments.id)
    if arguments.id == GAPS or not isinstance(taken, Visual | None):
        raise Unfounded(f"The id {arguments.id} belongs to something that is not a chart.")
    spec = arguments if scope.may_speak else arguments.model_copy(update={"title": ""})
    visual = visual_of(spec, scope.evidence, captioned=scope.by_model)
    empty = why_empty(visual, scope.evidence)
    return Drawn(visual=visual, summary=f"Chart {visual.id}: {visual.title}" + (f" (empty: {empty})" if empty else ""))
