"""The compose_presentation tool."""

from collections import Counter
from collections.abc import Sequence

from pydantic import Field

from milliner.frozen import Frozen
from milliner.notes import Note
from milliner.registry.handlers import tool
from milliner.reports.arrangement import arranged
from milliner.reports.commentary.placing import with_commentary
from milliner.reports.stages.progress import ReportScope
from milliner.reports.tools.freehand import freehand_pack
from milliner.tools.outputs import Refused, Rendered

DRAFT = "Draft"


class Presentation(Frozen):
    page: str | None = Field(None, description="The artifact id of a script's result, which is HTML.")


@tool
def compose_presentation(arguments: Presentation, scope: ReportScope) -> Rendered | Refused:
    """Render the laid-out report, with all its gaps, in the format that was asked for. It writes no file."""
    from milliner.reports.render import render

    progress = scope.progress
    pack = freehand_pack(arguments.page, scope) if arguments.page or progress.strategy == "freehand" else progress.pack
    if isinstance(pack, Refused):
        return pack
    notes = _once_each(tuple(dict.fromkeys((*pack.notes, *scope.notes, *progress.notes()))))
    pack = pack.model_copy(update=_front_matter(scope) | {"notes": notes})
    pack = arranged(with_commentary(pack, scope.options.commentary, progress.template, scope.evidence), scope.options)
    return Rendered(pack=pack, format=progress.format, content=render(pack, scope.evidence, progress.format))


def _front_matter(scope: ReportScope) -> dict[str, object]:
    spec, options = scope.progress.spec, scope.options
    return {
        "company": spec.company,
        "colour": options.colour,
        "logo": options.logo,
        "period": spec.period,
        "status": DRAFT * scope.progress.template.is_issued,
        "reasoner": scope.reasoner,
        "run": scope.run_id,
        "prepared": scope.session.today,
    }


def _once_each(notes: Sequence[Note]) -> tuple[Note, ...]:
    """Each query counts the blank or void rows of its own period. In one list, those counts contradict each other."""
    times = Counter(note.fields.get("in_general") for note in notes)
    general = (
        note.model_copy(update={"text": text}) if (text := note.fields.get("in_general")) and times[text] > 1 else note
        for note in notes
    )
    return tuple(dict.fromkeys(general))
