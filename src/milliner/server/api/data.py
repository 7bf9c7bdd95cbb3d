"""What the tenant's data holds, and uploading to it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool

from milliner.runs.admission import LONGEST_REQUEST
from milliner.runs.data_summary import Understanding
from milliner.server.api.fields import Body
from milliner.server.auth.authentication import Bearer
from milliner.server.services import data, suggestions, uploads
from milliner.server.services.runs import RunService
from milliner.server.services.suggestions import Completions
from milliner.sources.uploads import Upload

router = APIRouter(tags=["data"])
FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}, "required": True}


class VersionChoice(Body):
    version: int


@router.get("/data")
def get_data(service: Bearer) -> Understanding:
    """What was understood from the sources, as far as the caller may see them."""
    return data.understanding(service)


@router.get("/completions")
def complete(service: Bearer, text: Annotated[str, Query(max_length=LONGEST_REQUEST)] = "") -> Completions:
    """Ways to go on with a half-typed question, from the caller's view of the data. For no text, questions to try."""
    return suggestions.completions(service, text)


@router.get("/uploads")
def list_uploads(service: Bearer) -> list[Upload]:
    """The files that admins have uploaded, each with its other versions."""
    return uploads.uploads(service)


@router.put("/uploads/{name}", max_body_size=uploads.LARGEST_UPLOAD, openapi_extra={"requestBody": FILE})
async def upload(name: str, request: Request, service: Bearer) -> Upload:
    """Add a file to the tenant's data, or a new version of the one of that name. The body is the file."""
    return await receive_upload(service, name, request)


@router.post("/uploads/{name}/restore")
def restore_upload(name: str, body: VersionChoice, service: Bearer) -> Upload:
    """Use another version of an uploaded file. The one that was in use is kept."""
    return uploads.restore_upload(service, name, body.version)


@router.delete("/uploads/{name}", status_code=204)
def remove_upload(name: str, service: Bearer) -> None:
    """Stop using an uploaded file, and delete every version of it."""
    uploads.delete_upload(service, name)


async def receive_upload(service: RunService, name: str, request: Request) -> Upload:
    """Not a multipart form, whose parser would spool the file to disk."""
    await run_in_threadpool(uploads.check_upload, service, name)
    return await run_in_threadpool(uploads.upload, service, name, await request.body())
