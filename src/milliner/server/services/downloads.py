"""A delivered run as a file, painted in memory from its journal."""

from typing import Literal

from fastapi import Response

from milliner.agent.events import Delivered
from milliner.agent.state import Run
from milliner.reports.files import file_of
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
    return file_of(run, format)


def file_response(run: Run, format: Format, disposition: str = "attachment") -> Response:
    name = f"{run.admitted.outcome}-{run.id}.{format}"
    headers = {"Content-Disposition": f'{disposition}; filename="{name}"', "Content-Security-Policy": CONTAINED}
    return Response(painted(run, format), headers=headers, media_type=MEDIA_TYPES[format])
