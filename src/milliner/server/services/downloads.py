"""A delivered run as a file, rendered in memory from its journal."""

import re
from typing import Literal
from urllib.parse import quote

from fastapi import Response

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
"""A rendered page brings its own policy. This adds that it has no origin, and so none of the server's cookies."""


def file_response(run: Run, format: Format, disposition: str = "attachment") -> Response:
    if run.status != "answered":
        raise Conflict(f"Run {run.id} has no answer to put in a file.")
    headers = attachment(f"{run.admitted.outcome}-{run.id}.{format}", disposition)
    return Response(file_of(run, format), 200, headers | {"Content-Security-Policy": CONTAINED}, MEDIA_TYPES[format])


def attachment(name: str, disposition: str = "attachment") -> dict[str, str]:
    plain = re.sub(r"[^\w .,()&+-]", "_", name, flags=re.ASCII)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f'{disposition}; filename="{plain}"{exact}'}
