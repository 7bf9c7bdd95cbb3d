"""A delivered run as a file, in any format."""

from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.evidence.packs import Pack
from milliner.reports.render import misprints, page_of, paint


def file_of(run: Run, format: str) -> bytes:
    """The file that a report's own stages verified, or else one that is rendered and verified now."""
    if run.painted and run.painted.format == format:
        return run.painted.content
    pack = run.painted.pack if run.painted else _page(run)
    content = paint(pack, run.evidence, format)
    if faults := misprints(content, pack, run.evidence, format):
        raise MillinerError(f"The file was held back, because it does not match the answer: {faults[0]}")
    return content


def _page(run: Run) -> Pack:
    assert run.answer
    request = run.admitted.request
    return page_of(run.answer, request.text, run.evidence, reasoner=run.reasoner, run=run.id, today=request.today)
