"""The compose_presentation tool."""

from collections import Counter
from collections.abc import Sequence

from pydantic import Field

from milliner.evidence.packs import GAPS, Finding, Pack, Tab
from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen
from milliner.notes import Note, texts
from milliner.registry.handlers import tool
from milliner.reports.stages.progress import ReportScope
from milliner.reports.tools.freehand import freehand_pack
from milliner.tools.outputs import Refused, Rendered

BASIS = "(basis)"
"""No reasoner can give a block this id."""


class Presentation(Frozen):
    page: str | None = Field(None, description="The artifact id of a script's result, which is HTML.")


@tool
def compose_presentation(arguments: Presentation, scope: ReportScope) -> Rendered | Refused:
    """Paint the laid-out report, with all its gaps, in the format that was asked for. It writes no file."""
    from milliner.reports.render import paint

    progress = scope.progress
    pack = freehand_pack(arguments.page, scope) if arguments.page or progress.strategy == "freehand" else progress.pack
    if isinstance(pack, Refused):
        return pack
    imprint = {"reasoner": scope.reasoner, "run": scope.run_id, "prepared": scope.session.today}
    pack = _with_notes(pack, scope).model_copy(update=imprint)
    return Rendered(pack=pack, format=progress.format, content=paint(pack, scope.evidence, progress.format))


def _with_notes(pack: Pack, scope: ReportScope) -> Pack:
    """Definitions and methods go in a list of their own, where they cannot bury a real gap."""
    progress = scope.progress
    notes = tuple(dict.fromkeys((*pack.notes, *scope.notes, *progress.notes())))
    sentences = [Sentence(parts=(text,)) for text in texts(notes, "basis")]
    finding = Finding(id=BASIS, title="Basis of preparation", sentences=sentences)
    is_placed = any(GAPS in tab.blocks for tab in pack.tabs)
    tab = Tab(title="Notes", density="roomy", blocks=(BASIS,) if is_placed else (GAPS, BASIS))
    changes = {"notes": _once_each(notes), "findings": (*pack.findings, finding), "tabs": (*pack.tabs, tab)}
    return pack.model_copy(update=changes)


def _once_each(notes: Sequence[Note]) -> tuple[Note, ...]:
    """Each query counts the blank or void rows of its own period. In one list, those counts contradict each other."""
    times = Counter(note.fields.get("in_general") for note in notes)
    general = (
        note.model_copy(update={"text": text}) if (text := note.fields.get("in_general")) and times[text] > 1 else note
        for note in notes
    )
    return tuple(dict.fromkeys(general))
