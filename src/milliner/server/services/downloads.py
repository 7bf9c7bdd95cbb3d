"""A delivered run as a file, rendered in memory from its journal."""

import re
from typing import Literal
from urllib.parse import quote

from fastapi import Response

from milliner.reports.files import file_of, name_of
from milliner.reports.issues import Issues
from milliner.server.errors import Conflict
from milliner.server.services.runs import RunService, visible_run

Format = Literal["html", "pdf", "xlsx", "pptx"]
MEDIA_TYPES: dict[Format, str] = {
    "html": "text/html",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}
CONTAINED = "sandbox allow-scripts allow-modals; frame-ancestors 'self'"
"""A rendered page brings its own policy. This adds that it has no origin, and so none of the server's cookies."""


def file_response(service: RunService, run_id: str, format: Format, disposition: str = "attachment") -> Response:
    """An issued pack is given as it was issued."""
    with service.open() as (tenant, caller):
        run, issues = visible_run(tenant, caller, run_id), Issues(tenant)
        if run.status != "answered":
            raise Conflict(f"Run {run.id} has no answer to put in a file.")
        issue = issues.of_run(run.id)
        content = issues.file(issue, format) if issue else file_of(run, format)
    name = issue.file_name(format) if issue else name_of(run, format)
    headers = attachment(name, disposition) | {"Content-Security-Policy": CONTAINED}
    return Response(content, 200, headers, MEDIA_TYPES[format])


def attachment(name: str, disposition: str = "attachment") -> dict[str, str]:
    plain = re.sub(r"[^\w .,()&+-]", "_", name, flags=re.ASCII)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f'{disposition}; filename="{plain}"{exact}'}
