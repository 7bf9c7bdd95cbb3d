"""The compose_presentation tool."""

from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.tools.checkpoint import progress_of
from milliner.tools.outputs import Painted
from milliner.tools.scope import Scope


class Presentation(Frozen):
    pass


@tool
def compose_presentation(arguments: Presentation, scope: Scope) -> Painted:
    """Paint the laid-out report, with all its gaps, in the format that was asked for. It writes no file."""
    from milliner.reports.painting import paint

    progress = progress_of(scope)
    gaps = tuple(dict.fromkeys((*scope.gaps, *progress.gaps())))
    imprint = {"reasoner": scope.reasoner, "run": scope.run_id, "prepared": scope.holdings.today}
    pack = progress.pack.model_copy(update={"gaps": gaps, **imprint})
    return Painted(pack=pack, format=progress.format, content=paint(pack, scope.evidence, progress.format))
