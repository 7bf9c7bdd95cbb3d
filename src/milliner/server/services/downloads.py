"""A delivered run as a file, painted in memory from its journal."""

from typing import Literal

from fastapi import Response

from milliner.agent.events import Delivered
from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.reports.render import misprints, page_of, paint
from milliner.server.errors import Conflict

Format = Literal["html", "pdf", "xlsx", "pptx"]
MEDIA_TYPES: dict[Format, str] = {
    "html": "text/html",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}
CONTAINED = "sandbox allow-scripts allow-modals; frame-ancestors 'self'"
"""A painted page brings its own policy. This adds that it has no origin, and so none of the server's cookies."""


def painted(run: Run, format: Format) -> bytes:
    if not isinstance(run.ending, Delivered) or run.ending.answer.declined:
        raise Conflict(f"Run {run.id} has no answer to put in a file.")
    if run.painted and run.painted.format == format:
        return run.painted.content
    request, imprint = run.admitted.request, {"reasoner": run.reasoner, "run": run.id}
    answer = run.ending.answer
    pack = (
        run.painted.pack if run.painted else page_of(answer, request.text, run.evidence, today=request.today, **imprint)
    )
    content = paint(pack, run.evidence, format)
    if faults := misprints(content, pack, run.evidence, format):
        raise MillinerError(f"The file was held back, because it does not match the answer: {faults[0]}")
    return content


def file_response(run: Run, format: Format, disposition: str = "attachment") -> Response:
    name = f"{run.admitted.outcome}-{run.id}.{format}"
    headers = {"Content-Disposition": f'{disposition}; filename="{name}"', "Content-Security-Policy": CONTAINED}
    return Response(painted(run, format), headers=headers, media_type=MEDIA_TYPES[format])
